"""The public AXI4-Stream ports of a core, with a register in each direction."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from amaranth import Cat, Const, Module, Mux, ResetSignal, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.beat import STATUS_BITS
from pairsmith.gateware.delay import wire
from pairsmith.gateware.link import Idle, hold
from pairsmith.gateware.sliced import take

_NO_SIDEBAND = Const(0, 0)


class HeldBeat(NamedTuple):
    """The request's register. `sideband` is whatever else was taken with the beat."""

    valid: Value
    data: Value
    last: Value
    sideband: Any


class StreamPorts(wiring.Component):
    """Registers the AXI4-Stream ports, and zeroes a reply whose status is not zero.

    `inner` is a component with the beat streams `input` and `output`. A subclass passes the requests on to
    it, in `_frame_requests`. Each register takes a beat only while empty, so no READY passes through, and
    beats come every other cycle at most.

    With `wipe_cycles`, the request's register is zero while no beat is offered, and after a reset it takes no
    beat until `inner` has had that long to wipe.

    Members
    -------
    s_axis_tdata : In(data_bits)
        One beat of a request.
    s_axis_tvalid : In(1)
        A request's beat is offered.
    s_axis_tready : Out(1)
        The beat is taken on this cycle, if one is offered. Low during reset.
    s_axis_tlast : In(1)
        The beat is its request's last.
    s_axis_tuser : In(CODE_BITS)
        The operation's code, which counts on a request's first beat. Only a core with operations has it.
    m_axis_tdata : Out(data_bits)
        One beat of a reply. Zero without a beat, and in a refused request's reply.
    m_axis_tvalid : Out(1)
        A reply's beat is offered.
    m_axis_tready : In(1)
        The beat is taken on this cycle, if one is offered.
    m_axis_tlast : Out(1)
        The beat is its reply's last. Zero without a beat.
    m_axis_tuser : Out(STATUS_BITS)
        The request's status, on every beat of its reply. Zero without a beat.
    """

    LATENCY = 2
    """Added to that of `inner`."""
    latency = f"{LATENCY} cycles more than that of the logic behind the ports."
    _INNER = "engine"

    def __init__(
        self, inner: Any, data_bits: int, wipe_cycles: int | None, extra_inputs: Mapping[str, Any]
    ) -> None:
        self.inner, self.data_bits, self._wipe_cycles = inner, data_bits, wipe_cycles
        super().__init__(
            {
                "s_axis_tdata": In(self.data_bits),
                "s_axis_tvalid": In(1),
                "s_axis_tready": Out(1),
                "s_axis_tlast": In(1),
                **extra_inputs,
                "m_axis_tdata": Out(self.data_bits),
                "m_axis_tvalid": Out(1),
                "m_axis_tready": In(1),
                "m_axis_tlast": Out(1),
                "m_axis_tuser": Out(STATUS_BITS),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules[self._INNER] = self.inner
        self._frame_requests(m)
        self._register_replies(m)
        return m

    def _frame_requests(self, m: Module) -> None:
        raise NotImplementedError

    def _is_open(self, m: Module) -> Value:
        """A request would cut short the wipe that a reset forces. A beat takes a cycle to reach `inner`."""
        if not self._wipe_cycles:
            return Const(1)
        # It stops at -1, so that its sign bit says when the time is up, with no comparison.
        wipe_countdown = Signal(range(-1, self._wipe_cycles), init=self._wipe_cycles - 2)
        is_open = wire(m, "is_open", wipe_countdown[-1])
        with m.If(~is_open):
            m.d.sync += wipe_countdown.eq(wipe_countdown - 1)
        return is_open

    def _request_register(
        self,
        m: Module,
        beat_leaves: Value,
        sideband: Any = _NO_SIDEBAND,
        sideband_name: str = "beat_sideband",
    ) -> HeldBeat:
        beat_valid = Signal()
        beat_data = Signal(self.data_bits, reset_less=True)
        beat_last = Signal(reset_less=True)
        beat_sideband = Signal(sideband.shape(), name=sideband_name, reset_less=True)
        is_open, offered = self._is_open(m), self.s_axis_tvalid
        # A source that leaves reset before this core would lose the beats that it sent meanwhile.
        m.d.comb += self.s_axis_tready.eq(~beat_valid & is_open & ~ResetSignal())
        stays_full = wire(m, "beat_stays_full", Mux(beat_valid, ~beat_leaves, offered & is_open))
        m.d.sync += beat_valid.eq(stays_full)
        idle = Idle.CLEARS if self._wipe_cycles else Idle.FOLLOWS
        for name, register, value in (
            ("beat", beat_data, self.s_axis_tdata),
            ("beat_tags", Cat(beat_last, beat_sideband), Cat(self.s_axis_tlast, sideband)),
        ):
            hold(m, name, register, value, stays_full, idle, arrives=offered)
        return HeldBeat(beat_valid, beat_data, beat_last, beat_sideband)

    def _register_replies(self, m: Module) -> None:
        reply, leaves = self.inner.output, self.m_axis_tready
        reply_data = Signal(self.data_bits, reset_less=True)
        m.d.comb += [reply.ready.eq(~self.m_axis_tvalid), self.m_axis_tdata.eq(reply_data)]
        stays_full = wire(m, "reply_stays_full", Mux(self.m_axis_tvalid, ~leaves, reply.valid))
        m.d.sync += self.m_axis_tvalid.eq(stays_full)
        tags = Cat(reply.payload.last, reply.payload.status)
        take(m, Cat(self.m_axis_tlast, self.m_axis_tuser), tags, reply.ready, clear=~stays_full)
        is_shown = wire(m, "reply_is_shown", reply.valid & ~reply.payload.status.any())
        hold(m, "reply", reply_data, reply.payload.data, stays_full, Idle.ZERO, is_shown, leaves)
