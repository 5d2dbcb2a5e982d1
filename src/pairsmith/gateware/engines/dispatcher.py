"""Chooses the engine for each request."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out


class Dispatcher(wiring.Component):
    """Sends each request of `input` to one of `outputs`, whose number it first puts on `order`.

    That is the next one round which is `free`. `restart` makes the round begin again at the first.
    """

    LATENCY = 1

    def __init__(self, requests: stream.Signature, count: int) -> None:
        super().__init__(
            {
                "input": In(requests),
                "outputs": Out(requests).array(count),
                "free": In(count),
                "order": Out(stream.Signature(range(count))),
                "restart": In(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, count = self.input, len(self.outputs)
        target = Signal(count)  # one-hot, or zero between requests
        has_target = Signal()
        ahead = Signal(count)  # the engines after the last target
        candidates = Signal(count)
        m.d.comb += candidates.eq(Mux((self.free & ahead).any(), self.free & ahead, self.free))
        for chosen, output in zip(target, self.outputs, strict=True):
            m.d.comb += [output.valid.eq(source.valid & chosen), output.payload.eq(source.payload)]
        m.d.comb += source.ready.eq((target & Cat(output.ready for output in self.outputs)).any())

        picks = source.valid & ~has_target & self.free.any() & self.order.ready
        has_picked = Signal()
        m.d.sync += has_picked.eq(picks)
        with m.If(picks):
            m.d.sync += [target.eq(candidates & ~_above(candidates)), has_target.eq(1)]
        with m.If(source.valid & source.ready & source.payload.last):
            m.d.sync += [target.eq(0), has_target.eq(0)]
        with m.If(has_picked):
            m.d.sync += [ahead.eq(_above(target)), self.order.valid.eq(1)]
            m.d.sync += self.order.payload.eq(_number(target))
        with m.Elif(self.order.ready):
            m.d.sync += [self.order.valid.eq(0), self.order.payload.eq(0)]
        with m.If(self.restart):
            m.d.sync += ahead.eq(0)
        return m


def _above(bits: Value) -> Value:
    """The places above the lowest bit that is set."""
    return Cat(bits[:place].any() for place in range(len(bits)))


def _number(one_hot: Value) -> Value:
    places = range(len(one_hot))
    return Cat(
        Cat(one_hot[place] for place in places if place >> bit & 1).any()
        for bit in range(places[-1].bit_length())
    )
