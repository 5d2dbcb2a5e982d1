"""Between the beats of a DMA engine and words."""

from amaranth import Cat, Module, Mux, ResetSignal, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.bus.dma_layout import WORD_BYTES
from pairsmith.gateware.bus.dma_words import RECEIVED_WORDS, SENT_WORDS, SkidBuffer, word_at
from pairsmith.gateware.bus.registers import WORD_BITS
from pairsmith.gateware.delay import wire
from pairsmith.gateware.link import Idle, LinkRegister
from pairsmith.gateware.sliced import empty_copy, slices, take


def dma_beats(bits: int) -> stream.Signature:
    return stream.Signature(data.StructLayout({"data": bits, "keep": bits // 8, "last": 1}))


class Unpacker(wiring.Component):
    """Cuts each beat of a DMA engine into words, lowest first, in a cycle for each and one more.

    Null words above a beat's highest byte are left out. Any other comes as a word that is not `present`, as
    does a null beat.

    Members
    -------
    input : In(dma_beats(bits))
        The beats, with a bit of TKEEP for each byte.
    output : Out(RECEIVED_WORDS)
        The words. One is present if TKEEP has any of its bytes, and whole if it has all.
    """

    latency = LinkRegister.latency + SkidBuffer.latency

    def __init__(self, bits: int) -> None:
        self._words = bits // WORD_BITS
        super().__init__({"input": In(dma_beats(bits)), "output": Out(RECEIVED_WORDS)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, given = self.input, self.input.payload
        m.submodules.beat = beat = LinkRegister(stream.Signature(len(given.data)), Idle.ZERO)
        m.submodules.word = skid = SkidBuffer(RECEIVED_WORDS)
        wiring.connect(m, skid.output, wiring.flipped(self.output))
        word, keeps = skid.input, slices(given.keep, WORD_BYTES)

        # The flags shift, so that those of the next word come straight from a register.
        present, whole = (Signal(self._words, name=name) for name in ("present", "whole"))
        position = Signal(self._words, reset_less=True)  # one-hot
        is_final, ends_packet = (Signal(name=name, reset_less=True) for name in ("is_final", "ends_packet"))
        is_empty = empty_copy(m, "is_empty", Mux(word.valid, beat.output.ready, ~source.valid))
        with m.If(is_empty):
            m.d.sync += [
                present.eq(Cat(source.valid & keep.any() for keep in keeps)),
                whole.eq(Cat(source.valid & keep.all() for keep in keeps)),
                is_final.eq(source.valid & ~Cat(keeps[1:]).any()),
                ends_packet.eq(source.valid & given.last),
                position.eq(1),
            ]
        with m.Elif(word.ready):
            m.d.sync += [present.eq(present >> 1), whole.eq(whole >> 1), position.eq(position << 1)]
            m.d.sync += is_final.eq(~(present >> 2).any())

        m.d.comb += [
            beat.input.valid.eq(source.valid),
            beat.input.payload.eq(given.data),
            source.ready.eq(beat.input.ready & ~ResetSignal()),
            word.valid.eq(beat.output.valid),
            word.payload.data.eq(word_at(position, beat.output.payload)),
            word.payload.last.eq(word.valid & is_final & ends_packet),
            word.payload.present.eq(present[0]),
            word.payload.whole.eq(whole[0]),
            beat.output.ready.eq(word.ready & is_final),
        ]
        return m


class Packer(wiring.Component):
    """Gathers words into the beats of a DMA engine, lowest first. The latency counts from a beat's last word.

    Members
    -------
    input : In(SENT_WORDS)
        The words of a packet of replies.
    output : Out(dma_beats(bits))
        The beats, one every other cycle at most. Only a last beat is short of words: it has at least one, and
        its other bytes are zero.
    """

    latency = SkidBuffer.latency + 1 + LinkRegister.latency

    def __init__(self, bits: int) -> None:
        self._words = bits // WORD_BITS
        super().__init__({"input": In(SENT_WORDS), "output": Out(dma_beats(bits))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        count, sent = self._words, self.output.payload
        beats = stream.Signature(data.StructLayout({"data": len(sent.data), "kept": count, "last": 1}))
        m.submodules.word = skid = SkidBuffer(SENT_WORDS)
        m.submodules.beat = beat = LinkRegister(beats, Idle.ZERO)
        wiring.connect(m, wiring.flipped(self.input), skid.input)
        word, gathered = skid.output, Signal.like(beat.input.payload, name="gathered", reset_less=True)
        position = Signal(count, init=1)  # one-hot
        is_gathered = Signal()
        completes = wire(m, "completes", word.valid & (word.payload.last | position[-1]))

        # The first word of a beat may come on the cycle that the beat before it leaves.
        m.d.comb += word.ready.eq(~is_gathered | beat.input.ready)
        m.d.comb += [beat.input.payload.eq(gathered), beat.input.valid.eq(is_gathered)]
        for place, register in enumerate(slices(gathered.data, WORD_BITS)):
            kept = gathered.kept[place]
            # With `kept` in it, each place has a LUT of its own to clear it.
            leaves = kept & is_gathered & beat.input.ready if place else 0
            enable = position[place] & (1 if place else word.ready)
            take(m, Cat(register, kept), Cat(word.payload.data, word.valid), enable, ResetSignal() | leaves)
        with m.If(word.ready):
            m.d.sync += [is_gathered.eq(completes), gathered.last.eq(word.payload.last)]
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
