"""Lay a loop out as a datapath of its own, around one pipelined multiplier that never waits.

`body` traces one iteration; `timing` finds the shortest period at which iterations can start; `search`
looks for the `binding` of steps to units with the least `cost`; `layout` turns that into units, registers
and control signals.
"""

from pairsmith.gateware.eta.modulo.layout import Layout, lay_out

__all__ = ["Layout", "lay_out"]
