"""Schedule each block once for all the calls that can share its code."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cache, lru_cache

from pairsmith.compiler.calls import LoopKind
from pairsmith.compiler.graph import Block, Node, Source
from pairsmith.compiler.lower import Lowering
from pairsmith.compiler.machine import Kind, Machine
from pairsmith.compiler.ranges import keep_in_range
from pairsmith.compiler.schedule import BlockSchedule, schedule
from pairsmith.compiler.statements import BlockCall, LoopStatement, Outline, Statement
from pairsmith.errors import InputError

MOST_RUNS = 50_000
"""In an operation's shortest request. Its cycles are counted by following it call by call."""
_USUAL_ITEMS = 2


@dataclass(eq=False)
class _SharedBlock:
    """A block, and what its calls ask of its outputs."""

    block: Block
    banks: list[int | None]
    """An output that shares a variable with those of other calls must be written by the same lane."""
    overwrites: set[tuple[int, int]] = field(default_factory=set)
    """The positions of an input and of an output that may be in one register."""
    runs: int = 0


def fixed_banks(outline: Outline, machine: Machine) -> dict[int, int]:
    """The bank of each variable that several calls write. It is an adder's, since an adder can copy."""
    adders = [slot.lane for slot in machine.slots(Kind.SUM, (1,))]
    banks = dict.fromkeys(range(outline.beats), 0)
    first: dict[int, int] = {}
    for subroutine in outline.subroutines:
        first |= {variable: position for position, variable in enumerate(subroutine.parameters)}
    for call in outline.block_calls:
        for position, variable in enumerate(call.results):
            if variable in first:
                banks.setdefault(variable, adders[first[variable] % len(adders)])
            first.setdefault(variable, position)
    return banks


def schedule_blocks(outline: Outline, machine: Machine, effort: int) -> dict[BlockCall, BlockSchedule]:
    """The effort goes to each routine in proportion to its share of the work."""
    banks = fixed_banks(outline, machine)
    by_block: dict[Block, list[_SharedBlock]] = defaultdict(list)
    chosen: dict[BlockCall, _SharedBlock] = {}
    for call in outline.block_calls:
        wanted = [banks.get(variable) for variable in call.results]
        routine = next((each for each in by_block[call.block] if _agree(each.banks, wanted)), None)
        if routine is None:
            by_block[call.block].append(routine := _SharedBlock(call.block, wanted))
        routine.banks = [old if new is None else new for old, new in zip(routine.banks, wanted, strict=True)]
        outputs = {variable: position for position, variable in enumerate(call.results)}
        routine.overwrites |= {(i, outputs[each]) for i, each in enumerate(call.arguments) if each in outputs}
        chosen[call] = routine
    for code, entry in outline.entries.items():
        counts = list(_runs(entry.body))
        if (total := sum(runs for _, runs in counts)) > MOST_RUNS:
            raise InputError(
                f"the operation of code {code} runs {total:,} routines; the most is {MOST_RUNS:,}"
            )
        for call, runs in counts:
            chosen[call].runs += runs
    blocks = _block_cache(machine)
    routines = dict.fromkeys(chosen.values())
    work = sum(routine.runs * len(blocks.lowered(routine.block).nodes) for routine in routines)
    schedules = {
        routine: blocks.scheduled(
            routine.block,
            tuple(routine.banks),
            frozenset(routine.overwrites),
            effort * routine.runs // work,
        )
        for routine in routines
    }
    return {call: schedules[routine] for call, routine in chosen.items()}


class _BlockCache:
    """Drafts of a program for one machine differ in few blocks, so each is lowered and scheduled once."""

    def __init__(self, machine: Machine) -> None:
        lowering = Lowering(machine)
        self.lowered = cache(lambda block: keep_in_range(lowering.lower(block), machine))
        # Calls share code if they share a schedule. Blocks with different inputs may lower to the same.
        self.scheduled = cache(lambda block, *demands: _schedule(machine, self.lowered(block), *demands))


_block_cache = lru_cache(maxsize=1)(_BlockCache)


def _agree(first: Iterable[int | None], second: Iterable[int | None]) -> bool:
    return all(a is None or b is None or a == b for a, b in zip(first, second, strict=True))


def _runs(statements: Iterable[Statement], times: int = 1) -> Iterator[tuple[BlockCall, int]]:
    for statement in statements:
        if isinstance(statement, BlockCall):
            yield statement, times
        elif isinstance(statement, LoopStatement):
            usual = (
                statement.count
                if statement.kind is LoopKind.COUNT
                else _USUAL_ITEMS
                if statement.kind is LoopKind.ITEMS
                else 1
            )
            yield from _runs(statement.body, times * usual)
        else:
            yield from _runs(statement.body, times)


def _schedule(
    machine: Machine, block: Block, banks: Sequence[int | None], shared: Set[tuple[int, int]], effort: int
) -> BlockSchedule:
    """An output is copied at the end if its lane cannot compute it, or if it would overwrite too soon."""
    nodes, outputs = list(block.nodes), list(block.outputs)
    inputs = {node.parameters[0]: index for index, node in enumerate(nodes) if node.kind is Source.INPUT}
    overwrites = [(inputs[read], position) for read, position in sorted(shared) if read in inputs]
    after: dict[int, list[int]] = {}

    def copy(position: int) -> None:
        nodes.append(Node(Kind.SUM, (1,), (outputs[position],)))
        outputs[position] = len(nodes) - 1

    for position, bank in enumerate(banks):
        kind, parameters, _ = nodes[outputs[position]]
        if bank is not None and all(slot.lane != bank for slot in machine.slots(Kind(kind), parameters)):
            copy(position)
    while True:
        found = schedule(Block(tuple(nodes), tuple(outputs)), machine, effort, banks, after)
        last_reads = found.last_reads
        early = {
            position for read, position in overwrites if found.written(outputs[position]) <= last_reads[read]
        }
        if not early:
            return found
        for position in sorted(early):
            copy(position)
            old = {read for read, each in overwrites if each == position}
            after[outputs[position]] = [
                i for i, node in enumerate(nodes) if not old.isdisjoint(node.operands)
            ]
