"""Points of the twist, and the lines through them, after Costello, Lange and Naehrig (PKC 2010).

The formulas are incomplete. Whenever one is wrong or meets infinity it gives Z = 0, and Z then stays 0. So a
result with Z ≠ 0 is right, whatever the order of the point.
"""

from typing import Any, NamedTuple

from pairsmith.formulas.prime.fp12 import Line
from pairsmith.formulas.prime.tower import Pair, Tower


class Affine(NamedTuple):
    x: Any
    y: Any

    def signed(self, sign: int) -> "Affine":
        return self if sign > 0 else Affine(self.x, -self.y)

    def projective(self) -> "Projective":
        return Projective(self.x, self.y, self.x.constant(1))


class Projective(NamedTuple):
    """The point (x/z, y/z)."""

    x: Any
    y: Any
    z: Any


class EvaluationPoint(NamedTuple):
    """P, at which lines are evaluated, with the multiple that tangents need."""

    x: Any
    y: Any
    three_x: Any


def double(tower: Tower, t: Projective, at: EvaluationPoint) -> tuple[Projective, Line]:
    """2T, and the tangent at T."""
    xx, yy, zz = map(tower.square2, t)
    two_xy = tower.twice_product2(t.x, t.y, xx, yy)
    two_yz = tower.twice_product2(t.y, t.z, yy, zz)
    e = tower.times_constant2(zz, 3 * tower.curve.twist_equation.a6)
    three_e = e * 3
    doubled = Projective(
        tower.multiply2(two_xy, yy - three_e),
        tower.square2(yy + three_e) - tower.square2(e) * 12,
        tower.multiply2(yy * 4, two_yz),
    )
    return doubled, line_of(tower, yy - e, -xx * at.three_x, two_yz * at.y)


def add(tower: Tower, t: Projective, q: Affine, at: EvaluationPoint) -> tuple[Projective, Line]:
    """T + Q, and the chord through them."""
    multiply = tower.multiply2
    rise, run = t.y - multiply(q.y, t.z), t.x - multiply(q.x, t.z)
    total = _third_point(tower, t, rise, run)
    return total, line_of(tower, multiply(rise, q.x) - multiply(run, q.y), -rise * at.x, run * at.y)


def add_projective(
    tower: Tower, s: Projective, t: Projective, at: EvaluationPoint
) -> tuple[Projective, Line]:
    """S + T, and the chord through them, where neither is affine."""
    multiply = tower.multiply2
    scaled = Projective(*(multiply(coordinate, t.z) for coordinate in s))
    rise, run = scaled.y - multiply(t.y, s.z), scaled.x - multiply(t.x, s.z)
    constant = multiply(rise, t.x) - multiply(run, t.y)
    chord = line_of(tower, constant, -multiply(rise, t.z) * at.x, multiply(run, t.z) * at.y)
    return _third_point(tower, scaled, rise, run), chord


def _third_point(tower: Tower, t: Projective, rise: Any, run: Any) -> Projective:
    """The sum of T and the point that lies (run, rise)/z below it."""
    multiply = tower.multiply2
    run2 = tower.square2(run)
    run3, x_run2 = multiply(run, run2), multiply(t.x, run2)
    h = run3 + multiply(t.z, tower.square2(rise)) - x_run2 * 2
    return Projective(multiply(run, h), multiply(rise, x_run2 - h) - multiply(t.y, run3), multiply(t.z, run3))


def line_of(tower: Tower, constant: Pair, x_term: Pair, y_term: Pair) -> Line:
    """The line on the twist, at P. Untwisting multiplies x by w² and y by w³, or on an M twist divides."""
    dense = Pair(y_term, constant) if tower.curve.twist == "D" else Pair(constant, y_term)
    return Line(dense, x_term)


def psi_factors(tower: Tower, power: int) -> tuple[Any, Any]:
    """The constants of Fp2 by which ψ^power multiplies the conjugates of x and y."""
    gamma = tower.w_frobenius(power)
    gamma = gamma if tower.curve.twist == "D" else gamma.inverse()
    return gamma**2, gamma**3


def psi(tower: Tower, q: Affine, power: int) -> Affine:
    """ψ^power: untwist, raise to the p^power, and twist again. On G2, ψ multiplies by p."""
    return Affine(*(tower.frobenius2(c, power, k) for c, k in zip(q, psi_factors(tower, power), strict=True)))
