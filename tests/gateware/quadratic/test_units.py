import random
from itertools import product

import pytest

from pairsmith.compiler.machine import Kind
from pairsmith.curves import load_curve
from pairsmith.devices import XC7, Clock
from pairsmith.gateware import quadratic
from pairsmith.gateware.montgomery import converter
from pairsmith.gateware.montgomery.words import number_format, word_bound

HALF = number_format(2**61 - 1, 83)
FAST = Clock.fastest(XC7)


@pytest.mark.parametrize(
    ("p", "dsps", "depth", "ways"),
    [
        (2**31 - 1, 790, 8, 1),
        (2**127 - 1, 110, 5, 3),
        pytest.param(load_curve("bn254").p, 400, 4, 4, marks=pytest.mark.slow, id="bn254"),
        pytest.param(load_curve("bls12-381").p, 790, 4, 6, marks=pytest.mark.slow, id="bls12-381"),
    ],
)
def test_products_of_any_words(exercise, p, dsps, depth, ways):
    clock, dice = Clock.of_depth(XC7, depth), random.Random(1)
    (multiplier,) = quadratic.plans(p, clock, dsps)
    assert multiplier.split.ways == ways
    assert multiplier.unit.area.dsps == multiplier.dsps <= dsps
    assert multiplier.unit.period <= clock.period

    ((least, most),) = word_bound(multiplier.format.word_bits // 2)
    rows = list(product((least, most), repeat=4))
    rows += [
        [dice.choice((least, most, -1, 0, *3 * [dice.randint(least, most)])) for _ in "abcd"]
        for _ in range(30)
    ]
    (operation,) = multiplier.unit.description.operations
    jobs = [(operation, [(a0, a1), (b0, b1)]) for a0, a1, b0, b1 in rows]
    results = exercise(multiplier.unit, jobs, digits=2, modulus=p)
    for (a0, a1, b0, b1), result in zip(rows, results, strict=True):
        expected = a0 * b0 - a1 * b1, a0 * b1 + a1 * b0
        assert [part % p for part in result] == [part * multiplier.format.factor % p for part in expected]


def test_sums_and_conjugates(exercise):
    adder, dice, p = quadratic.adder(HALF, FAST), random.Random(2), HALF.modulus
    most = 2 ** (HALF.word_bits - 5)

    def part():
        return dice.choice((-most, most - 1, -1, 0, dice.randrange(-most, most), dice.randrange(-most, most)))

    operations = adder.description.operations
    jobs = [(op, [(part(), part()) for _ in range(op.operands)]) for op in operations for _ in range(4)]
    for (operation, values), (c0, c1) in zip(jobs, exercise(adder, jobs, digits=2), strict=True):
        *others, (x0, x1) = values
        last = {Kind.ROTATED_SUM: (-x1, x0), Kind.FROBENIUS: (x0, -x1)}.get(operation.kind, (x0, x1))
        terms = list(zip(operation.parameters or (1,), [*others, last], strict=True))
        assert (c0 % p, c1 % p) == tuple(sum(k * value[i] for k, value in terms) % p for i in (0, 1))


def test_an_overflow_in_either_half_has_no_bound():
    operations = quadratic.adder(HALF, FAST).description.operations
    rotated = next(op for op in operations if (op.kind, op.parameters) == (Kind.ROTATED_SUM, (1, 0, 1)))
    ((least, most),), zero = word_bound(HALF.word_bits), ((0, 0), (0, 0))
    assert rotated.bound(zero, zero, ((1, 2), (3, 4))) == ((-4, -3), (1, 2))
    assert rotated.bound(zero, zero, ((0, 0), (least, 0))) is None
    assert rotated.bound(((0, 0), (0, most)), zero, ((0, 1), (0, 0))) is None


def test_a_unit_of_the_subfield_reads_c0_alone():
    export, _ = quadratic.on_subfield(converter(HALF, FAST), HALF).description.operations
    p = HALF.modulus
    assert export.compute(p + 5 | p << HALF.word_bits) == 5
    assert export.compute(5 | -p % (1 << HALF.word_bits) << HALF.word_bits) == 5
    with pytest.raises(AssertionError, match="not in Fp"):
        export.compute(5 | 1 << HALF.word_bits)
    assert export.bound(((0, 2 * p), (-100 * p, 100 * p))) == ((0, p - 1), (0, 0))
    assert export.bound(((0, 4 * p), (0, 0))) is None
