"""Start each call as early as the results still in flight from the calls before it allow."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from pairsmith.compiler.graph import Source
from pairsmith.compiler.schedule import Resource, Schedule, reservations


class Footprint:
    """When a scheduled block reads each input, writes each output and holds each resource."""

    def __init__(self, schedule: Schedule) -> None:
        nodes, outputs = schedule.block
        self.length = schedule.length
        self.first_reads: dict[int, int] = {}
        self.holds: dict[Resource, int] = defaultdict(int)
        for index, (tick, slot) in schedule.placements.items():
            for operand in nodes[index].operands:
                if nodes[operand].kind is Source.INPUT:
                    (position,) = nodes[operand].parameters
                    self.first_reads[position] = min(tick, self.first_reads.get(position, tick))
            for held, first, ticks in reservations(slot):
                self.holds[held] |= ((1 << ticks) - 1) << (tick + first)
        self.ready = [tick + slot.ready for tick, slot in map(schedule.placements.__getitem__, outputs)]


@dataclass(frozen=True)
class Flight:
    """What is under way once a call has issued its last word. Ticks count from the next."""

    ready: dict[int, int] = field(default_factory=dict)
    """By address."""
    holds: dict[Resource, int] = field(default_factory=dict)
    """A resource's ticks are the bits of an integer."""

    @property
    def drain(self) -> int:
        """The ticks until every result is written and every unit is free."""
        return max((bits.bit_length() for bits in self.holds.values()), default=0)

    def then(
        self, footprint: Footprint, arguments: Sequence[int], results: Sequence[int]
    ) -> tuple[int, "Flight"]:
        """The gap before a call with these addresses, and what is under way after it."""
        written = dict(zip(results, footprint.ready, strict=True))
        reads = [(arguments[position], tick) for position, tick in footprint.first_reads.items()]
        # An unused result may still be on its way to a register that this call writes.
        writes = [(address, tick - 1) for address, tick in written.items()]
        gap = max([0, *(self.ready.get(address, 0) - tick for address, tick in reads + writes)])
        while any(self.holds.get(held, 0) >> gap & bits for held, bits in footprint.holds.items()):
            gap += 1
        ready = {address: tick - gap for address, tick in self.ready.items()} | written
        holds = {
            held: (self.holds.get(held, 0) >> gap | footprint.holds.get(held, 0)) >> footprint.length
            for held in {*self.holds, *footprint.holds}
        }
        pending = {
            address: tick - footprint.length for address, tick in ready.items() if tick > footprint.length
        }
        return gap, Flight(pending, holds)
