"""Which context has the cycle, which takes the next request, and which gives the next reply."""

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.delay import cut, wire


class ContextArbiter(wiring.Component):
    """Gives each cycle to the next context. They take requests and give replies in that same rotation, so
    replies stay in order.

    Members
    -------
    context : Out(range(contexts))
        The context whose turn it is.
    may_load : Out(1)
        That context is the one to take the request at the input.
    may_reply : Out(1)
        That context is the one to give the next reply.
    load : In(1)
        That context takes a beat.
    ends_request : In(1)
        That context takes a request's last beat.
    ends_reply : In(1)
        That context's reply has been taken.
    """

    latency = 1

    def __init__(self, contexts: int) -> None:
        self._contexts = contexts
        super().__init__(
            {
                "context": Out(range(contexts)),
                "may_load": Out(1),
                "may_reply": Out(1),
                "load": In(1),
                "ends_request": In(1),
                "ends_reply": In(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        if self._contexts == 1:
            m.d.comb += [self.may_load.eq(1), self.may_reply.eq(1)]
            return m
        next_context = wire(m, "next_context", self._after(self.context))
        is_within_request = Signal()
        requests = Signal(range(self._contexts + 1))
        # When all are idle, any will do: a lone request then never waits, and its latency is fixed.
        is_idle = wire(m, "is_idle", cut(m, "is_empty", (requests == 0) & ~is_within_request) & ~self.load)
        for name, ends, may in (
            ("loader", self.ends_request, self.may_load),
            ("replier", self.ends_reply, self.may_reply),
        ):
            owner = Signal.like(self.context, name=name)
            has_turn = Signal(name=f"{name}_has_turn", init=1)
            is_next = cut(m, f"{name}_is_next", owner == next_context)
            m.d.comb += may.eq(has_turn)
            m.d.sync += has_turn.eq(ends | is_idle | is_next)
            with m.If(ends | is_idle):
                m.d.sync += owner.eq(next_context)
        m.d.sync += [
            self.context.eq(next_context),
            requests.eq(requests + self.ends_request - self.ends_reply),
        ]
        with m.If(self.load):
            m.d.sync += is_within_request.eq(~self.ends_request)
        return m

    def _after(self, context: Value) -> Value:
        return Mux(context == self._contexts - 1, 0, context + 1)[: len(context)]
