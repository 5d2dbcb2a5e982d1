"""Maps a network of coefficient arithmetic onto four-input LUTs.

The result is both the cost model and the structure that is emitted, so the two cannot drift apart. A sum
that only one other sum uses dissolves into it. The terms of what remains are packed into the fewest LUTs,
earliest first, which also gives the fewest levels.
"""

from bisect import insort
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

from pairsmith.gateware.eta.polynomial import gates
from pairsmith.gateware.eta.polynomial.gates import LUT_INPUTS, Gate, TritEncoding
from pairsmith.gateware.eta.polynomial.network import (
    CircuitPart,
    Coefficient,
    Equals,
    Follows,
    Input,
    Lanes,
    LeafProduct,
    Stack,
    Sum,
    Summand,
)
from pairsmith.gateware.eta.polynomial.parts import LEAF_PRODUCTS


class InputPort(NamedTuple):
    """A port, whose lanes are its coefficients, and the LUT level at which it arrives."""

    name: str
    level: int


class LutCell:
    """One gate in each of some lanes. `slot` counts the cells of a sum, to line like cells up."""

    __slots__ = ("gate", "lanes", "level", "part", "pins", "slot")

    def __init__(self, gate: Gate, pins: Sequence["Wire"], slot: int, part: CircuitPart | None) -> None:
        self.gate, self.pins, self.slot, self.part = gate, pins, slot, part
        self.lanes: int = sum(run.lanes for run in pins[0])
        self.level: int = 1 + level_of(pins)

    @property
    def luts(self) -> int:
        return self.lanes * self.gate.outputs


class WireSlice(NamedTuple):
    """Adjacent lanes of one output of a cell, or of one bit of a port's coefficients."""

    driver: LutCell | InputPort
    output: int
    start: int
    lanes: int


Wire: TypeAlias = tuple[WireSlice, ...]
"""One bit in each lane."""
Digit: TypeAlias = tuple[Wire, ...]
"""One coefficient in each lane: a wire in F2, and two in F3."""


class LutNetlist(NamedTuple):
    cells: list[LutCell]
    result: list[Digit]

    @property
    def luts(self) -> int:
        return sum(cell.luts for cell in self.cells)

    @property
    def levels(self) -> int:
        return max(map(level_of, self.result))


def level_of(wires: Sequence[Wire]) -> int:
    return max([run.driver.level for wire in wires for run in wire])


def map_to_luts(
    p: int, result: Sequence[Coefficient], arrivals: Mapping[str, int] | None = None
) -> LutNetlist:
    """The cells that compute `result` in characteristic p. Ports arrive at level 0 unless listed."""
    mapper = _Mapper(p, result, arrivals or {})
    return LutNetlist(mapper.cells, [mapper.digit(node) for node in result])


