"""The streams of a DMA engine around a stream core."""

from typing import Any

from amaranth import Const, Module, Mux, ResetSignal, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.devices import Area
from pairsmith.gateware.axis import axis_to_stream, stream_to_axis
from pairsmith.gateware.buffer import BUFFER_DEPTH, Buffer, buffer_area
from pairsmith.gateware.bus.crossing import CORE_CLOCKING, CoreClocked
from pairsmith.gateware.bus.dma_beats import Packer, Unpacker
from pairsmith.gateware.bus.dma_elements import Joiner, Splitter
from pairsmith.gateware.bus.dma_layout import MOST_IN_FLIGHT, DmaLayout
from pairsmith.gateware.bus.dma_parser import RequestParser
from pairsmith.gateware.bus.dma_words import TICKETS
from pairsmith.gateware.bus.dma_writer import ReplyWriter
from pairsmith.gateware.delay import wire
from pairsmith.gateware.shared import shared

assert BUFFER_DEPTH >= MOST_IN_FLIGHT


def dma_area(data_bits: int, bits: int) -> Area:
    """An estimate, in six-input LUTs: the choice of a word from a beat and from an element, and control."""
    tickets = buffer_area(TICKETS.members["payload"].shape.size)
    return Area(luts=data_bits // 2 + 4 * bits // 5 + 420, ffs=data_bits + 13 * bits // 4 + 380) + tickets


class DmaCore(CoreClocked):
    """Puts a stream core behind the two AXI4-Stream ports of a DMA engine. Each packet of requests gives one
    packet of their replies, in order.

    `s_axis_tready` is low during reset; no other output depends on an input within a cycle.

    No register holds anything of a request once its reply has been taken. If it `wipes`, neither does the
    queue of tickets `WIPE_CYCLES` later, or that long after a reset.

    Only if the core is a `Crossing` has this `core_clk` and `core_rst`. When the core says `abandoned`, each
    packet that has been begun and not answered ends in ABANDONED.

    Members
    -------
    s_axis_tdata, s_axis_tkeep, s_axis_tlast : In
        A beat of a packet of requests: its bytes, lowest first, which of them count, and whether it is the
        last.
    s_axis_tvalid, s_axis_tready : In(1), Out(1)
        A beat of requests passes on a cycle when both are high.
    m_axis_tdata, m_axis_tkeep, m_axis_tlast : Out
        A beat of a packet of replies: its bytes, lowest first, which of them count, and whether it is the
        last. Zero without a beat.
    m_axis_tvalid, m_axis_tready : Out(1), In(1)
        A beat of replies passes on a cycle when both are high.
    """

    latency = "That of the core, and at least a cycle for each word of the request and of the reply."

    WIPE_CYCLES = Buffer.WIPE_CYCLES

    def __init__(self, core: wiring.Component, layout: DmaLayout, bits: int, wipes: bool = False) -> None:
        self._core, self._layout, self._bits, self._wipes = core, layout, bits, wipes
        self._clocking = CORE_CLOCKING if "abandoned" in core.signature.members else {}
        ports = dict(self._clocking)
        for side, forth, back in (("s_axis", In, Out), ("m_axis", Out, In)):
            flows = {"tdata": forth(bits), "tkeep": forth(bits // 8), "tvalid": forth(1), "tready": back(1)}
            ports |= {f"{side}_{name}": member for name, member in (flows | {"tlast": forth(1)}).items()}
        super().__init__(ports)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        layout = self._layout
        voiding = Signal(name="voiding") if self._clocking else Const(0)
        m.submodules.core = core = shared("core", lambda: self._core)
        flush = Signal()
        m.d.comb += flush.eq(ResetSignal() | voiding | getattr(core, "abandoned", 0))
        m.submodules.unpacker = unpacker = shared("dma_unpacker", lambda: Unpacker(self._bits))
        m.submodules.parser = parser = shared("dma_parser", lambda: RequestParser(layout))
        m.submodules.joiner = joiner = shared("dma_joiner", lambda: Joiner(layout), reset=flush)
        m.submodules.tickets = tickets = shared("dma_tickets", lambda: Buffer(TICKETS, self._wipes))
        m.submodules.splitter = splitter = shared("dma_splitter", lambda: Splitter(layout), reset=flush)
        m.submodules.writer = writer = shared("dma_writer", lambda: ReplyWriter(layout))
        m.submodules.packer = packer = shared("dma_packer", lambda: Packer(self._bits))

        axis_to_stream(m, self, "s_axis", unpacker.input)
        wiring.connect(m, unpacker.output, parser.input)
        wiring.connect(m, parser.output, joiner.input)
        m.d.comb += [parser.starts.eq(joiner.starts), parser.completes.eq(joiner.completes)]
        stream_to_axis(m, joiner.output, core, "s_axis")
        wiring.connect(m, parser.tickets, tickets.input)
        wiring.connect(m, tickets.output, writer.tickets)
        axis_to_stream(m, core, "m_axis", splitter.input)
        wiring.connect(m, splitter.output, writer.input)
        wiring.connect(m, writer.output, packer.input)
        stream_to_axis(m, packer.output, self, "m_axis")

        m.d.comb += [parser.halt.eq(voiding), writer.voiding.eq(voiding)]
        if self._clocking:
            m.d.comb += [getattr(core, name).eq(getattr(self, name)) for name in self._clocking]
            is_busy = parser.in_packet | _owes_packets(m, parser.tickets, writer.output)
            m.d.sync += voiding.eq(core.abandoned | voiding & is_busy)
        return m


def _owes_packets(m: Module, tickets: Any, words: Any) -> Value:
    """Whether a packet has had its last ticket, and not yet its last word."""
    owed = Signal(range(2 * BUFFER_DEPTH))
    opens = wire(m, "opens", tickets.valid & tickets.ready & tickets.payload.ends)
    closed = Signal()  # a cycle late, which only prolongs a flush
    m.d.sync += closed.eq(words.valid & words.ready & words.payload.last)
    with m.If(opens != closed):
        m.d.sync += owed.eq(owed + wire(m, "owed_step", Mux(closed, -1, 1)))
    return owed.any()
