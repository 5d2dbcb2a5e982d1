"""Start each call as early as the results still in flight from the calls before it allow."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from pairsmith.compiler.graph import Source
from pairsmith.compiler.schedule import BlockSchedule, Resource, reservations
from pairsmith.compiler.ticks import NO_TICKS, TickSet, tick_after_last


class BlockUsage:
    """When a scheduled block reads each input, writes each output and holds each resource."""

    def __init__(self, schedule: BlockSchedule) -> None:
        nodes, outputs = schedule.block
        self.length = schedule.length
        self.first_reads: dict[int, int] = {}
        self.holds: dict[Resource, TickSet] = defaultdict(int)
        for index, (tick, slot) in schedule.placements.items():
            for operand in nodes[index].operands:
                if nodes[operand].kind is Source.INPUT:
                    (position,) = nodes[operand].parameters
                    self.first_reads[position] = min(tick, self.first_reads.get(position, tick))
            for held, _, _, claimed in reservations(slot):
                self.holds[held] |= claimed << tick
        self.ready = [tick + slot.ready for tick, slot in map(schedule.placements.__getitem__, outputs)]


@dataclass(frozen=True)
class InFlight:
    """What is under way once a call has issued its last word. Ticks count from the next."""

    ready: dict[int, int] = field(default_factory=dict)
    """By address."""
    holds: dict[Resource, TickSet] = field(default_factory=dict)

    @property
    def drain(self) -> int:
        """The ticks until every result is written and every unit is free."""
        return max(map(tick_after_last, self.holds.values()), default=0)

    def then(
        self, usage: BlockUsage, arguments: Sequence[int], results: Sequence[int]
    ) -> tuple[int, "InFlight"]:
        """The gap before a call with these addresses, and what is under way after it."""
        written = dict(zip(results, usage.ready, strict=True))
        reads = [(arguments[position], tick) for position, tick in usage.first_reads.items()]
        # An unused result may still be on its way to a register that this call writes.
        writes = [(address, tick - 1) for address, tick in written.items()]
        gap = max([0, *(self.ready.get(address, 0) - tick for address, tick in reads + writes)])

        def still_held(resource: Resource) -> TickSet:
            """In the new call's ticks."""
            return self.holds.get(resource, NO_TICKS) >> gap

        while any(still_held(resource) & wanted for resource, wanted in usage.holds.items()):
            gap += 1
        ready = {address: tick - gap for address, tick in self.ready.items()} | written
        holds = {
            held: (still_held(held) | usage.holds.get(held, NO_TICKS)) >> usage.length
            for held in {*self.holds, *usage.holds}
        }
        pending = {address: tick - usage.length for address, tick in ready.items() if tick > usage.length}
        return gap, InFlight(pending, holds)
