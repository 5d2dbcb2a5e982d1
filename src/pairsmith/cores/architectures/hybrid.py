"""BN processors that compute in base z: Fan's hybrid multiplier, and the two forms of MIPMM."""

from functools import partial

from pairsmith.cores.core import Architecture, Area, Core, Options
from pairsmith.cores.prime import TUNING_SETTINGS, Tuning, prime_core
from pairsmith.curves import Curve, PrimeCurve
from pairsmith.formulas.prime import Style, pairing_task
from pairsmith.gateware.hybrid import arithmetic
from pairsmith.gateware.processor import GatewareLane, machine_of
from pairsmith.gateware.processor.cost import processor_kbits, processor_luts


def _objection(kind: str, curve: Curve) -> str | None:
    if not isinstance(curve, PrimeCurve) or curve.family != "bn":
        return "it serves BN curves only"
    return arithmetic.objection(curve.z, kind)


def _design(kind: str, curve: Curve, options: Options) -> Core:
    assert isinstance(curve, PrimeCurve)
    tuning = Tuning.read(options.settings)
    style = Style(squarings=tuning.squarings, published=options.as_published)
    units = arithmetic.hybrid_arithmetic(curve.z, kind)
    lanes = [GatewareLane((units.multiplier, units.adder, units.converter))]
    task = pairing_task(curve, options.pairing, options.checks, options.exact, style)
    program = tuning.compile(task, machine_of(units.format, lanes))
    luts = units.multiplier.luts + units.adder.luts + units.converter.luts + processor_luts(program.machine)
    area = Area(luts, units.multiplier.dsps, processor_kbits(program))
    return prime_core(curve, options, program, lanes, tuning._asdict(), area)


ARCHITECTURES = tuple(
    Architecture(
        kind,
        summary,
        TUNING_SETTINGS,
        partial(_objection, kind),
        partial(_design, kind),
        published=lambda _: {},
    )
    for kind, summary in {
        "hmm": "Fan's processor, with a hybrid modular multiplier: a product every 5 cycles",
        "mipmm": "the same processor, with a five-term Karatsuba on one multiplier core",
        "mipmm-serial": "the same again, on fewer DSPs that each product uses more often",
    }.items()
)
