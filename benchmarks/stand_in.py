"""A core that computes nothing, and the cycles that the wrappers take around it in Amaranth's simulator."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from amaranth import ClockDomain, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.sim import Simulator

from pairsmith.curves import PrimeCurve
from pairsmith.errors import Fault
from pairsmith.gateware.beat import STATUS_BITS
from pairsmith.gateware.bus.crossing import Crossing
from pairsmith.gateware.bus.dma import DmaCore
from pairsmith.gateware.bus.dma_layout import DmaLayout, DmaRequest, cut_into_beats
from pairsmith.operations.catalog import BUILT_IN
from pairsmith.packets import CODE_BITS

_VERIFY = BUILT_IN["bls-verify"]
_REQUESTS = {
    "pairing": DmaRequest([1] * PrimeCurve.request_beats),
    "bls-verify": DmaRequest([1] * _VERIFY.operation.packets.least_beats, _VERIFY.code),
}
_SETTLING, _TIMED = 3, 8
"""The requests, or beats, before the count begins, and those that it averages over."""
_BUS_SECONDS = 1e-8
_PATIENCE = 20_000


class StandIn(wiring.Component):
    """Answers each request at once, with a pairing's beats for code 0 and else with one. They mean nothing.

    Members
    -------
    s_axis_tdata, s_axis_tvalid, s_axis_tready, s_axis_tlast, s_axis_tuser : In
        Requests, as a core takes them.
    m_axis_tdata, m_axis_tvalid, m_axis_tready, m_axis_tlast, m_axis_tuser : Out
        Replies. The status comes from the data too, so that synthesis keeps the logic for it.
    """

    latency = 2

    def __init__(self, bits: int) -> None:
        ports = {}
        for side, forth, back, user in (("s_axis", In, Out, CODE_BITS), ("m_axis", Out, In, STATUS_BITS)):
            flows = {"tdata": forth(bits), "tvalid": forth(1), "tready": back(1), "tlast": forth(1)}
            ports |= {f"{side}_{name}": member for name, member in (flows | {"tuser": forth(user)}).items()}
        super().__init__(ports)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # The data has no enable, whose fan-out would set the period in place of the wrapper's own paths.
        element = Signal(len(self.s_axis_tdata), reset_less=True)
        beats_left = Signal(range(PrimeCurve.reply_beats + 1))
        is_verdict = Signal()
        is_ready = Signal(init=1)
        m.d.sync += element.eq(self.s_axis_tdata)
        m.d.comb += [
            self.s_axis_tready.eq(is_ready),
            self.m_axis_tdata.eq(element),
            self.m_axis_tuser.eq(element[-STATUS_BITS:]),
        ]
        with m.If(is_ready):
            m.d.sync += [
                is_ready.eq(~(self.s_axis_tvalid & self.s_axis_tlast)),
                is_verdict.eq(self.s_axis_tuser.any()),
            ]
        with m.If(~is_ready & ~self.m_axis_tvalid):
            m.d.sync += [
                is_ready.eq(1),
                beats_left.eq(PrimeCurve.reply_beats),
                self.m_axis_tlast.eq(is_verdict),
                self.m_axis_tvalid.eq(1),
            ]
        with m.Elif(self.m_axis_tvalid & self.m_axis_tready):
            m.d.sync += [
                beats_left.eq(beats_left - 1),
                self.m_axis_tlast.eq(beats_left == 2),
                self.m_axis_tvalid.eq(~self.m_axis_tlast),
            ]
        return m


def _layout(data_bits: int) -> DmaLayout:
    return DmaLayout(0xC0FFEE42, data_bits, {0: PrimeCurve.reply_beats, _VERIFY.code: 0})


def behind_dma(data_bits: int, bits: int) -> DmaCore:
    return DmaCore(StandIn(data_bits), _layout(data_bits), bits, wipes=True)


def dma_cycles(data_bits: int, bits: int) -> dict[str, int]:
    """By operation: the cycles between requests that come back to back, in one packet."""
    layout, cycles = _layout(data_bits), {}
    for name, request in _REQUESTS.items():
        # A packet has costs of its own, which cancel between a long one and a short one.
        short, long = (
            _packet_cycles(behind_dma(data_bits, bits), layout.pack_request(request) * count, bits)
            for count in (_SETTLING, _SETTLING + _TIMED)
        )
        cycles[name] = round((long - short) / _TIMED)
    return cycles


def _packet_cycles(wrapper: DmaCore, packet: bytes, bits: int) -> int:
    beats = [{"tdata": b.data, "tkeep": b.keep, "tlast": b.last} for b in cut_into_beats(packet, bits // 8)]
    return _reply_end(wrapper, beats)


def crossing_cycles(data_bits: int, ratio: Fraction) -> int:
    """The bus's cycles for each element of a long request, when the core's clock is `ratio` times as fast."""

    def cycles(elements: int) -> int:
        beats = [{"tuser": 1, "tlast": index == elements - 1} for index in range(elements)]
        return _reply_end(Crossing(StandIn(data_bits)), beats, ratio)

    return round((cycles(_SETTLING + _TIMED) - cycles(_SETTLING)) / _TIMED)


def _reply_end(top: Any, beats: Sequence[dict[str, int]], ratio: Fraction | None = None) -> int:
    """Offer the beats without a pause. Gives the cycle on which the reply ends."""
    m, ends = Module(), []
    m.submodules.top = top
    if ratio:
        m.domains.outer_core = core_clock = ClockDomain()
        core_clock.clk = top.core_clk
    simulator = Simulator(m)
    simulator.add_clock(_BUS_SECONDS, phase=_BUS_SECONDS)
    if ratio:
        simulator.add_clock(_BUS_SECONDS / ratio, phase=_BUS_SECONDS, domain="outer_core")

    async def send(context: Any) -> None:
        context.set(top.s_axis_tvalid, 1)
        for beat in beats:
            for name, value in beat.items():
                context.set(getattr(top, f"s_axis_{name}"), value)
            await context.tick().until(top.s_axis_tready)
        context.set(top.s_axis_tvalid, 0)

    async def receive(context: Any) -> None:
        context.set(top.m_axis_tready, 1)
        for now in range(_PATIENCE):
            *_, is_end = await context.tick().sample(top.m_axis_tvalid & top.m_axis_tlast)
            if is_end:
                ends.append(now)
                return

    simulator.add_testbench(send, background=True)
    simulator.add_testbench(receive)
    simulator.run()
    if not ends:
        raise Fault(f"no reply ends within {_PATIENCE:,} cycles")
    return ends[0]
