"""The crossing alone, under clocks whose edges come in any order, and synchronisers that settle late."""

import random
from collections import deque

import pytest
from amaranth import Cat, ClockDomain, Fragment, Module, Mux, ResetSignal, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.sim import Simulator

from pairsmith.gateware.axis import beat_of
from pairsmith.gateware.bus.crossing import RECOVERY_CYCLES, Crossing

BITS = 16


class Echo(wiring.Component):
    """Returns each beat, with its code and its number since the last reset. It waits while `stalls`."""

    s_axis_tdata: In(BITS)
    s_axis_tvalid: In(1)
    s_axis_tready: Out(1)
    s_axis_tlast: In(1)
    s_axis_tuser: In(3)
    m_axis_tdata: Out(2 * BITS)
    m_axis_tvalid: Out(1)
    m_axis_tready: In(1)
    m_axis_tlast: Out(1)
    m_axis_tuser: Out(3)

    def __init__(self):
        super().__init__()
        self.stalls, self.is_reset = Signal(), Signal()

    def elaborate(self, platform):
        m = Module()
        count = Signal(BITS)
        m.d.comb += self.is_reset.eq(ResetSignal())
        m.d.comb += self.s_axis_tready.eq(~self.m_axis_tvalid & ~self.stalls & ~ResetSignal())
        with m.If(self.s_axis_tvalid & self.s_axis_tready):
            m.d.sync += [beat_of(self, "m_axis").eq(Cat(count, beat_of(self, "s_axis"))), count.eq(count + 1)]
            m.d.sync += self.m_axis_tvalid.eq(1)
        with m.Elif(self.m_axis_tready):
            m.d.sync += self.m_axis_tvalid.eq(0)
        return m


class Unsteady:
    """A platform whose synchronisers, each by a bit of `late`, miss a change for one cycle."""

    def __init__(self):
        self.late, self._count = Signal(8), 0

    def get_ff_sync(self, synchroniser):
        m = Module()
        before = Signal(reset_less=True)
        stages = Signal(synchroniser._stages, reset_less=True)
        caught = Mux(self.late[self._count], before, synchroniser.i)
        m.d[synchroniser._o_domain] += [before.eq(synchroniser.i), stages.eq(Cat(caught, stages))]
        m.d.comb += synchroniser.o.eq(stages[-1])
        self._count += 1
        return m


