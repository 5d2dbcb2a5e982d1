"""Gateware against `compute`, and `compute` against plain integers, on the extremes of every digit."""

import random
from itertools import product

import pytest
from amaranth import ClockDomain, Module, Value
from amaranth.sim import Simulator

from pairsmith.compiler.machine import Kind, within
from pairsmith.devices import ECP5, XC7, Clock
from pairsmith.gateware.hybrid.arithmetic import digit_format, hybrid_arithmetic
from pairsmith.gateware.hybrid.multiplier import ALGORITHMS, multiplier

BN258, BN258N, BN_SMALL = 2**63 + 857, -(2**63 + 9185), 2**30 + 63
K8 = 2**39 + 1175, (1, 6, 13, 12, 45, 54, 81)
K24 = 2**64 + 11757, (1, 1, 1, 0, -1, 2, -1, 0, 1, -2, 1)

# The arithmetic never needs a prime, so these cover shapes of z for which no curve is at hand.
OTHER_SHAPES = [
    2**63 - 1001,
    -(2**31) + 5,
    -(2**17) - 7,
    2**24 + 1,
    2**40,
    2**47 - 2**9,
    2**62 + 0x2AAAAAB,
    -(2**64) - 0x55555,
    2**113 + 0x12345,
]
Z_VALUES = [BN258, BN258N, BN_SMALL, *(pytest.param(z, marks=pytest.mark.slow) for z in OTHER_SHAPES)]


def clock_for(z):
    """Each of the quick curves has another."""
    return {BN258N: Clock(XC7, 100), BN_SMALL: Clock.fastest(ECP5)}.get(z, Clock.fastest(XC7))


def corners(form):
    """Words whose digits are all at an end of their spans."""
    return [form.pack(digits) for digits in product(*form.bound)]


