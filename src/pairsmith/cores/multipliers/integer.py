"""What the multipliers for prime fields share."""

from collections.abc import Callable, Mapping

from pairsmith.cores.core import Estimate, Multiplier
from pairsmith.cores.target import Target
from pairsmith.devices import Clock
from pairsmith.gateware.arithmetic.circuit import UnitPlan
from pairsmith.gateware.multiplier_ports import MultiplierPorts


def fastest(target: Target, plan_for: Callable[[Clock], UnitPlan]) -> UnitPlan:
    """Of the target's clocks, the plan with the least time from one product to the next."""

    def time(plan: UnitPlan) -> float:
        return plan.description.operations[0].interval * plan.clock.period

    best, *slower = target.clocks()
    plan = plan_for(best)
    for clock in slower:
        if time(other := plan_for(clock)) >= time(plan):
            break
        plan = other
    return plan


def alone(
    plan: UnitPlan, target: Target, settings: Mapping[str, str], layout: Mapping[str, object]
) -> Multiplier:
    top, clock = MultiplierPorts(plan.build()), plan.clock
    period = max(plan.period, Clock.fastest(clock.family).period)
    estimate = Estimate(plan.area, clock.family.lut_inputs, period, clock.mhz)
    return Multiplier(
        top,
        top.operand_bits,
        top.latency,
        top.interval,
        {**settings, **target.clocks()[clock]},
        layout,
        estimate,
    )
