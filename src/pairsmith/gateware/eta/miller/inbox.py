"""Where a request waits for the Miller loop."""

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.beat import STATUS_BITS, beat_stream


class RequestInbox(wiring.Component):
    """Shifts a request in, and holds it until the loop's first iteration has read it.

    Members
    -------
    input : In(beat_stream)
        Requests, a coordinate a beat.
    launch : In(1)
        The loop starts on this request.
    was_read : In(1)
        The loop needs the request no longer, so the next may come in.
    is_waiting : Out(1)
        A whole request is here, and the loop has not started on it.
    words : Out(word_bits).array(beats)
        Its coordinates.
    status : Out(STATUS_BITS)
        Its status.
    """

    latency = (
        "It takes each beat a cycle after it is offered, and the request waits from the cycle after the last."
    )

    def __init__(self, data_bits: int, word_bits: int, beats: int) -> None:
        super().__init__(
            {
                "input": In(beat_stream(data_bits)),
                "launch": In(1),
                "was_read": In(1),
                "is_waiting": Out(1),
                "words": Out(word_bits).array(beats),
                "status": Out(STATUS_BITS),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, beat = Module(), self.input.payload
        words = [
            Signal(len(word), name=f"held_word{i}", reset_less=True) for i, word in enumerate(self.words)
        ]
        m.d.comb += [port.eq(word) for port, word in zip(self.words, words, strict=True)]
        occupied = Signal()
        held_status = Signal(STATUS_BITS, reset_less=True)
        # A beat is taken a cycle after it is offered, so that the words' enable has a register of its own.
        takes, shifts = (Signal(name=name, attrs={"keep": 1}) for name in ("takes", "shifts"))
        m.d.sync += [flag.eq(self.input.valid & ~occupied & ~takes) for flag in (takes, shifts)]
        m.d.comb += [self.input.ready.eq(takes), self.status.eq(held_status)]
        with m.If(shifts):
            m.d.sync += [word.eq(later) for word, later in zip(words, [*words[1:], beat.data], strict=True)]
        with m.If(takes):
            m.d.sync += [occupied.eq(beat.last), self.is_waiting.eq(beat.last), held_status.eq(beat.status)]
        with m.If(self.launch):
            m.d.sync += self.is_waiting.eq(0)
        with m.If(self.was_read):
            m.d.sync += occupied.eq(0)
        return m
