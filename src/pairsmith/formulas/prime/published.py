"""Each pairing on a BN curve by its own Miller loop and closing lines, one operation after another.

This is Algorithm 1 of Fan, Vercauteren and Verbauwhede (2012), which MIPMM repeats, with each line taken
before T moves. What they call optimal ate is `r-ate`.
"""

from pairsmith.formulas.control import routine
from pairsmith.formulas.prime import fp12, twist
from pairsmith.formulas.prime.fp12 import Fp12, Line
from pairsmith.formulas.prime.miller import multiply_by_line, point_step
from pairsmith.formulas.prime.tower import Tower
from pairsmith.formulas.prime.twist import Affine, EvaluationPoint, Projective
from pairsmith.formulas.stage import MILLER_LOOP, in_stage, stage

_square = routine("f²")(fp12.twice_square)


@stage(MILLER_LOOP, "multiples and images of P and Q")
def published_miller(tower: Tower, pairing: str, at: EvaluationPoint, q: Affine) -> tuple[Fp12, Projective]:
    """The Miller value, up to factors that the final exponent removes, and the last T.

    Source: Fan, Vercauteren and Verbauwhede (2012), Algorithm 1.
    """
    z = tower.curve.z
    f, t = _loop(tower, 6 * z * z if pairing == "ate" else 6 * z + 2, q, at)
    if pairing == "ate":
        return f, t
    with in_stage(published_miller, "closing lines", "images of Q"):
        if pairing == "optimal-ate":
            f, t = _add(tower, f, t, twist.psi(tower, q, 1), at)
            return _add(tower, f, t, twist.psi(tower, q, 2).signed(-1), at)
        # f·(f·l(T, Q))^p·l(π(T + Q), T)
        with_chord, t_plus_q = _add(tower, f, t, q, at)
        total, chord = _last_chord(tower, t_plus_q, t, at)
        return multiply_by_line(
            tower, fp12.multiply(tower, f, fp12.frobenius(tower, with_chord, 1)), chord, False
        ), total


def _loop(tower: Tower, n: int, q: Affine, at: EvaluationPoint) -> tuple[Fp12, Projective]:
    """Over the bits of |n|. For a negative n it runs on −Q, which inverts f and negates T."""
    q = q.signed(n)
    f, t = None, q.projective()
    for bit in f"{abs(n):b}"[1:]:
        t, tangent = point_step(tower, t, None, at)
        f = (
            fp12.from_line(tower, tangent)
            if f is None
            else multiply_by_line(tower, _square(tower, f), tangent, False)
        )
        if bit == "1":
            f, t = _add(tower, f, t, q, at)
    assert f is not None
    return f, t


def _add(tower: Tower, f: Fp12, t: Projective, q: Affine, at: EvaluationPoint) -> tuple[Fp12, Projective]:
    t, chord = point_step(tower, t, q, at)
    return multiply_by_line(tower, f, chord, False), t


@routine("π(T + Q) + T and its chord")
def _last_chord(tower: Tower, s: Projective, t: Projective, at: EvaluationPoint) -> tuple[Projective, Line]:
    """π(S) + T and the chord through them, which closes the R-ate pairing's loop.

    Source: Fan, Vercauteren and Verbauwhede (2012), Algorithm 1.
    """
    image = Projective(*twist.psi(tower, Affine(s.x, s.y), 1), tower.conjugate2(s.z))
    return twist.add_projective(tower, image, t, at)
