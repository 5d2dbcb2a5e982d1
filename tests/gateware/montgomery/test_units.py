import random

import pytest

from pairsmith.compiler.machine import Kind, within
from pairsmith.curves import load_curve
from pairsmith.devices import ECP5, XC7, XCUP, Clock
from pairsmith.gateware import montgomery
from pairsmith.gateware.montgomery.inverter import divsteps
from pairsmith.gateware.montgomery.words import number_format, word_bound

PRIMES = {"30 bits": 2**29 + 11, "127 bits": 2**127 - 1, "381 bits": load_curve("bls12-381").p}
FAST = Clock.fastest(XC7)
CLOCKS = {"30 bits": Clock(XC7, 100), "127 bits": Clock.fastest(ECP5), "381 bits": FAST}


@pytest.fixture(params=PRIMES)
def form(request):
    p = PRIMES[request.param]
    return number_format(p, p.bit_length() + 22)


@pytest.fixture
def clock(form):
    return CLOCKS[f"{form.modulus.bit_length()} bits"]


@pytest.mark.parametrize("operands", [2, 3])
def test_sums(exercise, form, clock, operands):
    adder, dice = montgomery.adder(form, clock, operands), random.Random(3)
    most = 2 ** (form.word_bits - 5)
    # These send a carry through every segment, or through all but one.
    extremes = [-most, most - 1, -1, 0, 1, 2 ** (form.word_bits // 2), -1 - 2 ** (form.word_bits // 3)]
    jobs = [
        (operation, [dice.choice([*extremes, dice.randrange(-most, most)]) for _ in operation.parameters])
        for operation in adder.description.operations
        if operation.kind == Kind.SUM
        for _ in range(8)
    ]
    sums = [sum(k * value for k, value in zip(op.parameters, values, strict=True)) for op, values in jobs]
    assert exercise(adder, jobs) == sums


def test_selects_by_a_flag_a_sign_and_a_parity(exercise, form, clock):
    selector, one = montgomery.selector(form, clock), pow(form.factor, -1, form.modulus)
    by_flag, by_sign, by_parity = selector.description.operations
    passing = [
        (by_flag, one),
        (by_sign, -1),
        (by_sign, -(2 ** form.modulus.bit_length())),
        (by_parity, 2**20 + 1),
    ]
    failing = [(by_flag, 0), (by_sign, 0), (by_sign, 2 ** (form.word_bits - 1) - 1), (by_parity, -2)]
    jobs = [(operation, [condition, -5, form.modulus]) for operation, condition in passing + failing]
    assert exercise(selector, jobs) == [-5] * 4 + [form.modulus] * 4


def test_a_sum_that_might_overflow_has_no_bound(form):
    difference = next(
        op for op in montgomery.adder(form, FAST).description.operations if op.parameters == (1, -1)
    )
    ((low, high),) = word_bound(form.word_bits)
    assert difference.bound(((low, high),), ((0, 0),)) == ((low, high),)
    assert difference.bound(((low, 0),), ((0, 1),)) is None
    assert difference.bound(((0, high),), ((-1, 0),)) is None


def test_reduce_takes_any_word_into_stored(exercise, form, clock):
    adder, p = montgomery.adder(form, clock), form.modulus
    reduce = adder.description.operations[-1]
    step = 2 ** (form.word_bits - 6)
    values = [top * step + rest for top in range(-32, 32) for rest in (0, step - 1)]
    results = exercise(adder, [(reduce, [value]) for value in values])
    assert [result % p for result in results] == [value % p for value in values]
    assert reduce.bound(word_bound(form.word_bits)) == ((min(results), max(results)),)
    assert within(((min(results), max(results)),), form.stored)


@pytest.mark.parametrize("contexts", [1, 3])
def test_export_and_is_zero(exercise, form, clock, contexts):
    converter, p = montgomery.converter(form, clock, contexts), form.modulus
    export, is_zero = converter.description.operations
    values = [multiple * p + rest for multiple in range(-4, 4) for rest in (0, 1, p // 3, p - 1)]
    jobs = [(operation, [value]) for value in values for operation in (export, is_zero)]
    results = exercise(converter, jobs, contexts=contexts)
    assert results[::2] == [value % p for value in values]
    assert [flag * form.factor % p for flag in results[1::2]] == [value % p == 0 for value in values]
    assert export.bound(((0, 4 * p),)) is is_zero.bound(((-4 * p - 1, 0),)) is None


@pytest.mark.parametrize("contexts", [1, 3])
def test_inverses(exercise, form, clock, contexts):
    inverter, p = montgomery.inverter(form, clock, contexts), form.modulus
    (inverse,) = inverter.description.operations
    values = [
        p - 1,
        0,
        2 ** (p.bit_length() - 1),
        1,
        *(pow(3, 1000 + i, p) for i in range(600 // p.bit_length())),
    ]
    results = exercise(inverter, [(inverse, [value]) for value in values], contexts=contexts)
    expected = [inverse.parameters[0] * pow(value, p - 2, p) % p for value in values]
    assert [result % p for result in results] == expected
    assert inverse.bound(((0, p),)) is None


def test_every_inverse_in_a_small_field():
    form = number_format(1021, 32)
    (inverse,) = montgomery.inverter(form, FAST).description.operations
    ((low, high),) = inverse.bound(form.beat)
    for value in range(1, 1021):
        result = (inverse.compute(value) - low) % 2**form.word_bits + low
        assert result <= high
        assert result * value % 1021 == inverse.parameters[0]


def test_step_counts_are_the_proven_ones():
    assert [divsteps(bits) for bits in (256, 521)] == [590, 1201]


@pytest.mark.parametrize(
    "clock", [*(Clock(XC7, mhz) for mhz in (100, 130, 160, 200, 230)), FAST, Clock.fastest(XCUP)], ids=str
)
def test_every_unit_keeps_to_its_clock(form, clock):
    units = [montgomery.adder(form, clock, operands) for operands in (2, 3)]
    units += [
        unit(form, clock, contexts)
        for unit in (montgomery.converter, montgomery.inverter)
        for contexts in (1, 8)
    ]
    assert max(unit.period for unit in units) <= clock.period
