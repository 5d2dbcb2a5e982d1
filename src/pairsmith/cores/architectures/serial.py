"""`--arch serial`: a whole ηT or Tate pairing as one program, on one digit-serial multiplier."""

from collections.abc import Iterator, Mapping
from functools import partial

from pairsmith.compiler.activity import activity
from pairsmith.cores import eta
from pairsmith.cores.core import Architecture, Core, Options
from pairsmith.cores.multipliers.polynomial import SWEPT_DIGITS
from pairsmith.cores.polynomial_timing import estimate
from pairsmith.curves import Curve, SupersingularCurve
from pairsmith.formulas.eta import pairing_task
from pairsmith.gateware.eta.polynomial import LinearUnit

DEFAULT_DIGITS = {2: 8, 3: 4}
"""By characteristic: about where the multiplier grows as large as the rest of the core."""
STEP_DEPTH = 4
"""The LUT levels in a stage of the multiplier."""


def _design(curve: Curve, options: Options) -> Core:
    assert isinstance(curve, SupersingularCurve)
    digit = eta.digit_setting(curve, options.settings) or min(DEFAULT_DIGITS[curve.characteristic], curve.m)
    checked = options.checks == "curve"
    task = pairing_task(curve, options.pairing, checked)
    processor, _, area = eta.serial_processor(curve, task, digit, [LinearUnit(curve.field)], STEP_DEPTH)
    top, framing = eta.framed(curve, {"processor": processor}, checked)
    return Core(
        top=top,
        data_bits=top.data_bits,
        packet_beats=(curve.request_beats, curve.reply_beats),
        latency=processor.latency + top.LATENCY,
        interval=processor.interval,
        settings={"digit": str(digit)},
        busy=processor.busy,
        estimate=estimate(options, area + framing, STEP_DEPTH, in_core=True),
        activity=partial(activity, processor.program),
        program=processor.program,
    )


def _candidates(curve: Curve) -> Iterator[Mapping[str, str]]:
    assert isinstance(curve, SupersingularCurve)
    return ({"digit": str(digit)} for digit in SWEPT_DIGITS if digit <= curve.m)


ARCHITECTURES = (
    Architecture(
        "serial",
        "a small processor with one digit-serial multiplier (Page and Smart)",
        {"digit": "coefficients that the multiplier takes each cycle; 1 is bit-serial"},
        eta.objection,
        _design,
        _candidates,
    ),
)
