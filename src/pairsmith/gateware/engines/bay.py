"""One engine, with its links and its buffers."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.devices import Area
from pairsmith.gateware.axis import axis_stream, axis_to_stream, stream_to_axis
from pairsmith.gateware.beat import STATUS_BITS, beat_stream
from pairsmith.gateware.buffer import Buffer, buffer_area
from pairsmith.gateware.delay import cut, wire
from pairsmith.gateware.link import Idle, LinkRegister, link_area
from pairsmith.gateware.shared import shared
from pairsmith.packets import CODE_BITS


def bay_area(data_bits: int, is_buffered: bool) -> Area:
    request, reply = data_bits + 1 + CODE_BITS, data_bits + 1 + STATUS_BITS
    links = link_area(request, Idle.CLEARS) + link_area(request) + link_area(reply)
    return links + (buffer_area(request) + buffer_area(reply) + Area(8, 8) if is_buffered else Area())


class Bay(wiring.Component):
    """One engine of several, with the registers of its links. If its requests differ in time it has buffers
    too, which take a long request off the shared port, and keep replies until their turn.

    `engine` has the public stream ports, and works on `contexts` requests at once. Without `contexts` all
    requests take the same time, and the bay has neither buffers nor `invites`.

    Members
    -------
    input : In(requests)
        The beats of this engine's requests.
    output : Out(replies)
        The beats of its replies.
    invites : Out(1)
        A pulse for each request that the engine could begin: the last is wholly inside it, and a context is
        idle or replying.
    """

    def __init__(self, engine: Any, contexts: int | None, wipes: bool) -> None:
        self._engine, self._contexts = engine, contexts
        requests, replies = axis_stream(engine, "s_axis"), beat_stream(len(engine.m_axis_tdata))
        self._inward: dict[str, Any] = {
            "request_start": LinkRegister(requests, Idle.CLEARS),
            "request_end": LinkRegister(requests),
        }
        self._outward: dict[str, Any] = {"reply_start": LinkRegister(replies)}
        if contexts:
            self._inward["requests"] = Buffer(requests, wipes)
            self._outward = {"replies": Buffer(replies, wipes), **self._outward}
        inward, outward = (sum(s.latency for s in way.values()) for way in (self._inward, self._outward))
        self.added_latency = inward + outward
        self.latency = f"{self.added_latency} cycles more than that of the engine."
        self.refill_cycles = 2 + inward
        """Its own share of the time from the beat that frees the engine to the next request's first."""
        invites = {"invites": Out(1)} if contexts else {}
        super().__init__({"input": In(requests), "output": Out(replies), **invites})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.engine = engine = shared("engine", lambda: self._engine)
        first, last = _chain(m, self._inward)
        wiring.connect(m, wiring.flipped(self.input), first)
        stream_to_axis(m, last, engine, "s_axis")

        first, last = _chain(m, self._outward)
        wiring.connect(m, last, wiring.flipped(self.output))
        axis_to_stream(m, engine, "m_axis", first)
        if self._contexts:
            self._invite(m, engine, self._contexts)
        return m

    def _invite(self, m: Module, engine: Any, contexts: int) -> None:
        """A context counts as idle from its reply's first beat, so that the rest hides the link's delay."""
        in_reply = Signal()
        has_invited = Signal()
        # A request that is too long can be answered before its end, so the count may fall below zero.
        working = Signal(range(-1, contexts + 1))
        gives = engine.m_axis_tvalid & engine.m_axis_tready
        enters = cut(m, "enters", engine.s_axis_tvalid & engine.s_axis_tready & engine.s_axis_tlast)
        reply_begins = cut(m, "reply_begins", gives & ~in_reply)
        with m.If(gives):
            m.d.sync += in_reply.eq(~engine.m_axis_tlast)
        with m.If(enters != reply_begins):
            m.d.sync += working.eq(Mux(reply_begins, working - 1, working + 1))
        invites = wire(m, "will_invite", ~has_invited & (working != contexts))
        m.d.sync += [self.invites.eq(invites), has_invited.eq(invites | has_invited & ~enters)]


def _chain(m: Module, stages: Mapping[str, Any]) -> tuple[Any, Any]:
    """The two ends of these stages in series."""
    for name, stage in stages.items():
        m.submodules[name] = stage
    parts = list(stages.values())
    for before, after in pairwise(parts):
        wiring.connect(m, before.output, after.input)
    return parts[0].input, parts[-1].output
