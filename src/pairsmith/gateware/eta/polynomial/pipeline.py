"""Where the registers of a netlist go, and what the whole then costs."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from pairsmith.gateware.eta.polynomial.mapping import InputPort, LutCell, LutNetlist, Wire


@dataclass(frozen=True, eq=False)
class Pipeline:
    """A netlist with a rank of registers after each of the LUT levels in `cuts`, which ascend."""

    netlist: LutNetlist
    cuts: tuple[int, ...] = ()

    @classmethod
    def balanced(cls, netlist: LutNetlist, stages: int) -> "Pipeline":
        """`stages` ranks, the last at the result, for the least depth and then the least area.

        Synthesis spends LUTs on the deepest stages to speed them up, so their LUTs count with the flip-flops.
        """
        if stages == 0:
            return cls(netlist)
        levels, widths = netlist.levels, _widths(netlist)
        depth, luts = -(-levels // stages), [0] * (levels + 1)
        for cell in netlist.cells:
            luts[cell.level] += cell.luts
        best: dict[int, tuple[int, tuple[int, ...]]] = {0: (0, ())}
        for _ in range(stages):
            reached: dict[int, list[tuple[int, tuple[int, ...]]]] = {}
            for last, (cost, cuts) in best.items():
                for cut in range(last + (stages <= levels), min(last + depth, levels) + 1):
                    hurried = sum(luts[last + 1 : cut + 1]) if cut - last == depth else 0
                    reached.setdefault(cut, []).append((cost + widths[cut] + hurried, (*cuts, cut)))
            best = {cut: min(ways) for cut, ways in reached.items()}
        return cls(netlist, best[levels][1])

    def stage(self, driver: LutCell | InputPort) -> int:
        """The ranks before a cell, or before a port that arrives late."""
        late = isinstance(driver, InputPort) and driver.level > 0
        return bisect_left(self.cuts, driver.level + late)

    def is_kept(self, cell: LutCell) -> bool:
        """Whether synthesis must keep a cell's outputs. To save LUTs, it would make a stage deeper."""
        stage = self.stage(cell)
        low, high = (0, *self.cuts, self.netlist.levels)[stage : stage + 2]
        # Sums of bits gain the most from wider LUTs, so two levels of them may still merge.
        spacing = 2 if len(self.netlist.result[0]) == 1 else 1
        return cell.level < high and (cell.level - low) % spacing == 0

    @property
    def latency(self) -> int:
        return len(self.cuts)

    @property
    def depth(self) -> int:
        """LUT levels in the deepest stage."""
        return max(high - low for low, high in pairwise((0, *self.cuts, self.netlist.levels)))

    @property
    def luts(self) -> int:
        return self.netlist.luts

    @property
    def flip_flops(self) -> int:
        widths = _widths(self.netlist)
        return sum(widths[min(cut, len(widths) - 1)] for cut in self.cuts)


def _readers(netlist: LutNetlist) -> Iterator[tuple[LutCell | InputPort, int, set[int]]]:
    """For each stretch of lanes that is read alike: its driver, its width, and its readers' levels."""
    reads: dict[tuple[LutCell | InputPort, int], set[tuple[int, int, int]]] = {}

    def read(wires: Sequence[Wire], level: int) -> None:
        for wire in wires:
            for driver, output, start, lanes in wire:
                reads.setdefault((driver, output), set()).add((start, start + lanes, level))

    for cell in netlist.cells:
        read(cell.pins, cell.level)
    end = netlist.levels + 1
    for digit in netlist.result:
        read(digit, end)
    for (driver, _), spans in reads.items():
        edges = sorted({edge for span in spans for edge in span[:2]})
        levels: list[set[int]] = [set() for _ in edges[1:]]
        for low, high, level in spans:
            for index in range(bisect_left(edges, low), bisect_left(edges, high)):
                levels[index].add(level)
        for (low, high), readers in zip(pairwise(edges), levels, strict=True):
            if readers:
                yield driver, high - low, readers


def _widths(netlist: LutNetlist) -> list[int]:
    """The flip-flops that a cut after each level would take."""
    changes = [0] * (netlist.levels + 2)
    for driver, lanes, levels in _readers(netlist):
        changes[driver.level] += lanes
        changes[max(levels)] -= lanes
    return list(accumulate(changes))
