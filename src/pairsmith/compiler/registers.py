"""Give every value a register.

A value lives in the bank of the lane that computes it. Each bank holds, from its first row up: constants;
the group; the temporaries, which all routines share; the state of a fold; and what calls pass on.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pairsmith.compiler.graph import Block, Source
from pairsmith.compiler.machine import Machine
from pairsmith.compiler.outline import Outline, Section
from pairsmith.compiler.schedule import Schedule
from pairsmith.formulas.stage import Label


class Site(NamedTuple):
    """One call, with the addresses of its arguments and results."""

    label: Label
    block: Block
    arguments: tuple[int, ...]
    results: tuple[int, ...]


class Registers:
    def __init__(self, machine: Machine, outline: Outline, schedules: Mapping[Block, Schedule]) -> None:
        self._bank_bits = machine.bank_bits
        self._schedules = schedules
        nodes = [node for schedule in schedules.values() for node in schedule.block.nodes]
        values = sorted({0, *(node.parameters[0] for node in nodes if node.kind is Source.CONSTANT)})
        places = (divmod(index, len(machine.lanes)) for index in range(len(values)))
        self.constants = {
            value: row << self._bank_bits | bank for value, (row, bank) in zip(values, places, strict=True)
        }
        self.rows = self.constant_rows = -(-len(values) // len(machine.lanes))
        self._taken = set(range(self.rows << self._bank_bits))
        self.inputs = self._claim([0] * outline.group)
        numbers = {block: _number_temporaries(schedule) for block, schedule in schedules.items()}
        needed = sorted({cell for cells in numbers.values() for cell in cells.values()})
        scratch = {(bank, number): self._claim([bank])[0] for bank, number in needed}
        self.temporaries = {
            block: {index: scratch[cell] for index, cell in cells.items()} for block, cells in numbers.items()
        }
        self._state = self._claim(self._result_banks(outline.step.steps[-1].block)) if outline.step else ()

    def place(self, section: Section, *, from_state: bool, from_group: bool) -> tuple[list[Site], list[int]]:
        """The calls of a section, and the addresses of its outputs."""
        fixed = (self._state if from_state else ()) + (self.inputs if from_group else ())
        address = dict(enumerate(fixed)) | {~position: cell for position, cell in enumerate(self._state)}
        uses = Counter([*section.outputs, *(value for step in section.steps for value in step.arguments)])
        live: set[int] = set()
        sites = []
        for step in section.steps:
            if step.results[0] not in address:
                address.update(zip(step.results, self._claim(self._result_banks(step.block)), strict=True))
                live.update(step.results)
            arguments, results = (
                tuple(map(address.__getitem__, vs)) for vs in (step.arguments, step.results)
            )
            sites.append(Site(step.label, step.block, arguments, results))
            uses.subtract(step.arguments)
            dead = {value for value in (*step.arguments, *step.results) if value in live and not uses[value]}
            live -= dead
            self._taken -= {address[value] for value in dead}
        return sites, [address[value] for value in section.outputs]

    def _result_banks(self, block: Block) -> list[int]:
        schedule = self._schedules[block]
        return [schedule.placements[index].slot.lane for index in schedule.block.outputs]

    def _claim(self, banks: Sequence[int]) -> tuple[int, ...]:
        """The lowest free registers in these banks that lie in a fixed pattern, so one window covers them."""
        pattern = [
            banks[:position].count(bank) << self._bank_bits | bank for position, bank in enumerate(banks)
        ]
        row = 0
        while not self._taken.isdisjoint(addresses := [(row << self._bank_bits) + cell for cell in pattern]):
            row += 1
        self._taken.update(addresses)
        self.rows = max(self.rows, (max(addresses) >> self._bank_bits) + 1)
        return tuple(addresses)


def _number_temporaries(schedule: Schedule) -> dict[int, tuple[int, int]]:
    """A bank and a number in it for each value that stays inside a block, by linear scan."""
    last_read: dict[int, int] = defaultdict(int)
    for index, (tick, slot) in schedule.placements.items():
        for operand in schedule.block.nodes[index].operands:
            last_read[operand] = max(last_read[operand], tick + slot.reads - 1)
    written = {index: tick + slot.ready - 1 for index, (tick, slot) in schedule.placements.items()}
    inner: Iterable[int] = written.keys() - set(schedule.block.outputs)
    in_use: dict[int, list[tuple[int, int]]] = defaultdict(list)
    cells = {}
    for index in sorted(inner, key=lambda index: (written[index], index)):
        bank = schedule.placements[index].slot.lane
        heap = in_use[bank]
        # Strictly later, since a RAM need not say what a read gives on the cycle of a write.
        number = heapq.heappop(heap)[1] if heap and heap[0][0] < written[index] else len(heap)
        heapq.heappush(heap, (last_read[index], number))
        cells[index] = (bank, number)
    return cells
