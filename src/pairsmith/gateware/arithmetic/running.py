"""Sums over the steps of a stream, in which each passes to its neighbour: a filter in transposed form."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pairsmith.gateware.arithmetic.adders import Summand, add, total
from pairsmith.gateware.arithmetic.bits import ever_finer_edges
from pairsmith.gateware.arithmetic.net import ZERO, Net, aligned
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner


class Tap(NamedTuple):
    """One adder of the filter: where it lies, what it adds on each step, and what it starts from."""

    pipe: Pipeliner
    summands: Sequence[Summand]
    initial: int = 0


def running_sums(taps: Sequence[Tap], steps: int, stride: int) -> list[Net]:
    """On each step, every tap's summands plus the last step's sum `stride` taps up, or on step 0 `initial`.

    No sum comes back to its own adder. The result is empty if an adder cannot settle in one cycle.
    """
    earliest = max(1, *(net.cycle for tap in taps for net, _ in tap.summands))
    for cycle in (earliest, earliest + 1):
        sums: list[Net] = []
        for pipe, summands, initial in reversed(taps):
            earlier = sums[stride - 1] if len(sums) >= stride else ZERO
            if earlier.mask or initial:
                earlier = pipe.gated("previous", earlier.on(cycle), range(cycle, cycle + steps - 1), initial)
            in_time = [Summand(net.at(cycle), negative) for net, negative in summands]
            sums.insert(0, total(pipe, "total", [*in_time, Summand(earlier.on(cycle))]))
            if sums[0].cycle > cycle:
                break
        else:
            return [net.on(cycle) for net in sums]
    return []


def convolved(pipe: Pipeliner, summands: Sequence[Summand], steps: int) -> list[Net]:
    """The running sums of one summand each, from registers. Those too wide for that are summed in pieces."""
    groups = [pipe.group(f"tap_{index}", f"the running sum of tap {index}") for index in range(len(summands))]
    for edges in ever_finer_edges(max(net.width for net, _ in summands)):
        stride = len(edges) - 1
        taps = [
            Tap(
                group.segment(start, end) if stride > 1 else group, [Summand(net.piece(start, end), negative)]
            )
            for group, (net, negative) in zip(groups, summands, strict=True)
            for start, end in pairwise(edges)
        ]
        if sums := running_sums(taps, steps, stride):
            placed = [net.shifted(edges[index % stride]) for index, net in enumerate(sums)]
            return aligned(
                [
                    add(group, "joined", *placed[at * stride : (at + 1) * stride])
                    for at, group in enumerate(groups)
                ]
            )
    raise AssertionError("no adder settles in a cycle")
