"""The FPGA and the clock that a design is for."""

import reprlib
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from numbers import Real
from typing import cast

from pairsmith.cores.settings import integer
from pairsmith.devices import DEPTHS, PARTS, XC7, Area, Clock, Family, Part, find_part
from pairsmith.errors import InputError

DEPTH_SETTING = {
    "depth": "another way to give --mhz, from 4 to 8: 4 is the fastest clock, and each more adds a LUT"
}
LEAST_MHZ = 1
_TOLERANCE = 1.03
"""A design meets a clock if its estimated period is at most this many times as long."""


def check_mhz(option: str, given: object, most: float = inf) -> None:
    """Refuse what is no frequency. From Python it may be of any type."""
    limits = f"from {LEAST_MHZ} {'up' if most == inf else f'to {most}'}"
    if isinstance(given, bool) or not isinstance(given, Real):
        raise InputError(f"{option} must be a number {limits}, not {reprlib.repr(given)}")
    if not LEAST_MHZ <= (mhz := cast(float, given)) <= min(most, sys.float_info.max):
        shown = f"{mhz:.12g}" if isinstance(mhz, float) else reprlib.repr(mhz)
        raise InputError(f"{option} must be a number {limits}, not {shown}")


@dataclass(frozen=True, kw_only=True)
class Target:
    """The choices that cores and multipliers share."""

    settings: Mapping[str, str] = field(default_factory=dict)
    """The `--set` pairs. Their keys are known; the architecture checks their values."""
    device: str | None = None
    mhz: float | None = None

    def __post_init__(self) -> None:
        if self.mhz is not None:
            check_mhz("--mhz", self.mhz)
        if self.mhz is not None and "depth" in self.settings:
            raise InputError("--mhz and --set depth both choose the clock; give only one")

    @property
    def part(self) -> Part | None:
        return None if self.device is None else find_part(self.device)

    @property
    def family(self) -> Family:
        return self.part.family if self.part else XC7

    def clocks(self) -> dict[Clock, dict[str, str]]:
        """Those that an integer design may be pipelined for, fastest first, each with its `--set` pair."""
        if self.mhz is not None:
            self.check_clock(Clock.fastest(self.family).period)
            return {Clock(self.family, min(self.mhz, Clock.fastest(self.family).mhz)): {}}
        given = integer(self.settings, "depth", None, DEPTHS[0], DEPTHS[-1])
        return {
            Clock.of_depth(self.family, depth): {"depth": str(depth)}
            for depth in ([given] if given else DEPTHS)
        }

    def check_clock(self, period: float) -> None:
        """Refuse a clock that a design of this estimated period, its best, cannot meet."""
        if self.mhz is not None and period > _TOLERANCE * 1e6 / self.mhz:
            raise InputError(
                f"--mhz {self.mhz:g} cannot be met on {self.device or f'the {self.family.title}'};"
                f" the most that this design can do is --mhz {int(1e6 / period + 1e-6)}"
            )

    def check_fit(self, area: Area) -> None:
        """Refuse a part that is too small for a design of this estimated area."""
        if self.part and area.excess(self.part.capacity):
            larger = [
                part
                for part in PARTS.values()
                if part.family is self.family and not area.excess(part.capacity)
            ]
            least = min(larger, key=lambda part: part.capacity.luts, default=None)
            advice = (
                f"{least.name} would hold it"
                if least
                else f"no {self.family.title} part that pairsmith knows would hold it"
            )
            raise InputError(
                f"the design does not fit {self.part.name}:"
                f" it needs about {area.excess_text(self.part.capacity)}; {advice}"
            )
