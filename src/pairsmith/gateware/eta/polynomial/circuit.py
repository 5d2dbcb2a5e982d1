"""A pipeline of LUTs as gateware, with the like gates of each level joined into wide operations."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, groupby
from typing import NamedTuple

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.eta.polynomial.gates import Gate
from pairsmith.gateware.eta.polynomial.mapping import Cell, Source, Wire
from pairsmith.gateware.eta.polynomial.pipeline import Pipeline

GROUP_CELLS = 16
"""Event-driven simulators take quadratic time over a concatenation, so none has many more parts than this."""


class Circuit(wiring.Component):
    """A free-running pipeline from some words to one, with no enable and no reset.

    `inputs` gives each input port's number of coefficients. The output port follows them by `latency` cycles.
    `luts`, `flip_flops` and `depth` are the cost model's, for four-input LUTs.
    """

    def __init__(self, p: int, pipeline: Pipeline, inputs: Mapping[str, int], output: str) -> None:
        self._bits, self._pipeline, self._inputs, self._output = p - 1, pipeline, inputs, output
        self.latency, self.depth = pipeline.latency, pipeline.depth
        ports = {name: In(length * self._bits) for name, length in inputs.items()}
        super().__init__(ports | {output: Out(len(pipeline.netlist.result) * self._bits)})

    @property
    def luts(self) -> int:
        return self._pipeline.luts

    @property
    def flip_flops(self) -> int:
        return self._pipeline.flip_flops

    def elaborate(self, platform: object) -> Module:
        m = Module()
        netlist = self._pipeline.netlist
        wires = _Wires(m, self._pipeline)
        for name in self._inputs:
            wires.add_port(name, getattr(self, name), self._bits)

        groups: dict[tuple[int, Gate, int], list[Cell]] = {}
        for cell in sorted(netlist.cells, key=lambda cell: (cell.level, cell.slot)):
            groups.setdefault((cell.level, cell.gate, len(cell.pins)), []).append(cell)
        for cells in groups.values():
            for start in range(0, len(cells), GROUP_CELLS):
                wires.add_cells(cells[start : start + GROUP_CELLS])

        result = [wire for digit in netlist.result for wire in digit]
        m.d.comb += getattr(self, self._output).eq(wires.gather(result, self.latency))
        return m


class _Bus:
    """A signal that is computed in some stage, and its copies in later ones."""

    def __init__(self, m: Module, signal: Signal) -> None:
        self._m, self._copies = m, [signal]

    def delayed(self, cycles: int) -> Signal:
        while len(self._copies) <= cycles:
            first = self._copies[0]
            copy = Signal(len(first), name=f"{first.name}_d{len(self._copies)}", reset_less=True)
            self._m.d.sync += copy.eq(self._copies[-1])
            self._copies.append(copy)
        return self._copies[cycles]


class _Slice(NamedTuple):
    bus: _Bus
    delay: int
    low: int
    high: int


class _Wires:
    """The signals that carry a netlist's wires."""

    def __init__(self, m: Module, pipeline: Pipeline) -> None:
        self._m, self._pipeline = m, pipeline
        self._places: dict[Cell | str, tuple[list[_Bus], int]] = {}
        self._groups = count()
        self._readers = Counter(
            wire for cell in pipeline.netlist.cells for wire in cell.pins if len(wire) > 1
        )
        self._stacks: dict[tuple[Wire, int], _Slice] = {}

    def add_port(self, name: str, word: Signal, bits: int) -> None:
        planes = [word]
        if bits > 1:
            planes = [self._signal(f"{name}_is{bit + 1}", word[bit::bits]) for bit in range(bits)]
        self._places[name] = [_Bus(self._m, plane) for plane in planes], 0

    def add_cells(self, cells: list[Cell]) -> None:
        first, stage = cells[0], self._pipeline.stage(cells[0])
        name = f"level{first.level}_{first.gate.name}{next(self._groups)}"
        pins = [
            self._signal(f"{name}_in{pin}", self.gather([cell.pins[pin] for cell in cells], stage))
            for pin in range(len(first.pins))
        ]
        outputs = first.gate.logic(*pins)
        names = [name] if len(outputs) == 1 else [f"{name}_is1", f"{name}_is2"]
        kept = self._pipeline.is_rigid(first)
        buses = [_Bus(self._m, self._signal(*output, kept)) for output in zip(names, outputs, strict=True)]
        offset = 0
        for cell in cells:
            self._places[cell] = buses, offset
            offset += cell.lanes

    def gather(self, wires: Iterable[Wire], stage: int) -> Value:
        """The wires side by side, as they stand in a stage."""
        slices = []
        for wire in wires:
            if self._readers[wire] > 2:
                # Scattered lanes that many cells read are brought together once.
                if (wire, stage) not in self._stacks:
                    stack = self._signal(f"stack{len(self._stacks)}", _joined(self._slices(wire, stage)))
                    self._stacks[wire, stage] = _Slice(_Bus(self._m, stack), 0, 0, len(stack))
                slices.append(self._stacks[wire, stage])
            else:
                slices += self._slices(wire, stage)
        return _joined(slices)

    def _slices(self, wire: Wire, stage: int) -> Iterator[_Slice]:
        for driver, output, start, lanes in wire:
            buses, offset = self._places[driver.name if isinstance(driver, Source) else driver]
            low = offset + start
            yield _Slice(buses[output], stage - self._pipeline.stage(driver), low, low + lanes)

    def _signal(self, name: str, value: Value, kept: bool = False) -> Signal:
        signal = Signal(len(value), name=name, attrs={"keep": 1} if kept else {})
        self._m.d.comb += signal.eq(value)
        return signal


def _joined(slices: Iterable[_Slice]) -> Value:
    """A concatenation in which adjacent slices are one, and repeated ones are replicated."""
    merged: list[_Slice] = []
    for piece in slices:
        if merged and merged[-1].bus is piece.bus and merged[-1].high == piece.low:
            merged[-1] = merged[-1]._replace(high=piece.high)
        else:
            merged.append(piece)
    parts = []
    for (bus, delay, low, high), repeats in groupby(merged):
        part, times = bus.delayed(delay)[low:high], len(list(repeats))
        parts.append(part.replicate(times) if times > 1 else part)
    return Cat(parts)
