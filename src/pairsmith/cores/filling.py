"""How many engines a part or a budget holds, and how much of a part each may take."""

from bisect import bisect_left
from dataclasses import astuple, dataclass
from typing import Self

from pairsmith.cores.core import MOST_ENGINES, Core
from pairsmith.cores.engines import wrapper_area
from pairsmith.devices import Area, Part, in_luts_of

_FILLED_PERCENT = Area(luts=80, ffs=80, dsps=90, bram_kbits=90)
"""What `--cores max` takes of a part. The rest is for routing, and for the user's own logic."""
_BUS = Area(luts=2_000, ffs=4_000, bram_kbits=72)
"""Left for the bus wrapper, whichever it is, so that `--bus` never changes the engines."""


@dataclass(frozen=True)
class EngineSpace:
    """An area for engines and their wrapper. All areas here count LUTs of `lut_inputs`."""

    area: Area
    lut_inputs: int
    data_bits: int
    is_buffered: bool

    @classmethod
    def in_part(cls, part: Part, data_bits: int, is_buffered: bool, *, whole_part: bool = False) -> Self:
        """Within the limits of `--cores max`, or else all that the bus leaves."""
        area, inputs = part.capacity, part.family.lut_inputs
        if not whole_part:
            shares = zip(astuple(area), astuple(_FILLED_PERCENT), strict=True)
            area = Area(*(amount * percent // 100 for amount, percent in shares))
        return cls(area - in_luts_of(inputs, _BUS, 6), inputs, data_bits, is_buffered)

    @classmethod
    def for_engines_like(cls, engine: Core, part: Part, *, whole_part: bool = False) -> Self:
        return cls.in_part(part, engine.data_bits, engine.contexts is not None, whole_part=whole_part)

    def share(self, count: int) -> Area:
        """What each of this many engines may take."""
        wrapper = wrapper_area(self.data_bits, count, self.is_buffered)
        return (self.area - in_luts_of(self.lut_inputs, wrapper, 6)) // count

    def holds(self, engine: Area) -> int:
        """The most engines of this area, which may be none."""
        counts = range(MOST_ENGINES)
        return bisect_left(counts, True, key=lambda count: bool(engine.excess(self.share(count + 1))))

    def area_of(self, engine: Core) -> Area:
        return engine.estimate.area_in(self.lut_inputs)
