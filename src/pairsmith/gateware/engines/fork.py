"""A node of the tree that carries requests."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.delay import cut
from pairsmith.gateware.engines.tree import DIGIT_BITS
from pairsmith.gateware.link import hold
from pairsmith.gateware.sliced import slices


class Fork(wiring.Component):
    """A register on a stream, which passes each beat to one of several branches. It takes a beat only while
    empty.

    Members
    -------
    input : In(beats)
        The beats, one every other cycle at most.
    digit : In(DIGIT_BITS)
        The branch for the beat that is offered.
    outputs : Out(beats).array(count)
        The branches. All show the beat, and it is valid on one.
    """

    latency = 1

    def __init__(self, beats: stream.Signature, count: int) -> None:
        super().__init__({"input": In(beats), "digit": In(DIGIT_BITS), "outputs": Out(beats).array(count)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source = self.input
        is_full = Signal()
        waiting = Cat(sink.valid & ~sink.ready for sink in self.outputs)
        waits = cut(m, "waits", Cat(pair.any() for pair in slices(waiting, 2)))
        stays_full = Mux(is_full, waits.any(), source.valid)
        m.d.sync += is_full.eq(stays_full)
        m.d.comb += source.ready.eq(~is_full)
        held = Signal(source.payload.shape(), reset_less=True)
        hold(m, "held", held, source.payload, stays_full)
        for digit, sink in enumerate(self.outputs):
            m.d.sync += sink.valid.eq(Mux(is_full, waiting[digit], source.valid & (self.digit == digit)))
            m.d.comb += sink.payload.eq(held)
        return m
