"""The fastest machine whose block RAM holds a core's operations, and not only the pairing."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from pairsmith.compiler.machine import Machine
from pairsmith.compiler.program import Program, Stop
from pairsmith.cores.prime_design import AnyMultiplierPlan
from pairsmith.cores.prime_machines import Choice, Search
from pairsmith.cores.prime_programs import Programs
from pairsmith.devices import Area
from pairsmith.errors import InputError
from pairsmith.formulas.prime import Style
from pairsmith.gateware.processor.cost import own_kbits, processor_memory, register_kbits

_SLOW_INTERVAL = 5


class _Overflow(NamedTuple):
    terms: int
    draft: Program
    kbits: int

    def foretells(self, terms: int, machine: Machine, budget: int) -> bool:
        """Whether another machine would overflow too. With the same lanes, only its registers differ much."""
        draft = self.draft
        if (terms, len(machine.lanes)) != (self.terms, len(draft.machine.lanes)):
            return False
        roms = self.kbits - register_kbits(draft.machine, draft.rows)
        return roms + register_kbits(machine, draft.rows) > budget


def styles(programs: Programs, style: Style, multiplier: AnyMultiplierPlan) -> list[Style]:
    """Those that suit a multiplier: with the tables of constant points, and then without."""
    is_slow = multiplier.interval >= _SLOW_INTERVAL
    choices = (True, False) if programs.options.operations else (True,)
    return [replace(style, tables=tables, is_multiplier_bound=is_slow) for tables in choices]


def fitted(
    programs: Programs, search: Search, style_of: Callable[[int], Style], budget: Area
) -> tuple[Choice, Style] | None:
    """None if not even the pairing fits. `style_of` takes a multiplier's terms.

    The tables of constant points are given up before a machine is.
    """
    overflows: list[_Overflow] = []

    def has_room(terms: int, machine: Machine) -> bool:
        return not any(each.foretells(terms, machine, budget.bram_kbits) for each in overflows)

    while choice := search.best(has_room):
        terms = choice.multiplier.terms
        for style in styles(programs, style_of(terms), choice.multiplier):
            draft = programs.draft(style, choice.design.machine)
            if (kbits := processor_memory(draft).bram_kbits) <= budget.bram_kbits:
                return choice, style
        overflows.append(_Overflow(terms, draft, kbits))
    if not overflows:
        return None
    _, draft, kbits = min(overflows, key=lambda each: each.kbits)
    remedy = "a larger --device" if _is_cut(programs, budget) else f"--set bram={kbits}"
    costs = _costs(programs, draft)
    raise InputError(
        f"the core needs {kbits:,} kbit of block RAM, and the budget is {budget.bram_kbits:,}: give {remedy}"
        + (f", or fewer operations. Besides what they share, in kbit: {costs}" if costs else "")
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
