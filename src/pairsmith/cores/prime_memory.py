"""The fastest machine whose block RAM holds a core's operations, and not only the pairing."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from pairsmith.compiler.machine import Machine
from pairsmith.compiler.program import Program, Stop
from pairsmith.cores.prime_design import AnyMultiplierPlan
from pairsmith.cores.prime_machines import ChosenMachine, MachineSearch
from pairsmith.cores.prime_programs import ProgramVariants
from pairsmith.cores.prime_ram import EXACT, RamSample
from pairsmith.devices import Area
from pairsmith.errors import InputError
from pairsmith.formulas.prime import Style
from pairsmith.gateware.processor.cost import own_kbits, processor_memory

_SLOW_INTERVAL = 5


class Draft(NamedTuple):
    """A core's whole program, quickly compiled for one machine."""

    choice: ChosenMachine
    style: Style
    program: Program

    @property
    def kbits(self) -> int:
        return processor_memory(self.program).bram_kbits

    def rules_out(self, terms: int, machine: Machine, kbits: int) -> bool:
        """Whether this draft shows that another machine would take more than `kbits`."""
        is_alike = (terms, len(machine.lanes)) == (
            self.choice.multiplier.terms,
            len(self.choice.design.lanes),
        )
        return is_alike and RamSample.of(self.program).guess_kbits(machine, EXACT) > kbits


def styles(programs: ProgramVariants, style: Style, multiplier: AnyMultiplierPlan) -> list[Style]:
    """Those that suit a multiplier: with the tables of constant points, and then without."""
    is_slow = multiplier.interval >= _SLOW_INTERVAL
    choices = (True, False) if programs.options.operations else (True,)
    return [replace(style, tables=tables, is_multiplier_bound=is_slow) for tables in choices]


def fitted(
    programs: ProgramVariants, search: MachineSearch, style_of: Callable[[int], Style]
) -> Draft | None:
    """The best machine with room for the whole program. `style_of` takes a multiplier's terms.

    The tables of constant points are given up before a machine is. A budget with too little RAM for the
    operations is refused. None means that it is too small for the pairing.
    """
    budget, choice = search.budget, search.best()
    overflows: list[Draft] = []
    if lacks_pairing := choice is None:
        least = search.least().bram_kbits
        if not programs.options.operations or least <= budget.bram_kbits:
            return None
        # Operations need more than the pairing alone. Give that enough, to learn how much they need.
        search = replace(search, budget=replace(budget, bram_kbits=least))
        choice = search.best()

    def has_room(terms: int, machine: Machine) -> bool:
        return not any(each.rules_out(terms, machine, budget.bram_kbits) for each in overflows)

    while choice:
        for style in styles(programs, style_of(choice.multiplier.terms), choice.multiplier):
            draft = Draft(choice, style, programs.draft(style, choice.design.machine))
            if draft.kbits <= budget.bram_kbits:
                return None if lacks_pairing else draft
        overflows.append(draft)
        choice = search.best(has_room)
    if overflows:
        raise _refusal(programs, budget, min(overflows, key=lambda draft: draft.kbits))
    return None


def _refusal(programs: ProgramVariants, budget: Area, smallest: Draft) -> InputError:
    kbits, costs = smallest.kbits, _costs(programs, smallest.program)
    remedy = "a larger --device" if _is_cut(programs, budget) else f"--set bram={kbits}"
    return InputError(
        f"the core needs {kbits:,} kbit of block RAM, and the budget is {budget.bram_kbits:,}: give {remedy}"
        + (f", or fewer operations. Besides what they share, in kbit: {costs}" if costs else "")
    )


def _is_cut(programs: ProgramVariants, budget: Area) -> bool:
    part = programs.options.part
    return part is not None and part.capacity.bram_kbits <= budget.bram_kbits


def _costs(programs: ProgramVariants, draft: Program) -> str:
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
