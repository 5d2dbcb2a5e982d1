"""Lay a loop out as a datapath of its own, around one pipelined multiplier that never waits.

`body` traces one iteration; `timing` finds the shortest period at which iterations can start; `search`
looks for the `binding` of operations to units with the least `cost`; `plan` turns that into units,
registers and control signals.
"""

from pairsmith.gateware.eta.modulo.plan import DatapathPlan, plan_datapath

__all__ = ["DatapathPlan", "plan_datapath"]
