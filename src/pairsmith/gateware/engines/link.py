"""One register of a link between distant parts of a chip."""

from amaranth import Module, Mux, ResetSignal, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.devices import Area
from pairsmith.gateware.sliced import SLICE_BITS, empty_copy, slices, take


def link_area(bits: int) -> Area:
    copies = -(-bits // SLICE_BITS)
    return Area(luts=copies + 2, ffs=bits + copies + 1)


class LinkRegister(wiring.Component):
    """Takes a beat from `input` only while it is empty, so that data, VALID and READY all end at it.

    The payload of `output` is zero while it is not valid. Unless the register `filters`, so must be that of
    `input`.
    """

    LATENCY = 1

    def __init__(self, beats: stream.Signature, *, filters: bool = False) -> None:
        self._filters = filters
        super().__init__({"input": In(beats), "output": Out(beats)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, sink, given = self.input, self.output, Value.cast(self.input.payload)
        held = Signal(len(given), reset_less=True)
        stays_full = Mux(sink.valid, ~sink.ready, source.valid)
        m.d.sync += sink.valid.eq(stays_full)
        m.d.comb += [source.ready.eq(~sink.valid), sink.payload.eq(held)]
        for register, value in zip(slices(held, SLICE_BITS), slices(given, SLICE_BITS), strict=True):
            empty = empty_copy(m, "empty", ~stays_full)
            is_hidden = ~source.valid if self._filters else 0
            take(m, register, value, empty, clear=ResetSignal() | Mux(empty, is_hidden, sink.ready))
        return m
