"""Whether points are on their curves and in their subgroups. Each answer is a flag, 1 or 0."""

from typing import Any

from pairsmith.curves import PrimeCurve
from pairsmith.curves.fields import value_at
from pairsmith.formulas.flags import both, negation
from pairsmith.formulas.prime import twist
from pairsmith.formulas.prime.ladder import Ladder
from pairsmith.formulas.prime.tower import Tower
from pairsmith.formulas.prime.twist import Affine, Projective


def omega(curve: PrimeCurve) -> int:
    """On a BLS12 curve, the cube root of unity for which (ωx, y) = −[z²]P in G1."""
    return value_at((-2, 1, 0, -3, 3, -1), curve.z) % curve.p


def on_curve(tower: Tower, p: Affine) -> Any:
    return (p.y * p.y - p.x * p.x * p.x - p.x.constant(tower.curve.b)).is_zero()


def on_twist(tower: Tower, q: Affine) -> Any:
    b = tower.times_constant2(q.x.constant(1), tower.curve.twist_equation.a6)
    return tower.is_zero2(tower.square2(q.y) - tower.multiply2(q.x, tower.square2(q.x)) - b)


def in_g1(tower: Tower, p: Affine, ladder: Ladder) -> Any:
    """For a point on a BLS12 curve: (ωx, y) = −[z²]P (Scott, ePrint 2021/1130)."""
    t = ladder.result()
    x_gap, y_gap = t.x - p.x * omega(tower.curve) * t.z, t.y + p.y * t.z
    return both(x_gap.is_zero(), y_gap.is_zero(), negation(t.z.is_zero()))


def in_g2(tower: Tower, q: Affine, t: Projective, pairing: str) -> Any:
    """For a point on the twist, from the last point T of this pairing's Miller loop and closing lines.

    On BLS12, and for the ate pairing on BN, the test is T = ψQ (El Housni, Guillevic and Piellard, ePrint
    2022/352). For the optimal ate on BN it is T = −ψ³Q (Dai, Lin, Zhao and Zhou, ePrint 2022/348).

    The second is published with exceptions, z ≡ 4 mod 13 and z ≡ 92 mod 97, but holds there too. On the twist
    over Fp2, ψ² is an automorphism of order 6, so ψ⁴ − ψ² + 1 = 0. A point that 6z + 2 + ψ − ψ² + ψ³ kills is
    then killed by the resultant of the two, which is 36r, and the cofactor 2p − r is prime to both 6 and r.

    The R-ate's T = −ψ⁴Q is that test times 1 + ψ, which sends no point but infinity there.
    """
    if tower.curve.family == "bls12" or pairing == "ate":
        return _equals(tower, t, twist.psi(tower, q, 1))
    return _equals(tower, t, twist.psi(tower, q, 4 if pairing == "r-ate" else 3).signed(-1))


def _equals(tower: Tower, t: Projective, q: Affine) -> Any:
    """Z = 0 fails: a point of small order can end in (0, 0, 0), which would match anything."""
    x_gap, y_gap = t.x - tower.multiply2(q.x, t.z), t.y - tower.multiply2(q.y, t.z)
    return both(tower.is_zero2(x_gap), tower.is_zero2(y_gap), negation(tower.is_zero2(t.z)))
