"""What the cores for supersingular curves share: a one-lane processor, and the framing."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pairsmith.compiler import compile_task
from pairsmith.cores.multipliers.polynomial import MAX_LEAF
from pairsmith.cores.settings import integer
from pairsmith.curves import Curve, SupersingularCurve
from pairsmith.formulas.eta.checks import RESIDUES
from pairsmith.formulas.task import Task
from pairsmith.gateware.framing import Framing, PolynomialForm
from pairsmith.gateware.polynomial import LinearUnit, SerialMultiplier, number_format
from pairsmith.gateware.processor import GatewareLane, Processor, machine_of
from pairsmith.gateware.processor.cost import processor_luts
from pairsmith.gateware.residues import ResidueTest
from pairsmith.gateware.series import Series


class SerialProcessor(NamedTuple):
    gateware: Processor
    digit: int
    luts: int


def objection(curve: Curve) -> str | None:
    return None if isinstance(curve, SupersingularCurve) else "it needs a supersingular curve"


def form_of(curve: SupersingularCurve) -> PolynomialForm:
    return PolynomialForm(curve.characteristic, curve.m)


def framed(curve: SupersingularCurve, stages: Mapping[str, Any], checked: bool) -> tuple[Framing, int]:
    """The stages in series behind the ports, and the LUTs that this adds to theirs.

    If `checked`, the last stage's replies begin with the residues of the request's points.
    """
    form = form_of(curve)
    tests = {"curve_check": ResidueTest(RESIDUES, form.data_bits)} if checked else {}
    chain = {**stages, **tests}
    engine = Series(chain, form.data_bits) if len(chain) > 1 else next(iter(chain.values()))
    top = Framing(engine, form=form, group=curve.request_beats)
    return top, top.luts + sum(test.luts for test in tests.values())


def digit_setting(curve: SupersingularCurve, settings: Mapping[str, str]) -> int | None:
    return integer(settings, "digit", None, 1, min(curve.m, MAX_LEAF))


def serial_processor(
    curve: SupersingularCurve, task: Task, digit: int, linear: Sequence[LinearUnit]
) -> SerialProcessor:
    """A digit-serial multiplier and the linear units, which take turns at one register file's ports."""
    units: list[SerialMultiplier | LinearUnit] = [SerialMultiplier(curve.field, digit), *linear]
    lanes, data_bits = [GatewareLane(units)], form_of(curve).data_bits
    processor = Processor(compile_task(task, machine_of(number_format(curve.field), lanes)), lanes, data_bits)
    luts = processor_luts(processor.program.machine, lut_inputs=4) + sum(unit.luts for unit in units)
    return SerialProcessor(processor, digit, luts)
