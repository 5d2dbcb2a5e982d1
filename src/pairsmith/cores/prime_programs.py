"""The program of a BN or BLS12 core, and how much memory it trades for speed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple, Self

from pairsmith.compiler import compile_task, compile_tasks
from pairsmith.compiler.machine import Machine
from pairsmith.compiler.program import Program
from pairsmith.cores.core import Options
from pairsmith.cores.settings import integer
from pairsmith.curves import PrimeCurve
from pairsmith.formulas.prime import Style, pairing_task
from pairsmith.formulas.task import Reply, Task
from pairsmith.gateware.operation_framing import UNKNOWN
from pairsmith.gateware.processor.cost import register_kbits

MOST_BATCH = 16
TUNING_SETTINGS = {
    "squarings": "cyclotomic squarings in a routine, 1 to 16: more take fewer cycles, more ROM",
    "batch": f"the most pairs that share their squarings, 1 to {MOST_BATCH}: each takes registers",
    "effort": "thousands of moves in the search for a shorter schedule",
}
DEFAULT_EFFORT = 60
"""A few seconds, past which the scheduler finds little."""
_BATCHES = (12, 8, 4, 2)
_REFUSAL = Task(1, 0, lambda request: Reply((request.element.whole(0),)))


class ProgramTuning(NamedTuple):
    """The settings that change the program and not the machine."""

    squarings: int
    batch: int | None
    effort: int

    @classmethod
    def read(cls, settings: Mapping[str, str]) -> Self:
        return cls(
            integer(settings, "squarings", Style.squarings, 1, 16),
            integer(settings, "batch", None, 1, MOST_BATCH),
            integer(settings, "effort", DEFAULT_EFFORT, 0, 10_000),
        )


@dataclass(frozen=True)
class ProgramVariants:
    """Those that a core with these options might run."""

    curve: PrimeCurve
    options: Options
    tuning: ProgramTuning

    def style(self, **machine: bool) -> Style:
        """The least in memory, but for its tables."""
        batch = self.tuning.batch or 1
        return Style(
            squarings=self.tuning.squarings, batch=batch, published=self.options.as_published, **machine
        )

    @cached_property
    def pairing(self) -> Callable[[str, Style], Task]:
        """With the given checks. The same task again lets the compiler reuse its tracing."""
        return cache(
            lambda checks, style: pairing_task(
                self.curve, self.options.pairing, checks, self.options.exact, style
            )
        )

    @cached_property
    def tasks(self) -> Callable[[Style], dict[int, Task]]:
        """By code."""

        def tasks(style: Style) -> dict[int, Task]:
            others = {code: each.task(self.curve, style) for code, each in self.options.operations.items()}
            pairing = self.pairing(self.options.checks, replace(style, tests_beats=bool(others)))
            return {0: pairing, **others, UNKNOWN: _REFUSAL} if others else {0: pairing}

        return cache(tasks)

    def draft(self, style: Style, machine: Machine) -> Program:
        return compile_tasks(self.tasks(style), machine)

    def best(
        self, style: Style, machine: Machine, fits: Callable[[Program], bool]
    ) -> tuple[Program, ProgramTuning]:
        """From a style whose draft fits. Pairs share squarings as far as the registers have rows to spare."""
        draft = self.draft(style, machine)
        kbits = register_kbits(machine, draft.rows)

        def is_free(program: Program) -> bool:
            return fits(program) and register_kbits(machine, program.rows) <= kbits

        for batch in () if self.tuning.batch else _BATCHES:
            wider = replace(style, batch=batch)
            # The pairing alone is much quicker to compile than all the operations.
            batched = compile_task(self.tasks(wider)[0], machine)
            if draft.dispatches and is_free(batched):
                batched = self.draft(wider, machine)
            if is_free(batched):
                draft, style = batched, wider
                break
        # Shorter blocks can overlap worse, so the draft competes too.
        polished = compile_tasks(
            self.tasks(style), machine, 1000 * self.tuning.effort * (1 + draft.dispatches)
        )
        program = min((polished, draft), key=_cycles) if is_free(polished) else draft
        return program, self.tuning._replace(batch=style.batch)


def _cycles(program: Program) -> int:
    return sum(program.cycles(code=code) for code in program.starts)