class _Mapper:
    def __init__(self, p: int, result: Sequence[Coefficient], arrivals: Mapping[str, int]) -> None:
        self.cells: list[LutCell] = []
        self._p, self._arrivals = p, arrivals
        self._digits: dict[Coefficient, Digit] = {}
        self._slots = count()
        self._part: CircuitPart | None = None
        self._uses = Counter(result)
        pending = list(self._uses)
        while pending:
            for operand in pending.pop().operands:
                self._uses[operand] += 1
                if self._uses[operand] == 1:
                    pending.append(operand)

    def digit(self, node: Coefficient) -> Digit:
        if node not in self._digits:
            self._digits[node] = self._compute(node)
        return self._digits[node]

    def _compute(self, node: Coefficient) -> Digit:
        if isinstance(node, Input):
            source = InputPort(node.port, self._arrivals.get(node.port, 0))
            return tuple((WireSlice(source, bit, node.index, 1),) for bit in range(self._p - 1))
        if isinstance(node, Stack):
            return tuple(sum(wires, ()) for wires in zip(*map(self.digit, node.operands), strict=True))
        if isinstance(node, Lanes):
            return tuple(_cut(wire, node.start, node.lanes) for wire in self.digit(node.operands[0]))
        terms = self._terms(1, node)
        wires = [(sign, term, self._wires(term)) for sign, term in terms]
        self._slots, self._part = count(), node.part
        return self._pack_bits([pins for _, _, pins in wires]) if self._p == 2 else self._pack_trits(wires)

    def _terms(self, sign: int, node: Coefficient) -> list[Summand]:
        if not isinstance(node, Sum):
            return [(sign, node)]
        terms: list[Summand] = []
        for inner, operand in zip(node.signs, node.operands, strict=True):
            terms += (
                self._terms(sign * inner, operand) if self._uses[operand] == 1 else [(sign * inner, operand)]
            )
        return terms

    def _wires(self, term: Coefficient) -> Digit:
        """The wires from which a sum takes one of its terms."""
        if isinstance(term, LeafProduct | Follows):
            return self.digit(term.operands[0]) + self.digit(term.operands[1])
        if isinstance(term, Equals):
            return (self.digit(term.operands[0])[term.value - 1],)
        return self.digit(term)

    def _cell(self, gate: Gate, pins: Sequence[Wire]) -> Digit:
        cell = LutCell(gate, pins, next(self._slots), LEAF_PRODUCTS if gate.multiplies else self._part)
        self.cells.append(cell)
        return tuple((WireSlice(cell, output, 0, cell.lanes),) for output in range(gate.outputs))

    def _pack_bits(self, terms: list[Digit]) -> Digit:
        """A sum in F2. A term is one wire, or the two of a product."""
        products: list[Digit] = [term for term in terms if len(term) > 1]
        queue: list[Digit] = [term for term in terms if len(term) == 1]
        products.sort(key=level_of)
        for x, y in zip(products[::2], products[1::2], strict=False):
            queue.append(self._cell(gates.parity(2), x + y))
        odd_one_out = products[-1:] if len(products) % 2 else []
        queue = sorted(odd_one_out + queue, key=level_of)
        pins = sum(map(len, queue))
        while pins > 1:
            # As in Huffman's code, only the earliest LUT is left with pins to spare.
            room = (pins - 2) % (LUT_INPUTS - 1) + 2
            taken: list[Digit] = []
            index = 0
            while room and index < len(queue):
                if len(queue[index]) > room:
                    index += 1
                else:
                    taken.append(queue.pop(index))
                    room -= len(taken[-1])
            taken.sort(key=len, reverse=True)
            wires = [wire for term in taken for wire in term]
            insort(queue, self._cell(gates.parity(len(wires) - len(taken)), wires), key=level_of)
            pins -= len(wires) - 1
        return queue[0]

    def _pack_trits(self, terms: list[tuple[int, Coefficient, Digit]]) -> Digit:
        """A sum in F3. An adder takes two operands, each a trit or two loose bits."""
        queue: list[tuple[TritEncoding, Digit]] = []
        bits: list[tuple[int, Digit]] = []
        for sign, term, wires in terms:
            if isinstance(term, LeafProduct | Follows):
                wires = self._cell(gates.FOLLOWS if isinstance(term, Follows) else gates.TRIT_PRODUCT, wires)
            if len(wires) == 1:
                bits.append((sign, wires))
            else:
                queue.append((gates.TRIT, _signed(sign, wires)))
        bits.sort(key=_level)
        if len(bits) % 2:
            sign, wires = bits.pop()
            queue.append((gates.BIT[sign], wires))
        for (sign, x), (other, y) in zip(bits[::2], bits[1::2], strict=True):
            queue.append(
                (gates.BIT_SUM[sign], x + y)
                if sign == other
                else (gates.BIT_DIFFERENCE, _signed(sign, x + y))
            )
        queue.sort(key=_level)
        while len(queue) > 1:
            (left, x), (right, y) = queue.pop(0), queue.pop(0)
            insort(queue, (gates.TRIT, self._cell(gates.trit_adder(left, right), x + y)), key=_level)
        form, wires = queue[0]
        return wires if form is gates.TRIT else self._cell(gates.trit_decoder(form), wires)


def _signed(sign: int, wires: Digit) -> Digit:
    """Two wires that stand for +1 and −1 change places to negate their trit."""
    return wires if sign > 0 else wires[::-1]


def _level(entry: tuple[object, Digit]) -> int:
    return level_of(entry[1])


def _cut(wire: Wire, start: int, lanes: int) -> Wire:
    runs = []
    for run in wire:
        low, high = max(start, 0), min(start + lanes, run.lanes)
        if low < high:
            runs.append(WireSlice(run.driver, run.output, run.start + low, high - low))
        start -= run.lanes
    return tuple(runs)
