"""Between words and the elements of a core."""

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.beat import beat_stream
from pairsmith.gateware.bus.dma_layout import DmaLayout
from pairsmith.gateware.bus.dma_words import REPLY_WORDS, REQUEST_WORDS, SkidBuffer, swapped
from pairsmith.gateware.bus.registers import WORD_BITS
from pairsmith.gateware.sliced import slices, take
from pairsmith.packets import CODE_BITS


class Joiner(wiring.Component):
    """Joins the words of `input` into the elements of `output`, and drops their padding.

    `starts` and `completes` say whether the next word is an element's first, and its last. After that one,
    `input` rests for at least a cycle. A request's last element is cleared on the cycle after it is taken.
    """

    def __init__(self, layout: DmaLayout) -> None:
        self._layout = layout
        elements = data.StructLayout({"data": layout.data_bits, "last": 1, "code": CODE_BITS})
        ports = {"input": In(REQUEST_WORDS), "starts": Out(1), "completes": Out(1)}
        super().__init__({**ports, "output": Out(stream.Signature(elements))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        word, sink = self.input, self.output
        position = Signal(self._layout.element_words, init=1)  # one-hot
        element = Signal(len(sink.payload.as_value()), reset_less=True)
        clearing = Signal(init=1)
        is_open = Signal()
        m.d.comb += [sink.payload.eq(element), word.ready.eq(is_open)]
        m.d.comb += [self.starts.eq(position[0]), self.completes.eq(position[-1])]

        # A place loads on every cycle until its word comes, so that VALID need not reach it.
        bits = self._layout.data_bits
        for place, register in enumerate(reversed(slices(element[:bits], WORD_BITS))):
            take(m, register, swapped(word.payload.data), position[place] & is_open, clearing)
        take(m, element[bits:], Cat(word.payload.last, word.payload.code), is_open, clearing)

        m.d.sync += clearing.eq(sink.valid & sink.ready & sink.payload.last)
        with m.If(word.valid & word.ready):
            m.d.sync += position.eq(position.rotate_left(1))
            m.d.sync += [sink.valid.eq(self.completes), is_open.eq(~self.completes)]
        with m.Elif(sink.valid & sink.ready):
            m.d.sync += [sink.valid.eq(0), is_open.eq(~sink.payload.last)]
        with m.Elif(clearing):
            m.d.sync += is_open.eq(1)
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
        index = Signal(range(self._words))
        completes = Signal(init=self._words == 1)
        padded = swapped(Cat(element.data, Const(0, self._words * WORD_BITS - len(element.data))))
        m.d.comb += [
            word.input.valid.eq(self.input.valid),
            word.input.payload.data.eq(padded.word_select(index, WORD_BITS)),
            word.input.payload.last.eq(element.last & completes),
            word.input.payload.completes.eq(completes),
            word.input.payload.status.eq(element.status),
            self.input.ready.eq(word.input.ready & completes),
        ]
        if self._words > 1:
            with m.If(word.input.valid & word.input.ready):
                m.d.sync += [index.eq(Mux(completes, 0, index + 1)), completes.eq(index == self._words - 2)]
        return m
