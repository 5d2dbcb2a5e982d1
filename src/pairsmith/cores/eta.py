"""What the cores for supersingular curves share: a one-lane processor, and the framing."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pairsmith.compiler import compile_task
from pairsmith.compiler.machine import Lane, Machine
from pairsmith.cores.multipliers.polynomial import MAX_LEAF
from pairsmith.cores.settings import integer
from pairsmith.curves import Curve, SupersingularCurve
from pairsmith.devices import Area
from pairsmith.formulas.eta.checks import RESIDUES
from pairsmith.formulas.task import Task
from pairsmith.gateware.canonical import PolynomialForm
from pairsmith.gateware.eta.polynomial import LinearUnit, SerialMultiplier, number_format
from pairsmith.gateware.eta.polynomial.gates import LUT_INPUTS
from pairsmith.gateware.eta.residues import ResidueTest
from pairsmith.gateware.eta.series import Series
from pairsmith.gateware.framing import Framing, framing_area
from pairsmith.gateware.processor import Processor
from pairsmith.gateware.processor.cost import processor_logic, processor_memory


class SerialProcessor(NamedTuple):
    gateware: Processor
    digit: int
    area: Area


def objection(curve: Curve) -> str | None:
    return None if isinstance(curve, SupersingularCurve) else "it needs a supersingular curve"


def form_of(curve: SupersingularCurve) -> PolynomialForm:
    return PolynomialForm(curve.characteristic, curve.m)


def framed(curve: SupersingularCurve, stages: Mapping[str, Any], checked: bool) -> tuple[Framing, Area]:
    """The stages in series behind the ports, and the area that this adds to theirs.

    If `checked`, the last stage's replies begin with the residues of the request's points.
    """
    form = form_of(curve)
    tests = {"curve_check": ResidueTest(RESIDUES, form.data_bits)} if checked else {}
    chain = {**stages, **tests}
    engine = Series(chain, form.data_bits) if len(chain) > 1 else next(iter(chain.values()))
    top = Framing(engine, form=form, group=curve.request_beats)
    return top, framing_area(form.data_bits) + Area(luts=sum(test.luts for test in tests.values()))


def digit_setting(curve: SupersingularCurve, settings: Mapping[str, str]) -> int | None:
    return integer(settings, "digit", None, 1, min(curve.m, MAX_LEAF))


def serial_processor(
    curve: SupersingularCurve,
    task: Task,
    digit: int,
    linear: Sequence[LinearUnit],
    depth: int,
) -> SerialProcessor:
    """A digit-serial multiplier and the linear units, which take turns at one register file's ports."""
    units: list[SerialMultiplier | LinearUnit] = [SerialMultiplier(curve.field, digit, depth), *linear]
    lane = Lane(tuple(unit.description for unit in units))
    program = compile_task(task, Machine(number_format(curve.field), (lane,)))
    area = processor_logic(program.machine, LUT_INPUTS) + processor_memory(program)
    area += Area(sum(unit.luts for unit in units), sum(unit.flip_flops for unit in units))
    return SerialProcessor(Processor(program, [units], form_of(curve).data_bits), digit, area)
