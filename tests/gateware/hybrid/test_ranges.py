"""The range analysis: what it encloses, what it allows and what it refuses."""

import operator
from itertools import combinations_with_replacement, product

import pytest

from pairsmith.devices import XC7, Clock
from pairsmith.errors import InputError
from pairsmith.gateware.arithmetic.span import Span
from pairsmith.gateware.hybrid.arithmetic import digit_format, hybrid_arithmetic, objection
from pairsmith.gateware.hybrid.radix import BN_MODULUS, Radix

SPANS = [Span(*ends) for ends in combinations_with_replacement((-9, -8, -1, 0, 3, 7, 8), 2)]


def members(span):
    return range(span.low, span.high + 1)


def least_span(numbers):
    numbers = list(numbers)
    return Span(min(numbers), max(numbers))


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul])
def test_spans_give_the_least_enclosure(operation):
    for x, y in product(SPANS, repeat=2):
        assert operation(x, y) == least_span(operation(i, j) for i in members(x) for j in members(y))


def test_shifts_remainders_and_shapes():
    for span in SPANS:
        assert span >> 2 == least_span(i >> 2 for i in members(span))
        assert span % 4 == least_span(i % 4 for i in members(span))
        assert Span.of_bits(span.width, signed=span.low < 0).covers(span)
    assert [Span(-8, 7).width, Span(-9, 7).width, Span(-8, 8).width] == [4, 5, 5]


@pytest.mark.parametrize(("z", "bits", "offset"), [(2**63 + 857, 63, 857), (5 - 2**31, 31, -5)])
def test_the_base_is_the_magnitude_of_z(z, bits, offset):
    radix = Radix.of(z, BN_MODULUS)
    assert (radix.bits, radix.offset) == (bits, offset)
    assert radix.modulus == 36 * z**4 + 36 * z**3 + 24 * z**2 + 6 * z + 1


def test_polynomial_reduction_is_that_of_algorithm_6():
    c0, c1, c2, c3, c4 = low = [1000**i for i in range(5)]
    q4 = -c4 + 6 * (c3 - 2 * c2 - 6 * (c1 - 9 * c0))
    q3 = -c3 + 6 * (c2 - 2 * c1 - 6 * c0)
    q2 = -c2 + 6 * (c1 - 2 * c0)
    q1 = -c1 + 6 * c0
    h = [6 * (q4 + 4 * q3 + 6 * (q2 + q1)), 12 * (2 * q4 + 3 * (q3 + q2)), 36 * (q4 + q3), 36 * q4]
    assert Radix.of(2**63 + 857, BN_MODULUS).clear([*low, 0, 0, 0, 0]) == h


def test_an_operand_past_its_bound_has_no_bound():
    units = hybrid_arithmetic(2**30 + 63, "hmm", Clock.fastest(XC7))
    stored = units.format.stored
    _, *converting = units.converter.description.operations
    for operation in [
        *units.multiplier.description.operations,
        *units.adder.description.operations,
        *converting,
    ]:
        others = [stored] * (operation.operands - 1)
        assert operation.bound(*others, stored) is not None
        for index, (low, high) in enumerate(stored):
            for wider in (low - 1, high), (low, high + 1):
                assert operation.bound(*others, (*stored[:index], wider, *stored[index + 1 :])) is None


@pytest.mark.parametrize(
    ("z", "kind", "polynomial", "reason"),
    [
        (-133, "hmm", BN_MODULUS, "z has only 8 bits"),
        (1, "mipmm", BN_MODULUS, "z has only 1 bits"),
        (4965661367192848881, "hmm-serial", BN_MODULUS, "n is 62 and s has 59 bits"),
        (2**114 + 2**101 - 2**14 - 1, "mipmm-serial", BN_MODULUS, "n is 114 and s has 101 bits"),
        (2**39 + 1175, "mipmm", (1, 6, 13, 12, 45, 54, 81), "takes 7 digits"),
    ],
)
def test_refusals_give_the_reason(z, kind, polynomial, reason):
    assert reason in objection(z, kind, polynomial)
    with pytest.raises(InputError, match=reason):
        digit_format(z, kind, polynomial)


@pytest.mark.parametrize("z", [2**63 + 857, -(2**63 + 9185)])
@pytest.mark.parametrize(
    ("kind", "interval", "dsps"), [("hmm", 5, 39), ("mipmm", 14, 11), ("mipmm-serial", 24, 7)]
)
def test_intervals_and_dsps(z, kind, interval, dsps):
    units = hybrid_arithmetic(z, kind, Clock.fastest(XC7))
    assert units.multiplier.description.operations[0].interval == interval
    assert [unit.area.dsps for unit in (units.multiplier, units.adder, units.converter)] == [dsps, 0, 0]
