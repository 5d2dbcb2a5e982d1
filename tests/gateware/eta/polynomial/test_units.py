from dataclasses import replace

import pytest

from pairsmith.compiler.machine import Kind
from pairsmith.gateware.eta.polynomial import LinearUnit, SerialMultiplier, best_plan
from pairsmith.gateware.eta.polynomial.base_products import ExtensionMethod, base_products
from pairsmith.gateware.eta.polynomial.extension import ExtensionMultiplier
from pairsmith.gateware.eta.polynomial.karatsuba import KaratsubaUnit

BINARY, TERNARY = (2, "x^13 + x^4 + x^3 + x + 1"), (3, "x^11 + x^2 - 1")


@pytest.mark.parametrize(
    ("keys", "digit", "depth"),
    [
        (BINARY, 1, 4),
        (BINARY, 4, 1),
        (BINARY, 13, 2),
        ((2, "x^47 + x^5 + 1"), 24, 4),
        (TERNARY, 1, 4),
        (TERNARY, 3, 2),
        (TERNARY, 11, 4),
        ((3, "x^23 - x^3 + 1"), 8, 4),
        ((3, "x^2 + 1"), 1, 4),
    ],
)
def test_serial_multiplier(field_of, check_unit, keys, digit, depth):
    field = field_of(*keys)
    unit = SerialMultiplier(field, digit, depth)
    (product,) = unit.description.operations
    assert product.interval == -(-field.degree // digit)
    check_unit(unit, field, [product] * 12)


@pytest.mark.parametrize("keys", [BINARY, TERNARY])
@pytest.mark.parametrize(
    ("steps", "sums"),
    [((1,), True), ((), True), ((1, 2, 3), True), ((-1, -4), False), ((1, -1), True), ((1, 3, -1), True)],
)
def test_linear_unit(field_of, check_unit, rng, keys, steps, sums):
    field = field_of(*keys)
    unit = LinearUnit(field, steps, sums)
    offered = unit.description.operations
    operations = [*offered, *offered, *(operation for operation in offered * 3 if operation.kind is Kind.SUM)]
    rng.shuffle(operations)
    check_unit(unit, field, operations)


@pytest.mark.parametrize(("steps", "cycles"), [((1,), 12), ((1, 2), 7), ((1, 3), 6), ((1, 2, 3), 5)])
def test_a_power_takes_the_longest_steps(field_of, steps, cycles):
    operations = LinearUnit(field_of(*TERNARY), steps).description.operations
    assert [operation.latency for operation in operations if operation.parameters == (11,)] == [cycles]


@pytest.mark.parametrize(
    ("p", "modulus", "counts"),
    [(3, (2, 1, 0, 0, 0, 0, 1), [36, 18]), (2, (1, 1, 0, 0, 1), [16, 9]), (2, (1, 0, 1, 0, 0, 1), [25, 14])],
)
def test_base_products_of_an_extension(p, modulus, counts):
    assert [len(base_products(p, modulus, method)) for method in ExtensionMethod] == counts


@pytest.mark.parametrize("method", ExtensionMethod)
@pytest.mark.parametrize(
    ("p", "polynomial", "extension", "digit"),
    [
        (3, "x^5 - x + 1", "x^6 + x + 2", None),
        (3, "x^5 - x + 1", "x^2 + 1", 2),
        (2, "x^7 + x + 1", "x^4 + x + 1", 3),
        (2, "x^3 + x + 1", "x^5 + x^2 + 1", None),
    ],
)
def test_extension_multiplier(field_of, check_unit, p, polynomial, extension, digit, method):
    field = field_of(p, polynomial, extension=extension)
    base = replace(field, extension=None)
    inner = SerialMultiplier(base, digit) if digit else KaratsubaUnit(base, best_plan(base))
    unit = ExtensionMultiplier(field, inner, method)
    check_unit(unit, field, unit.description.operations * 6)
