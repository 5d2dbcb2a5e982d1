"""The streams of words within a DMA wrapper. Every payload that holds data is zero while it is not valid."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.beat import STATUS_BITS
from pairsmith.gateware.bus.dma_layout import TAG_BITS
from pairsmith.gateware.bus.registers import WORD_BITS
from pairsmith.gateware.sliced import slices
from pairsmith.packets import CODE_BITS


def _stream(**fields: int) -> stream.Signature:
    return stream.Signature(data.StructLayout(fields))


RECEIVED_WORDS = _stream(data=WORD_BITS, last=1, present=1, whole=1)
"""Of a packet of requests. A word is `present` if TKEEP has any of its bytes, and `whole` if it has all."""
REQUEST_WORDS = _stream(data=WORD_BITS, last=1, code=CODE_BITS)
"""Of a request's elements. `last` counts on the word that completes an element."""
REPLY_WORDS = _stream(data=WORD_BITS, last=1, completes=1, status=STATUS_BITS)
"""Of a reply's elements, each of which one word `completes`."""
SENT_WORDS = _stream(data=WORD_BITS, last=1)
"""Of a packet of replies."""
TICKETS = _stream(tag=TAG_BITS, code=CODE_BITS, verdict=1, entered=1, overflows=1, malformed=1, ends=1)
"""One for each request, once all of it has been read.

If it `entered` the core, then a reply will come. It `overflows` if a padding byte was not zero. The ticket
that `ends` a packet may be that of a `malformed` request.
"""


def swapped(value: Value) -> Value:
    """With its bytes in the opposite order."""
    return Cat(reversed(slices(value, 8)))


class SkidBuffer(wiring.Component):
    """Passes a word a cycle from `input` to `output`, a cycle later. Data, VALID and READY all end at it."""

    def __init__(self, words: stream.Signature) -> None:
        super().__init__({"input": In(words), "output": Out(words)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        given = Cat(self.input.payload, self.input.valid)
        offered, spare = Signal(len(given)), Signal(len(given))
        is_full = spare[-1]
        m.d.comb += [self.input.ready.eq(~is_full), Cat(self.output.payload, self.output.valid).eq(offered)]
        with m.If(~self.output.valid | self.output.ready):
            m.d.sync += [offered.eq(Mux(is_full, spare, given)), spare.eq(0)]
        with m.Elif(~is_full):
            m.d.sync += spare.eq(given)
        return m
