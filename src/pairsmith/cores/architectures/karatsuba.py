"""`--arch karatsuba`: a Miller loop on a pipelined multiplier, and the final exponentiation beside it."""

from collections.abc import Iterator, Mapping
from functools import partial

from pairsmith.cores import eta, eta_exponent
from pairsmith.cores.core import Architecture, Core, MillerDatapath, Options
from pairsmith.cores.multipliers.polynomial import KARATSUBA_SETTINGS, karatsuba_candidates, plan_karatsuba
from pairsmith.cores.polynomial_timing import estimate
from pairsmith.cores.settings import integer
from pairsmith.curves import Curve, PolynomialField, SupersingularCurve
from pairsmith.formulas.eta import exponent_task, miller_loop
from pairsmith.gateware.eta.miller import MillerCoprocessor, RequestBypass
from pairsmith.gateware.eta.miller.datapath import unit_latencies
from pairsmith.gateware.eta.modulo import plan_datapath
from pairsmith.gateware.eta.modulo.activity import loop_activity
from pairsmith.gateware.eta.polynomial import KaratsubaMultiplier

PUBLISHED_STAGES = {2: 5, 3: 7}
"""By characteristic. They are also the most that the loop keeps busy."""
DEFAULT_STAGES = {2: 4, 3: 7}
"""In characteristic 2 the fifth only adds flip-flops. In characteristic 3, products that come late wait in
fewer registers outside the multiplier."""
DEFAULT_EFFORT = 60
"""For words of `FULL_EFFORT_BITS` or more. Narrower ones have fewer LUTs to save, and get less."""
FULL_EFFORT_BITS = 128
MAX_EFFORT = 10_000
MOVES_PER_EFFORT = 1000


def _design(curve: Curve, options: Options) -> Core:
    assert isinstance(curve, SupersingularCurve)
    field, settings, data_bits = curve.field, options.settings, eta.form_of(curve).data_bits
    exponent_plan = eta_exponent.ExponentPlan.from_settings(curve, settings)
    usual_effort = round(DEFAULT_EFFORT * min(1, field.element_bits / FULL_EFFORT_BITS))
    effort = integer(settings, "effort", usual_effort, 0, MAX_EFFORT)
    plan = plan_karatsuba(field, settings, DEFAULT_STAGES[curve.characteristic])

    multiplier = KaratsubaMultiplier(field, plan)
    loop = miller_loop(curve, options.pairing, options.as_published)
    latencies = unit_latencies(field, multiplier)
    datapath = plan_datapath(
        loop, curve.request_beats, curve.characteristic, latencies, effort * MOVES_PER_EFFORT
    )
    miller = MillerCoprocessor(field, datapath, multiplier, data_bits)
    checked = options.checks == "curve"
    task_with = partial(exponent_task, curve, loop, miller.order, checked=checked)
    (exponent, _, exponent_area), exponent_settings = exponent_plan.build(task_with, miller.interval)
    first = RequestBypass(miller, curve.request_beats, field.element_bits) if checked else miller
    top, framing = eta.framed(curve, {"miller": first, "exponent": exponent}, checked)

    # The processor's latency counts from its first beat, as though the others came right behind it.
    handover = miller.latency + 1 - exponent.program.loading_ticks(exponent.program.starts[0].head)
    interval = max(miller.interval, exponent.interval)
    busy = {"miller_multiplier": datapath.products * datapath.iterations / interval}
    busy |= {
        f"exponent_{unit}": share * exponent.interval / interval for unit, share in exponent.busy.items()
    }
    return Core(
        top=top,
        data_bits=data_bits,
        packet_beats=(curve.request_beats, curve.reply_beats),
        latency=handover + exponent.latency + top.LATENCY,
        interval=interval,
        settings={**plan.settings, **exponent_settings, "effort": str(effort)},
        busy={unit: round(share, 3) for unit, share in busy.items()},
        estimate=estimate(options, first.area + exponent_area + framing, multiplier.depth, in_core=True),
        activity=partial(loop_activity, datapath, miller.first_cycle, exponent.program, handover),
        program=exponent.program,
        miller_datapath=MillerDatapath(loop, datapath, latencies),
    )


def _published(curve: Curve) -> Mapping[str, str]:
    """Karatsuba on polynomials with schoolbook leaves, and the double cubing or the triple squaring."""
    assert isinstance(curve, SupersingularCurve)
    return {
        "stages": str(PUBLISHED_STAGES[curve.characteristic]),
        "form": "polynomial",
        "leaves": "products",
        "stride": str(eta_exponent.DEFAULT_STRIDES[curve.characteristic]),
    }


def _candidates(curve: Curve) -> Iterator[Mapping[str, str]]:
    assert isinstance(curve, SupersingularCurve)
    yield from ({"splits": splits} for splits in _nearby_splits(curve.field))
    yield from ({"stages": str(stages)} for stages in (3, 4, 5, 7))
    yield from ({"digit": str(digit)} for digit in (8, 12, 24) if digit <= curve.m)
    yield from ({"stride": str(stride)} for stride in (1, 4))


def _nearby_splits(field: PolynomialField) -> list[str]:
    """Those that the multiplier alone offers. A core takes seconds to design, so the rest is left open."""
    return list(dict.fromkeys(each["splits"] for each in karatsuba_candidates(field) if "splits" in each))


ARCHITECTURES = (
    Architecture(
        "karatsuba",
        "a Miller loop on a pipelined Karatsuba multiplier, beside its final exponentiation (Beuchat et al.)",
        KARATSUBA_SETTINGS
        | eta_exponent.SETTINGS
        | {"effort": "thousands of moves in the search for the Miller datapath with the fewest LUTs"},
        eta.objection,
        _design,
        _candidates,
        _published,
    ),
)
