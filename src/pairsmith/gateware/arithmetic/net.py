"""The graph: cells that compute or remember, and nets, which are bits of cells side by side.

A graph is quick to make and to count, so that plans can be compared. Only the chosen one becomes Amaranth.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from amaranth.hdl import Value

from pairsmith.gateware.arithmetic.bits import lowest_bit, ones, ones_from
from pairsmith.gateware.arithmetic.section import Section
from pairsmith.gateware.arithmetic.span import Span

Fields = tuple[tuple[str, int], ...]
"""The names and widths of a word's parts, lowest first."""
Wire = Callable[[str, Value], Value]
"""Gives a value a wire of its own, under a cell's name and this word."""


@dataclass(frozen=True, slots=True)
class WithWires:
    """Logic that names the values on its way. Its first argument is a `Wire`."""

    function: Callable[..., Value]


@dataclass(eq=False, slots=True)
class Cell:
    """A named signal, which `logic` makes of `inputs`. One with neither is a port."""

    section: Section | None
    """None for a flag of a timeline, which lies with its readers."""
    name: str
    span: Span
    cycle: int
    """When it holds its value, counted from the start of an operation."""
    inputs: tuple["Net", ...] = ()
    logic: Callable[..., Value] | WithWires | None = None
    registered: bool = True
    settled: float | None = None
    """Picoseconds into the cycle, at its lowest bits. None stands for a flip-flop's own delay."""
    origin: float = math.inf
    """The lowest bit at which a carry may have set out in this cycle. Higher bits settle later."""
    fanout: int = 2
    luts: float = 0
    dsps: int = 0
    in_dsp: bool = False
    reset_to: int | None = None
    """Only the registers of control have a reset."""
    kept: bool = False
    """Whether synthesis must leave it as flip-flops of its own."""
    fields: Fields = ()
    """If it has any, each is a signal of its own."""
    meaning: str = ""
    """What it carries, where that is not what its section gives."""
    earlier: "Cell | None" = None
    """The cell of which it is only a delay."""
    later: "Cell | None" = field(default=None, repr=False)

    def delayed(self) -> "Cell":
        """All readers share one row of registers."""
        if self.later is None:
            self.later = Cell(
                self.section, self.name, self.span, self.cycle + 1, fanout=self.fanout, earlier=self
            )
        return self.later

    @property
    def sources(self) -> list["Cell"]:
        """The cells that it reads."""
        return [self.earlier] if self.earlier else [wires.cell for net in self.inputs for wires in net.slices]

    @property
    def net(self) -> "Net":
        return Net(self.span, self.cycle, (BitSlice(self, 0, self.span.width, 0),))


