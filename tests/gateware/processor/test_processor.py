"""The processor against the formulas, around units that the simulator models."""

import random
from dataclasses import replace

import pytest
from amaranth import ClockDomain, Module
from amaranth.sim import Simulator
from toy_machines import P, evaluate, random_loops, random_task, toy_machine

from pairsmith.compiler import compile_task
from pairsmith.compiler.machine import Latencies
from pairsmith.gateware.processor import Processor
from pairsmith.gateware.unit import ArithmeticUnit


class ModelUnit(ArithmeticUnit):
    flush_cycles = 0

    def __init__(self, unit):
        numbered = [type(op)(**{**vars(op), "control": code}) for code, op in enumerate(unit.operations)]
        super().__init__(unit.name, 32, numbered)

    def elaborate(self, platform):
        return Module()

    async def behave(self, ctx):
        due, cycle = {}, 0
        signed = [operand.as_signed() for operand in self.operands]
        async for _, reset, start, control, *words in ctx.tick().sample(self.start, self.control, *signed):
            if reset:
                due.clear()
            elif start:
                operation = self.description.operations[control]
                due[cycle + operation.latency] = operation.compute(*words[: operation.operands])
            cycle += 1
            ctx.set(self.done, cycle in due)
            ctx.set(self.result, due.pop(cycle, 0xBAD) % 2**32)


class Bench:
    def __init__(self, seed, task=None, **shape):
        machine = toy_machine(**shape)
        self.units = [[ModelUnit(unit) for unit in lane.units] for lane in machine.lanes]
        lanes = [
            replace(lane, units=tuple(unit.description for unit in units))
            for lane, units in zip(machine.lanes, self.units, strict=True)
        ]
        self.task = task or random_task(seed, size=2)
        self.rng = random.Random(seed)
        program = compile_task(self.task, replace(machine, lanes=tuple(lanes)))
        self.core = Processor(program, self.units, 24, wipes=True)
        self.domain = ClockDomain("sync")

    def request(self, groups=1):
        return [self.rng.choice((0, self.rng.randrange(P))) for _ in range(3 * groups)]

    async def exchange(self, ctx, requests, stall=0.0, status=0):
        """The replies, and the cycle of each one's last beat, counting from 1."""
        source, sink = self.core.input, self.core.output
        beats = [
            {"data": beat, "last": last, "status": status * last}
            for flat in requests
            for beat, last in zip(flat, [0] * (len(flat) - 1) + [1], strict=True)
        ]
        replies, ends, elements = [], [], []
        for cycle in range(1, 50_000):
            ctx.set(source.valid, bool(beats) and self.rng.random() >= stall)
            ctx.set(source.payload, beats[0] if beats else {})
            ctx.set(sink.ready, self.rng.random() >= stall)
            sampled = (source.valid & source.ready, sink.valid & sink.ready, sink.payload)
            _, _, taken, given, beat = await ctx.tick().sample(*sampled)
            beats = beats[taken:]
            elements += [beat.data] * given
            if given and beat.last:
                replies, ends, elements = [*replies, (beat.status, elements)], [*ends, cycle], []
                if len(replies) == len(requests):
                    return replies, ends
        raise AssertionError("the processor hangs")

    def run(self, script):
        m = Module()
        m.domains.sync = self.domain
        m.submodules.core = self.core
        simulator = Simulator(m)
        simulator.add_clock(1e-6)
        for unit in (unit for lane in self.units for unit in lane):
            simulator.add_process(unit.behave)
        simulator.add_testbench(script)
        simulator.run()


@pytest.mark.parametrize(
    ("seed", "shape"),
    [
        (2, {}),
        (3, {"latencies": Latencies(forwarding=1)}),
        (7, {"adders": 2, "fused": True, "latencies": Latencies(read=3, forwarding=2)}),
        (4, {"read_ports": 1, "contexts": 2}),
        (11, {"adders": 1, "interval": 1, "fused": True, "contexts": 3}),
    ],
    ids=str,
)
def test_replies_are_right_in_order_and_on_time(seed, shape):
    bench = Bench(seed, **shape)
    contexts = shape.get("contexts", 1)

    async def script(ctx):
        # Work that a reset cuts off leaves nothing behind.
        ctx.set(bench.core.input.valid, 1)
        await ctx.tick().repeat(40)
        ctx.set(bench.domain.rst, 1)
        await ctx.tick()
        ctx.set(bench.domain.rst, 0)
        ctx.set(bench.core.input.valid, 0)

        for pause in (1, 9):
            await ctx.tick().repeat(pause)
            request = bench.request()
            replies, ends = await bench.exchange(ctx, [request])
            assert (replies, ends) == ([evaluate(bench.task, request)], [bench.core.latency])

        burst = [bench.request() for _ in range(contexts + 1)]
        replies, ends = await bench.exchange(ctx, burst)
        assert replies == [evaluate(bench.task, request) for request in burst]
        assert ends[-1] - ends[0] == bench.core.interval * contexts

        mixed = [bench.request(groups if bench.task.group else 1) for groups in (2, 1)]
        replies, _ = await bench.exchange(ctx, mixed, stall=0.6, status=2)
        assert replies == [(2, evaluate(bench.task, request)[1]) for request in mixed]

    bench.run(script)


@pytest.mark.parametrize(
    ("seed", "shape"),
    [(4, {"latencies": Latencies(forwarding=1)}), (6, {"adders": 2, "interval": 1, "contexts": 2})],
    ids=str,
)
def test_loops_and_batches_take_the_cycles_that_the_compiler_says(seed, shape):
    bench = Bench(seed, random_loops(seed), **shape)

    async def script(ctx):
        for groups in (1, 2, 4):
            request = bench.request(1 + groups)
            replies, ends = await bench.exchange(ctx, [request])
            assert (replies, ends) == ([evaluate(bench.task, request)], [bench.core.latency_of(0, groups)])
            await ctx.tick().repeat(9)

    bench.run(script)
