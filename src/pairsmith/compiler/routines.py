"""Schedule each block once for all the steps that can share its code."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cache, lru_cache

from pairsmith.compiler.calls import Over
from pairsmith.compiler.graph import Block, Node, Source
from pairsmith.compiler.lower import Lowering
from pairsmith.compiler.machine import Kind, Machine
from pairsmith.compiler.ranges import keep_in_range
from pairsmith.compiler.schedule import Schedule, schedule
from pairsmith.compiler.steps import Item, Loop, Outline, Step
from pairsmith.errors import InputError

MOST_RUNS = 50_000
"""In an operation's shortest request. Its cycles are counted by following it call by call."""
_USUAL_ITEMS = 2


@dataclass(eq=False)
class Routine:
    """A block, and what its steps ask of its outputs."""

    block: Block
    banks: list[int | None]
    """An output that shares a variable with those of other steps must be written by the same lane."""
    overwrites: set[tuple[int, int]] = field(default_factory=set)
    """The positions of an input and of an output that may be in one register."""
    runs: int = 0


def fixed_banks(outline: Outline, machine: Machine) -> dict[int, int]:
    """The bank of each variable that several steps write. It is an adder's, since an adder can copy."""
    adders = [slot.lane for slot in machine.slots(Kind.SUM, (1,))]
    banks = dict.fromkeys(range(outline.beats), 0)
    first: dict[int, int] = {}
    for subroutine in outline.subroutines:
        first |= {variable: position for position, variable in enumerate(subroutine.parameters)}
    for step in outline.steps:
        for position, variable in enumerate(step.results):
            if variable in first:
                banks.setdefault(variable, adders[first[variable] % len(adders)])
            first.setdefault(variable, position)
    return banks


def schedule_steps(outline: Outline, machine: Machine, effort: int) -> dict[Step, Schedule]:
    """The effort goes to each routine in proportion to its share of the work."""
    banks = fixed_banks(outline, machine)
    by_block: dict[Block, list[Routine]] = defaultdict(list)
    chosen: dict[Step, Routine] = {}
    for step in outline.steps:
        wanted = [banks.get(variable) for variable in step.results]
        routine = next((each for each in by_block[step.block] if _agree(each.banks, wanted)), None)
        if routine is None:
            by_block[step.block].append(routine := Routine(step.block, wanted))
        routine.banks = [old if new is None else new for old, new in zip(routine.banks, wanted, strict=True)]
        outputs = {variable: position for position, variable in enumerate(step.results)}
        routine.overwrites |= {(i, outputs[each]) for i, each in enumerate(step.arguments) if each in outputs}
        chosen[step] = routine
    for code, entry in outline.entries.items():
        counts = list(_runs(entry.body))
        if (total := sum(runs for _, runs in counts)) > MOST_RUNS:
            raise InputError(
                f"the operation of code {code} runs {total:,} routines; the most is {MOST_RUNS:,}"
            )
        for step, runs in counts:
            chosen[step].runs += runs
    workshop = _workshop(machine)
    routines = dict.fromkeys(chosen.values())
    work = sum(routine.runs * len(workshop.lowered(routine.block).nodes) for routine in routines)
    schedules = {
        routine: workshop.scheduled(
            routine.block,
            tuple(routine.banks),
            frozenset(routine.overwrites),
            effort * routine.runs // work,
        )
        for routine in routines
    }
    return {step: schedules[routine] for step, routine in chosen.items()}


class _Workshop:
    """Drafts of a program for one machine differ in few blocks, so each is lowered and scheduled once."""

    def __init__(self, machine: Machine) -> None:
        lowering = Lowering(machine)
        self.lowered = cache(lambda block: keep_in_range(lowering.lower(block), machine))
        # Steps share code if they share a schedule. Blocks with different inputs may lower to the same.
        self.scheduled = cache(lambda block, *demands: _schedule(machine, self.lowered(block), *demands))


_workshop = lru_cache(maxsize=1)(_Workshop)


def _agree(first: Iterable[int | None], second: Iterable[int | None]) -> bool:
    return all(a is None or b is None or a == b for a, b in zip(first, second, strict=True))


def _runs(items: Iterable[Item], times: int = 1) -> Iterator[tuple[Step, int]]:
    for item in items:
        if isinstance(item, Step):
            yield item, times
        elif isinstance(item, Loop):
            usual = item.count if item.over is Over.COUNT else _USUAL_ITEMS if item.over is Over.ITEMS else 1
            yield from _runs(item.body, times * usual)
        else:
            yield from _runs(item.body, times)


def _schedule(
    machine: Machine, block: Block, banks: Sequence[int | None], shared: Set[tuple[int, int]], effort: int
) -> Schedule:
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
