"""Between the beats of a DMA engine and words."""

from amaranth import Cat, Module, Mux, ResetSignal, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.bus.dma_layout import WORD_BYTES
from pairsmith.gateware.bus.dma_words import RECEIVED_WORDS, SENT_WORDS, SkidBuffer
from pairsmith.gateware.bus.registers import WORD_BITS
from pairsmith.gateware.engines.link import LinkRegister
from pairsmith.gateware.sliced import slices, take


def dma_beats(bits: int) -> stream.Signature:
    return stream.Signature(data.StructLayout({"data": bits, "keep": bits // 8, "last": 1}))


class Unpacker(wiring.Component):
    """Cuts each beat of `input` into the words of `output`, lowest first, in a cycle for each and one more.

    Null words above a beat's highest byte are left out. Any other comes as a word that is not `present`, as
    does a null beat.
    """

    def __init__(self, bits: int) -> None:
        self._words = bits // WORD_BITS
        super().__init__({"input": In(dma_beats(bits)), "output": Out(RECEIVED_WORDS)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        count, given = self._words, self.input.payload
        flags = {"present": count, "whole": count, "final": count, "last": 1}
        beats = stream.Signature(data.StructLayout({"data": len(given.data), **flags}))
        m.submodules.beat = beat = LinkRegister(beats, filters=True)
        m.submodules.word = word = SkidBuffer(RECEIVED_WORDS)
        wiring.connect(m, word.output, wiring.flipped(self.output))
        keeps, noted = slices(given.keep, WORD_BYTES), beat.input.payload
        m.d.comb += [
            beat.input.valid.eq(self.input.valid),
            self.input.ready.eq(beat.input.ready & ~ResetSignal()),
            noted.data.eq(given.data),
            noted.last.eq(given.last),
            noted.present.eq(Cat(keep.any() for keep in keeps)),
            noted.whole.eq(Cat(keep.all() for keep in keeps)),
            noted.final.eq(Cat(~Cat(keeps[place + 1 :]).any() for place in range(count))),
        ]

        held, index = beat.output.payload, Signal(range(count))
        is_final = held.final.bit_select(index, 1)
        m.d.comb += [
            word.input.valid.eq(beat.output.valid),
            word.input.payload.data.eq(held.data.word_select(index, WORD_BITS)),
            word.input.payload.last.eq(held.last & is_final),
            word.input.payload.present.eq(held.present.bit_select(index, 1)),
            word.input.payload.whole.eq(held.whole.bit_select(index, 1)),
            beat.output.ready.eq(word.input.ready & is_final),
        ]
        with m.If(word.input.valid & word.input.ready):
            m.d.sync += index.eq(Mux(is_final, 0, index + 1))
        return m


class Packer(wiring.Component):
    """Gathers the words of `input` into the beats of `output`, which come every other cycle at most.

    Only a last beat is short of words, and it has at least one. Its other bytes are zero.
    """

    def __init__(self, bits: int) -> None:
        self._words = bits // WORD_BITS
        super().__init__({"input": In(SENT_WORDS), "output": Out(dma_beats(bits))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        count, sent = self._words, self.output.payload
        beats = stream.Signature(data.StructLayout({"data": len(sent.data), "kept": count, "last": 1}))
        m.submodules.word = skid = SkidBuffer(SENT_WORDS)
        m.submodules.beat = beat = LinkRegister(beats, filters=True)
        wiring.connect(m, wiring.flipped(self.input), skid.input)
        word, gathered = skid.output, beat.input.payload
        position = Signal(count, init=1)  # one-hot

        # The first word of a beat may come on the cycle that the beat before it leaves.
        m.d.comb += word.ready.eq(~beat.input.valid | beat.input.ready)
        leaves = beat.input.valid & beat.input.ready
        for place, register in enumerate(slices(gathered.data, WORD_BITS)):
            enable = position[place] & word.ready
            given = Cat(word.payload.data, word.valid)
            take(m, Cat(register, gathered.kept[place]), given, enable, clear=leaves if place else 0)
        with m.If(word.ready):
            completes = word.valid & (word.payload.last | position[-1])
            m.d.sync += [beat.input.valid.eq(completes), gathered.last.eq(word.payload.last)]
            with m.If(word.valid):
                m.d.sync += position.eq(Mux(completes, 1, position << 1))

        m.d.comb += [
            self.output.valid.eq(beat.output.valid),
            beat.output.ready.eq(self.output.ready),
            sent.data.eq(beat.output.payload.data),
            sent.keep.eq(Cat(kept.replicate(WORD_BYTES) for kept in beat.output.payload.kept)),
            sent.last.eq(beat.output.payload.last),
        ]
        return m
