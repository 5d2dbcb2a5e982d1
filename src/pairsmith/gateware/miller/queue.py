"""A queue that needs no multiplexer."""

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out


class ShiftQueue(wiring.Component):
    """A row of `depth` registers, along which each word moves as far as it can, a register a cycle.

    The latency is `depth`, at a word a cycle. `has_room` is `input.ready` without its path from `output`.
    """

    def __init__(self, bits: int, depth: int) -> None:
        self._depth = depth
        words = stream.Signature(bits)
        super().__init__({"input": In(words), "output": Out(words), "has_room": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        full = Signal(self._depth)
        valid, word = self.input.valid, self.input.payload
        for place in range(self._depth):
            register = Signal(len(word), name=f"word{place}", reset_less=True)
            with m.If(self.output.ready | ~full[place:].all()):
                m.d.sync += [full[place].eq(valid), register.eq(word)]
            valid, word = full[place], register
        m.d.comb += [
            self.input.ready.eq(self.output.ready | ~full.all()),
            self.has_room.eq(~full.all()),
            self.output.valid.eq(valid),
            self.output.payload.eq(word),
        ]
        return m
