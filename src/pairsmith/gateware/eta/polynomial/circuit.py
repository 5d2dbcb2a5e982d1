"""A pipeline of LUTs as gateware, with the like gates of each level joined into wide operations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, groupby
from typing import NamedTuple

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.description import describe
from pairsmith.gateware.eta.polynomial.gates import Gate
from pairsmith.gateware.eta.polynomial.mapping import InputPort, LutCell, Wire
from pairsmith.gateware.eta.polynomial.network import CircuitPart
from pairsmith.gateware.eta.polynomial.pipeline import Pipeline

GROUP_CELLS = 16
"""Event-driven simulators take quadratic time over a concatenation, so none has many more parts than this."""


class LutCircuit(wiring.Component):
    """A free-running pipeline of LUTs, with no enable and no reset.

    `inputs` gives each input port's number of coefficients. The output port follows them by `latency` cycles.
    `luts`, `flip_flops` and `depth` are the cost model's, for four-input LUTs. Each subclass documents
    its ports.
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
        netlist = self._pipeline.netlist
        builder = _CircuitBuilder(self._pipeline)
        for name in self._inputs:
            builder.add_port(name, getattr(self, name), self._bits)

        groups: dict[tuple[CircuitPart | None, int, Gate, int], list[LutCell]] = {}
        for cell in sorted(netlist.cells, key=lambda cell: (cell.level, cell.slot)):
            groups.setdefault((cell.part, cell.level, cell.gate, len(cell.pins)), []).append(cell)
        for cells in groups.values():
            for start in range(0, len(cells), GROUP_CELLS):
                builder.add_cells(cells[start : start + GROUP_CELLS])
        return builder.finish(getattr(self, self._output))


class _PartModule:
    """The module of a part, or of the whole circuit, and the signals that cross its boundary."""

    def __init__(self) -> None:
        self.m = Module()
        self.ports: dict[str, str] = {}
        self.stages: set[int] = set()
        self.groups = count()

    def wire(self, name: str, value: Value, kept: bool = False) -> Signal:
        signal = Signal(len(value), name=name, attrs={"keep": 1} if kept else {})
        self.m.d.comb += signal.eq(value)
        return signal


class _DelayLine:
    """A signal that is computed in some stage, and its copies in later ones."""

    def __init__(self, home: _PartModule, signal: Signal, meaning: str) -> None:
        self._home, self._copies, self._meaning = home, [signal], meaning

    def read(self, reader: _PartModule, cycles: int) -> Signal:
        while len(self._copies) <= cycles:
            first = self._copies[0]
            copy = Signal(len(first), name=f"{first.name}_delayed{len(self._copies)}", reset_less=True)
            self._home.m.d.sync += copy.eq(self._copies[-1])
            self._copies.append(copy)
        signal = self._copies[cycles]
        if reader is not self._home:
            reader.ports[signal.name] = self._home.ports[signal.name] = self._meaning
        return signal


class _Slice(NamedTuple):
    line: _DelayLine
    delay: int
    low: int
    high: int


class _CircuitBuilder:
    """Makes the signals that carry a netlist's wires, each in the module of its part."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._top = pipeline, _PartModule()
        self._parts: defaultdict[CircuitPart, _PartModule] = defaultdict(_PartModule)
        self._outputs: dict[LutCell | str, tuple[list[_DelayLine], int]] = {}
        """For each cell or port: a line for each bit of its coefficients, and its first lane in them."""
        self._readers = Counter(
            wire for cell in pipeline.netlist.cells for wire in cell.pins if len(wire) > 1
        )
        self._gathered: dict[tuple[_PartModule, Wire, int], _Slice] = {}

    def add_port(self, name: str, word: Signal, bits: int) -> None:
        planes = [word]
        if bits > 1:
            planes = [self._top.wire(f"{name}_is{bit + 1}", word[bit::bits]) for bit in range(bits)]
        self._outputs[name] = (
            [_DelayLine(self._top, plane, f"Coefficients of {name}.") for plane in planes],
            0,
        )

    def add_cells(self, cells: list[LutCell]) -> None:
        """Like gates of one part and level, as one wide gate."""
        first, stage = cells[0], self._pipeline.stage(cells[0])
        part = first.part
        scope = self._parts[part] if part else self._top
        scope.stages.add(stage)
        name = f"{f'{part.name}_' if part else ''}lut{first.level}_{first.gate.name}{next(scope.groups)}"
        pins = [
            scope.wire(f"{name}_in{pin}", self._gather(scope, [cell.pins[pin] for cell in cells], stage))
            for pin in range(len(first.pins))
        ]
        outputs = first.gate.logic(*pins)
        names = [name] if len(outputs) == 1 else [f"{name}_is1", f"{name}_is2"]
        kept = self._pipeline.is_kept(first)
        lines = [
            _DelayLine(scope, scope.wire(*output, kept), part.gives if part else "")
            for output in zip(names, outputs, strict=True)
        ]
        offset = 0
        for cell in cells:
            self._outputs[cell] = lines, offset
            offset += cell.lanes

    def finish(self, output: Signal) -> Module:
        m, result = self._top.m, [wire for digit in self._pipeline.netlist.result for wire in digit]
        m.d.comb += output.eq(self._gather(self._top, result, self._pipeline.latency))
        for part, scope in self._parts.items():
            latency = self._timing(min(scope.stages), max(scope.stages))
            m.submodules[part.name] = describe(scope.m, job=part.job, latency=latency, ports=scope.ports)
        return m

    def _timing(self, first: int, last: int) -> int | str:
        if not self._pipeline.latency:
            return 0
        stages = f"stage {first + 1}" if first == last else f"stages {first + 1} to {last + 1}"
        return f"Its gates are in {stages} of the pipeline. A name that ends in delayedN is N cycles late."

    def _gather(self, reader: _PartModule, wires: Iterable[Wire], stage: int) -> Value:
        """The wires side by side, as they stand in a stage."""
        slices: list[_Slice] = []
        for wire in wires:
            if self._readers[wire] <= 2:
                slices += self._slices(wire, stage)
                continue
            # Scattered lanes that many cells read are brought together once.
            if (key := (reader, wire, stage)) not in self._gathered:
                name = f"gathered{next(reader.groups)}"
                lanes = reader.wire(name, _joined(reader, self._slices(wire, stage)))
                self._gathered[key] = _Slice(_DelayLine(reader, lanes, ""), 0, 0, len(lanes))
            slices.append(self._gathered[key])
        return _joined(reader, slices)

    def _slices(self, wire: Wire, stage: int) -> Iterator[_Slice]:
        for driver, output, start, lanes in wire:
            lines, offset = self._outputs[driver.name if isinstance(driver, InputPort) else driver]
            low = offset + start
            yield _Slice(lines[output], stage - self._pipeline.stage(driver), low, low + lanes)


def _joined(reader: _PartModule, slices: Iterable[_Slice]) -> Value:
    """A concatenation in which adjacent slices are one, and repeated ones are replicated."""
    merged: list[_Slice] = []
    for piece in slices:
        if merged and merged[-1].line is piece.line and merged[-1].high == piece.low:
            merged[-1] = merged[-1]._replace(high=piece.high)
        else:
            merged.append(piece)
    pieces = []
    for (line, delay, low, high), repeats in groupby(merged):
        bits, times = line.read(reader, delay)[low:high], len(list(repeats))
        pieces.append(bits.replicate(times) if times > 1 else bits)
    return Cat(pieces)
