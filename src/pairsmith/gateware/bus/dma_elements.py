"""Between words and the elements of a core."""

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.beat import beat_stream
from pairsmith.gateware.bus.dma_layout import DmaLayout
from pairsmith.gateware.bus.dma_words import REPLY_WORDS, REQUEST_WORDS, SkidBuffer, swapped, word_at
from pairsmith.gateware.bus.registers import WORD_BITS
from pairsmith.gateware.delay import wire
from pairsmith.gateware.sliced import slices, take
from pairsmith.packets import CODE_BITS


class Joiner(wiring.Component):
    """Joins words into the elements of a request, and drops their padding. The latency counts from an
    element's last word.

    A request's last element is cleared once it is taken.

    Members
    -------
    input : In(REQUEST_WORDS)
        The words, most significant first. An element is dropped unless its last word says that it enters the
        core.
    starts : Out(1)
        The input is ready for an element's first word.
    completes : Out(1)
        The input is ready for an element's last word, after which it rests for at least a cycle.
    output : Out(elements)
        The elements, each with its request's code.
    """

    latency = 1

    def __init__(self, layout: DmaLayout) -> None:
        self._layout = layout
        elements = data.StructLayout({"data": layout.data_bits, "last": 1, "code": CODE_BITS})
        ports = {"input": In(REQUEST_WORDS), "starts": Out(1), "completes": Out(1)}
        super().__init__({**ports, "output": Out(stream.Signature(elements))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        word, sink = self.input, self.output
        position = Signal(self._layout.element_words)  # one-hot, and zero during a rest
        element = Signal.like(sink.payload, name="element", reset_less=True)
        clearing = Signal(init=1)
        m.d.comb += sink.payload.eq(element)
        m.d.comb += [self.starts.eq(position[0]), self.completes.eq(position[-1])]

        # A place loads on every cycle until its word comes, so that VALID need not reach it.
        for place, register in enumerate(reversed(slices(element.data, WORD_BITS))):
            take(m, register, swapped(word.payload.data), position[place], clearing)
        take(
            m,
            Cat(element.last, element.code),
            Cat(word.payload.last, word.payload.code),
            position[-1],
            clearing,
        )

        is_dropped = Signal()
        is_taken = wire(m, "is_taken", sink.valid & sink.ready | is_dropped)
        opens = wire(m, "opens", clearing | is_taken & ~sink.payload.last)
        fills = wire(m, "fills", word.valid & self.completes)
        m.d.sync += [
            clearing.eq(is_taken & sink.payload.last),
            position.eq(Mux(word.valid, position << 1, position) | opens),
            word.ready.eq(opens | word.ready & ~fills),
            sink.valid.eq(fills & word.payload.enters | sink.valid & ~sink.ready),
            is_dropped.eq(fills & ~word.payload.enters),
        ]
        return m


class Splitter(wiring.Component):
    """Cuts the elements of a reply into words, with their padding.

    Members
    -------
    input : In(beat_stream(data_bits))
        The elements. Each is taken with its last word.
    output : Out(REPLY_WORDS)
        The words, most significant first, with the reply's status. The last word of each element completes
        it.
    """

    latency = SkidBuffer.latency

    def __init__(self, layout: DmaLayout) -> None:
        self._words = layout.element_words
        super().__init__({"input": In(beat_stream(layout.data_bits)), "output": Out(REPLY_WORDS)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.word = word = SkidBuffer(REPLY_WORDS)
        wiring.connect(m, word.output, wiring.flipped(self.output))
        element = self.input.payload
        position = Signal(self._words, init=1)  # one-hot
        completes = position[-1]
        padded = swapped(Cat(element.data, Const(0, self._words * WORD_BITS - len(element.data))))
        m.d.comb += [
            word.input.valid.eq(self.input.valid),
            word.input.payload.data.eq(word_at(position, padded)),
            word.input.payload.last.eq(element.last & completes),
            word.input.payload.completes.eq(completes),
            word.input.payload.status.eq(element.status),
            self.input.ready.eq(word.input.ready & completes),
        ]
        with m.If(word.input.valid & word.input.ready):
            m.d.sync += position.eq(position.rotate_left(1))
        return m
