"""Turns the residues of a curve's equation into a reply's status."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.beat import beat_stream
from pairsmith.gateware.delay import cut
from pairsmith.status import Status

_PART_BITS = 18


class ResidueTest(wiring.Component):
    """Drops the residues of the curve's equation from each reply. Unless all are 0, it is off the curve.

    A status that the reply has already is lower, and stays.

    Members
    -------
    input : In(beat_stream)
        Replies, each with a residue for each point ahead of it.
    output : Out(beat_stream)
        The replies alone, with their final status.
    """

    latency = "A residue takes two cycles to test, and the other beats pass in the same cycle."

    def __init__(self, residues: int, data_bits: int) -> None:
        self._residues = residues
        super().__init__({"input": In(beat_stream(data_bits)), "output": Out(beat_stream(data_bits))})

    @property
    def luts(self) -> int:
        """An estimate: a tree over the beat, and the handshake."""
        return len(self.input.payload.data) // 3 + 10

    def elaborate(self, platform: object) -> Module:
        m = Module()
        input_beat = Signal(self._residues + 1, init=1)  # one-hot; it rests at the top after the residues
        status = Signal(Status)
        beat = self.input.payload
        parts = range(0, len(beat.data), _PART_BITS)
        nonzero = Signal(len(parts), reset_less=True)
        testing = Signal()
        is_tested = input_beat[-1]
        takes = self.input.valid & ~is_tested & ~testing
        m.d.sync += [
            testing.eq(takes),
            nonzero.eq(Cat(beat.data[at : at + _PART_BITS].any() for at in parts)),
        ]
        is_nonzero = cut(m, "is_nonzero", nonzero.any())
        m.d.comb += [
            self.input.ready.eq(Mux(is_tested, self.output.ready, ~testing)),
            self.output.valid.eq(is_tested & self.input.valid),
            self.output.payload.data.eq(beat.data),
            self.output.payload.last.eq(beat.last),
            self.output.payload.status.eq(status),
        ]
        with m.If(takes & beat.status.any()):
            m.d.sync += status.eq(beat.status)
        with m.If(testing):
            m.d.sync += input_beat.eq(input_beat.rotate_left(1))
            with m.If(is_nonzero & ~status.any()):
                m.d.sync += status.eq(Status.OFF_CURVE)
        with m.If(self.output.valid & self.output.ready & beat.last):
            m.d.sync += [input_beat.eq(1), status.eq(Status.OK)]
        return m
