"""The two clocks of a folder that was built with `--bus-mhz`."""

from dataclasses import dataclass
from math import ceil

from pairsmith.export.manifest import CoreManifest, Manifest
from pairsmith.gateware.bus.crossing import crossing_paths
from pairsmith.gateware.bus.crossing_guard import LOST_CODE


@dataclass(frozen=True)
class Clocks:
    core_mhz: float
    bus_mhz: float
    constraints: str
    """The file that has those of the crossing alone."""

    paths = tuple(crossing_paths())
    lost_code = LOST_CODE

    def core_half_period(self, bus_period: float) -> str:
        """In a simulation whose bus has that period: both in nanoseconds, to the picosecond."""
        return f"{max(bus_period * self.bus_mhz / self.core_mhz / 2, 0.001):.3f}"


def two_clocks(manifest: Manifest) -> Clocks | None:
    if isinstance(manifest, CoreManifest) and manifest.bus_mhz and manifest.mhz:
        return Clocks(manifest.mhz, manifest.bus_mhz, f"vivado/{manifest.top}_crossing.xdc")
    return None


def slowdown(manifest: Manifest) -> int:
    """What turns a time-out for one clock into one in the bus's cycles: 1, unless the core is the slower."""
    clocks = two_clocks(manifest)
    return ceil(clocks.bus_mhz / clocks.core_mhz) if clocks else 1