class BitSlice(NamedTuple):
    """`length` bits of a cell from `start`, which stand at `place` in a net."""

    cell: Cell
    start: int
    length: int
    place: int
    inverted: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Net:
    """An integer in `span`. As a stream, it gives its first element on `cycle`, and then one a cycle.

    Its views only rewire. Bits that no slice covers are those of `fixed`.
    """

    span: Span
    cycle: int = 0
    slices: tuple[BitSlice, ...] = ()
    fixed: int = 0

    @property
    def width(self) -> int:
        return self.span.width

    @property
    def signed(self) -> bool:
        return self.span.low < 0

    @property
    def wired(self) -> int:
        """A mask of the bits that come from cells."""
        return sum(ones(wires.length, wires.place) for wires in self.slices)

    @property
    def varying(self) -> int:
        """Those, and all that a sign extends to."""
        return self.wired | (ones_from(self.width) if self.signed else 0)

    @property
    def mask(self) -> int:
        """The bits that may be set."""
        return self.varying | self.fixed

    @property
    def start(self) -> int:
        """The lowest of them."""
        return lowest_bit(self.mask)

    @property
    def cell(self) -> Cell:
        """The one that gives its lowest bits."""
        return self.slices[0].cell

    @property
    def from_registers(self) -> bool:
        return all(wires.cell.registered for wires in self.slices)

    def below(self, bits: int) -> "Net":
        """This modulo 2^bits."""
        if not self.signed and self.width <= bits:
            return self
        return self._view(self.span % (1 << bits), 0)

    def above(self, bits: int) -> "Net":
        """This divided by 2^bits, rounded down."""
        return self._view(self.span >> bits, bits) if bits else self

    def shifted(self, bits: int) -> "Net":
        """This times 2^bits."""
        return self._view(self.span << bits, -bits) if bits else self

    def piece(self, start: int, end: int) -> "Net":
        """Bits start..end, moved down. Only the piece with the top bit has a sign, and any above is 0."""
        if start >= self.width:
            return constant(0).on(self.cycle)
        return self.above(start) if end >= self.width else self.above(start).below(end - start)

    def bit(self, index: int) -> "Net":
        return self.above(index).below(1)

    def top_bit(self) -> "Net":
        """The sign, if it has one."""
        return self.bit(self.width - 1)

    def narrowed(self, span: Span) -> "Net":
        """A number that is known to lie in `span`, or else this modulo the power of two that `span` needs."""
        return self._view(span, 0)

    def flipped(self, span: Span, start: int = 0) -> "Net":
        """With every bit from `start` up inverted, but for constant zeros. The caller knows the new span."""
        lower, upper = self._cut(0, start), self._cut(start, self.width)
        slices = (*lower, *(BitSlice(*wires[:4], not wires.inverted) for wires in upper))
        whole = Net(
            Span.of_bits(self.width, signed=span.low < 0), self.cycle, slices, self.fixed % (1 << start)
        )
        return whole.narrowed(span)

    def biased(self) -> tuple["Net", int]:
        """A signed net plus the power of two that makes it unsigned, and that bias. Only its sign changes."""
        bias = 1 << self.width - 1
        return self.flipped(self.span + bias, self.width - 1), bias

    def on(self, cycle: int) -> "Net":
        """The same wires, as they are on another cycle."""
        return Net(self.span, cycle, self.slices, self.fixed)

    def at(self, cycle: int) -> "Net":
        """This value, delayed until `cycle`."""
        if cycle <= self.cycle:
            return self
        slices = []
        for cell, *rest in self.slices:
            for _ in range(cycle - self.cycle):
                cell = cell.delayed()
            slices.append(BitSlice(cell, *rest))  # type: ignore[arg-type]
        return Net(self.span, cycle, tuple(slices), self.fixed)

    def registered(self) -> "Net":
        """This value on the first cycle on which it comes from registers."""
        return self if self.from_registers else self.at(self.cycle + 1)

    def load(self, fanout: int) -> None:
        """Note that each bit will have this many readers, on this cycle or a later one."""
        for wires in self.slices:
            cell: Cell | None = wires.cell
            while cell:
                cell.fanout, cell = max(cell.fanout, fanout), cell.later

    def _view(self, span: Span, start: int) -> "Net":
        if span.low == span.high:
            return constant(span.low).on(self.cycle)
        end, fixed = start + span.width, self.fixed
        if self.signed and fixed >> self.width - 1:
            fixed |= ones_from(self.width)
        slices = tuple(self._cut(max(start, 0), end, -start))
        view = Net(
            span, self.cycle, slices, (fixed >> start if start > 0 else fixed << -start) % (1 << span.width)
        )
        if not view.signed and (most := view.wired | view.fixed) < span.high:
            return Net(Span(min(span.low, most), most), self.cycle, slices, view.fixed)
        return view

    def _cut(self, start: int, end: int, moved: int = 0) -> Iterator[BitSlice]:
        for cell, first, length, place, inverted in self.slices:
            low, high = max(start, place), min(end, place + length)
            if low < high:
                yield BitSlice(cell, first + low - place, high - low, low + moved, inverted)
        if self.signed and end > (width := self.width) and self.slices:
            cell, first, length, place, inverted = self.slices[-1]
            if place + length == width:
                for extra in range(max(start, width), end):
                    yield BitSlice(cell, first + length - 1, 1, extra + moved, inverted)


def constant(value: int) -> Net:
    span = Span(value, value)
    return Net(span, fixed=value % (1 << span.width))


ZERO, ONE = constant(0), constant(1)


def aligned(nets: Sequence[Net]) -> list[Net]:
    """All from registers, on one cycle."""
    cycle = max(net.registered().cycle for net in nets)
    return [net.at(cycle).on(cycle) for net in nets]


def side_by_side(nets: Iterable[Net]) -> Net:
    """The sum of nets that have no bit in common, on the latest of their cycles. It takes no logic."""
    parts = sorted(nets, key=lambda net: net.width)
    cycle = max((net.cycle for net in parts if net.slices), default=0)
    span = Span(sum(net.span.low for net in parts), sum(net.span.high for net in parts))
    slices = sorted((wires for net in parts for wires in net.at(cycle).slices), key=lambda wires: wires.place)
    top = max(parts, key=lambda net: (net.signed, net.width))
    whole = Net(
        Span.of_bits(top.width, signed=top.signed), cycle, tuple(slices), sum(net.fixed for net in parts)
    )
    return whole.narrowed(span)
