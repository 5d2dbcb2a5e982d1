"""RFC 9380's maps from a field to a curve, before the cofactor is cleared."""

from typing import Any

from pairsmith.curves.maps import POLYNOMIALS, Isogeny, svdw_z
from pairsmith.formulas.prime.twist import Projective
from pairsmith.formulas.stage import stage
from pairsmith.language.fields import Fp, Fp2
from pairsmith.language.groups import CurvePoint, TwistPoint
from pairsmith.language.points import K, equation_over
from pairsmith.language.scope import current_curve
from pairsmith.language.values import Flag, expect, pure_routine, select


def map_to_curve(u: Fp) -> CurvePoint:
    """Simplified SWU where the curve's file gives an isogeny, or else Shallue and van de Woestijne's."""
    return CurvePoint(_mapped(expect(Fp, u), current_curve().g1_isogeny))


def map_to_twist(u: Fp2) -> TwistPoint:
    """The same, on the twist."""
    return TwistPoint(_mapped(expect(Fp2, u), current_curve().g2_isogeny))


@stage("map to the curve")
def _mapped(u: K, isogeny: Isogeny | None) -> Projective:
    """The point of the curve or the twist to which u maps, before its cofactor is cleared.

    Source: RFC 9380.
    """
    if isogeny is None:
        xs = _three_candidates(u)
        roots = tuple((x * x * x + equation_over(type(u)).a6).sqrt() for x in xs)
        return _first_point(u, xs, roots)
    top, bottom, zu2, numerator, radicand = _first_candidate(u, isogeny)
    is_square, inverse = radicand._inverse_root(u.field()(list(isogeny.z)))
    top, y = _point_of_swu(u, isogeny, top, zu2, numerator, is_square, inverse)
    # Each polynomial is taken to the same degree in top/bottom, so that the powers of `bottom` cancel.
    polynomials = [getattr(isogeny, name) for name in POLYNOMIALS]
    degree = max(map(len, polynomials)) - 1
    rows = [
        tuple(type(u).of(*each[power]) if power < len(each) else type(u).of(0) for each in polynomials)
        for power in range(degree, -1, -1)
    ]
    values, power = rows[0], bottom
    for row in rows[1:]:
        values, power = _step_of_the_isogeny(values, row, top, bottom, power)
    return _image_under_the_isogeny(values, y)


def _signed_as(u: K, y: K) -> K:
    return select(u.sign() ^ y.sign(), -y, y)


@pure_routine
def _first_candidate(u: K, isogeny: Isogeny) -> tuple[K, ...]:
    """x = top/bottom; Zu²; and for g(x) = n/d, both n and nd, whose inverse root then needs no inversion.

    Source: RFC 9380, the simplified SWU map.
    """
    a, b, z = (u.field()(list(each)) for each in (isogeny.a, isogeny.b, isogeny.z))
    zu2 = u * u * z
    sum_ = zu2 * zu2 + zu2
    top, bottom = (sum_ + 1) * b, select(sum_.is_zero(), u._like(z), -sum_) * a
    bottom2 = bottom * bottom
    bottom3 = bottom2 * bottom
    numerator = (top * top + bottom2 * a) * top + bottom3 * b
    return top, bottom, zu2, numerator, numerator * bottom3


@pure_routine
def _point_of_swu(
    u: K, isogeny: Isogeny, top: K, zu2: K, numerator: K, is_square: Flag, inverse: K
) -> tuple[K, K]:
    """The numerator of x, and y, of whichever candidate lies on the isogenous curve.

    The second candidate is Zu² times the first, and its g is (Zu²)³ times as large.

    Source: RFC 9380, the simplified SWU map.
    """
    root = numerator * inverse
    y = select(is_square, root, root * (zu2 * u * u.field()(list(isogeny.z))))
    return select(is_square, top, top * zu2), _signed_as(u, y)


@pure_routine
def _step_of_the_isogeny(
    values: tuple[K, ...], row: tuple[K, ...], top: K, bottom: K, power: K
) -> tuple[Any, K]:
    """One step of Horner's rule for the isogeny's four polynomials, at x = top/bottom."""
    return tuple(value * top + k * power for value, k in zip(values, row, strict=True)), power * bottom


@pure_routine
def _image_under_the_isogeny(values: tuple[K, ...], y: K) -> Projective:
    """The point (x_top/x_bottom, y·y_top/y_bottom), or infinity where a denominator is zero."""
    x_top, x_bottom, y_top, y_bottom = values
    z = x_bottom * y_bottom
    zero, one = type(y).of(0), type(y).of(1)
    return select(
        z.is_zero(), Projective(zero, one, zero), Projective(x_top * y_bottom, y * y_top * x_bottom, z)
    )


@pure_routine
def _three_candidates(u: K) -> tuple[K, ...]:
    """The three candidates for x in Shallue and van de Woestijne's map, for a = 0.

    Source: RFC 9380, section 6.6.1.
    """
    equation = equation_over(type(u))
    z = svdw_z(equation, u.field())
    g, slope = equation.right_side(z), 3 * z * z
    root = (-g * slope).sqrt()
    is_odd = next(int(part) for part in root.to_list() if part) % 2
    scaled = u * u * g
    above, below = 1 + scaled, 1 - scaled
    inverse = (above * below).inverse()
    offset, ratio = u * below * inverse * (-root if is_odd else root), above * above * inverse
    return -offset - z / 2, offset - z / 2, ratio * ratio * (-4 * g / slope) + z


@pure_routine
def _first_point(u: K, xs: tuple[K, ...], roots: tuple[tuple[Flag, K], ...]) -> Projective:
    """The first candidate that lies on the curve, with y of the same sign as u.

    Source: RFC 9380, section 6.6.1.
    """
    x, y = xs[-1], roots[-1][1]
    for candidate, (is_square, root) in zip(xs[1::-1], roots[1::-1], strict=True):
        x, y = select(is_square, (candidate, root), (x, y))
    return Projective(x, _signed_as(u, y), type(u).of(1))
