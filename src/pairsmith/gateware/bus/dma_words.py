"""The streams of words within a DMA wrapper. Every payload that holds data is zero while it is not valid."""

from functools import reduce
from operator import or_

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.beat import STATUS_BITS
from pairsmith.gateware.bus.dma_layout import TAG_BITS
from pairsmith.gateware.bus.registers import WORD_BITS
from pairsmith.gateware.delay import cut
from pairsmith.gateware.sliced import slices
from pairsmith.packets import CODE_BITS


def _stream(**fields: int) -> stream.Signature:
    return stream.Signature(data.StructLayout(fields))


RECEIVED_WORDS = _stream(data=WORD_BITS, last=1, present=1, whole=1)
"""Of a packet of requests. A word is `present` if TKEEP has any of its bytes, and `whole` if it has all."""
REQUEST_WORDS = _stream(data=WORD_BITS, last=1, code=CODE_BITS, enters=1)
"""Of a request's elements. `last`, and whether it `enters` the core, count on an element's last word."""
REPLY_WORDS = _stream(data=WORD_BITS, last=1, completes=1, status=STATUS_BITS)
"""Of a reply's elements, each of which one word `completes`."""
SENT_WORDS = _stream(data=WORD_BITS, last=1)
"""Of a packet of replies."""
TICKETS = _stream(tag=TAG_BITS, code=CODE_BITS, verdict=1, entered=1, overflows=1, malformed=1, ends=1)
"""One for each request, once all of it has been read.

If it `entered` the core, then a reply will come; one with a code that the core lacks does not. It `overflows`
if a padding byte was not zero. The ticket that `ends` a packet may be that of a `malformed` request.
"""


def swapped(value: Value) -> Value:
    """With its bytes in the opposite order."""
    return Cat(reversed(slices(value, 8)))


def word_at(position: Value, value: Value) -> Value:
    """The word of `value` that a one-hot `position` chooses."""
    words = slices(value, WORD_BITS)
    return reduce(or_, (Mux(here, word, 0) for here, word in zip(position, words, strict=True)))


class SkidBuffer(wiring.Component):
    """A register on a stream, which passes a word on every cycle. Data, VALID and READY all end at it, so it
    has a spare place for the word that comes as the output stalls.

    Members
    -------
    input : In(words)
        The words. The payload must be zero between them.
    output : Out(words)
        The same words, and zero between them, except perhaps on the first cycle after a reset.
    """

    latency = 1

    def __init__(self, words: stream.Signature) -> None:
        super().__init__({"input": In(words), "output": Out(words)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, sink, given = self.input, self.output, Value.cast(self.input.payload)
        offered, spare = (
            Signal.like(source.payload, name=name, reset_less=True) for name in ("offered", "spare")
        )
        is_full = Signal()
        advances = cut(m, "advances", ~sink.valid | sink.ready)
        m.d.comb += [source.ready.eq(~is_full), sink.payload.eq(offered)]
        m.d.sync += is_full.eq(~advances & (is_full | source.valid))
        # Each register loads on every cycle that it is free, and so is wiped by the zeros of an idle input.
        with m.If(advances):
            m.d.sync += [offered.eq(Mux(is_full, spare, given)), sink.valid.eq(is_full | source.valid)]
        with m.If(~is_full):
            m.d.sync += spare.eq(given)
        return m
