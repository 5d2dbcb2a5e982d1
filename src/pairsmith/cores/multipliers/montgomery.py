"""The Montgomery multiplier alone, for any prime field."""

from collections.abc import Iterator, Mapping

from pairsmith.cores.core import Multiplier, MultiplierArchitecture
from pairsmith.cores.multipliers.integer import alone
from pairsmith.cores.settings import MOST_DSPS, MOST_LUTS, integer
from pairsmith.cores.target import DEPTH_SETTING, Target
from pairsmith.curves import Field, PrimeField
from pairsmith.devices import XC7, Area, Clock
from pairsmith.gateware.montgomery import least_dsps, plan

DEFAULT_DSPS = 220

_SETTINGS = {
    "dsps": f"the most DSPs to use; fewer make the interval longer (default {DEFAULT_DSPS})",
    "luts": "the most LUTs to use, by the cost model",
    **DEPTH_SETTING,
}


def _design(field: Field, target: Target) -> Multiplier:
    assert isinstance(field, PrimeField)
    dsps = integer(target.settings, "dsps", DEFAULT_DSPS, 0, MOST_DSPS)
    budget = Area(luts=integer(target.settings, "luts", MOST_LUTS, 0, MOST_LUTS), dsps=dsps)
    budget = budget.cut_to(target.part.capacity) if target.part else budget
    # The clock changes neither the interval nor, by much, the LUTs. So the fastest gives the least time.
    chosen = plan(field.p, next(iter(target.clocks())), budget.dsps, luts=budget.luts)
    bits = chosen.format.word_bits
    layout = {
        "p": hex(field.p),
        "factor": hex(chosen.format.factor),
        "radix": str(1 << bits),
        "digits": [bits],
        "signed": True,
    }
    return alone(chosen.unit, target, {"dsps": str(budget.dsps), "luts": str(budget.luts)}, layout)


def _candidates(field: Field) -> Iterator[Mapping[str, str]]:
    assert isinstance(field, PrimeField)
    least = least_dsps(field.p, Clock.fastest(XC7))
    for rows in (1, 2, 3, 4, 6, 8, 12, 18, 27):
        yield {"dsps": str(least * rows)}


def _objection(field: Field) -> str | None:
    return None if isinstance(field, PrimeField) else "it needs a prime field"


ARCHITECTURES = (
    MultiplierArchitecture(
        "montgomery",
        "Montgomery multiplier for any prime, folded to fit a DSP budget",
        _SETTINGS,
        _objection,
        _design,
        _candidates,
        budget=Area(luts=MOST_LUTS, dsps=DEFAULT_DSPS),
    ),
)
