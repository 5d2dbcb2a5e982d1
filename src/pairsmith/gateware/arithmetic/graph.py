"""Everything that some nets depend on, with its area and its clock period."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from pairsmith.devices import Area, Family
from pairsmith.gateware.arithmetic.bits import ones
from pairsmith.gateware.arithmetic.net import Cell, Net
from pairsmith.gateware.arithmetic.pipeliner import cell_period

SHIFT_REGISTER_CYCLES = 3
"""Synthesis turns a delay this long from flip-flops into one LUT a bit."""


class CellGraph:
    def __init__(self, family: Family, outputs: Sequence[Net]) -> None:
        self._family, self.outputs = family, outputs
        self._read: dict[Cell, int] = defaultdict(int)
        """The bits of each cell that anything reads, other than its delay."""
        self._read_outside_dsps: set[Cell] = set()
        self._found: dict[Cell, None] = {}
        waiting = [(net, False) for net in outputs]
        while waiting:
            net, by_dsp = waiting.pop()
            for wires in net.slices:
                cell: Cell | None = wires.cell
                self._read[wires.cell] |= ones(wires.length, wires.start)
                if not by_dsp:
                    self._read_outside_dsps.add(wires.cell)
                while cell and cell not in self._found:
                    self._found[cell] = None
                    waiting += [(source, cell.dsps > 0) for source in cell.inputs]
                    cell = cell.earlier
        self.cells = list(reversed(self._found))
        self.live: dict[Cell, int] = {}
        """The bits of each cell that anything reads, then or from a delay."""
        self.kept = {cell for cell in self._found if cell.kept}
        self._in_shift_registers: set[Cell] = set()
        for cell in self._found:
            if cell.earlier is None:
                self._plan_delays(cell)

    def with_delays(self, cell: Cell) -> list[Cell]:
        """A cell, and its delays up to the last that is read."""
        row = [cell]
        while (later := row[-1].later) and later in self._found:
            row.append(later)
        return row

    def _plan_delays(self, root: Cell) -> None:
        """A shift register in a LUT is slow to enter and to leave, so it has flip-flops at its ends."""
        row, live = self.with_delays(root), 0
        for cell in reversed(row):
            live = self.live[cell] = live | self._read[cell]
        delays = row[1:]
        if len(delays) >= SHIFT_REGISTER_CYCLES and self._family.shift_register_bits:
            self.kept.update(cell for cell in delays if cell in self._read_outside_dsps)
            if not root.registered:
                self.kept.add(delays[0])
            for kept, stretch in groupby(delays, self.kept.__contains__):
                if not kept and len(cells := list(stretch)) >= SHIFT_REGISTER_CYCLES:
                    self._in_shift_registers.update(cells)

    @cached_property
    def area(self) -> Area:
        """An estimate, but for the DSPs."""
        luts = ffs = 0.0
        for cell in self.cells:
            bits = self.live[cell].bit_count()
            if cell in self._in_shift_registers:
                luts += bits * (cell.earlier not in self._in_shift_registers)
            elif cell.registered and not cell.in_dsp and (cell.logic or cell.earlier):
                ffs += bits
            luts += cell.luts * min(self.live[cell].bit_length() / cell.span.width, 1)
        return Area(round(luts), round(ffs), sum(cell.dsps for cell in self.cells))

    @cached_property
    def period(self) -> float:
        """Of the slowest cell, in picoseconds. Only a loop can make it longer than the clock's."""
        return max(cell_period(cell, self._family.delays) for cell in self.cells)
