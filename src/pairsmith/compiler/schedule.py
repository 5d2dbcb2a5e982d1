"""Give each operation of a block a tick and a unit.

The method is serial list scheduling, improved by justification: a schedule is pushed against its end and
then against its start, in the order that it gave (Valls, Ballestín and Quintanilla, EJOR 165, 2005).
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pairsmith.compiler.graph import Block
from pairsmith.compiler.machine import Kind, Machine, Slot
from pairsmith.compiler.ticks import NO_TICKS, TickSet, clashing_starts, first_free_tick, tick_range

Resource = tuple[str, int, int]
"""A lane's instruction word, its write port, or one of its units."""
Reservation = tuple[Resource, int, int, TickSet]
"""What an operation holds, from which tick of its own, for how many, and those ticks as a set.

It is a plain tuple, which the scheduler's inner loop unpacks faster than a named one.
"""
LEAST_WORDS = 3
"""A word holds the timing of the next, and the fetch runs a word ahead: a jump is known two words early."""
LEAST_BRANCH_TICKS = 4
"""A branch takes one more to decide."""


class Placement(NamedTuple):
    tick: int
    slot: Slot


@dataclass(frozen=True, eq=False)
class BlockSchedule:
    block: Block
    placements: dict[int, Placement]
    """For each node that is an operation."""

    @property
    def span(self) -> int:
        """Ticks until every result can be read."""
        return _span(self.placements)

    @property
    def length(self) -> int:
        """Ticks until every operation has started, and the next routine can be fetched."""
        ends = (tick + slot.reads for tick, slot in self.placements.values())
        return max(LEAST_WORDS, max(ends, default=LEAST_BRANCH_TICKS))

    @property
    def last_reads(self) -> dict[int, int]:
        """For each node that is read, the last tick on which it is."""
        last: dict[int, int] = {}
        for index, (tick, slot) in self.placements.items():
            for operand in self.block.nodes[index].operands:
                last[operand] = max(last.get(operand, 0), tick + slot.reads - 1)
        return last

    def written(self, index: int) -> int:
        """A RAM need not say what a read gives on this tick, so the register's last must come before."""
        tick, slot = self.placements[index]
        return tick + slot.ready - 1


def _reservation(resource: Resource, first: int, count: int) -> Reservation:
    return resource, first, count, tick_range(first, count)


def reservations(slot: Slot) -> list[Reservation]:
    """An operation's reservation table."""
    return [
        _reservation(("issue", slot.lane, 0), 0, slot.reads),
        _reservation(("unit", slot.lane, slot.unit), slot.reads - 1, slot.busy),
        _reservation(("write", slot.lane, 0), slot.ready - 1, 1),
    ]


def schedule(
    block: Block,
    machine: Machine,
    effort: int,
    banks: Sequence[int | None],
    after: Mapping[int, Iterable[int]],
) -> BlockSchedule:
    """The shortest schedule found. Each unit of `effort` tries once more, from a shaken copy of the best.

    `banks` has the lane of each output, if it matters. `after` has earlier nodes that a node must wait for.
    """
    scheduler = _ListScheduler(block, machine, banks, after)
    best = min(map(scheduler.justified, scheduler.first_orders()), key=_span)
    shake = random.Random(0)
    for _ in range(effort):
        reach = shake.choice((0.02, 0.05, 0.15)) * _span(best) + 2
        keys = {index: tick + shake.uniform(0, reach) for index, (tick, _) in best.items()}
        best = min(
            scheduler.justified(scheduler.operands_first(sorted(keys, key=keys.__getitem__))), best, key=_span
        )
    return BlockSchedule(block, dict(sorted(best.items())))


def _span(placements: dict[int, Placement]) -> int:
    return max(tick + slot.ready for tick, slot in placements.values())


