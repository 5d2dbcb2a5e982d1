"""The sequencer's loops, subroutines and dispatch. A program gets only the parts that it uses."""

from amaranth import Array, Const, Module, Mux, Value
from amaranth.lib import data

from pairsmith.compiler.program import Condition, Program
from pairsmith.gateware.delay import cut, wire
from pairsmith.gateware.processor.encoding import Encoding
from pairsmith.gateware.processor.ring import ContextRing


def follow_branches(
    m: Module, program: Program, encoding: Encoding, mode: ContextRing, state: ContextRing, operation: Value
) -> Value:
    """Make the sequencer's `state` branch. Gives the offset of the running call's item in the batch.

    A call's condition is tested on its first tick. On the second, a taken branch replaces its edge to the
    next call. So a branch costs no tick of its own.
    """
    used, branch = {branch.condition for branch in encoding.branches}, state.now.call.branch
    counters = 1 + max((b.counter for b in encoding.branches if b.condition is Condition.COUNT), default=-1)
    room = max((b.count for b in encoding.branches if b.condition is Condition.ROOM), default=0)
    last_offset = room * program.stride
    fields = {
        "testing": 1,  # the call's first tick
        "deciding": 1,  # its second
        "holds": 1,
        "is_taken": 1,
        "has_room": 1,
        "has_items": 1,
        **dict.fromkeys(("item", "next_item", "last_item"), range(last_offset + 1)),
        "counters": data.ArrayLayout(len(branch.last_count), counters),
        "return_to": encoding.target if Condition.RETURN in used else 0,
    }
    ring = ContextRing(m, "branch", fields, program.machine.contexts)
    now = ring.now
    flags = {c: wire(m, f"condition_is_{c.name.lower()}", branch.condition == c) for c in sorted(used)}

    def condition_is(condition: Condition) -> Value:
        return flags.get(condition, Const(0))

    count_holds: Value = Const(0)
    if counters:
        counter = now.counters[branch.counter if counters > 1 else 0]
        count_holds = cut(m, "count_remains", counter != branch.last_count) & condition_is(Condition.COUNT)
    has_group = ~state.now.is_last_group
    other_holds = cut(
        m,
        "other_condition_holds",
        condition_is(Condition.CALL)
        | condition_is(Condition.RETURN)
        | condition_is(Condition.GROUPS) & has_group
        | condition_is(Condition.ROOM) & has_group & now.has_room
        | condition_is(Condition.ITEMS) & now.has_items,
    )
    holds = wire(m, "condition_holds", count_holds | other_holds)
    m.d.comb += [
        ring.next.testing.eq(mode.now.ends_call & ~state.now.then_loads & ~state.now.then_replies),
        ring.next.deciding.eq(now.testing & mode.now.running),
        ring.next.holds.eq(holds),
        ring.next.is_taken.eq(now.testing & mode.now.running & (holds ^ branch.negated.any())),
        ring.next.has_room.eq(now.next_item != last_offset),
        ring.next.has_items.eq(now.next_item != now.last_item),
    ]
    with m.If(mode.now.ends_call):
        m.d.comb += ring.next.item.eq(now.next_item)
    with m.If(wire(m, "jumps", now.is_taken & mode.now.running)):
        target = branch.target
        if Condition.RETURN in used:
            either = Mux(condition_is(Condition.RETURN), now.return_to, target)
            target = data.View(encoding.target, either)
        m.d.comb += [
            state.next.next_call.eq(target.call),
            state.next.call.next_address.eq(target.address),
            state.next.call.gap.eq(branch.gap),
            state.next.call.loads.eq(branch.loads),
        ]
    with m.If(now.deciding):
        with m.If(condition_is(Condition.ROOM) | condition_is(Condition.ITEMS)):
            m.d.comb += ring.next.next_item.eq(Mux(now.holds, now.next_item + program.stride, 0))
        with m.If(condition_is(Condition.ROOM)):
            m.d.comb += ring.next.last_item.eq(now.next_item)
        for number in range(counters):
            with m.If(condition_is(Condition.COUNT) & (branch.counter == number)):
                m.d.comb += ring.next.counters[number].eq(Mux(now.holds, now.counters[number] + 1, 0))
        if Condition.CALL in used:
            with m.If(condition_is(Condition.CALL)):
                m.d.comb += ring.next.return_to.call.eq(state.now.next_call)
                m.d.comb += ring.next.return_to.address.eq(state.now.call.next_address)
    if program.dispatches:
        # The dispatch is a return to the operation's first call.
        entries = Array(encoding.target_of(start.call) for start in program.starts.values())
        with m.If(mode.now.loading):
            m.d.comb += ring.next.return_to.eq(entries[operation])
    with m.If(mode.now.restarts):
        m.d.comb += [ring.next.next_item.eq(0), ring.next.counters.eq(0)]
    return now.item
