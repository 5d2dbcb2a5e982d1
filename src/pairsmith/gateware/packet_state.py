"""What both framings do with a packet of the wrong length: pad a short one, and cut a long one."""

from enum import Enum

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import stream
from amaranth.utils import exact_log2

from pairsmith.gateware.delay import wire
from pairsmith.gateware.stream_ports import HeldBeat


class PacketState(Enum):
    """A state that steers anything has a bit of its own, so that no handshake waits for a decoder."""

    RECEIVING = 0b000
    IDLE = 0b001
    """No beat of the next packet has been passed on."""
    PADDING = 0b010
    """The packet ended early. Its last beat stays in the register, and is passed on until it is whole."""
    DROPPING = 0b100
    """The request is complete, and the rest of its packet is thrown away."""


class PacketMachine:
    """Passes `beat` on to `request`, as a packet of a length that is allowed. It never looks at the data.

    A request `may_end` with this beat, and if it `must_end` as well, then it does. `beat_leaves` says that
    the register is emptied. With the request's last beat, `has_wrong_length` says that it was padded or cut.
    """

    def __init__(
        self, m: Module, beat: HeldBeat, request: stream.Interface, may_end: Value, must_end: Value | bool
    ) -> None:
        packet_state = Signal(PacketState, init=PacketState.IDLE)

        def is_in(state: PacketState) -> Value:
            return wire(m, f"is_{state.name.lower()}", packet_state[exact_log2(state.value)])

        self.is_idle, is_dropping = is_in(PacketState.IDLE), is_in(PacketState.DROPPING)
        self.has_wrong_length = wire(m, "has_wrong_length", is_in(PacketState.PADDING) | ~beat.last)
        ends_early = wire(m, "ends_early", beat.last & ~may_end)
        self.beat_leaves = is_dropping | request.ready & ~ends_early
        m.d.comb += [
            request.valid.eq(beat.valid & ~is_dropping),
            request.payload.data.eq(beat.data),
            request.payload.last.eq(may_end & (beat.last | must_end)),
        ]
        with m.If(is_dropping & beat.valid & beat.last):
            m.d.sync += packet_state.eq(PacketState.IDLE)
        with m.If(request.valid & request.ready):
            with m.If(request.payload.last):
                m.d.sync += packet_state.eq(Mux(beat.last, PacketState.IDLE, PacketState.DROPPING))
            with m.Elif(ends_early):
                m.d.sync += packet_state.eq(PacketState.PADDING)
            with m.Else():
                m.d.sync += packet_state.eq(PacketState.RECEIVING)
