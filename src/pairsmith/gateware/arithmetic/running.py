"""Sums over the steps of a stream, in which each passes to its neighbour: a filter in transposed form."""

from collections.abc import Sequence
from itertools import pairwise

from pairsmith.gateware.arithmetic.adders import Summand, add, even_edges, total
from pairsmith.gateware.arithmetic.net import Net, aligned, constant
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner


def running_sums(
    pipe: Pipeliner, columns: Sequence[Sequence[Summand]], steps: int, stride: int, firsts: Sequence[int] = ()
) -> list[Net]:
    """On each step, every column plus the last step's sum `stride` columns up, or on step 0 one of `firsts`.

    No sum comes back to its own adder. The result is empty if an adder cannot settle in one cycle.
    """
    earliest = max(1, *(term.net.cycle for column in columns for term in column))
    for cycle in (earliest, earliest + 1):
        sums: list[Net] = []
        for column, first in zip(reversed(columns), reversed(firsts or [0] * len(columns)), strict=True):
            earlier = sums[stride - 1] if len(sums) >= stride else constant(0)
            if earlier.mask or first:
                earlier = pipe.gated("state", earlier.on(cycle), range(cycle, cycle + steps - 1), first)
            terms = [Summand(net.at(cycle), negative) for net, negative in column]
            sums.insert(0, total(pipe, "total", [*terms, Summand(earlier.on(cycle))]))
            if sums[0].cycle > cycle:
                break
        else:
            return [net.on(cycle) for net in sums]
    return []


def convolved(pipe: Pipeliner, taps: Sequence[Summand], steps: int) -> list[Net]:
    """The running sums of one term each, from registers. Terms too wide for that are summed in pieces."""
    bits = max(term.net.width for term in taps)
    for count in range(1, bits):
        edges = even_edges(0, bits, -(-bits // count))
        pieces = [
            [Summand(net.piece(start, end), negative)]
            for net, negative in taps
            for start, end in pairwise(edges)
        ]
        if sums := running_sums(pipe, pieces, steps, stride := len(edges) - 1):
            placed = [net.shifted(edges[index % stride]) for index, net in enumerate(sums)]
            return aligned(
                [add(pipe, "joined", *placed[at : at + stride]) for at in range(0, len(sums), stride)]
            )
    raise AssertionError("no adder settles in a cycle")
