"""The tower for a machine whose elements are those of Fp2. An element of Fp is one whose c1 is zero."""

from typing import Any

from pairsmith.curves import PrimeCurve
from pairsmith.formulas.prime.style import Style
from pairsmith.formulas.prime.tower import Tower


class QuadraticTower(Tower):
    """A square costs as much as a product here, and a sum about half as much."""

    def join2(self, c0: Any, c1: Any) -> Any:
        return c0 + c1.times_u()

    def split2(self, a: Any) -> tuple[Any, ...]:
        p, conjugate = self.curve.p, self.conjugate2(a)
        return (a + conjugate) * pow(2, -1, p), (a - conjugate).times_u() * pow(2 * self.curve.beta, -1, p)

    def conjugate2(self, a: Any) -> Any:
        return a.frobenius(1)

    def multiply2(self, a: Any, b: Any) -> Any:
        return a * b

    def square2(self, a: Any) -> Any:
        return a * a

    def twice_product2(self, a: Any, b: Any, a_squared: Any, b_squared: Any) -> Any:
        return a * b * 2

    def norm2(self, a: Any) -> Any:
        return a * self.conjugate2(a)

    def _times_small2(self, a: Any, k0: int, k1: int) -> Any:
        return a * k0 + a.times_u() * k1


def tower_of(curve: PrimeCurve, style: Style) -> Tower:
    return QuadraticTower(curve, style) if style.quadratic else Tower(curve, style)
