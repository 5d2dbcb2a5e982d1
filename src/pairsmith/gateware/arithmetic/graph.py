"""Everything that some nets depend on: its cost, its clock, and its gateware."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby

from amaranth.hdl import Cat, Const, Module, Signal, Value

from pairsmith.devices import Area, Family
from pairsmith.gateware.arithmetic.net import Cell, Net, lowest_bit
from pairsmith.gateware.arithmetic.pipeliner import cell_period

SHIFT_REGISTER_CYCLES = 3
"""Synthesis turns a delay this long from flip-flops into one LUT a bit."""


class CellGraph:
    def __init__(self, family: Family, outputs: Sequence[Net]) -> None:
        self._family = family
        self._read: dict[Cell, int] = defaultdict(int)
        """The bits of each cell that anything reads, other than its delay."""
        self._for_logic: set[Cell] = set()
        found: dict[Cell, None] = {}
        waiting = [(net, False) for net in outputs]
        while waiting:
            net, by_dsp = waiting.pop()
            for wires in net.slices:
                cell: Cell | None = wires.cell
                self._read[wires.cell] |= (1 << wires.length) - 1 << wires.start
                if not by_dsp:
                    self._for_logic.add(wires.cell)
                while cell and cell not in found:
                    found[cell] = None
                    waiting += [(source, cell.dsps > 0) for source in cell.inputs]
                    cell = cell.earlier
        self.cells = list(reversed(found))
        self._live: dict[Cell, int] = {}
        self._kept = {cell for cell in found if cell.kept}
        self._shifted: set[Cell] = set()
        for root in found:
            if root.earlier is None:
                self._follow(root, found)

    def _follow(self, root: Cell, found: Mapping[Cell, None]) -> None:
        """A shift register in a LUT is slow to enter and to leave, so it has flip-flops at its ends."""
        chain = [root]
        while (later := chain[-1].later) and later in found:
            chain.append(later)
        live = 0
        for cell in reversed(chain):
            live = self._live[cell] = live | self._read[cell]
        delays = chain[1:]
        if len(delays) >= SHIFT_REGISTER_CYCLES and self._family.shift_register_bits:
            self._kept.update(cell for cell in delays if cell in self._for_logic)
            self._kept.update(delays[: not root.registered])
            for kept, stretch in groupby(delays, self._kept.__contains__):
                if not kept and len(cells := list(stretch)) >= SHIFT_REGISTER_CYCLES:
                    self._shifted.update(cells)

    @cached_property
    def area(self) -> Area:
        """An estimate, but for the DSPs."""
        luts = ffs = 0.0
        for cell in self.cells:
            bits = self._live[cell].bit_count()
            if cell in self._shifted:
                luts += bits * (cell.earlier not in self._shifted)
            elif cell.registered and not cell.in_dsp and (cell.logic or cell.earlier):
                ffs += bits
            luts += cell.luts * min(self._live[cell].bit_length() / cell.span.width, 1)
        return Area(round(luts), round(ffs), sum(cell.dsps for cell in self.cells))

    @cached_property
    def period(self) -> float:
        """Of the slowest cell, in picoseconds. Only a loop can make it longer than the clock's."""
        return max(cell_period(cell, self._family.delays) for cell in self.cells)

    def realise(self, m: Module, ports: Mapping[Cell, Value], outputs: Sequence[Net]) -> list[Value]:
        """Add a submodule to `m` for each part, and give the values of the outputs."""
        wires: dict[Cell, tuple[Value, int]] = {cell: (value, 0) for cell, value in ports.items()}
        for cell in self.cells:
            if cell not in ports:
                # A delay has only the bits that are still wanted.
                live = self._live[cell]
                low, high = (lowest_bit(live), live.bit_length()) if cell.earlier else (0, cell.span.width)
                wires[cell] = self._signal(cell, high - low), low

        def bits(cell: Cell, start: int, length: int) -> Value:
            signal, low = wires[cell]
            return signal if length == len(signal) else signal[start - low : start - low + length]

        def pieces(net: Net) -> Iterator[Value]:
            place = 0
            for (cell, start, length, inverted), repeats in groupby(
                net.slices, lambda wires: (*wires[:3], wires.inverted)
            ):
                for wires in repeats:
                    if wires.place > place:
                        yield Const(net.fixed >> place, wires.place - place)
                    yield ~bits(cell, start, length) if inverted else bits(cell, start, length)
                    place = wires.place + length
            if net.width > place:
                yield Const(net.fixed >> place, net.width - place)

        def value(net: Net) -> Value:
            first, *others = pieces(net)
            whole = Cat(first, *others) if others else first
            return whole.as_signed() if net.signed else whole

        parts: dict[str, Module] = defaultdict(Module)
        for cell in self.cells:
            if cell not in ports:
                signal, low = wires[cell]
                if cell.earlier:
                    source = bits(cell.earlier, low, len(signal))
                else:
                    assert cell.logic, f"nothing drives {cell.name}"
                    source = cell.logic(*map(value, cell.inputs))
                parts[cell.part].d["sync" if cell.registered else "comb"] += signal.eq(source)
        for name, part in parts.items():
            m.submodules[name] = part
        return list(map(value, outputs))

    def _signal(self, cell: Cell, bits: int) -> Signal:
        return Signal(
            bits,
            name=f"{cell.name}_c{cell.cycle}",
            init=cell.reset_to or 0,
            reset_less=cell.reset_to is None,
            attrs={"keep": 1} if cell in self._kept else {},
        )
