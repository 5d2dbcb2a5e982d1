"""Carries each request past the Miller loop, for the processor after it to check."""

from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.devices import Area
from pairsmith.gateware.beat import beat_stream
from pairsmith.gateware.delay import cut
from pairsmith.gateware.description import describe
from pairsmith.gateware.eta.miller.queue import ShiftQueue

HELD_REQUESTS = 2
"""One is in the loop, and the next waits for it. A third is not needed until the first has left."""


class RequestBypass(wiring.Component):
    """Gives a copy of each request ahead of what the Miller loop made of it, for the curve check.

    A request passes in a few cycles a beat, which is sooner than any loop ends, so `inner` keeps its timing.

    Members
    -------
    input : In(beat_stream)
        Requests: the coordinates of P and Q, a beat each.
    output : Out(beat_stream)
        Packets of a request's own beats, and then those of the loop's value.
    """

    def __init__(self, inner: Any, beats: int, word_bits: int) -> None:
        self._inner, self._beats, self._word_bits = inner, beats, word_bits
        self.latency = inner.latency
        stream = beat_stream(len(inner.input.payload.data))
        super().__init__({"input": In(stream), "output": Out(stream)})

    @property
    def area(self) -> Area:
        """The cost model's: that of `inner`, a multiplexer, the queue and its handshakes."""
        words = HELD_REQUESTS * self._beats
        inner: Area = self._inner.area
        return Area(self._word_bits + 3 * words, words * self._word_bits) + inner

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.loop = inner = self._inner
        m.submodules.requests = requests = describe(
            ShiftQueue(self._word_bits, HELD_REQUESTS * self._beats), job="Holds the copies of the requests."
        )
        m.d.comb += [
            self.input.ready.eq(inner.input.ready & requests.input.ready),
            inner.input.valid.eq(self.input.valid & requests.input.ready),
            inner.input.payload.eq(self.input.payload),
            requests.input.valid.eq(self.input.valid & self.input.ready),
            requests.input.payload.eq(self.input.payload.data),
        ]

        # It is one-hot, and rests at the top for the results. The words have a copy of that bit.
        output_beat = Signal(self._beats + 1, init=1, attrs={"keep": 1})
        gives_results = Signal(attrs={"keep": 1})
        has_copied, beat, result = output_beat[-1], self.output.payload, inner.output.payload
        has_beat = cut(m, "has_beat", Mux(has_copied, inner.output.valid, requests.output.valid))
        m.d.comb += [
            self.output.valid.eq(has_beat),
            beat.data.eq(Mux(gives_results, result.data, requests.output.payload)),
            beat.last.eq(has_copied & result.last),
            beat.status.eq(result.status),
            inner.output.ready.eq(self.output.ready & has_copied),
            requests.output.ready.eq(self.output.ready & ~has_copied),
        ]
        with m.If(self.output.valid & self.output.ready & (~has_copied | result.last)):
            m.d.sync += [output_beat.eq(output_beat.rotate_left(1)), gives_results.eq(output_beat[-2])]
        return m
