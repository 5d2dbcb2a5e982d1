"""Elements of Fp and of Fp2 = Fp[u]/(u² − β)."""

import operator
from dataclasses import dataclass
from typing import Any, Self

from pairsmith.formulas.prime.chains import Powers
from pairsmith.formulas.prime.roots import inverse_root
from pairsmith.language.scalars import Scalar
from pairsmith.language.scope import current_curve, scope, tower
from pairsmith.language.values import Flag, Value, expect, pure_routine, select

Operand = object
"""An element, an integer, or a constant in python-flint's field."""


@dataclass(frozen=True, eq=False, repr=False)
class FieldElement(Value):
    """`+`, `-`, `*` and `/` take an integer too, and in Fp2 an element of Fp. `**` takes an integer."""

    held: Any

    @classmethod
    def field(cls) -> Any:
        """As a python-flint field, whose elements serve as constants."""
        raise NotImplementedError

    @classmethod
    def _like(cls, other: Any) -> Self:
        raise NotImplementedError

    def __mul__(self, other: Operand) -> Self:
        raise NotImplementedError

    def is_zero(self) -> Flag:
        raise NotImplementedError

    def inverse(self) -> Self:
        """1/x, and zero for zero."""
        raise NotImplementedError

    def _inverse_root(self, non_square: Any) -> tuple[Flag, Self]:
        """Whether x is a square, and 1/√x if so or else 1/√(non_square·x). Zero is one, and gives zero."""
        raise NotImplementedError

    def sign(self) -> Flag:
        """RFC 9380's sgn0."""
        raise NotImplementedError

    def is_larger(self) -> Flag:
        """Whether it is the larger of itself and its negative, as Zcash's compression has it."""
        raise NotImplementedError

    def __add__(self, other: Operand) -> Self:
        return type(self)(self.held + self._like(other).held) if self._takes(other) else NotImplemented

    def __sub__(self, other: Operand) -> Self:
        return type(self)(self.held - self._like(other).held) if self._takes(other) else NotImplemented

    def __neg__(self) -> Self:
        return type(self)(-self.held)

    def __radd__(self, other: Operand) -> Self:
        return self + other

    def __rsub__(self, other: Operand) -> Self:
        return -self + other

    def __rmul__(self, other: Operand) -> Self:
        return self * other

    def __truediv__(self, other: Operand) -> Self:
        if isinstance(other, FieldElement):
            return self * other.inverse()
        if not self._takes(other):
            return NotImplemented
        if (divisor := self.field()(other)).is_zero():
            raise ZeroDivisionError("the divisor is a multiple of p")
        inverse: Operand = divisor.inverse()
        return self * inverse

    def __rtruediv__(self, other: Operand) -> Self:
        return self.inverse() * other

    def __pow__(self, exponent: int) -> Self:
        def squared(value: Self, times: int) -> Self:
            for _ in range(times):
                value = value * value
            return value

        if expect(int, exponent) <= 0:
            return (self**-exponent).inverse() if exponent else self._like(1)
        powers: Powers[Self] = Powers(operator.mul, squared, None, product_cost=1)
        return powers.power(self, exponent)

    def _takes(self, other: Any) -> bool:
        return isinstance(other, int | Fp | type(self) | type(self.field()(0)))

    def equals(self, other: Operand) -> Flag:
        return (self - other).is_zero()

    def sqrt(self) -> tuple[Flag, Self]:
        """Whether it is a square, and if so one of its roots."""
        curve = current_curve()
        is_square, inverse = self._inverse_root(
            self.field()(curve.beta if isinstance(self, Fp) else list(curve.xi))
        )
        return is_square, self * inverse


