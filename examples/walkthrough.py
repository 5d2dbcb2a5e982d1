"""One small formula through each pass of the compiler, which docs/walkthrough.md explains.

    python examples/walkthrough.py

It uses the compiler's own modules. They are no part of the public API.
"""

from pairsmith.compiler import compile_task, interpret
from pairsmith.compiler.graph import Source
from pairsmith.compiler.machine import Kind, Lane, Machine, NumberFormat, Unit, UnitOperation
from pairsmith.compiler.outline import outline
from pairsmith.compiler.registers import RegisterAllocation
from pairsmith.compiler.routines import schedule_blocks
from pairsmith.export.listing.assembly import expression
from pairsmith.export.listing.program import program_lines
from pairsmith.formulas.control import routine
from pairsmith.formulas.task import Reply, Task
from pairsmith.gateware.processor.encoding import Encoding

P = 103


@routine("squaring in Fp2")
def square(a, b):
    """(a + b·u)², where u² = −1."""
    return (a + b) * (a - b), a * b * 2


def fourth_power(request):
    return Reply(square(*square(*request)))


def sum_of(*coefficients):
    def compute(*words):
        return sum(k * word for k, word in zip(coefficients, words, strict=True)) % P

    return UnitOperation(Kind.SUM, coefficients, control=0, latency=1, interval=1, compute=compute)


PRODUCT = UnitOperation(Kind.PRODUCT, (1,), control=0, latency=4, interval=1, compute=lambda a, b: a * b % P)
ADDER = Unit("adder", [sum_of(1), sum_of(1, 1), sum_of(1, -1)])
MULTIPLIER = Unit("multiplier", [PRODUCT])
MACHINE = Machine(NumberFormat(7, P, encode=int), (Lane((ADDER,)), Lane((MULTIPLIER,))))
TASK = Task.of_elements(2, fourth_power)


def node_text(block, index):
    kind, parameters, operands = block.nodes[index]
    if kind is Source.INPUT:
        return f"v{index} = input {parameters[0]}"
    return f"v{index} = {expression(kind, parameters, [f'v{each}' for each in operands])}"


def block_lines(block):
    yield from (node_text(block, index) for index in range(len(block.nodes)))
    yield f"outputs: {', '.join(f'v{index}' for index in block.outputs)}"


def schedule_lines(schedule):
    for index, (tick, slot) in sorted(schedule.placements.items(), key=lambda each: each[1].tick):
        text = node_text(schedule.block, index)
        yield f"tick {tick:2}  lane {slot.lane}  {text:12}  ready on tick {tick + slot.ready}"


def register_lines(registers, calls, schedule):
    def named(variables):
        return ", ".join(f"r{registers.addresses[variable]}" for variable in variables)

    yield ", ".join(f"v{index} in r{at}" for index, at in sorted(registers.temporaries[schedule].items()))
    for number, call in enumerate(calls):
        yield f"call {number} reads {named(call.arguments)} and writes {named(call.results)}"


def field_lines(rom, address):
    yield f"{rom.name}[{address}] = {rom.words[address]:x}"
    for name, value in rom.decode(rom.words[address]).items():
        if value:
            yield f"from bit {rom.fields[name].offset:2}: {name} = {value}"


def show(title, lines):
    print(f"\n--- {title} ---", *lines, sep="\n")


def main():
    outlined = outline({0: TASK}, MACHINE)
    calls = list(outlined.block_calls)
    schedules = schedule_blocks(outlined, MACHINE, effort=0)
    schedule = schedules[calls[0]]
    show("Trace", block_lines(calls[0].block))
    show("Lowering", block_lines(schedule.block))
    show("Schedule", schedule_lines(schedule))
    show("Registers", register_lines(RegisterAllocation(MACHINE, outlined, schedules), calls, schedule))

    program = compile_task(TASK, MACHINE)
    show("Listing", program_lines(program, {0: ("fourth power", "")}))
    show("One word", field_lines(Encoding(program).code_roms[0], 0))
    _, (a, b) = interpret(program, [2, 1])
    show("Result", [f"(2 + u)^4 = {a} + {b}*u modulo {P}, in {program.ticks()} ticks"])


if __name__ == "__main__":
    main()
