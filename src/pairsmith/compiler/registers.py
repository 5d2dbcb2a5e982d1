"""Give every variable a register.

A variable lives in the bank of the lane that computes it. Each bank holds, from its first row up: constants;
the temporaries, which all routines share; a request's beats; and what calls pass on.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pairsmith.compiler.calls import LoopKind
from pairsmith.compiler.graph import Source
from pairsmith.compiler.machine import Machine
from pairsmith.compiler.program import INDEXED
from pairsmith.compiler.schedule import BlockSchedule
from pairsmith.compiler.statements import BlockCall, LoopStatement, Outline, Statement, Subroutine

_ON_ENTRY = -1
"""Calls are at places from 0 up. A variable that none of them writes is born here, before the first."""


class _Lifetimes(NamedTuple):
    block_calls: list[BlockCall]
    births: dict[int, int]
    deaths: dict[int, int]
    """For each variable, the places of the first and last calls that need its register."""
    capacity: int


class _RegisterPool:
    def __init__(self, machine: Machine, taken: Iterable[int] = ()) -> None:
        self._machine, self.taken, self.rows = machine, set(taken), 0

    def claim(self, banks: Sequence[int]) -> tuple[int, ...]:
        """The lowest free registers in these banks that lie in a fixed pattern, so one window covers them."""
        address, counts, pattern = self._machine.address, defaultdict[int, int](int), []
        for bank in banks:
            pattern.append(address(counts[bank], bank))
            counts[bank] += 1
        row = start = 0
        while any(start + cell in self.taken for cell in pattern):
            row += 1
            start = address(row)
        addresses = tuple(start + cell for cell in pattern)
        self.taken.update(addresses)
        self.rows = max(self.rows, row + max(counts.values(), default=0))
        return addresses


class RegisterAllocation:
    def __init__(
        self, machine: Machine, outline: Outline, schedules: Mapping[BlockCall, BlockSchedule]
    ) -> None:
        self._machine, self._lanes, self._arrays = machine, len(machine.lanes), outline.arrays
        distinct = list(dict.fromkeys(schedules.values()))
        nodes = [node for schedule in distinct for node in schedule.block.nodes]
        values = sorted({0, *(node.parameters[0] for node in nodes if node.kind is Source.CONSTANT)})
        places = (divmod(index, self._lanes) for index in range(len(values)))
        self.constants = {
            value: machine.address(row, bank) for value, (row, bank) in zip(values, places, strict=True)
        }
        self.constant_rows = -(-len(values) // self._lanes)
        common = _RegisterPool(machine, range(machine.address(self.constant_rows)))
        numbers = {schedule: _number_temporaries(schedule) for schedule in distinct}
        needed = sorted({cell for cells in numbers.values() for cell in cells.values()})
        scratch = {(bank, number): common.claim([bank])[0] for bank, number in needed}
        self.temporaries = {
            schedule: {index: scratch[cell] for index, cell in cells.items()}
            for schedule, cells in numbers.items()
        }
        self.beats = common.claim([0] * outline.beats)
        self._common = common.taken - set(self.beats)
        offsets = (machine.row_of(node.parameters[0]) for node in nodes if node.kind is Source.OFFSET)
        self.rows = max(common.rows, 1 + max(offsets, default=0))
        self.addresses = dict(enumerate(self.beats))
        """By variable. An array's is that of the first item, marked as `INDEXED`."""
        self.stride = 0
        """From one item of a batch to the next."""
        self._banks = {
            variable: schedule.placements[index].slot.lane
            for call, schedule in schedules.items()
            for variable, index in zip(call.results, schedule.block.outputs, strict=True)
        }
        self._owners = {v: each for each in outline.subroutines for v in each.parameters + each.results}
        self._avoided: dict[Subroutine, set[int]] = defaultdict(set)
        """What any caller holds, on its way in or out."""
        for entry in outline.entries.values():
            beats = max(entry.head, entry.group, *(1 + v for v in entry.outputs if outline.is_beat(v)))
            self._place(
                _lifetimes(entry.body, entry.outputs, self._arrays), {*self._common, *self.beats[:beats]}
            )
        for each in outline.subroutines:
            self._place(_lifetimes(each.body, each.results, self._arrays), self._avoided[each], each)

    def _place(self, lifetimes: _Lifetimes, taken: set[int], subroutine: Subroutine | None = None) -> None:
        block_calls, births, deaths, capacity = lifetimes
        pool, records = _RegisterPool(self._machine, taken), _RegisterPool(self._machine)
        arrays = [variable for variable in births if variable in self._arrays]
        offsets: dict[int, int] = {}
        born, dying = _by_place(births), _by_place(deaths)
        for place in sorted({*map(births.__getitem__, arrays), *map(deaths.__getitem__, arrays)}):
            fresh = [variable for variable in born[place] if variable in self._arrays]
            offsets.update(zip(fresh, records.claim([self._banks[each] for each in fresh]), strict=True))
            records.taken -= {offsets[each] for each in dying[place] if each in offsets}
        held: dict[int, int] = {}
        batch: tuple[int, ...] = ()
        """The registers of all its records, which are claimed and freed together."""
        batch_dies = max(map(deaths.__getitem__, arrays), default=None)

        def claim(variables: Sequence[int]) -> None:
            addresses = pool.claim([self._banks[variable] for variable in variables])
            self.addresses.update(zip(variables, addresses, strict=True))
            held.update(zip(variables, addresses, strict=True))

        claim(subroutine.parameters if subroutine else ())
        if arrays:
            assert not self.stride, "only one operation may have a batch"
            self.stride = self._machine.address(records.rows)
        for place, call in enumerate(block_calls):
            if arrays and place == births[arrays[0]]:
                batch = pool.claim([*range(self._lanes)] * records.rows * capacity)
                self.addresses.update((v, INDEXED | batch[0] + at) for v, at in offsets.items())
            called = {self._owners.get(variable, subroutine) for variable in call.arguments + call.results}
            fresh = [
                v
                for v in call.results
                if v not in self.addresses and self._owners.get(v, subroutine) is subroutine
            ]
            claim(fresh)
            for other in called - {subroutine}:
                self._avoided[other] |= pool.taken  # type: ignore[index]
            pool.taken.difference_update(held.pop(each) for each in dying[place] if each in held)
            if place == batch_dies:
                pool.taken.difference_update(batch)
        self.rows = max(self.rows, pool.rows)


