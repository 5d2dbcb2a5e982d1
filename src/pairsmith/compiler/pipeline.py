"""The compiler's passes, in order."""

from collections.abc import Mapping

from pairsmith.compiler.assemble import assemble
from pairsmith.compiler.link import link
from pairsmith.compiler.machine import Machine
from pairsmith.compiler.outline import outline
from pairsmith.compiler.program import CallEntry, OperationStart, Program
from pairsmith.compiler.registers import RegisterAllocation
from pairsmith.compiler.routines import schedule_blocks
from pairsmith.formulas.task import Task


def compile_task(task: Task, machine: Machine, effort: int = 0) -> Program:
    return compile_tasks({0: task}, machine, effort)


def compile_tasks(tasks: Mapping[int, Task], machine: Machine, effort: int = 0) -> Program:
    """One program for the tasks, by their codes.

    `effort` is about how many operations the scheduler may place again in search of a shorter program.
    """
    parts, form = outline(tasks, machine), machine.format
    schedules = schedule_blocks(parts, machine, effort)
    registers = RegisterAllocation(machine, parts, schedules)
    sites, starts, procedures = link(parts, schedules, registers.addresses, machine.latencies.forwarding)
    assembly = assemble(sites, registers, machine)
    data: list[int] = []
    places: dict[tuple[int, ...], int] = {(): 0}
    for site in sites:
        if site.data not in places:
            places[site.data] = len(data)
            data += (form.encode(form.held_as(element)) for element in site.data)
    return Program(
        machine=machine,
        opcodes=assembly.opcodes,
        words=assembly.words,
        calls=tuple(
            CallEntry(site.label, *entry, places[site.data], site.schedule.length, site.onward, site.branch)
            for site, entry in zip(sites, assembly.entries, strict=True)
        ),
        starts={
            code: OperationStart(
                starts[code], entry.head, entry.group, tuple(registers.addresses[v] for v in entry.outputs)
            )
            for code, entry in parts.entries.items()
        },
        procedures=procedures,
        rows=registers.rows,
        constant_rows=registers.constant_rows,
        constants={address: form.encode(value) for value, address in registers.constants.items()},
        data=tuple(data),
        inputs=registers.beats,
        stride=registers.stride,
        has_status=parts.has_status,
    )