class _ListScheduler:
    def __init__(
        self, block: Block, machine: Machine, banks: Sequence[int | None], after: Mapping[int, Iterable[int]]
    ) -> None:
        self._slots = {
            index: machine.slots(node.kind, node.parameters)
            for index, node in enumerate(block.nodes)
            if isinstance(node.kind, Kind)
        }
        # Results in the same banks from every routine let one copy of a routine's code serve all its calls.
        for position, (index, bank) in enumerate(zip(block.outputs, banks, strict=True)):
            choices = [slot for slot in self._slots[index] if bank in (None, slot.lane)]
            self._slots[index] = [choices[position % len(choices)]]
        self._operands = {
            i: sorted({*block.nodes[i].operands, *after.get(i, ())} & self._slots.keys()) for i in self._slots
        }
        self._users: dict[int, list[int]] = {index: [] for index in self._slots}
        for index, operands in self._operands.items():
            for operand in operands:
                self._users[operand].append(index)
        slots = {slot for choices in self._slots.values() for slot in choices}
        # Seen from the end, a unit may be held before tick 0.
        margin = max(slot.busy for slot in slots)
        self._forward = {slot: reservations(slot) for slot in slots}
        self._backward = {
            slot: [
                _reservation(held, margin + slot.ready - first - count, count)
                for held, first, count, _ in reservations(slot)
            ]
            for slot in slots
        }

    def first_orders(self) -> Iterator[list[int]]:
        """By critical path; the same, but feeding the busiest unit first; and as the formula was written."""
        tail: dict[int, int] = {}
        load: Counter[tuple[int, int]] = Counter()
        for index, choices in reversed(self._slots.items()):
            slot = choices[0]
            tail[index] = slot.ready + max((tail[user] for user in self._users[index]), default=0)
            if len(choices) == 1 and slot.operation.kind is not Kind.SUM:
                load[slot.lane, slot.unit] += slot.busy
        critical = sorted(self._slots, key=lambda index: -tail[index])
        yield critical
        for busiest, _ in load.most_common(1):
            fed = [i for i in critical if (self._slots[i][0].lane, self._slots[i][0].unit) == busiest]
            yield self.operands_first(fed + critical)
        yield list(self._slots)

    def operands_first(self, priorities: Sequence[int]) -> list[int]:
        """The order of `priorities`, with any operand that comes too late moved just ahead of its user."""
        order: dict[int, None] = {}
        pending = list(reversed(priorities))
        while pending:
            if missing := [operand for operand in self._operands[pending[-1]] if operand not in order]:
                pending += missing
            else:
                order[pending.pop()] = None
        return list(order)

    def justified(self, order: list[int]) -> dict[int, Placement]:
        best = self._place(order, self._operands, self._forward)
        while True:
            backward = self._place(_last_first(best), self._users, self._backward)
            forward = self._place(_last_first(backward), self._operands, self._forward)
            if _span(forward) >= _span(best):
                return best
            best = forward

    def _place(
        self,
        order: list[int],
        before: dict[int, list[int]],
        holds: dict[Slot, list[Reservation]],
    ) -> dict[int, Placement]:
        """Put each operation in turn where it ends soonest."""
        taken: dict[Resource, TickSet] = defaultdict(int)
        ends: dict[int, int] = {}
        placements: dict[int, Placement] = {}
        for index in order:
            earliest = max(map(ends.__getitem__, before[index]), default=0)
            for slot in self._slots[index]:
                blocked = NO_TICKS  # the starts that would clash, counted from `earliest`
                for held, first, count, _ in holds[slot]:
                    ahead = taken[held] >> (earliest + first)
                    blocked |= ahead if count == 1 else clashing_starts(ahead, count)
                tick = earliest + first_free_tick(blocked)
                if index not in ends or tick + slot.ready < ends[index]:
                    ends[index], placements[index] = tick + slot.ready, Placement(tick, slot)
                if tick == earliest:
                    break
            tick, slot = placements[index]
            for held, _, _, claimed in holds[slot]:
                taken[held] |= claimed << tick
        return placements


def _last_first(placements: dict[int, Placement]) -> list[int]:
    return sorted(placements, key=lambda index: -placements[index].tick - placements[index].slot.ready)