def _by_place(places: Mapping[int, int]) -> dict[int, list[int]]:
    variables = defaultdict(list)
    for variable, place in places.items():
        variables[place].append(variable)
    return variables


def _lifetimes(body: Sequence[Statement], outputs: Iterable[int], arrays: set[int]) -> _Lifetimes:
    """What a loop reads from outside lasts to its end. An array lasts through every loop that uses it."""
    block_calls: list[BlockCall] = []
    births: dict[int, int] = {}
    deaths: dict[int, int] = {}
    capacity = 0

    def walk(statements: Iterable[Statement]) -> None:
        nonlocal capacity
        for statement in statements:
            if isinstance(statement, BlockCall):
                for variable in statement.arguments:
                    births.setdefault(variable, _ON_ENTRY)
                for variable in statement.results:
                    births.setdefault(variable, len(block_calls))
                deaths.update(dict.fromkeys(statement.arguments + statement.results, len(block_calls)))
                block_calls.append(statement)
            elif isinstance(statement, LoopStatement):
                start = len(block_calls)
                walk(statement.body)
                capacity = statement.count if statement.kind is LoopKind.FURTHER_GROUPS else capacity
                for variable in {
                    each for call in block_calls[start:] for each in call.arguments + call.results
                }:
                    if variable in arrays and statement.kind in (LoopKind.FURTHER_GROUPS, LoopKind.ITEMS):
                        births[variable] = min(births[variable], start)
                        deaths[variable] = len(block_calls) - 1
                    elif births[variable] < start:
                        deaths[variable] = len(block_calls) - 1

    walk(body)
    deaths.update(dict.fromkeys(outputs, len(block_calls)))
    return _Lifetimes(block_calls, births, deaths, capacity)


def _number_temporaries(schedule: BlockSchedule) -> dict[int, tuple[int, int]]:
    """A bank and a number in it for each value that stays inside a block, by linear scan."""
    last_reads = schedule.last_reads
    written = {
        index: schedule.written(index) for index in schedule.placements.keys() - schedule.block.outputs
    }
    in_use: dict[int, list[tuple[int, int]]] = defaultdict(list)
    cells = {}
    for index in sorted(written, key=lambda index: (written[index], index)):
        bank = schedule.placements[index].slot.lane
        heap = in_use[bank]
        number = heapq.heappop(heap)[1] if heap and heap[0][0] < written[index] else len(heap)
        heapq.heappush(heap, (last_reads[index], number))
        cells[index] = (bank, number)
    return cells
