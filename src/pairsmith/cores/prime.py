"""What every BN and BLS12 core is: the pairing's program in a processor, behind the stream ports."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple, Self

from pairsmith.compiler import compile_task
from pairsmith.compiler.activity import activity
from pairsmith.compiler.machine import Machine
from pairsmith.compiler.program import Program
from pairsmith.cores.core import Core, Estimate, Options
from pairsmith.cores.prime_design import Design
from pairsmith.cores.settings import integer
from pairsmith.curves import PrimeCurve
from pairsmith.formulas.prime import Style, gt_power
from pairsmith.formulas.task import Task
from pairsmith.gateware.framing import Framing, IntegerForm
from pairsmith.gateware.processor import MOST_FORWARDING, Processor

TUNING_SETTINGS = {
    "squarings": "cyclotomic squarings in a routine, 1 to 16: more take fewer cycles, more ROM",
    "effort": "thousands of moves in the search for a shorter schedule",
}
FORWARDING_SETTING = {"forwarding": "cycles that a result saves by a path around the registers, 0 to 2"}
DEFAULT_EFFORT = 60
"""A few seconds, past which the scheduler finds little."""


def forwardings(settings: Mapping[str, str]) -> Sequence[int]:
    """The values that a search may try."""
    given = integer(settings, "forwarding", None, 0, MOST_FORWARDING)
    return range(MOST_FORWARDING + 1) if given is None else (given,)


class Tuning(NamedTuple):
    """The settings that change the program and not the machine."""

    squarings: int
    effort: int

    @classmethod
    def read(cls, settings: Mapping[str, str]) -> Self:
        return cls(
            integer(settings, "squarings", Style.squarings, 1, 16),
            integer(settings, "effort", DEFAULT_EFFORT, 0, 10_000),
        )

    def compile(self, task: Task, machine: Machine) -> Program:
        """Shorter blocks can overlap worse, so the program of no effort competes too."""
        programs = (compile_task(task, machine, 1000 * effort) for effort in dict.fromkeys((self.effort, 0)))
        return min(programs, key=Program.cycles)


def prime_core(
    curve: PrimeCurve, options: Options, design: Design, program: Program, settings: Mapping[str, object]
) -> Core:
    form = IntegerForm(curve.p)
    units = [[plan.build() for plan in plans] for plans, _ in design.lanes]
    processor = Processor(program, units, form.data_bits, options.wipe)
    return Core(
        top=Framing(
            processor,
            form=form,
            group=curve.request_beats,
            many_groups=True,
            wipe_cycles=processor.wipe_cycles,
        ),
        data_bits=form.data_bits,
        latency=processor.latency + Framing.LATENCY,
        interval=processor.interval,
        settings={key: str(value) for key, value in settings.items()},
        busy=processor.busy,
        gt_power=gt_power(curve, options.exact),
        estimate=Estimate(
            design.area(program),
            design.clock.family.lut_inputs,
            design.period,
            design.clock.mhz,
        ),
        activity=partial(activity, program),
        wipe_cycles=processor.wipe_cycles,
    )