class Fp(FieldElement):
    @classmethod
    def of(cls, number: int | Scalar) -> "Fp":
        """A whole number modulo p."""
        return cls(
            number.word.imported()
            if isinstance(number, Scalar)
            else scope().element.constant(expect(int, number))
        )

    @classmethod
    def field(cls) -> Any:
        return current_curve().field.context

    @classmethod
    def _like(cls, other: Any) -> "Fp":
        return other if isinstance(other, Fp) else cls.of(int(other))

    def __mul__(self, other: Operand) -> "Fp":
        return Fp(self.held * self._like(other).held) if self._takes(other) else NotImplemented

    def integer(self) -> Scalar:
        """The one from 0 to p − 1."""
        return Scalar(self.held.exported(), current_curve().element_bits)

    def is_zero(self) -> Flag:
        return Flag(self.held.is_zero())

    def inverse(self) -> "Fp":
        return Fp(self.held.inverse())

    def _inverse_root(self, non_square: Any) -> tuple[Flag, "Fp"]:
        element, root = inverse_root(current_curve(), self.held)
        is_square, ratio = Flag(element), (current_curve().beta / non_square).sqrt()
        return is_square, Fp(root) if ratio**2 == 1 else select(is_square, Fp(root), Fp(root) * ratio)

    def sign(self) -> Flag:
        return self.integer().is_odd()

    def is_larger(self) -> Flag:
        return ~self.integer().is_below((current_curve().p + 1) // 2)


class Fp2(FieldElement):
    @classmethod
    def of(cls, c0: Fp | int, c1: Fp | int = 0) -> "Fp2":
        return cls(
            tower().join2(*((part if isinstance(part, Fp) else Fp.of(part)).held for part in (c0, c1)))
        )

    @classmethod
    def field(cls) -> Any:
        return current_curve().fp2

    @classmethod
    def _like(cls, other: Any) -> "Fp2":
        if isinstance(other, int | Fp):
            return cls.of(other)
        return other if isinstance(other, Fp2) else cls.of(*map(int, other.to_list()))

    def __mul__(self, other: Operand) -> "Fp2":
        if isinstance(other, Fp2):
            return Fp2(
                tower().square2(self.held) if other is self else tower().multiply2(self.held, other.held)
            )
        if isinstance(other, int | Fp):
            return Fp2(self.held * (other.held if isinstance(other, Fp) else other))
        return Fp2(tower().times_constant2(self.held, other)) if self._takes(other) else NotImplemented

    def parts(self) -> tuple[Fp, Fp]:
        """c0 and c1."""
        c0, c1 = tower().split2(self.held)
        return Fp(c0), Fp(c1)

    def conjugate(self) -> "Fp2":
        return Fp2(tower().conjugate2(self.held))

    def norm(self) -> Fp:
        return Fp(tower().norm2(self.held))

    def is_zero(self) -> Flag:
        return self.norm().is_zero()

    def inverse(self) -> "Fp2":
        return self.conjugate() * self.norm().inverse()

    def _inverse_root(self, non_square: Any) -> tuple[Flag, "Fp2"]:
        """By two roots in Fp: that of the norm, and that of the first coordinate's square."""
        beta, norm = Fp.field()(current_curve().beta), self.norm()
        is_square, over_root = norm._inverse_root(Fp.field()(int(non_square.norm())))
        a = select(is_square, self, self * non_square)
        square = _coordinate_squared(a, over_root)
        return is_square, _inverse_root_in_Fp2(a, over_root, square, *square._inverse_root(beta))

    def sign(self) -> Flag:
        c0, c1 = self.parts()
        return select(c0.integer().is_below(1), c1.sign(), c0.sign())

    def is_larger(self) -> Flag:
        c0, c1 = self.parts()
        return select(c1.integer().is_below(1), c0.is_larger(), c1.is_larger())


@pure_routine
def _coordinate_squared(a: Fp2, over_root: Fp) -> Fp:
    """For a = (x0 + x1·u)², one of x0² and βx1² that is not zero unless a is. `over_root` is 1/√N(a)."""
    a0, _ = a.parts()
    square = (a0 + a.norm() * over_root) / 2
    return select(square.is_zero(), a0, square)


@pure_routine
def _inverse_root_in_Fp2(a: Fp2, over_root: Fp, square: Fp, is_first: Flag, over_coordinate: Fp) -> Fp2:
    """1/√a in Fp2, from the inverse roots in Fp of its norm and of the square of one coordinate of √a."""
    known, other = square * over_coordinate, a.parts()[1] * over_coordinate / 2
    root = select(is_first, Fp2.of(known, other), Fp2.of(other * current_curve().beta, known))
    return root.conjugate() * (root.norm() * (over_root * over_root))
