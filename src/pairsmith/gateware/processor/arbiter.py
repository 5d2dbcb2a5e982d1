"""Which context has the cycle, which takes the next request, and which gives the next reply."""

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.delay import cut, wire
from pairsmith.gateware.description import describe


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

    def __init__(self, contexts: int) -> None:
        self._contexts, self.latency = contexts, int(contexts > 1)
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
        if contexts == 1:
            describe(self, job="The only context has every turn, so the outputs are constants.")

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
        loader, replier = (Signal.like(self.context, name=name) for name in ("loader", "replier"))
        for owner, ends in ((loader, self.ends_request), (replier, self.ends_reply)):
            with m.If(ends | is_idle):
                m.d.sync += owner.eq(next_context)
        # The count of requests grants each turn. So whatever the contexts do, no reply comes unasked.
        loader_has_turn = Signal(init=1)
        loader_is_next = cut(m, "loader_is_next", (loader == next_context) & (requests < self._contexts))
        has_room_for_two = cut(m, "has_room_for_two", requests < self._contexts - 1)
        m.d.sync += loader_has_turn.eq(Mux(self.ends_request, has_room_for_two, is_idle | loader_is_next))
        replier_has_turn = Signal()
        replier_is_next = cut(m, "replier_is_next", (replier == next_context) & (requests != 0))
        m.d.sync += replier_has_turn.eq(Mux(self.ends_reply, requests > 1, replier_is_next))
        m.d.comb += [self.may_load.eq(loader_has_turn), self.may_reply.eq(replier_has_turn)]
        m.d.sync += [
            self.context.eq(next_context),
            requests.eq(requests + self.ends_request - self.ends_reply),
        ]
        with m.If(self.load):
            m.d.sync += is_within_request.eq(~self.ends_request)
        return m

    def _after(self, context: Value) -> Value:
        return Mux(context == self._contexts - 1, 0, context + 1)[: len(context)]
