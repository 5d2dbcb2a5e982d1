"""Which context has the cycle, which takes the next request, and which gives the next reply."""

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.delay import cut


class Turns(wiring.Component):
    """Contexts take requests in a fixed rotation, so replies stay in order.

    `may_load` and `may_reply` say whether it is the turn of `context`. `load` marks each beat taken,
    `loaded` a request's last, and `released` the end of a reply.
    """

    def __init__(self, contexts: int) -> None:
        self._contexts = contexts
        super().__init__(
            {
                "context": Out(range(contexts)),
                "may_load": Out(1),
                "may_reply": Out(1),
                "load": In(1),
                "loaded": In(1),
                "released": In(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        if self._contexts == 1:
            m.d.comb += [self.may_load.eq(1), self.may_reply.eq(1)]
            return m
        loader = Signal.like(self.context)
        replier = Signal.like(self.context)
        loading = Signal()
        requests = Signal(range(self._contexts + 1))
        # When all are idle, any will do: a lone request then never waits, and its latency is fixed.
        is_idle = cut(m, "is_empty", (requests == 0) & ~loading) & ~self.load
        for name, turn, ends, may in (
            ("loader", loader, self.loaded, self.may_load),
            ("replier", replier, self.released, self.may_reply),
        ):
            has_turn = Signal(name=f"{name}_has_turn", init=1)
            is_next = cut(m, f"{name}_is_next", turn == self._after(self.context))
            m.d.comb += may.eq(has_turn)
            m.d.sync += has_turn.eq(ends | is_idle | is_next)
            with m.If(ends | is_idle):
                m.d.sync += turn.eq(self._after(self.context))
        m.d.sync += [
            self.context.eq(self._after(self.context)),
            requests.eq(requests + self.loaded - self.released),
        ]
        with m.If(self.load):
            m.d.sync += loading.eq(~self.loaded)
        return m

    def _after(self, context: Value) -> Value:
        return Mux(context == self._contexts - 1, 0, context + 1)
