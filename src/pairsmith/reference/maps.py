"""RFC 9380's maps to a curve, as its sections 6.6.1 to 6.6.3 define them, and the clearing of cofactors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from flint import fq_default_poly_ctx

from pairsmith.curves import Isogeny, PrimeCurve
from pairsmith.curves.maps import Coefficients, svdw_z
from pairsmith.curves.points import Point, Weierstrass
from pairsmith.reference.requests import groups


@dataclass(frozen=True)
class Svdw:
    """Shallue and van de Woestijne's map, onto y² = x³ + b."""

    equation: Weierstrass
    field: Any

    def candidates(self, u: Any) -> list[Any]:
        """The map takes the first of these x that has a y."""
        z, g, root = self._constants()
        plus, minus = 1 + g * u * u, 1 - g * u * u
        inverse = _inv0(plus * minus)
        offset = u * minus * inverse * root
        return [-z / 2 - offset, -z / 2 + offset, z - 4 * g / (3 * z * z) * (plus * plus * inverse) ** 2]

    def branch(self, u: Any) -> int:
        """Which candidate that is."""
        return [self.equation.right_side(x).is_square() for x in self.candidates(u)].index(True)

    def __call__(self, u: Any) -> Point:
        x = self.candidates(u)[self.branch(u)]
        return x, _root(self.equation.right_side(x), _sgn0(u))

    def exceptions(self) -> dict[str, Any]:
        """Inputs other than 0 that take a path of their own, where there are any."""
        z, g, root = self._constants()
        # The first two candidates are x where (x + z/2)·(1 + g·u²) = ∓root·u.
        offsets = [x + z / 2 for x in roots(self.field, [self.equation.a6, 0, 0, 1])]
        meeting = [u for offset in offsets for u in roots(self.field, [offset, root, offset * g])]
        found = {
            "1 + g(Z)·u² vanishes": roots(self.field, [1, 0, g]),
            "1 − g(Z)·u² vanishes": roots(self.field, [1, 0, -g]),
            "u maps to a point of order 2": [u for u in meeting if (point := self(u)) and point[1] == 0],
        }
        return {label: inputs[0] for label, inputs in found.items() if inputs}

    def _constants(self) -> tuple[Any, Any, Any]:
        z = svdw_z(self.equation, self.field)
        g = self.equation.right_side(z)
        return z, g, _root(-3 * z * z * g, 0)


@dataclass(frozen=True)
class Sswu:
    """The simplified SWU map onto an isogenous curve, and then the isogeny."""

    isogeny: Isogeny
    field: Any

    def candidates(self, u: Any) -> list[Any]:
        a, b, z = self._constants()
        inverse = _inv0(z * z * u**4 + z * u * u)
        x = b / (z * a) if inverse == 0 else -b / a * (1 + inverse)
        return [x, z * u * u * x]

    def branch(self, u: Any) -> int:
        return [self._right_side(x).is_square() for x in self.candidates(u)].index(True)

    def __call__(self, u: Any) -> Point:
        x, isogeny = self.candidates(u)[self.branch(u)], self.isogeny
        y = _root(self._right_side(x), _sgn0(u))
        x_bottom, y_bottom = self._value(isogeny.x_denominator, x), self._value(isogeny.y_denominator, x)
        if x_bottom == 0 or y_bottom == 0:
            return None
        return self._value(isogeny.x_numerator, x) / x_bottom, y * self._value(
            isogeny.y_numerator, x
        ) / y_bottom

    def exceptions(self) -> dict[str, Any]:
        a, b, z = self._constants()
        kernel = roots(self.field, [self.field(list(each)) for each in self.isogeny.x_denominator])
        # With t = Z·u² and c = −a·x/b, a candidate is x where t² + t + 1 is c·(t² + t) or c·(t + 1).
        meeting = [
            u
            for c in (-a * x / b for x in kernel)
            for quadratic in ([1, 1 - c, 1 - c], [1 - c, 1 - c, 1])
            for t in roots(self.field, quadratic)
            for u in roots(self.field, [-t, 0, z])
        ]
        found = {
            "Z·u² + 1 vanishes": roots(self.field, [1, 0, z]),
            "u maps to the isogeny's kernel": [u for u in meeting if self(u) is None],
        }
        return {label: inputs[0] for label, inputs in found.items() if inputs}

    def _constants(self) -> list[Any]:
        return [self.field(list(each)) for each in (self.isogeny.a, self.isogeny.b, self.isogeny.z)]

    def _right_side(self, x: Any) -> Any:
        a, b, _ = self._constants()
        return x**3 + a * x + b

    def _value(self, polynomial: Sequence[Coefficients], x: Any) -> Any:
        return reduce(lambda total, each: total * x + self.field(list(each)), polynomial[::-1], self.field(0))


def curve_map(curve: PrimeCurve, side: int) -> Svdw | Sswu:
    """The map to the curve (side 0) or to the twist (side 1)."""
    group, isogeny = groups(curve)[side], (curve.g1_isogeny, curve.g2_isogeny)[side]
    return Sswu(isogeny, group.field) if isogeny else Svdw(group.equation, group.field)


def map_to_group(curve: PrimeCurve, side: int, elements: Sequence[Any]) -> Point:
    """The sum of the elements' images, with the cofactor cleared."""
    equation, z = groups(curve)[side].equation, curve.z
    point = reduce(equation.add, map(curve_map(curve, side), elements))
    if curve.family == "bls12":
        return equation.multiply(point, (1 - z, 3 * (z * z - 1) * curve.g2_cofactor)[side])
    if side == 0:
        return point
    # Fuentes-Castañeda, Knapp and Rodríguez-Henríquez's [z] + [3z]ψ + [z]ψ² + ψ³, by Horner's rule.
    total = None
    for factor in (1, z, 3 * z, z):
        total = equation.add(_psi(curve, total), equation.multiply(point, factor))
    return total


def roots(field: Any, polynomial: Sequence[Any]) -> list[Any]:
    """Those in the field, in a fixed order. Coefficients are lowest first."""
    ring: Any = fq_default_poly_ctx(field)
    found = [root for root, _ in ring([field(0) + each for each in polynomial]).roots()]
    return sorted(found, key=lambda root: list(map(int, root.to_list())))


def _psi(curve: PrimeCurve, point: Point) -> Point:
    """Untwist, apply the Frobenius map, and twist again."""
    if point is None:
        return None
    xi = curve.fp2(list(curve.xi))
    factor = (xi if curve.twist == "D" else xi.inverse()) ** ((curve.p - 1) // 6)
    return point[0].frobenius() * factor**2, point[1].frobenius() * factor**3


def _inv0(element: Any) -> Any:
    return element if element == 0 else element.inverse()


def _sgn0(element: Any) -> int:
    """The parity of the lowest coefficient that is not 0."""
    return next(filter(None, map(int, element.to_list())), 0) % 2


def _root(square: Any, sign: int) -> Any:
    root = square.sqrt()
    return root if _sgn0(root) == sign else -root
