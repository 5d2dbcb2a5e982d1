"""Carries each request past the Miller loop, for the processor after it to check."""

from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.devices import Area
from pairsmith.gateware.beat import beat_stream
from pairsmith.gateware.eta.miller.queue import ShiftQueue

HELD_REQUESTS = 2
"""One is in the loop, and the next waits for it. A third is not needed until the first has left."""


class Echo(wiring.Component):
    """`output` has the `beats` of each request, and then what `inner` made of them, as one packet.

    A request passes in a few cycles a beat, which is sooner than any loop ends, so `inner` keeps its timing.
    """

    def __init__(self, inner: Any, beats: int, word_bits: int) -> None:
        self._inner, self._beats, self._word_bits = inner, beats, word_bits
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
        m.submodules.requests = requests = ShiftQueue(self._word_bits, HELD_REQUESTS * self._beats)
        m.d.comb += [
            self.input.ready.eq(inner.input.ready & requests.input.ready),
            inner.input.valid.eq(self.input.valid & requests.input.ready),
            inner.input.payload.eq(self.input.payload),
            requests.input.valid.eq(self.input.valid & self.input.ready),
            requests.input.payload.eq(self.input.payload.data),
        ]

        # It is one-hot, and rests at the top for the results. The words have a copy of that bit.
        position = Signal(self._beats + 1, init=1, attrs={"keep": 1})
        gives_results = Signal(attrs={"keep": 1})
        has_echoed, beat, result = position[-1], self.output.payload, inner.output.payload
        m.d.comb += [
            self.output.valid.eq(Mux(has_echoed, inner.output.valid, requests.output.valid)),
            beat.data.eq(Mux(gives_results, result.data, requests.output.payload)),
            beat.last.eq(has_echoed & result.last),
            beat.status.eq(result.status),
            inner.output.ready.eq(self.output.ready & has_echoed),
            requests.output.ready.eq(self.output.ready & ~has_echoed),
        ]
        with m.If(self.output.valid & self.output.ready & (~has_echoed | result.last)):
            m.d.sync += [position.eq(position.rotate_left(1)), gives_results.eq(position[-2])]
        return m
