"""Turns the residues of a curve's equation into a reply's status."""

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.beat import STATUS_BITS, beat_stream
from pairsmith.status import Status


class ResidueTest(wiring.Component):
    """Drops the first `residues` beats of each reply. Unless all are zero, the rest have status `OFF_CURVE`.

    A status that the reply has already is lower, and stays. The other beats pass in the same cycle.
    """

    def __init__(self, residues: int, data_bits: int) -> None:
        self._residues = residues
        super().__init__({"input": In(beat_stream(data_bits)), "output": Out(beat_stream(data_bits))})

    @property
    def luts(self) -> int:
        """An estimate: a tree over the beat, and the handshake."""
        return len(self.input.payload.data) // 3 + 10

    def elaborate(self, platform: object) -> Module:
        m = Module()
        position = Signal(self._residues + 1, init=1)  # one-hot; it rests at the top for the other beats
        status = Signal(STATUS_BITS)
        is_tested, beat = position[-1], self.input.payload
        m.d.comb += [
            self.input.ready.eq(~is_tested | self.output.ready),
            self.output.valid.eq(is_tested & self.input.valid),
            self.output.payload.data.eq(beat.data),
            self.output.payload.last.eq(beat.last),
            self.output.payload.status.eq(status),
        ]
        with m.If(self.input.valid & ~is_tested):
            m.d.sync += position.eq(position.rotate_left(1))
            with m.If(beat.status.any()):
                m.d.sync += status.eq(beat.status)
            with m.Elif(beat.data.any()):
                m.d.sync += status.eq(Status.OFF_CURVE.value)
        with m.If(self.output.valid & self.output.ready & beat.last):
            m.d.sync += [position.eq(1), status.eq(Status.OK.value)]
        return m
