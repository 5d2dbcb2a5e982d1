"""A stream core on a clock of its own, behind stream ports on the bus's clock."""

from collections.abc import Iterator

from amaranth import Cat, ClockDomain, DomainRenamer, Module, ResetSignal, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.devices import Area
from pairsmith.gateware.axis import axis_stream, axis_to_stream, stream_to_axis
from pairsmith.gateware.bus.crossing_handshakes import BeatHandshake, Path, ResetHandshake
from pairsmith.gateware.shared import shared
from pairsmith.gateware.sliced import SLICE_BITS

CORE_CLOCKING = {"core_clk": In(1), "core_rst": In(1)}
"""The ports that every wrapper around a `Crossing` passes through."""
RECOVERY_CYCLES = 16
"""At most this many cycles of each clock pass from the end of either reset to the end of the core's own."""

_HANDSHAKES = {
    "crossing_requests": BeatHandshake.PATHS,
    "crossing_replies": BeatHandshake.PATHS,
    "crossing_bus_reset": ResetHandshake.PATHS,
    "crossing_core_reset": ResetHandshake.PATHS,
}


def crossing_area(data_bits: int) -> Area:
    """An estimate: a register at each end of each direction, and the handshakes."""
    copies = 4 * (data_bits // SLICE_BITS + 1)
    return Area(luts=copies + 30, ffs=4 * data_bits + copies + 60)


def crossing_paths() -> Iterator[Path]:
    """Every path between the two clocks, by the names in the HDL of a `Crossing`."""
    for name, paths in _HANDSHAKES.items():
        yield from (Path(f"u_{name}/{path.start}", f"u_{name}/{path.end}") for path in paths)


class CoreClocked(wiring.Component):
    """Has the ports of `CORE_CLOCKING`, if the core within it has a clock of its own.

    Members
    -------
    core_clk : In(1)
        The core's own clock, which needs no relation to the bus's.
    core_rst : In(1)
        Resets the core and empties the crossing. It is synchronous to the core's clock, and may be tied low.
    """


class CrossingPorts(CoreClocked):
    """Has the stream ports of a core that runs on a clock of its own, on the bus's clock.

    Members
    -------
    s_axis_tdata, s_axis_tlast, s_axis_tuser : In
        A request's beat: an element, whether it is the last, and the operation's code if the core has
        operations.
    s_axis_tvalid, s_axis_tready : In(1), Out(1)
        A request's beat passes on a cycle when both are high.
    m_axis_tdata, m_axis_tlast, m_axis_tuser : Out
        A reply's beat: an element, whether it is the last, and the status. Zero without a beat.
    m_axis_tvalid, m_axis_tready : Out(1), In(1)
        A reply's beat passes on a cycle when both are high.
    """


class Crossing(CrossingPorts):
    """Runs a stream core on a clock of its own, and carries its requests, replies and resets between that
    clock and the bus's.

    The stream ports are in the domain `sync`. One cycle of either reset, at any moment, resets the core and
    empties both directions; `s_axis_tready` is then low until both clocks have run for some cycles.

    Members
    -------
    abandoned : Out(1)
        High for some cycles after the core's reset, but not after the bus's alone. Meanwhile no beat passes.
        Requests that were begun before it get no more of a reply.
    """

    latency = "That of the core, and that of a handshake in each direction."

    def __init__(self, core: wiring.Component) -> None:
        self._core = core
        super().__init__({**CORE_CLOCKING, **core.signature.members, "abandoned": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.domains.core = domain = ClockDomain(local=True)
        domain.clk = self.core_clk  # an assignment would delay it in a VHDL simulation
        domain.rst = Signal(name="core_domain_rst", reset_less=True)
        core = shared("clocked_core", lambda: self._core)
        m.submodules.core = DomainRenamer("core")(core)
        requests = BeatHandshake(axis_stream(self, "s_axis"), "sync", "core")
        replies = BeatHandshake(axis_stream(self, "m_axis"), "core", "sync", hides=True)
        bus_reset, core_reset = ResetHandshake("sync", "core"), ResetHandshake("core", "sync")
        for name, handshake in zip(_HANDSHAKES, (requests, replies, bus_reset, core_reset), strict=True):
            m.submodules[name] = handshake
        m.d.comb += [
            core_reset.reset.eq(self.core_rst),
            replies.drop.eq(domain.rst),
            requests.flush.eq(domain.rst),
        ]
        m.d.comb += replies.mute.eq(core_reset.asking | bus_reset.told | core_reset.ending)
        m.d.core += domain.rst.eq(core_reset.asking | bus_reset.told)
        stream_to_axis(m, requests.output, core, "s_axis")
        axis_to_stream(m, core, "m_axis", replies.input)

        # A register, and not ResetSignal, so that a ResetInserter around this is told to the core too.
        was_reset = Signal(init=1)
        flushing = Signal(init=1)
        told_history = Signal(2, reset_less=True)
        m.d.sync += [was_reset.eq(0), flushing.eq(was_reset | bus_reset.asking | core_reset.told)]
        m.d.sync += told_history.eq(Cat(core_reset.told, told_history))
        m.d.comb += [bus_reset.reset.eq(was_reset), requests.drop.eq(flushing), replies.flush.eq(flushing)]
        m.d.comb += [
            requests.mute.eq(core_reset.told | bus_reset.ending),
            self.abandoned.eq(told_history[-1]),
        ]
        m.d.comb += requests.shut.eq(ResetSignal() | flushing | self.abandoned)
        axis_to_stream(m, self, "s_axis", requests.input)
        stream_to_axis(m, replies.output, self, "m_axis")
        return m
