"""A graph as Amaranth modules, each of which says what it computes, what its ports carry, and when.

A signal's name is the path of its section, what it holds, and `at` the cycle on which it holds that: for
example `sum_bits_23_45_tree_level2_add0_at13`. A stream holds its first element then.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from amaranth.hdl import Cat, Const, Module, Signal, Value

from pairsmith.gateware.arithmetic.bits import lowest_bit, ones
from pairsmith.gateware.arithmetic.graph import CellGraph
from pairsmith.gateware.arithmetic.hierarchy import Hierarchy
from pairsmith.gateware.arithmetic.net import Cell, Net, WithWires
from pairsmith.gateware.arithmetic.section import Section
from pairsmith.gateware.description import describe
from pairsmith.text import counted


class _Field(NamedTuple):
    """The signal that has a cell's bits from `start`."""

    start: int
    signal: Signal


class GraphModules:
    """`top` is the unit's own module, and holds the others. `ports` drive the graph's input cells."""

    def __init__(self, unit: Section, graph: CellGraph, ports: Mapping[Cell, Value]) -> None:
        self._graph, self._hierarchy = graph, Hierarchy(unit, graph.cells, graph.outputs)
        self.top = Module()
        self._modules = {unit: self.top}
        self._fields: dict[Cell, list[_Field]] = {}
        self._taken: dict[Section, set[str]] = defaultdict(set)
        for cell in sorted(graph.cells, key=self._reading_order):
            if not cell.earlier:
                self._declare(cell)
        exported = {_undelayed(cell) for cells in self._hierarchy.outputs.values() for cell in cells}
        self._exports = Counter(cell.section for cell in exported)
        for cell in sorted(graph.cells, key=self._reading_order):
            self._drive(cell, ports.get(cell))

    def value(self, net: Net) -> Value:
        pieces: list[Value] = []
        place = 0
        for wires in net.slices:
            if wires.place > place:
                pieces.append(Const(net.fixed >> place, wires.place - place))
            bits = self._bits(wires.cell, wires.start, wires.length)
            pieces.append(~bits if wires.inverted else bits)
            place = wires.place + wires.length
        if net.width > place:
            pieces.append(Const(net.fixed >> place, net.width - place))
        return _joined(pieces).as_signed() if net.signed else _joined(pieces)

    def _reading_order(self, cell: Cell) -> tuple[int, list[tuple[int, str]]]:
        """By cycle, and then by name, with numbers in their order and an adder after its own rows."""
        name = "_".join([*(section.name for section in self._hierarchy.section(cell).path), cell.name, "~"])
        return cell.cycle, [(int(number or 0), text) for number, text in re.findall(r"(\d*)(\D+)", name)]

    def _declare(self, cell: Cell) -> None:
        """Make the signals of a cell and its delays, under a name that is free wherever they go."""
        row, hierarchy = self._graph.with_delays(cell), self._hierarchy
        wish = hierarchy.name(cell, *row)
        for stem in (f"{wish}_{number}" if number > 1 else wish for number in count(1)):
            claims = [(module, _dated(stem, each)) for each in row for module in hierarchy.visited[each]]
            if not any(name in self._taken[module] for module, name in claims):
                break
        for module, name in claims:
            self._taken[module].add(name)
        for each in row:
            self._fields[each] = list(self._signals(stem, each, cell.fields or (("", cell.span.width),)))

    def _signals(self, stem: str, cell: Cell, fields: Sequence[tuple[str, int]]) -> Iterator[_Field]:
        """One for each field. A delay has only the bits that are still wanted, and says where they begin."""
        wanted, start = self._graph.live[cell] if cell.earlier else ones(cell.span.width), 0
        for name, width in fields:
            if mask := (wanted >> start) & ones(width):
                low = lowest_bit(mask)
                signal = Signal(
                    mask.bit_length() - low,
                    name=_dated("_".join(filter(None, (stem, name, f"from{low}" if low else ""))), cell),
                    init=cell.reset_to or 0,
                    reset_less=cell.reset_to is None,
                    attrs={"keep": 1} if cell in self._graph.kept else {},
                )
                yield _Field(start + low, signal)
            start += width

    def _bits(self, cell: Cell, start: int, length: int) -> Value:
        pieces: list[Value] = []
        for offset, signal in self._fields[cell]:
            low, high = max(start - offset, 0), min(start + length - offset, len(signal))
            if low < high:
                pieces.append(signal if high - low == len(signal) else signal[low:high])
        return _joined(pieces)

    def _drive(self, cell: Cell, port: Value | None) -> None:
        m, fields = self._module(self._hierarchy.module(cell)), self._fields[cell]
        if cell.earlier:
            m.d.sync += [signal.eq(self._bits(cell.earlier, start, len(signal))) for start, signal in fields]
            return
        source = self._logic(m, cell) if port is None else port
        m.d["sync" if cell.registered and port is None else "comb"] += [
            signal.eq(source[start : start + len(signal)] if cell.fields else source)
            for start, signal in fields
        ]

    def _logic(self, m: Module, cell: Cell) -> Value:
        def wire(name: str, value: Value) -> Value:
            if isinstance(value, Signal):
                return value
            signal = Signal(value.shape(), name=_dated(f"{self._hierarchy.name(cell)}_{name}", cell))
            m.d.comb += signal.eq(value)
            return signal

        assert cell.logic, f"nothing drives {cell.name}"
        logic = partial(cell.logic.function, wire) if isinstance(cell.logic, WithWires) else cell.logic
        return logic(*map(self.value, cell.inputs))

    def _module(self, section: Section) -> Module:
        if section not in self._modules:
            *_, parent, _ = self._hierarchy.modules_to(section)
            inputs, outputs = self._hierarchy.inputs[section], self._hierarchy.outputs[section]
            meanings = {
                signal.name: self._meaning(_undelayed(cell))
                for cell in (*inputs, *outputs)
                for _, signal in self._fields[cell]
            }
            latency = section.latency or _latency(self._hierarchy.reads[section], outputs)
            self._modules[section] = self._module(parent).submodules[section.name] = describe(
                Module(), job=section.job, latency=latency, ports=meanings
            )
        return self._modules[section]

    def _meaning(self, cell: Cell) -> str:
        if cell.meaning or not cell.section:
            return cell.meaning
        return f"Carries {'part of ' * (self._exports[cell.section] > 1)}{cell.section.gives}."


def _latency(reads: Sequence[tuple[Cell, int]], outputs: Sequence[Cell]) -> str:
    """Control comes when it is needed, so it counts only in a module that has no other input."""
    data = [max(cell.cycle, cycle) for cell, cycle in reads if _undelayed(cell).reset_to is None]
    first, last = min(data or [cycle for _, cycle in reads]), max(cell.cycle for cell in outputs)
    cycles = counted(last - first, "cycle")
    return f"{cycles}, from its first input on cycle {first} to its last output on cycle {last}."


def _dated(name: str, cell: Cell) -> str:
    """A timeline's window has its cycles in its name already."""
    is_window = cell.section is None and cell.earlier is None
    return name if is_window else f"{name}_at{cell.cycle}".replace("-", "_minus")


def _undelayed(cell: Cell) -> Cell:
    while cell.earlier:
        cell = cell.earlier
    return cell


def _joined(pieces: Sequence[Value]) -> Value:
    return Cat(pieces) if len(pieces) > 1 else pieces[0]
