"""The compiler's passes, in order."""

from collections import Counter
from collections.abc import Mapping, Sequence

from pairsmith.compiler.assemble import assemble
from pairsmith.compiler.graph import Block
from pairsmith.compiler.lower import Lowering
from pairsmith.compiler.machine import Machine
from pairsmith.compiler.outline import outline
from pairsmith.compiler.overlap import call_ticks
from pairsmith.compiler.program import CallEntry, Exit, Program
from pairsmith.compiler.ranges import keep_in_range
from pairsmith.compiler.registers import Registers, Site
from pairsmith.compiler.schedule import Schedule, schedule
from pairsmith.formulas.task import Task


def compile_task(task: Task, machine: Machine, effort: int = 0) -> Program:
    """`effort` is about how many operations the scheduler may place again in search of a shorter program."""
    parts = outline(task, machine)
    sections = [section for section in (parts.start, parts.step, parts.finish) if section]
    schedules = _schedules(
        Counter(step.block for section in sections for step in section.steps), machine, effort
    )
    registers = Registers(machine, parts, schedules)
    start: list[Site] = []
    step: list[Site] = []
    if parts.start and parts.step:
        start, _ = registers.place(parts.start, from_state=False, from_group=False)
        step, _ = registers.place(parts.step, from_state=True, from_group=True)
    finish, outputs = registers.place(parts.finish, from_state=True, from_group=not step)
    sites = start + step + finish
    ticks = [count for run in (start, step, finish) for count in call_ticks(run, schedules)]
    loop = range(len(start), len(start) + len(step))
    exits = {len(sites) - 1: Exit.REPLY}
    if loop:
        exits[loop[-1]] = Exit.GROUP
        # The next group comes in through a write port, which the last result needs for a little longer.
        ticks[loop[-1]] += 1 + machine.latencies.forwarding
    assembly = assemble(sites, schedules, registers, machine)
    calls = [
        CallEntry(
            site.label, *entry, count, count - schedules[site.block].length, exits.get(number, Exit.NEXT)
        )
        for number, (site, entry, count) in enumerate(zip(sites, assembly.entries, ticks, strict=True))
    ]
    return Program(
        machine=machine,
        opcodes=assembly.opcodes,
        words=assembly.words,
        calls=tuple(calls),
        loop=loop,
        rows=registers.rows,
        constant_rows=registers.constant_rows,
        constants={address: machine.format.encode(value) for value, address in registers.constants.items()},
        inputs=registers.inputs,
        outputs=tuple(outputs),
        has_status=parts.has_status,
        busy=_busy(sites, schedules, machine, sum(ticks)),
    )


def _schedules(calls: Counter[Block], machine: Machine, effort: int) -> dict[Block, Schedule]:
    """The effort goes to each block in proportion to its share of the work."""
    lowering = Lowering(machine)
    lowered = {block: keep_in_range(lowering.lower(block), machine) for block in calls}
    work = sum(count * len(lowered[block].nodes) for block, count in calls.items())
    return {
        block: schedule(lowered[block], machine, effort * count // work) for block, count in calls.items()
    }


def _busy(
    sites: Sequence[Site], schedules: Mapping[Block, Schedule], machine: Machine, ticks: int
) -> dict[str, float]:
    worked: Counter[tuple[int, int]] = Counter()
    for block, count in Counter(site.block for site in sites).items():
        for _, slot in schedules[block].placements.values():
            worked[slot.lane, slot.unit] += count * slot.busy
    return {name: round(worked[place] / ticks, 3) for place, name in machine.unit_names.items()}
