"""A core on a clock of its own."""

from dataclasses import replace
from math import ceil

from pairsmith.cores.core import Core
from pairsmith.gateware.bus.crossing import RECOVERY_CYCLES, Crossing, crossing_area


def on_its_own_clock(core: Core, mhz: float, bus_mhz: float) -> Core:
    """Its figures stay in cycles of its own clock. A wipe also waits for the reset to cross."""
    recovery = RECOVERY_CYCLES + ceil(RECOVERY_CYCLES * mhz / bus_mhz)
    return replace(
        core,
        top=Crossing(core.top),
        estimate=core.estimate.plus(crossing_area(core.data_bits)),
        wipe_cycles=core.wipe_cycles and core.wipe_cycles + recovery,
    )
