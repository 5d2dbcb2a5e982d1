import random

import pytest
from amaranth import Module, Value
from amaranth.hdl import ClockDomain
from amaranth.sim import Simulator

from pairsmith.curves import field_from_keys


@pytest.fixture
def rng():
    return random.Random(1)


@pytest.fixture
def field_of():
    def make(characteristic, polynomial, **keys):
        return field_from_keys({"characteristic": characteristic, "polynomial": polynomial, **keys})

    return make


@pytest.fixture
def word_of(rng):
    """A random operand, or now and then one whose coefficients are all alike."""

    def make(field):
        p = field.characteristic
        digits = [rng.randrange(p)] if rng.random() < 0.2 else range(p)
        return sum(rng.choice(digits) << (p - 1) * i for i in range(field.degree * field.extension_degree))

    return make


@pytest.fixture
def simulate():
    """Run `bench(ctx, reset)` against a component, clocked or not."""

    def run(component, bench):
        m = Module()
        m.domains.sync = domain = ClockDomain()
        m.submodules.component = component

        async def testbench(ctx):
            await bench(ctx, domain.rst)

        simulator = Simulator(m)
        simulator.add_clock(1e-6)
        simulator.add_testbench(testbench)
        simulator.run()

    return run


@pytest.fixture
def check_unit(simulate, word_of, rng):
    """Start operations back to back, after gaps and after resets, with noise on the ports in between."""

    def check(unit, field, operations):
        async def cycle(ctx, due, operation=None):
            words = [word_of(field) for _ in unit.operands]
            for operand, word in zip(unit.operands, words, strict=True):
                ctx.set(operand, word)
            ctx.set(unit.start, operation is not None)
            ctx.set(
                Value.cast(unit.control),
                operation.control if operation else rng.getrandbits(unit.control_bits),
            )
            if operation:
                due[operation.latency] = operation.compute(*words[: operation.operands])
            assert ctx.get(unit.done) == (0 in due)
            if 0 in due:
                assert ctx.get(unit.result) == due[0]
            await ctx.tick()
            return {wait - 1: word for wait, word in due.items() if wait}

        async def bench(ctx, reset):
            due = {}
            for index, operation in enumerate(operations):
                due = await cycle(ctx, due, operation)
                if index % 5 == 3:
                    for _ in range(rng.randrange(operation.interval)):
                        due = await cycle(ctx, due)
                    ctx.set(reset, 1)
                    await cycle(ctx, due)
                    ctx.set(reset, 0)
                    due = {}
                    continue
                for _ in range(operation.interval - 1 + (rng.randrange(1, 4) if index % 5 == 1 else 0)):
                    due = await cycle(ctx, due)
            while due:
                due = await cycle(ctx, due)

        simulate(unit, bench)

    return check
