"""The clock of logic in characteristics 2 and 3, whose cost model counts levels of four-input LUTs."""

from pairsmith.cores.core import Estimate
from pairsmith.cores.target import Target
from pairsmith.devices import Area, Clock
from pairsmith.gateware.eta.polynomial.gates import LUT_INPUTS

_FIRST_FANOUT, _FANOUT = 25, 4


def period_of(target: Target, depth: int) -> float:
    """Of a stage this deep. A register feeds a row of products, and each LUT after it a few others."""
    delays = target.family.delays
    wires = delays.wire(_FIRST_FANOUT) + (depth - 1) * delays.wire(_FANOUT)
    return delays.flip_flop + wires + depth * delays.lut + delays.setup


def estimate(target: Target, area: Area, depth: int, *, in_core: bool) -> Estimate:
    """Its stages are fixed, so its clock is the one that it is expected to reach."""
    period = max(period_of(target, depth), Clock.fastest(target.family).period * in_core)
    return Estimate(area, LUT_INPUTS, period, Clock.within(target.family, period - 1e-6).mhz)
