"""The clock that gateware is pipelined for."""

from dataclasses import dataclass
from functools import cached_property

from pairsmith.devices.families import Family

DEPTHS = range(4, 9)
"""The values of `--set depth`."""
_MHZ_STEP = 5
_USUAL_FANOUT = 6


@dataclass(frozen=True)
class Clock:
    family: Family
    mhz: float

    @cached_property
    def period(self) -> float:
        """In picoseconds."""
        return 1e6 / self.mhz

    @staticmethod
    def fastest(family: Family) -> "Clock":
        """A processor has two paths that take no register: a RAM into a LUT, and a flag that steers words."""
        delays = family.delays
        from_ram = delays.ram_out + delays.wire(1) + delays.block_wire + delays.lut
        steering = delays.flip_flop + delays.longest_wire + 2 * delays.lut + delays.wire(1)
        return Clock.within(family, max(from_ram, steering) + delays.setup)

    @staticmethod
    def of_depth(family: Family, depth: int) -> "Clock":
        """The least depth is the fastest clock, and each further level adds a LUT and its wire."""
        level = family.delays.lut + family.delays.wire(_USUAL_FANOUT)
        return Clock.within(family, Clock.fastest(family).period + (depth - DEPTHS[0]) * level - 1e-6)

    @staticmethod
    def within(family: Family, period: float) -> "Clock":
        """The fastest round clock that leaves this many picoseconds."""
        return Clock(family, max(int(1e6 / period) // _MHZ_STEP, 1) * _MHZ_STEP)
