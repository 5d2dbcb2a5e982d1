"""Start each call as early as the results still in flight from the calls before it allow."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from pairsmith.compiler.graph import Block, Source
from pairsmith.compiler.registers import Site
from pairsmith.compiler.schedule import Resource, Schedule, reservations


class _Footprint:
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


def call_ticks(sites: Sequence[Site], schedules: Mapping[Block, Schedule]) -> list[int]:
    """For each call, the ticks until the next one starts; for the last, until it and every unit end."""
    footprints = {block: _Footprint(schedules[block]) for block in {site.block for site in sites}}
    ready: dict[int, int] = defaultdict(int)
    holds: dict[Resource, int] = defaultdict(int)
    """Bit 0 is the tick on which the latest call started."""
    starts = [0]
    issued = 0
    for site in sites:
        footprint = footprints[site.block]
        start = max(
            issued,
            *(ready[site.arguments[position]] - tick for position, tick in footprint.first_reads.items()),
            # An unused result may still be on its way to a register that this call writes.
            *(ready[address] - tick + 1 for address, tick in zip(site.results, footprint.ready, strict=True)),
        )
        while any(holds[held] >> (start - starts[-1]) & bits for held, bits in footprint.holds.items()):
            start += 1
        for held in {*holds, *footprint.holds}:
            holds[held] = holds[held] >> (start - starts[-1]) | footprint.holds.get(held, 0)
        ready.update(
            (address, start + tick) for address, tick in zip(site.results, footprint.ready, strict=True)
        )
        starts.append(start)
        issued = start + footprint.length
    idle = starts[-1] + max((bits.bit_length() for bits in holds.values()), default=0)
    starts.append(max(idle, issued))
    return [later - earlier for earlier, later in pairwise(starts[1:])]
