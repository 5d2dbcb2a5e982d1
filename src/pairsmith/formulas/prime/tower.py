"""Fp2 = Fp[u]/(u² − β) and Fp4 = Fp2[s]/(s² − ξ), from which Fp12 = Fp4[w]/(w³ − s) is made.

This is the field of the curve's own tower, in which w⁶ = ξ too. Only the grouping of the six coefficients
differs: over Fp4, squares and sparse products are cheaper.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from pairsmith.curves import PrimeCurve
from pairsmith.formulas.element import elements_of
from pairsmith.formulas.prime.style import Style

# A constant up to this size costs a few additions, so Karatsuba has nothing to save.
_SMALL = 1 << 10


class Pair(NamedTuple):
    """c0 + c1·u in Fp2, or c0 + c1·s in Fp4, with the operations that need no modulus."""

    c0: Any
    c1: Any

    def __add__(self, other: "Pair", /) -> "Pair":  # type: ignore[override]
        return Pair(self.c0 + other.c0, self.c1 + other.c1)

    def __sub__(self, other: "Pair", /) -> "Pair":
        return Pair(self.c0 - other.c0, self.c1 - other.c1)

    def __neg__(self) -> "Pair":
        return Pair(-self.c0, -self.c1)

    def __mul__(self, scalar: Any, /) -> "Pair":
        """A multiple by an integer or an element of Fp."""
        return Pair(self.c0 * scalar, self.c1 * scalar)

    def __rmul__(self, scalar: object, /) -> "Pair":
        return self * scalar

    def conjugate(self) -> "Pair":
        return Pair(self.c0, -self.c1)

    def constant(self, value: int) -> "Pair":
        return Pair(self.c0.constant(value), self.c0.constant(0))


@dataclass(frozen=True)
class Tower:
    """Products in Fp2 and Fp4. The digit in a method's name is the degree of its field."""

    curve: PrimeCurve
    style: Style

    def join2(self, c0: Any, c1: Any) -> Pair:
        """c0 + c1·u, from elements of Fp."""
        return Pair(c0, c1)

    def split2(self, a: Pair) -> tuple[Any, ...]:
        return a

    def conjugate2(self, a: Pair) -> Pair:
        return a.conjugate()

    def multiply2(self, a: Pair, b: Pair) -> Pair:
        low, high = a.c0 * b.c0, a.c1 * b.c1
        if self.style.two_term_product:
            return Pair(low + high * self.curve.beta, a.c0 * b.c1 + a.c1 * b.c0)
        return Pair(low + high * self.curve.beta, (a.c0 + a.c1) * (b.c0 + b.c1) - low - high)

    def square2(self, a: Pair) -> Pair:
        beta, cross = self.curve.beta, a.c0 * a.c1
        if self.style.two_term_product:
            return Pair(a.c0 * a.c0 + a.c1 * a.c1 * beta, cross * 2)
        return Pair((a.c0 + a.c1) * (a.c0 + a.c1 * beta) - cross * (1 + beta), cross * 2)

    def twice_product2(self, a: Pair, b: Pair, a_squared: Pair, b_squared: Pair) -> Pair:
        """2ab, where both squares are needed anyway."""
        if self.style.two_term_product:
            return self.multiply2(a, b) * 2
        return self.square2(a + b) - a_squared - b_squared

    def norm2(self, a: Pair) -> Any:
        return a.c0 * a.c0 - a.c1 * a.c1 * self.curve.beta

    def is_zero2(self, a: Pair) -> Any:
        """Only zero has norm zero."""
        return self.norm2(a).is_zero()

    def constant2(self, element: Any, constant: Any) -> Pair:
        """An element of the python-flint field `curve.fp2`."""
        return self.join2(*(element.constant(int(part)) for part in constant.to_list()))

    def times_constant2(self, a: Pair, constant: Any) -> Pair:
        """A product by an element of the python-flint field `curve.fp2`."""
        p = self.curve.p
        k0, k1 = ((int(part) + p // 2) % p - p // 2 for part in constant.to_list())
        if k1 == 0:
            return a * k0
        if k0 % k1 == 0 and abs(k0 // k1) <= 2:
            return self._times_small2(a, k0 // k1, 1) * k1
        if k0 == 0 or max(abs(k0), abs(k1)) <= _SMALL:
            return self._times_small2(a, k0, k1)
        return self.multiply2(a, self.constant2(elements_of(a)[0], constant))

    def times_xi(self, a: Pair) -> Pair:
        return self._times_small2(a, *self.curve.xi)

    def _times_small2(self, a: Pair, k0: int, k1: int) -> Pair:
        return Pair(a.c0 * k0 + a.c1 * (k1 * self.curve.beta), a.c0 * k1 + a.c1 * k0)

    def times_s(self, a: Pair) -> Pair:
        return Pair(self.times_xi(a.c1), a.c0)

    def scale4(self, a: Pair, scalar: Pair) -> Pair:
        """A product by an element of Fp2."""
        return Pair(self.multiply2(a.c0, scalar), self.multiply2(a.c1, scalar))

    def multiply4(self, a: Pair, b: Pair) -> Pair:
        low, high = self.multiply2(a.c0, b.c0), self.multiply2(a.c1, b.c1)
        return Pair(low + self.times_xi(high), self.multiply2(a.c0 + a.c1, b.c0 + b.c1) - low - high)

    def square4(self, a: Pair) -> Pair:
        if self.style.two_term_product:
            # A square in Fp2 then costs as much as a product, so two products beat three squares.
            # With words in Fp2 it does too, but there the adders bind, and this form has more sums.
            cross = self.multiply2(a.c0, a.c1)
            mixed = self.multiply2(a.c0 + a.c1, a.c0 + self.times_xi(a.c1))
            return Pair(mixed - self._times_small2(cross, self.curve.xi[0] + 1, self.curve.xi[1]), cross * 2)
        low, high = self.square2(a.c0), self.square2(a.c1)
        return Pair(low + self.times_xi(high), self.twice_product2(a.c0, a.c1, low, high))

    def norm4(self, a: Pair) -> Pair:
        """The norm down to Fp2."""
        return self.square2(a.c0) - self.times_xi(self.square2(a.c1))

    def w_frobenius(self, power: int) -> Any:
        """The constant γ of Fp2 for which w^(p^power) = γ·w."""
        curve = self.curve
        return curve.fp2(list(curve.xi)) ** ((curve.p**power - 1) // 6 % (curve.p**2 - 1))

    def frobenius2(self, a: Pair, power: int, constant: Any) -> Pair:
        """a^(p^power) times a constant of Fp2."""
        return self.times_constant2(self.conjugate2(a) if power % 2 else a, constant)
