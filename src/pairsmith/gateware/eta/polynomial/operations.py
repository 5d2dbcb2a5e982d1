"""What the compiler is told of the units' operations."""

from functools import partial

from pairsmith.compiler.machine import Kind, UnitOperation
from pairsmith.curves import PolynomialField
from pairsmith.reference import field_product


def product_operation(field: PolynomialField, latency: int, interval: int) -> UnitOperation:
    return UnitOperation(Kind.PRODUCT, (1,), 0, latency, interval, partial(field_product, field))


def sum_operation(field: PolynomialField, signs: tuple[int, ...], control: int) -> UnitOperation:
    def compute(*words: int) -> int:
        return field.encode(sum(sign * field.decode(word) for sign, word in zip(signs, words, strict=True)))

    return UnitOperation(Kind.SUM, signs, control, 1, 1, compute)


def frobenius_operation(field: PolynomialField, power: int, control: int, cycles: int) -> UnitOperation:
    def compute(word: int) -> int:
        return field.encode(field.decode(word).frobenius(power % field.degree))

    return UnitOperation(Kind.FROBENIUS, (power,), control, cycles, cycles, compute)
