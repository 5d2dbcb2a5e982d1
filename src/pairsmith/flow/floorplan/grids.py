"""Where an ECP5 has its sites, as nextpnr names them, and which rows to close to its placer."""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

LUT_SITES = [f"SLICE{letter}.K{half}" for half in "01" for letter in "ABCD"]
FLIP_FLOP_SITES = [f"SLICE{letter}.FF{half}" for half in "01" for letter in "ABCD"]
LUTS_IN_A_TILE = len(LUT_SITES)

_MEAN_FILL = 0.58
"""Of the sites in the open rows. Long carry chains need the slack."""
_MOST_CLOSED = 0.5
"""Of the rows. More would only lengthen the wires."""


class Site(NamedTuple):
    column: int
    row: int
    name: str

    @property
    def bel(self) -> str:
        return f"X{self.column}/Y{self.row}/{self.name}"


@dataclass(frozen=True)
class Grid:
    columns: range
    rows: range
    dsp_rows: tuple[int, ...]
    ram_rows: tuple[int, ...]
    block_columns: tuple[int, ...]
    """Where each group of four DSPs, or of four block RAMs, starts."""

    @property
    def logic_rows(self) -> list[int]:
        return [row for row in self.rows if row not in self.dsp_rows + self.ram_rows]

    @property
    def block_sites(self) -> dict[str, list[Site]]:
        """By the resource that they hold, as `Usage` names it."""
        dsps = itertools.product(self.block_columns, (0, 1, 4, 5), self.dsp_rows)
        rams = itertools.product(self.block_columns, range(4), self.ram_rows)
        return {
            "dsps": [Site(start + step, row, f"MULT18_{step}") for start, step, row in dsps],
            "bram_kbits": [Site(start + 2 * index, row, f"EBR{index}") for start, index, row in rams],
        }

    def closed_rows(self, demand: int) -> list[int]:
        """The rows that `demand` LUTs or flip-flops leave over: first those beside the crowded DSPs."""
        rows = self.logic_rows
        needed = demand / (_MEAN_FILL * LUTS_IN_A_TILE * len(self.columns))
        count = int(max(0, min(len(rows) - needed, _MOST_CLOSED * len(rows))))
        beside = [row + side for row in self.dsp_rows for side in (-1, 1)][:count]
        others = [row for row in rows if row not in beside]
        spaced = count - len(beside)
        return beside + [others[len(others) * (2 * index + 1) // (2 * spaced)] for index in range(spaced)]


GRIDS = {
    "LFE5U-25F": Grid(range(2, 71), range(2, 49), (13,), (25, 37), (4, 13, 22, 33, 42, 51, 60)),
    "LFE5U-45F": Grid(
        range(2, 89), range(2, 70), (22, 46), (10, 34, 58), (*range(4, 32, 9), *range(42, 79, 9))
    ),
    "LFE5U-85F": Grid(
        range(2, 125), range(2, 94), (10, 34, 58), (22, 46, 70, 82), (*range(4, 59, 9), *range(69, 115, 9))
    ),
}
