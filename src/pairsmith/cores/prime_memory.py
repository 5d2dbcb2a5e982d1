"""The choice among machines that fit the pairing, of the fastest whose block RAM holds the operations too."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pairsmith.compiler.program import Program, Stop
from pairsmith.cores.prime_machines import Choice
from pairsmith.cores.prime_programs import Programs
from pairsmith.devices import Area
from pairsmith.errors import InputError
from pairsmith.formulas.prime import Style
from pairsmith.gateware.processor.cost import own_kbits, processor_memory, register_kbits


def fitted(
    programs: Programs, choices: Sequence[Choice], style_of: Callable[[int], Style], budget: Area
) -> tuple[Choice, Style]:
    """`choices` come fastest first, and `style_of` takes a multiplier's terms. Tables go before a machine does."""
    rows: dict[tuple[int, int], int] = {}
    """Those of the last draft for a multiplier's terms and a number of lanes. Other drafts differ little."""
    least: tuple[int, Choice, Style] | None = None
    for choice in choices:
        machine, kind = choice.design.machine, (choice.multiplier.terms, len(choice.design.lanes))
        if least and register_kbits(machine, rows.get(kind, 1) * 3 // 4 + 1) > max(
            budget.bram_kbits, least[0]
        ):
            continue
        for tables in (True, False):
            style = replace(style_of(choice.multiplier.terms), tables=tables)
            draft = programs.draft(style, machine)
            rows[kind], kbits = draft.rows, processor_memory(draft).bram_kbits
            if kbits <= budget.bram_kbits:
                return choice, style
            if least is None or kbits < least[0]:
                least = kbits, choice, style
            if register_kbits(machine, draft.rows) > budget.bram_kbits:
                break
    assert least
    kbits, choice, style = least
    costs = _costs(programs, programs.draft(style, choice.design.machine))
    remedy = "a larger --device" if _is_cut(programs, budget) else f"--set bram={kbits}"
    raise InputError(
        f"the operations need {kbits:,} kbit of block RAM, and the budget is {budget.bram_kbits:,}; give {remedy},"
        f" or leave some out. In kbit, each has this much of its own: {costs}"
    )


def _is_cut(programs: Programs, budget: Area) -> bool:
    part = programs.options.part
    return part is not None and part.capacity.bram_kbits <= budget.bram_kbits


def _costs(programs: Programs, draft: Program) -> str:
    """The ROM that no other operation uses."""
    reached = {
        code: {run.edge.call for run in draft.path(2, code) if run.edge.stop is not Stop.REPLY}
        for code in draft.starts
    }
    costs = []
    for code, operation in programs.options.operations.items():
        others = set[int]().union(*(calls for each, calls in reached.items() if each != code))
        costs.append(f"{operation.name} {own_kbits(draft, reached[code] - others, others)}")
    return ", ".join(costs)
