from dataclasses import replace

import pytest

from pairsmith.gateware.eta.polynomial import best_plan
from pairsmith.gateware.eta.polynomial.karatsuba import KaratsubaUnit, ProductForm
from pairsmith.gateware.eta.polynomial.leaves import Leaves
from pairsmith.gateware.eta.polynomial.splits import SPLITS, SplitLevel

SHAPES = [
    ((2, "x^13 + x^4 + x^3 + x + 1"), Leaves.PRODUCTS),
    ((3, "x^13 - x + 1"), Leaves.PRODUCTS),
    ((3, "x^13 - x + 1"), Leaves.COMPARISONS),
]


@pytest.mark.parametrize("form", ProductForm)
@pytest.mark.parametrize(("keys", "leaves"), SHAPES)
@pytest.mark.parametrize(
    ("splits", "stages"),
    [
        ("", 1),
        ("2", 2),
        ("3i", 3),
        ("2i 3", 4),
        ("2 2 2i 2", 5),
        ("3 3 3", 30),
        ("4", 2),
        ("5i 2", 3),
        ("2 6", 2),
        ("4i 16", 1),
    ],
)
def test_every_kind_of_level(field_of, check_unit, keys, leaves, splits, stages, form):
    field = field_of(*keys)
    unit = KaratsubaUnit(
        field, best_plan(field, stages, tuple(map(SPLITS.get, splits.split())), leaves, form)
    )
    (product,) = unit.description.operations
    assert (product.latency, product.interval) == (stages, 1)
    check_unit(unit, field, [product] * 9)


@pytest.mark.parametrize("registers", [(0,), (0, 0, 3), (2, 3)])
def test_registers_may_stand_anywhere(field_of, check_unit, registers):
    field = field_of(3, "x^7 + x^2 - 1")
    unit = KaratsubaUnit(field, replace(best_plan(field, splits=(SplitLevel(2),)), registers=registers))
    check_unit(unit, field, unit.description.operations * 6)
