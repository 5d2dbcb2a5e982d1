"""A node of the tree that carries requests."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.delay import cut
from pairsmith.gateware.engines.tree import DIGIT_BITS
from pairsmith.gateware.link import hold
from pairsmith.gateware.sliced import slices


class Fork(wiring.Component):
    """A link's register with several `outputs`, of which the `digit` that comes with a beat chooses one."""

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
