"""Arithmetic modulo any odd number, in Montgomery form, with sums that are reduced late."""

from pairsmith.gateware.montgomery.adder import LinearSums, adder
from pairsmith.gateware.montgomery.converter import converter
from pairsmith.gateware.montgomery.inverter import inverter
from pairsmith.gateware.montgomery.multiplier import MultiplierPlan, intervals, least_dsps, plan, plans
from pairsmith.gateware.montgomery.selector import selector

__all__ = [
    "LinearSums",
    "MultiplierPlan",
    "adder",
    "converter",
    "intervals",
    "inverter",
    "least_dsps",
    "plan",
    "plans",
    "selector",
]
