"""The lines of a constant Q, which are known before any request."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from pairsmith.formulas.control import routine
from pairsmith.formulas.prime import twist
from pairsmith.formulas.prime.fp12 import Line
from pairsmith.formulas.prime.steps import loop_steps
from pairsmith.formulas.prime.tower import Tower
from pairsmith.formulas.prime.twist import Projective


class FixedPair(NamedTuple):
    p: Projective
    """It needs no division, as a line may be scaled by Z. At infinity, every line then lies in Fp4."""
    q: tuple[int, ...]
    """The beats of a finite point of G2."""


def fixed_lines(tower: Tower, pairs: Sequence[FixedPair], step: int) -> tuple[Line, ...]:
    """Each pair's line at this step of the loop."""
    known = tuple((p, tuple(map(p.x.constant, _coefficients(tower, q)[step]))) for p, q in pairs)
    return _evaluated(tower, known) if known else ()


@routine("lines of constant points")
def _evaluated(tower: Tower, known: tuple[tuple[Projective, tuple[Any, ...]], ...]) -> tuple[Line, ...]:
    """The lines of constant points of G2, evaluated at the points of G1 that they are paired with."""
    join = tower.join2
    return tuple(
        twist.line_of(tower, join(*k[:2]) * p.z, join(*k[2:]) * p.x, join(p.y, p.y)) for p, k in known
    )


@lru_cache(maxsize=16)
def _coefficients(tower: Tower, beats: tuple[int, ...]) -> list[tuple[int, ...]]:
    """The constant term and that of x. Each line is scaled so that y's is 1 + u, which takes no product."""
    curve = tower.curve
    equation, q = curve.twist_equation, (curve.fp2(list(beats[:2])), curve.fp2(list(beats[2:])))

    def image(sign: int, power: int) -> Any:
        x, y = (each.frobenius(power) * k for each, k in zip(q, twist.psi_factors(tower, power), strict=True))
        return x, y if sign > 0 else -y

    t, lines = image(curve.z, 0), []
    for step in loop_steps(curve):
        other = image(*step) if step else t
        slope = equation.slope(t, other)
        terms = (term * curve.fp2([1, 1]) for term in (slope * t[0] - t[1], -slope))
        lines.append(tuple(int(part) for term in terms for part in term.to_list()))
        t = equation.add(t, other)
    return lines
