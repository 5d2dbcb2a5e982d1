"""Between words and the elements of a core."""

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.beat import beat_stream
from pairsmith.gateware.bus.dma_layout import DmaLayout
from pairsmith.gateware.bus.dma_words import REPLY_WORDS, REQUEST_WORDS, SkidBuffer, swapped, word_at
from pairsmith.gateware.bus.registers import WORD_BITS
from pairsmith.gateware.sliced import slices, take
from pairsmith.packets import CODE_BITS


class Joiner(wiring.Component):
    """Joins the words of `input` into the elements of `output`, and drops their padding.

    `starts` and `completes` say that `input` is ready for an element's first word, and for its last. After
    that one it rests for at least a cycle. A request's last element is cleared once it is taken.
    """

    def __init__(self, layout: DmaLayout) -> None:
        self._layout = layout
        elements = data.StructLayout({"data": layout.data_bits, "last": 1, "code": CODE_BITS})
        ports = {"input": In(REQUEST_WORDS), "starts": Out(1), "completes": Out(1)}
        super().__init__({**ports, "output": Out(stream.Signature(elements))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        word, sink = self.input, self.output
        position = Signal(self._layout.element_words)  # one-hot, and zero during a rest
        element = Signal(len(sink.payload.as_value()), reset_less=True)
        clearing = Signal(init=1)
        m.d.comb += sink.payload.eq(element)
        m.d.comb += [self.starts.eq(position[0]), self.completes.eq(position[-1])]

        # A place loads on every cycle until its word comes, so that VALID need not reach it.
        bits = self._layout.data_bits
        for place, register in enumerate(reversed(slices(element[:bits], WORD_BITS))):
            take(m, register, swapped(word.payload.data), position[place], clearing)
        take(m, element[bits:], Cat(word.payload.last, word.payload.code), position[-1], clearing)

        is_dropped = Signal()
        is_taken = sink.valid & sink.ready | is_dropped
        opens = clearing | is_taken & ~sink.payload.last
        fills = word.valid & self.completes
        m.d.sync += [
            clearing.eq(is_taken & sink.payload.last),
            position.eq(Mux(word.valid, position << 1, position) | opens),
            word.ready.eq(opens | word.ready & ~fills),
            sink.valid.eq(fills & word.payload.enters | sink.valid & ~sink.ready),
            is_dropped.eq(fills & ~word.payload.enters),
        ]
        return m


class Splitter(wiring.Component):
    """Cuts the elements of `input` into the words of `output`, with their padding."""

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
