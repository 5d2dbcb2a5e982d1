"""Which engine gets the next request."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.delay import delayed
from pairsmith.gateware.engines.tree import DIGIT_BITS, levels, siblings


class Rotation(wiring.Component):
    """Chooses the engines in turn, which is best where all requests take the same time.

    Members
    -------
    output : Out(numbers)
        The number of the engine for the next request. It is always valid.
    """

    latency = "The next number is there on the cycle after one is taken."

    def __init__(self, count: int) -> None:
        self._count = count
        super().__init__({"output": Out(stream.Signature(range(count)))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        number = self.output.payload
        m.d.comb += self.output.valid.eq(1)
        with m.If(self.output.ready):
            m.d.sync += number.eq(Mux(number == self._count - 1, 0, number + 1))
        return m


class Invitations(wiring.Component):
    """Chooses the lowest of the engines that have invited a request.

    Members
    -------
    invites : In(count)
        A bit for each engine, which pulses when it could begin a request.
    output : Out(numbers)
        An engine's number, once for each pulse. After one is taken, the next is as long in coming as the
        first.
    """

    def __init__(self, count: int) -> None:
        self.latency = 1 + levels(count)
        super().__init__({"invites": In(count), "output": Out(stream.Signature(range(count)))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, count = self.output, len(self.invites)
        invited = Signal(count)
        is_stale = Signal(self.latency - 1)
        is_taken, taken = sink.valid & sink.ready, delayed(m, sink.payload, 1, "taken")
        spent = Cat(is_stale[0] & (taken == number) for number in range(count))
        m.d.sync += [invited.eq(self.invites | invited & ~spent), is_stale.eq(is_stale << 1 | is_taken)]

        # Each node says whether any engine below it has invited, and which is the first.
        level: list[tuple[Value, Value]] = [(flag, Const(0, 0)) for flag in invited]
        for height in range(levels(count)):
            parents = []
            for place, children in enumerate(siblings(level)):
                found = Signal(name=f"found_{height}_{place}")
                first = Signal(len(level[0][1]) + DIGIT_BITS, name=f"first_{height}_{place}", reset_less=True)
                m.d.sync += [found.eq(Cat(flag for flag, _ in children).any()), first.eq(0)]
                for digit, (flag, number) in reversed(list(enumerate(children))):
                    with m.If(flag):
                        m.d.sync += first.eq(Cat(number, Const(digit, DIGIT_BITS)))
                parents.append((found, first))
            level = list(parents)
        ((found_any, lowest),) = level
        m.d.comb += [sink.valid.eq(found_any), sink.payload.eq(lowest)]
        with m.If(is_taken | is_stale.any()):
            m.d.sync += found_any.eq(0)
        return m
