"""The registers of the links between distant parts of a chip."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.devices import Area
from pairsmith.gateware.delay import cut
from pairsmith.gateware.engines.tree import DIGIT_BITS
from pairsmith.gateware.sliced import SLICE_BITS, empty_copy, slices, take


def link_area(bits: int, *, filters: bool = False) -> Area:
    copies = -(-bits // SLICE_BITS)
    return Area(luts=3 + copies * filters, ffs=bits + copies + 1)


class LinkRegister(wiring.Component):
    """Takes a beat from `input` only while it is empty, so that data, VALID and READY all end at it.

    While it is empty it follows the payload of `input`, or if it `filters`, is zero. So what a beat leaves
    behind lasts one cycle, on which the next register is full and ignores it.
    """

    LATENCY = 1

    def __init__(self, beats: stream.Signature, *, filters: bool = False) -> None:
        self._filters = filters
        super().__init__({"input": In(beats), "output": Out(beats)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, sink = self.input, self.output
        stays_full = Mux(sink.valid, ~sink.ready, source.valid)
        m.d.sync += sink.valid.eq(stays_full)
        held = _hold(m, source.payload, stays_full, ~source.valid if self._filters else 0)
        m.d.comb += [source.ready.eq(~sink.valid), sink.payload.eq(held)]
        return m


class Fork(wiring.Component):
    """A link's register with several `outputs`, of which the `digit` that comes with a beat chooses one."""

    def __init__(self, beats: stream.Signature, count: int) -> None:
        super().__init__({"input": In(beats), "digit": In(DIGIT_BITS), "outputs": Out(beats).array(count)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, is_full = self.input, Signal()
        waiting = Cat(sink.valid & ~sink.ready for sink in self.outputs)
        waits = cut(m, "waits", Cat(pair.any() for pair in slices(waiting, 2)))
        stays_full = Mux(is_full, waits.any(), source.valid)
        m.d.sync += is_full.eq(stays_full)
        m.d.comb += source.ready.eq(~is_full)
        held = _hold(m, source.payload, stays_full)
        for digit, sink in enumerate(self.outputs):
            m.d.sync += sink.valid.eq(Mux(is_full, waiting[digit], source.valid & (self.digit == digit)))
            m.d.comb += sink.payload.eq(held)
        return m


def _hold(m: Module, payload: Value, stays_full: Value, is_hidden: Value | int = 0) -> Value:
    given = Value.cast(payload)
    held = Signal(len(given), reset_less=True)
    for register, value in zip(slices(held, SLICE_BITS), slices(given, SLICE_BITS), strict=True):
        empty = empty_copy(m, "empty", ~stays_full)
        take(m, register, value, empty, clear=empty & is_hidden)
    return held
