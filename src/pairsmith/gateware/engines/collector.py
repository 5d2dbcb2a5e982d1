"""Puts the engines' replies back in the order of their requests."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.delay import cut
from pairsmith.gateware.engines.tree import levels, siblings
from pairsmith.gateware.link import Idle, LinkRegister


class Collector(wiring.Component):
    """Passes on the engines' replies in the order of their requests, through a tree of registers.

    A link's last register takes a beat only on its turn, and is zero otherwise. So ORs join the links, and no
    choice has to reach every bit of a beat. The next turn waits until a reply's last beat is through.

    Members
    -------
    inputs : In(replies).array(count)
        The replies of each engine.
    order : In(numbers)
        For each request, the number of its engine.
    output : Out(replies)
        All the replies, in that order.
    """

    def __init__(self, replies: stream.Signature, count: int) -> None:
        self._replies, self.latency = replies, 1 + levels(count)
        order = stream.Signature(range(count))
        super().__init__({"inputs": In(replies).array(count), "order": In(order), "output": Out(replies)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        is_serving = Signal()
        level = [self._end_link(m, number, is_serving) for number in range(len(self.inputs))]
        for height in range(self.latency - 1):
            # The root takes a beat only while one is due, so whatever the links hold, none comes unasked.
            is_open = is_serving if height == self.latency - 2 else Const(1)
            nodes = enumerate(siblings(level))
            joins = [self._join(m, f"join_{height}_{at}", each, is_open) for at, each in nodes]
            level = [join.output for join in joins]
        (root,) = joins
        wiring.connect(m, root.output, wiring.flipped(self.output))
        finishes = cut(m, "finishes", root.input.ready & root.input.payload.last)
        m.d.comb += self.order.ready.eq(~is_serving)
        m.d.sync += is_serving.eq(is_serving & ~finishes | ~is_serving & self.order.valid)
        return m

    def _end_link(self, m: Module, number: int, is_serving: Value) -> stream.Interface:
        m.submodules[f"reply_end_{number}"] = end = LinkRegister(self._replies, Idle.CLEARS)
        source, has_turn = self.inputs[number], Signal(name=f"has_turn_{number}")
        m.d.comb += [
            end.input.payload.eq(source.payload),
            end.input.valid.eq(source.valid & has_turn),
            source.ready.eq(end.input.ready & has_turn),
        ]
        with m.If(~is_serving):
            m.d.sync += has_turn.eq(self.order.valid & (self.order.payload == number))
        with m.Elif(end.output.payload.last):
            m.d.sync += has_turn.eq(0)
        return end.output

    def _join(
        self, m: Module, name: str, children: Sequence[stream.Interface], is_open: Value
    ) -> LinkRegister:
        m.submodules[name] = join = LinkRegister(self._replies)
        m.d.comb += [
            join.input.payload.eq(reduce(or_, (Value.cast(child.payload) for child in children))),
            join.input.valid.eq(Cat(child.valid for child in children).any() & is_open),
            *(child.ready.eq(join.input.ready) for child in children),
        ]
        return join
