"""Extensions of F(2^m) and F(3^m), as polynomials modulo one whose coefficients lie in F2 or F3."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from flint import fq_default_poly_ctx

from pairsmith.curves import PolynomialField


@dataclass(frozen=True)
class ExtensionElement:
    """An element of the extension. A right-hand operand may also be an element of the base field."""

    polynomial: Any
    modulus: Any

    @classmethod
    def of(cls, field: PolynomialField, modulus: Sequence[Any], coefficients: Sequence[Any]) -> Self:
        ring: Any = fq_default_poly_ctx(field.context)
        return cls(ring(list(coefficients)), ring([int(coefficient) for coefficient in modulus]))

    def __add__(self, other: Any) -> Self:
        return type(self)(self.polynomial + _polynomial(other), self.modulus)

    def __sub__(self, other: Any) -> Self:
        return type(self)(self.polynomial - _polynomial(other), self.modulus)

    def __mul__(self, other: Any) -> Self:
        return type(self)(self.polynomial * _polynomial(other) % self.modulus, self.modulus)

    def __pow__(self, exponent: int) -> Self:
        return type(self)(self.polynomial.pow_mod(exponent, self.modulus), self.modulus)

    def coefficients(self) -> list[Any]:
        return [self.polynomial[i] for i in range(self.modulus.degree())]


def _polynomial(operand: Any) -> Any:
    return operand.polynomial if isinstance(operand, ExtensionElement) else operand


def field_product(field: PolynomialField, a: int, b: int) -> int:
    """The product of two operands of a multiplier: base-field coefficients side by side, lowest first."""
    bits = field.element_bits

    def unpack(operand: int) -> ExtensionElement:
        beats = (operand >> bits * i & (1 << bits) - 1 for i in range(field.extension_degree))
        return ExtensionElement.of(field, field.extension or (0, 1), [field.decode(beat) for beat in beats])

    product = unpack(a) * unpack(b)
    return sum(field.encode(part) << bits * i for i, part in enumerate(product.coefficients()))
