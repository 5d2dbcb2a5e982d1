"""BN processors that compute in base z: Fan's hybrid multiplier, and the two forms of MIPMM."""

from functools import partial

from pairsmith.compiler import compile_task
from pairsmith.cores.core import Architecture, Core, Options
from pairsmith.cores.prime import FORWARDING_SETTING, forwardings, prime_core
from pairsmith.cores.prime_design import FORWARDING_WORTHWHILE, ProcessorPlan
from pairsmith.cores.prime_programs import TUNING_SETTINGS, ProgramTuning, ProgramVariants
from pairsmith.cores.target import DEPTH_SETTING
from pairsmith.curves import Curve, PrimeCurve
from pairsmith.gateware.hybrid import arithmetic


def _objection(kind: str, curve: Curve) -> str | None:
    if not isinstance(curve, PrimeCurve) or curve.family != "bn":
        return "it serves BN curves only"
    return arithmetic.objection(curve.z, kind)


def _design(kind: str, curve: Curve, options: Options) -> Core:
    assert isinstance(curve, PrimeCurve)
    programs = ProgramVariants(curve, options, ProgramTuning.read(options.settings))
    style = programs.style(is_multiplier_bound=True)
    clocks = options.clocks()
    # A slower clock saves too few cycles to pay, and there is no budget that it could help to meet.
    clock = next(iter(clocks))
    units = arithmetic.hybrid_arithmetic(curve.z, kind, clock)
    lanes = [((units.multiplier, units.adder, units.converter), 2)]

    def cost(design: ProcessorPlan) -> float:
        """The machine is the same whatever the checks, so that they can be compared."""
        handicap = FORWARDING_WORTHWHILE**-3 if design.forwarding else 1
        return design.cost(compile_task(programs.pairing("full", style), design.machine)) * handicap

    design = min(
        (ProcessorPlan(units.format, clock, lanes, forwarding=n) for n in forwardings(options.settings)),
        key=cost,
    )
    program, tuning = programs.best(style, design.machine, fits=lambda _: True)
    chosen = {**clocks[design.clock], "forwarding": design.forwarding, **tuning._asdict()}
    return prime_core(curve, options, design, program, chosen)


ARCHITECTURES = tuple(
    Architecture(
        kind,
        summary,
        DEPTH_SETTING | FORWARDING_SETTING | TUNING_SETTINGS,
        partial(_objection, kind),
        partial(_design, kind),
        published=lambda _: {"batch": "1"},
    )
    for kind, summary in {
        "hmm": "Fan's processor, with a hybrid modular multiplier: a product every 5 cycles",
        "mipmm": "the same processor, with a five-term Karatsuba on one multiplier core",
        "mipmm-serial": "the same again, on fewer DSPs that each product uses more often",
    }.items()
)