def awkward_words(form, rng, count):
    """Digits at the ends of their spans, at the edges of a fold, and with limbs all ones or all zeros."""
    radix = form.radix
    limb = -(-radix.bits // 4)
    limbs = [
        sum(((1 << limb) - 1) * bit << limb * i for i, bit in enumerate(bits))
        for bits in product((0, 1), repeat=4)
    ]
    edges = [0, 1, -1, radix.base - 1, 1 << radix.bits, *(x % (1 << radix.bits) for x in limbs)]

    def digit(low, high):
        edge = rng.choice([x for x in edges if low <= x <= high])
        return rng.choice([low, high, edge, edge, rng.randint(low, high)])

    ends = [form.pack(digits) for digits in zip(*form.bound, strict=True)]
    return ends + [form.pack([digit(*span) for span in form.bound]) for _ in range(count)]


def near_multiples_of_p(form):
    """The words on which an estimate of value/p decides, at both ends of the top digit."""
    p, (low, high) = form.radix.modulus, form.bound[-1]
    multiples = [low // 36 + 2, -1, 0, 1, high // 36 - 2]
    return [form.encode(k * p + rest) for k in multiples for rest in (-1, 0, 1, p // 2)]


def assert_gateware_computes(plan, jobs, rng):
    """Start each job as early as allowed or a little later, with noise on the ports in between.

    Some come straight after a cycle of reset that cuts off another job, which must leave nothing behind.
    """
    assert plan.period <= plan.circuit.pipe.clock.period
    top, unit = Module(), plan.build()
    top.domains.sync = domain = ClockDomain()
    top.submodules.unit = unit

    starts, resets, due, cycle = {}, set(), {}, 0
    for index, job in enumerate(jobs):
        operation, words = job
        if index % 6 == 5:
            cycle = max(cycle, *due)
            starts[cycle] = rng.choice(jobs)
            cycle += rng.randrange(starts[cycle][0].latency)
            resets.add(cycle)
            cycle += 1
        starts[cycle] = job
        due[cycle + operation.latency] = operation.compute(*words)
        cycle += operation.interval + rng.choice([0, 0, 0, 1, 3])

    def drive(context, job):
        operation, words = job or (None, ())
        context.set(unit.start, job is not None)
        context.set(
            Value.cast(unit.control), operation.control if job else rng.getrandbits(unit.control_bits)
        )
        for index, port in enumerate(unit.operands):
            context.set(port, words[index] if index < len(words) else rng.getrandbits(len(port)))

    async def bench(context):
        for now in range(max(due) + 3):
            drive(context, starts.get(now))
            context.set(domain.rst, now in resets)
            assert context.get(unit.done) == (now in due), now
            if now in due:
                assert context.get(unit.result) == due[now], now
            await context.tick()

    simulator = Simulator(top)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()


def assert_result(form, operation, words, value):
    result = operation.compute(*words)
    bound = operation.bound(*[form.bound] * len(words))
    assert (form.decode(result) - value) % form.radix.modulus == 0
    assert within(tuple((digit, digit) for digit in form.unpack(result)), bound)
    assert within(bound, form.bound)


def check_multiplier(z, kind, count, *polynomial):
    form = digit_format(z, kind, *polynomial)
    rng, radix = random.Random(1), form.radix
    unit = multiplier(form, ALGORITHMS[kind], clock_for(z))
    (operation,) = unit.description.operations
    words = awkward_words(form, rng, 200)
    pairs = [*product(words[:2], repeat=2), *zip(words, reversed(words), strict=True)]
    pairs += product(rng.choices(corners(form), k=16), repeat=2)
    factor = pow(radix.base, -radix.digits, radix.modulus)
    for a, b in pairs:
        assert_result(form, operation, (a, b), form.decode(a) * form.decode(b) * factor)
    assert_gateware_computes(unit, [(operation, pair) for pair in pairs[:count]], rng)


@pytest.mark.parametrize("kind", ALGORITHMS)
@pytest.mark.parametrize("z", Z_VALUES)
def test_multiplier(z, kind):
    check_multiplier(z, kind, 60 if kind == "hmm" else 20)


@pytest.mark.parametrize("kind", ["hmm", "hmm-serial"])
@pytest.mark.parametrize(
    ("z", "polynomial"), [K8, pytest.param(*K24, marks=pytest.mark.slow)], ids=["k8", "k24"]
)
def test_multiplier_of_another_family(z, polynomial, kind):
    check_multiplier(z, kind, 12, polynomial)


@pytest.mark.slow
def test_reset_leaves_nothing_in_a_long_serial_loop():
    check_multiplier(2**20 + 3, "hmm-serial", 12, (1, *[0] * 13, -1, 1))


@pytest.mark.parametrize("z", Z_VALUES)
def test_adder(z):
    rng, form, adder = (
        random.Random(2),
        digit_format(z, "hmm"),
        hybrid_arithmetic(z, "hmm", clock_for(z)).adder,
    )
    words, jobs = awkward_words(form, rng, 50) + corners(form), []
    for operation in adder.description.operations:
        ends = product(words[:2], repeat=operation.operands)
        for operands in [*ends, *(rng.choices(words, k=operation.operands) for _ in range(10))]:
            value = sum(k * form.decode(x) for k, x in zip(operation.parameters, operands, strict=True))
            assert_result(form, operation, operands, value)
            jobs.append((operation, operands))
    assert_gateware_computes(adder, jobs, rng)


@pytest.mark.parametrize("z", Z_VALUES)
def test_converter(z):
    rng, form, arithmetic = (
        random.Random(3),
        digit_format(z, "hmm"),
        hybrid_arithmetic(z, "hmm", clock_for(z)),
    )
    operations = {operation.kind: operation for operation in arithmetic.converter.description.operations}
    radix, p = form.radix, form.radix.modulus
    beats = [0, p - 1, (1 << -(-p.bit_length() // 8) * 8) - 1, rng.randrange(p)]
    beats += [base**i - d for base in (radix.base, 1 << radix.bits) for i in (1, 3, 4) for d in (0, 1)]
    for beat in beats:
        assert form.decode(operations[Kind.IMPORT].compute(beat)) == beat
        assert_result(form, operations[Kind.IMPORT], [beat], beat)
    words = near_multiples_of_p(form) + awkward_words(form, rng, 4)
    for word in words:
        flag = form.decode(operations[Kind.IS_ZERO].compute(word)) * arithmetic.format.factor % p
        assert flag == (form.decode(word) % p == 0)
    jobs = [(operations[Kind.IMPORT], [beat]) for beat in beats]
    jobs += [(operations[kind], [word]) for kind in (Kind.EXPORT, Kind.IS_ZERO) for word in words]
    rng.shuffle(jobs)
    assert_gateware_computes(arithmetic.converter, jobs, rng)
