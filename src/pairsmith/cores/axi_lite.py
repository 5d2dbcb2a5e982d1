"""A core behind AXI4-Lite registers."""

from collections.abc import Mapping
from dataclasses import replace

from pairsmith.cores.core import Core
from pairsmith.gateware.bus.axi_lite import AxiLiteCore, axi_lite_area
from pairsmith.gateware.bus.crossing import Crossing
from pairsmith.gateware.bus.crossing_guard import CrossingGuard, guard_area
from pairsmith.gateware.bus.registers import Register


def behind_axi_lite(core: Core, registers: Mapping[str, Register]) -> Core:
    if isinstance(core.top, Crossing):
        estimate = core.estimate.plus(guard_area(core.data_bits))
        core = replace(core, top=CrossingGuard(core.top), estimate=estimate)
    top = AxiLiteCore(core.top, registers, wipes=core.wipe_cycles is not None)
    return replace(core, top=top, estimate=core.estimate.plus(axi_lite_area(core.data_bits)))
