"""A queue that needs no multiplexer."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.delay import cut
from pairsmith.gateware.eta.polynomial.gates import LUT_INPUTS


class ShiftQueue(wiring.Component):
    """A queue as a row of registers, along which each word moves as far as it can, a register a cycle.

    The latency is `depth`. Words may come on every cycle, and leave on every other: the last register fills
    only once it is empty. So every enable comes from a register, and no `ready` passes through.

    Members
    -------
    input : In(stream.Signature(bits))
        The words that join the queue.
    output : Out(stream.Signature(bits))
        The same words, in order.
    holds_any : Out(1)
        The queue is not empty.
    """

    def __init__(self, bits: int, depth: int) -> None:
        self._depth = self.latency = depth
        words = stream.Signature(bits)
        super().__init__({"input": In(words), "output": Out(words), "holds_any": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        full = Signal(self._depth)
        moves = Signal(self._depth, init=(1 << self._depth) - 1, reset_less=True, attrs={"keep": 1})
        # The words have a copy of their own, as its fan-out would slow the handshakes.
        enables = Signal.like(moves, name="enables")
        behind, stays = Cat(self.input.valid, full[:-1]), Cat(full[:-1], full[-1] & ~self.output.ready)
        next_full = cut(m, "next_full", Cat(Mux(*bits) for bits in zip(moves, behind, stays, strict=True)))
        word = self.input.payload
        for place in range(self._depth):
            register = Signal(len(word), name=f"word{place}", reset_less=True)
            with m.If(enables[place]):
                m.d.sync += register.eq(word)
            word = register
        stuck = _all_from_each(next_full)
        m.d.sync += [full.eq(next_full), moves.eq(~stuck), enables.eq(~stuck)]
        m.d.comb += [
            self.input.ready.eq(moves[0]),
            self.output.valid.eq(full[-1]),
            self.output.payload.eq(word),
            self.holds_any.eq(full.any()),
        ]
        return m


def _all_from_each(flags: Value) -> Value:
    """For each flag, whether it and all above it are set. Past one LUT, a carry chain is the quicker."""
    if len(flags) <= LUT_INPUTS:
        return Cat(flags[place:].all() for place in range(len(flags)))
    from_the_top = flags[::-1]
    # Adding one flips a bit just where all the bits below it are set.
    flipped = (from_the_top + 1) ^ from_the_top
    return flipped[1:][::-1]
