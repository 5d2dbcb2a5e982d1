"""A core behind AXI4-Lite registers."""

from collections.abc import Mapping
from dataclasses import replace

from pairsmith.cores.core import Core
from pairsmith.gateware.bus.axi_lite import AxiLiteCore, axi_lite_area
from pairsmith.gateware.bus.registers import Register


def behind_axi_lite(core: Core, registers: Mapping[str, Register]) -> Core:
    top = AxiLiteCore(core.top, registers, wipes=core.wipe_cycles is not None)
    return replace(core, top=top, estimate=core.estimate.plus(axi_lite_area(core.data_bits)))