class Bench:
    """A source, a sink and their scoreboard, which forgets everything on `rst` or `abandoned`."""

    def __init__(self, seed):
        self.dice, self.core, self.platform = random.Random(seed), Echo(), Unsteady()
        self.crossing, self.bus = Crossing(self.core), ClockDomain("sync")
        self.owed, self.count, self.offer = deque(), 0, None
        self.returned = self.abandons = 0
        self.untold = False

    def run(self, script):
        m = Module()
        m.domains.sync = self.bus
        m.submodules.crossing = self.crossing

        async def testbench(context):
            self.get, self.set = context.get, context.set
            script()

        simulator = Simulator(Fragment.get(m, self.platform))
        simulator.add_testbench(testbench)
        simulator.run()

    def edge(self, on_bus, on_core, rst=False, core_rst=False, sends=1.0, stalls=0.0):
        """One rising edge of either clock or of both, with the chances of a new beat and of each stall."""
        dut, dice = self.crossing, self.dice
        if self.offer is None and dice.random() < sends:
            self.offer = dice.getrandbits(BITS + 4)
        inputs = [
            (beat_of(dut, "s_axis"), dice.getrandbits(BITS + 4) if self.offer is None else self.offer),
            (self.platform.late, dice.getrandbits(8) if stalls else 0),
            (dut.s_axis_tvalid, self.offer is not None),
            (dut.m_axis_tready, dice.random() >= stalls),
            (self.core.stalls, dice.random() < stalls),
            (self.bus.rst, rst),
            (dut.core_rst, core_rst),
        ]
        for signal, value in inputs:
            self.set(signal, value)
        if on_bus:
            self._score(rst)
        self.untold |= on_core and core_rst
        clocks = Cat(self.bus.clk, dut.core_clk)
        self.set(clocks, on_bus | on_core << 1)
        self.set(clocks, 0)

    def _score(self, rst):
        dut = self.crossing
        ready, valid, abandoned = map(self.get, (dut.s_axis_tready, dut.m_axis_tvalid, dut.abandoned))
        reply = self.get(beat_of(dut, "m_axis"))
        assert not (ready and rst)
        assert not (abandoned and (ready or valid))
        assert reply == (self.owed[0] if valid else 0)
        if valid and self.get(dut.m_axis_tready):
            self.owed.popleft()
            self.returned += 1
        if ready and self.offer is not None:
            self.owed.append(self.offer << BITS | self.count)
            self.offer, self.count = None, self.count + 1
        if rst or abandoned:
            self.owed.clear()
            self.count = 0
        self.abandons += abandoned
        self.untold &= not abandoned

    def settle(self):
        """Every reset ends in time and is told, and nothing that is owed stays behind."""
        for _ in range(2 * RECOVERY_CYCLES):
            self.edge(True, True)
        assert not (self.get(self.core.is_reset) or self.get(self.crossing.abandoned) or self.untold)
        for _ in range(60):
            self.edge(True, True, sends=0)
        assert not self.owed and self.offer is None

    def storm(self, resets, bursts):
        """Each burst has its own ratio of clocks, down to a stopped one, and its own rate of resets."""
        dice = self.dice
        for burst in range(1, bursts + 1):
            bus_share, rate = dice.choice([0, 0.05, 0.2, 0.5, 0.5, 0.8, 0.95, 1]), dice.choice([0, 0.01, 0.1])
            stalls, is_high = dice.choice([0.01, 0.5]), {"rst": False, "core_rst": False}
            for _ in range(dice.randrange(10, 120)):
                on_bus = dice.random() < bus_share
                both = 0 < bus_share < 1 and dice.random() < 0.1
                is_high = {name: dice.random() < (0.4 if is_high[name] else rate) for name in resets}
                self.edge(on_bus or both, not on_bus or both, **is_high, sends=0.7, stalls=stalls)
            if burst % 10 == 0:
                self.settle()


@pytest.mark.parametrize("resets", [["rst"], ["core_rst"], ["rst", "core_rst"]], ids="+".join)
@pytest.mark.parametrize(
    ("seed", "bursts"), [(0, 30), *(pytest.param(seed, 500, marks=pytest.mark.slow) for seed in (1, 2))]
)
def test_no_beat_is_stale_repeated_or_lost_in_silence(resets, seed, bursts):
    bench = Bench(seed)
    bench.run(lambda: bench.storm(resets, bursts))
    assert bench.returned > bursts
    assert (bench.abandons > 0) == ("core_rst" in resets)


@pytest.mark.slow
@pytest.mark.parametrize("first", ["rst", "core_rst"])
@pytest.mark.parametrize("second", ["rst", "core_rst"])
@pytest.mark.parametrize(("bus_period", "core_period"), [(1, 1), (1, 4), (4, 1)])
def test_a_second_reset_at_every_moment_of_a_recovery(first, second, bus_period, core_period):
    bench, periods = Bench(0), {"rst": bus_period, "core_rst": core_period}

    def script():
        for gap in range(0, RECOVERY_CYCLES * (bus_period + core_period), periods[second]):
            moments = [(first, 40), (second, 40 + gap)]
            for now in range(41 + gap):
                resets = {name: True for name, moment in moments if moment == now}
                bench.edge(now % bus_period == 0, now % core_period == 0, **resets, stalls=0.01)
            bench.settle()

    bench.run(script)


@pytest.mark.parametrize(("core_cycles", "most_bus_cycles"), [(1, 7), (2, 5), (4, 4)])
def test_the_rate_of_beats(core_cycles, most_bus_cycles):
    bench = Bench(0)

    def script():
        for now in range(core_cycles * (40 + 20 * most_bus_cycles)):
            bench.edge(now % core_cycles == 0, True)

    bench.run(script)
    assert bench.returned >= 20
