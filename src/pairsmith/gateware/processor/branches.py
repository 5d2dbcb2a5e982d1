"""The sequencer's loops, subroutines and dispatch. A program gets only the parts that it uses."""

from amaranth import Array, Const, Module, Mux, Value
from amaranth.lib import data

from pairsmith.compiler.program import Condition, Program
from pairsmith.gateware.delay import cut
from pairsmith.gateware.processor.encoding import Encoding
from pairsmith.gateware.processor.ring import Ring


class Branches:
    """A call's condition is tested on its first tick. On the second, a taken branch replaces its way onward.

    So a branch costs no tick of its own. `item` is the offset of the running call's item in the batch.
    """

    def __init__(
        self, m: Module, program: Program, encoding: Encoding, mode: Ring, state: Ring, operation: Value
    ) -> None:
        used = {branch.condition for branch in encoding.branches}
        counters = 1 + max(
            (b.counter for b in encoding.branches if b.condition is Condition.COUNT), default=-1
        )
        room = max((b.count for b in encoding.branches if b.condition is Condition.ROOM), default=0)
        offset, branch = range(room * program.stride + 1), state.now.call.branch
        fields = {
            **dict.fromkeys(("testing", "deciding", "holds", "jumps", "has_room", "has_items"), 1),
            **dict.fromkeys(("item", "next_item", "last_item"), offset),
            "counters": data.ArrayLayout(len(branch.last_count), counters),
            "kept": encoding.target if Condition.RETURN in used else 0,
        }
        own = Ring(m, "branching", fields, program.machine.contexts)
        now, self.item = own.now, own.now.item

        def is_about(*conditions: Condition) -> Value:
            present = used.intersection(conditions)
            return branch.condition.matches(*sorted(present)) if present else Const(0)

        counter = now.counters[branch.counter if counters > 1 else 0] if counters else Const(0)
        counts_on = cut(m, "counts_on", counter != branch.last_count) & is_about(Condition.COUNT)
        has_group = ~state.now.last_group
        holds = counts_on | cut(
            m,
            "goes_on",
            is_about(Condition.CALL, Condition.RETURN)
            | is_about(Condition.GROUPS) & has_group
            | is_about(Condition.ROOM) & has_group & now.has_room
            | is_about(Condition.ITEMS) & now.has_items,
        )
        m.d.comb += [
            own.next.testing.eq(mode.now.turns & ~state.now.ends_group & ~state.now.ends_request),
            own.next.deciding.eq(now.testing & mode.now.running),
            own.next.holds.eq(holds),
            own.next.jumps.eq(now.testing & mode.now.running & (holds ^ branch.negated.any())),
            own.next.has_room.eq(now.next_item != offset[-1]),
            own.next.has_items.eq(now.next_item != now.last_item),
        ]
        with m.If(mode.now.turns):
            m.d.comb += own.next.item.eq(now.next_item)
        with m.If(now.jumps & mode.now.running):
            target = branch.target
            if Condition.RETURN in used:
                target = data.View(encoding.target, Mux(is_about(Condition.RETURN), now.kept, target))
            m.d.comb += [
                state.next.next_call.eq(target.call),
                state.next.call.next_address.eq(target.address),
                state.next.call.gap.eq(branch.gap),
                state.next.call.loads.eq(branch.loads),
            ]
        with m.If(now.deciding):
            with m.If(is_about(Condition.ROOM, Condition.ITEMS)):
                m.d.comb += own.next.next_item.eq(Mux(now.holds, now.next_item + program.stride, 0))
            with m.If(is_about(Condition.ROOM)):
                m.d.comb += own.next.last_item.eq(now.next_item)
            for number in range(counters):
                with m.If(is_about(Condition.COUNT) & (branch.counter == number)):
                    m.d.comb += own.next.counters[number].eq(Mux(now.holds, now.counters[number] + 1, 0))
            if Condition.CALL in used:
                with m.If(is_about(Condition.CALL)):
                    m.d.comb += own.next.kept.call.eq(state.now.next_call)
                    m.d.comb += own.next.kept.address.eq(state.now.call.next_address)
        if program.dispatches:
            places = (
                Const(encoding.target_of(start.call), encoding.target.size)
                for start in program.starts.values()
            )
            with m.If(mode.now.loading):
                m.d.comb += own.next.kept.as_value().eq(Array(places)[operation])
        with m.If(mode.now.released):
            m.d.comb += [own.next.next_item.eq(0), own.next.counters.as_value().eq(0)]
