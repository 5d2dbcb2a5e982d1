"""Sums of very many terms, cut into segments that each have a tree of short adders."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from pairsmith.gateware.arithmetic.adders import Summand, compressed
from pairsmith.gateware.arithmetic.bits import even_edges, ones
from pairsmith.gateware.arithmetic.net import Net, side_by_side
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.span import Span

OVERFLOW_BITS = 8
LEAST_SEGMENT = 2 * OVERFLOW_BITS + 4


@dataclass
class BitHeap:
    """The sum of `terms` and `offset`.

    Every term is unsigned, because to extend a sign would cost a LUT a bit. A signed net gets a bias, and a
    negative one is inverted. Both leave a constant, which is settled once for the whole heap.
    """

    terms: list[Net] = field(default_factory=list)
    offset: int = 0

    def add(self, net: Net, shift: int = 0, negative: bool = False) -> None:
        if net.signed:
            net, bias = net.biased()
            self.offset += (bias if negative else -bias) << shift
        if negative:
            # With its bits inverted, x becomes mask − x.
            mask = net.mask
            net = net.flipped(Span(max(mask - net.span.high, 0), mask - net.span.low))
            self.offset -= mask << shift
        self.terms.append(net.shifted(shift))

    def include(self, other: "BitHeap", shift: int = 0, negative: bool = False) -> None:
        for net in other.terms:
            self.add(net, shift, negative)
        self.offset += (-other.offset if negative else other.offset) << shift

    @property
    def end(self) -> int:
        """The number of bits that the terms reach."""
        return max(net.width for net in self.terms)

    def widest_segment(self, pipe: Pipeliner) -> int:
        """The widest at which the first level of a tree takes a cycle, and so does the last."""
        slices = (wires for net in self.terms for wires in net.registered().slices)
        first = pipe.widest(3, ready=max(pipe.reach(wires, 3) for wires in slices)) - 2
        return max(min(first, pipe.widest(3, fanout=3) - OVERFLOW_BITS), LEAST_SEGMENT)

    def lost_below(self, edge: int) -> int:
        """The most that the bits below an edge can come to."""
        return sum(min(net.span.high, ones(edge)) for net in self.terms if net.start < edge)

    def columns(self, pipe: Pipeliner, edges: Sequence[int], rows: int = 1) -> list[list[Net]]:
        """For each segment, at most `rows` nets with the sum of its bits, counted from its own edge.

        Bits below the first edge and from the last edge up are dropped.
        """
        columns: list[list[Net]] = [[] for _ in edges[1:]]
        for net in self.terms:
            for index in range(max(bisect_right(edges, net.start) - 1, 0), len(columns)):
                start, end = edges[index : index + 2]
                if start >= net.width:
                    break
                if (piece := net.above(start).below(end - start)).mask:
                    columns[index].append(piece)
        trees = (
            compressed(pipe.segment(start, end), "tree", map(Summand, _in_fewest_rows(column)), rows)
            for (start, end), column in zip(pairwise(edges), columns, strict=True)
        )
        return [[summand.net for summand in tree] for tree in trees]

    def segments(self, pipe: Pipeliner, readers: int) -> "BitHeap":
        """One term for each segment that has bits, which may overflow into the next. Each has `readers`."""
        edges = even_edges(0, self.end, self.widest_segment(pipe))
        columns = zip(edges, self.columns(pipe, edges), strict=False)
        terms = [net.shifted(start) for start, column in columns for net in column]
        for net in terms:
            net.load(readers)
        return BitHeap(terms, self.offset)


def _in_fewest_rows(nets: Iterable[Net]) -> list[Net]:
    """The fewest rows that hold these unsigned nets. Those of one cycle with no bit in common share a row."""
    rows: list[list[Net]] = []
    for net in sorted(nets, key=lambda net: (net.start, -net.width)):
        ready = net.cycle + (not net.from_registers)
        fitting = [
            row
            for row in rows
            if row[-1].width <= net.start and row[-1].cycle + (not row[-1].from_registers) == ready
        ]
        if fitting:
            max(fitting, key=lambda row: row[-1].width).append(net)
        else:
            rows.append([net])
    return [side_by_side(row) if row[1:] else row[0] for row in rows]


def in_two_rows(segments: Sequence[Net], edges: Sequence[int]) -> tuple[Net, Net]:
    """Sums that count from these edges, as all of their own bits and all of their overflows."""
    placed = [(net.shifted(start), end) for net, (start, end) in zip(segments, pairwise(edges), strict=True)]
    overflows = (net.above(end).shifted(end) for net, end in placed)
    return side_by_side(net.below(end) for net, end in placed), side_by_side(overflows)
