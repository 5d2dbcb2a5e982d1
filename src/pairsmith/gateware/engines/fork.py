"""A node of the tree that carries requests."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.delay import cut, wire
from pairsmith.gateware.engines.tree import DIGIT_BITS
from pairsmith.gateware.link import hold
from pairsmith.gateware.sliced import slices


class Fork(wiring.Component):
    """A register on a stream, which passes each beat to the branch that one digit of its engine's number
    names. It takes a beat only while empty.

    That is the digit for this `height` in the tree, which counts from the engines.

    Members
    -------
    input : In(beats)
        The beats, each with its engine's number, one every other cycle at most.
    outputs : Out(beats).array(count)
        The branches. All show the beat, and it is valid on one.
    """

    latency = 1

    def __init__(self, beats: stream.Signature, count: int, height: int) -> None:
        self._height = height
        super().__init__({"input": In(beats), "outputs": Out(beats).array(count)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source = self.input
        digit = wire(m, "digit", slices(source.payload.engine, DIGIT_BITS)[self._height])
        is_full = Signal()
        waiting = Cat(sink.valid & ~sink.ready for sink in self.outputs)
        waits = cut(m, "waits", Cat(pair.any() for pair in slices(waiting, 2)))
        stays_full = wire(m, "stays_full", Mux(is_full, waits.any(), source.valid))
        m.d.sync += is_full.eq(stays_full)
        m.d.comb += source.ready.eq(~is_full)
        held = Signal(source.payload.shape(), reset_less=True)
        hold(m, "held", held, source.payload, stays_full)
        for branch, sink in enumerate(self.outputs):
            m.d.sync += sink.valid.eq(Mux(is_full, waiting[branch], source.valid & (digit == branch)))
            m.d.comb += sink.payload.eq(held)
        return m
