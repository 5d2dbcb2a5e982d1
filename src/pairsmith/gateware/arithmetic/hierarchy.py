"""The module that each cell of a graph lies in, and the cells that cross each module's border."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from pairsmith.gateware.arithmetic.net import Cell, Net
from pairsmith.gateware.arithmetic.section import Section, common_ancestor

LARGEST_MODULE = 160
"""In cells. The groups of a larger module become modules themselves."""
_SMALLEST_MODULE = 6


class Hierarchy:
    def __init__(self, unit: Section, cells: Sequence[Cell], outputs: Sequence[Net]) -> None:
        self.unit, self._cells = unit, cells
        self._readers: dict[Cell, list[Cell]] = defaultdict(list)
        for cell in cells:
            for source in cell.sources:
                if source is not cell:
                    self._readers[source].append(cell)
        self._outputs = {wires.cell for net in outputs for wires in net.slices}

        self._sections = {cell: section for cell in cells if (section := _own_section(cell))}
        # A delay is read by the next delay, so the latest cells find their places first.
        free = sorted((cell for cell in cells if cell not in self._sections), key=lambda cell: cell.cycle)
        for cell in reversed(free):
            self._sections[cell] = common_ancestor(self._reading_sections(cell))
        # A delay for several parts stays with its value, and leaves the module around them only wiring.
        for cell in free:
            if cell.earlier and self._sections[cell] in self._sections[cell.earlier].path:
                self._sections[cell] = self._sections[cell.earlier]

        self._sizes: Counter[Section] = Counter()
        """The cells of each section and of the groups in it."""
        for section in self._sections.values():
            for holder in reversed(section.path):
                self._sizes[holder] += 1
                if holder.is_module:
                    break

        self._paths: dict[Section, list[Section]] = {}
        self.inputs: dict[Section, list[Cell]] = defaultdict(list)
        self.outputs: dict[Section, list[Cell]] = defaultdict(list)
        self.visited: dict[Cell, set[Section]] = {}
        """The modules in which a cell has a signal."""
        self.reads: dict[Section, list[tuple[Cell, int]]] = defaultdict(list)
        """A module's inputs, each with a cycle on which the logic inside takes it."""
        for cell in cells:
            self._route(cell)
            self._note_reads(cell)

    def section(self, cell: Cell) -> Section:
        return self._sections[cell]

    def module(self, cell: Cell) -> Section:
        return self.modules_to(self._sections[cell])[-1]

    def modules_to(self, section: Section) -> list[Section]:
        """Those on the path from the unit down to a section."""
        if section not in self._paths:
            self._paths[section] = [holder for holder in section.path if self._is_module(holder)]
        return self._paths[section]

    def name(self, cell: Cell, *row: Cell) -> str:
        """The path to a cell, from the innermost module that holds it and the readers of `row`.

        With its delays in `row`, a value has one name on every cycle and in every module.
        """
        own = self._sections[cell]
        users = [own, *(section for each in row for section in self._reading_sections(each))]
        enclosing = self.modules_to(common_ancestor(users))[-1]
        return "_".join([*(section.name for section in own.path[len(enclosing.path) :]), cell.name])

    def _is_module(self, section: Section) -> bool:
        parent = section.parent
        if section.is_module or parent is None:
            return True
        is_crowded = self._is_module(parent) and self._sizes[parent] > LARGEST_MODULE
        return is_crowded and self._sizes[section] >= _SMALLEST_MODULE

    def _reading_sections(self, cell: Cell) -> list[Section]:
        return [self._sections[reader] for reader in self._readers[cell]] + [self.unit] * (
            cell in self._outputs
        )

    def _route(self, cell: Cell) -> None:
        home = self.modules_to(self._sections[cell])
        entered: dict[Section, None] = {}
        left: dict[Section, None] = {}
        for section in dict.fromkeys(self._reading_sections(cell)):
            reader = self.modules_to(section)
            entered |= dict.fromkeys(module for module in reader if module not in home)
            left |= dict.fromkeys(module for module in home if module not in reader)
        for module in entered:
            self.inputs[module].append(cell)
        for module in left:
            self.outputs[module].append(cell)
        self.visited[cell] = {*entered, *home[-1 - len(left) :]}

    def _note_reads(self, reader: Cell) -> None:
        for net in reader.inputs:
            for source in dict.fromkeys(wires.cell for wires in net.slices):
                cycle = net.cycle
                for module in reversed(self.modules_to(self._sections[reader])):
                    while source.earlier and module in self._sections[source].path:
                        source, cycle = source.earlier, cycle - 1
                    if module not in self._sections[source].path:
                        self.reads[module].append((source, cycle))


def _own_section(cell: Cell) -> Section | None:
    """None for a cell that lies with its readers: a timeline's window, and a delay of a register."""
    return None if cell.earlier and cell.earlier.registered else cell.section
