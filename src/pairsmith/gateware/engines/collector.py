"""Puts the engines' replies back in the order of their requests."""

from functools import reduce
from operator import or_

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.engines.link import LinkRegister


class Collector(wiring.Component):
    """For each number on `order`, passes one reply from that one of `inputs` to `output`.

    A link's last register takes a beat only on its turn, and is zero otherwise. So an OR joins the links, and
    no choice has to reach every bit of a beat. `drained` marks the end of a reply that no other waits behind.
    """

    LATENCY = 2 * LinkRegister.LATENCY

    def __init__(self, replies: stream.Signature, count: int) -> None:
        self._replies = replies
        super().__init__(
            {
                "inputs": In(replies).array(count),
                "order": In(stream.Signature(range(count))),
                "output": Out(replies),
                "drained": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.joined = joined = LinkRegister(self._replies)
        wiring.connect(m, joined.output, wiring.flipped(self.output))
        is_serving = Signal()
        ends = []
        for number, source in enumerate(self.inputs):
            m.submodules[f"reply_end_{number}"] = end = LinkRegister(self._replies, filters=True)
            has_turn = Signal(name=f"has_turn_{number}")
            m.d.comb += [
                end.input.payload.eq(source.payload),
                end.input.valid.eq(source.valid & has_turn),
                source.ready.eq(end.input.ready & has_turn),
                end.output.ready.eq(joined.input.ready),
            ]
            with m.If(~is_serving):
                m.d.sync += has_turn.eq(self.order.valid & (self.order.payload == number))
            with m.Elif(end.output.payload.last):
                m.d.sync += has_turn.eq(0)
            ends.append(end.output)

        finishes = joined.input.ready & joined.input.payload.last
        m.d.comb += [
            joined.input.payload.eq(reduce(or_, (Value.cast(end.payload) for end in ends))),
            joined.input.valid.eq(Cat(end.valid for end in ends).any()),
            self.order.ready.eq(~is_serving),
        ]
        m.d.sync += is_serving.eq(is_serving & ~finishes | ~is_serving & self.order.valid)
        m.d.sync += self.drained.eq(finishes & ~self.order.valid)
        return m
