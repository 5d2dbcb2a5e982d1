"""The registers of a product that takes one digit of an operand on each of several steps."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from pairsmith.gateware.arithmetic.adders import Summand, add, total
from pairsmith.gateware.arithmetic.bits import bit_field, even_edges
from pairsmith.gateware.arithmetic.heap import BitHeap, in_two_rows
from pairsmith.gateware.arithmetic.multiples import widest_limb
from pairsmith.gateware.arithmetic.net import Net, constant, side_by_side
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.running import Tap, running_sums


class SegmentedSum(NamedTuple):
    """A running sum, without its offset, from the step's own digit up. Each segment has its own overflow."""

    segments: list[Net]
    edges: list[int]

    @property
    def cycle(self) -> int:
        return max(net.cycle for net in self.segments if net.slices)

    def rows(self, end: int | None = None) -> tuple[Net, Net]:
        """Two numbers with the sum of the segments, or of those below `end`."""
        count = self.edges.index(end) if end else len(self.segments)
        return in_two_rows(self.segments[:count], self.edges[: count + 1])


@dataclass(frozen=True)
class Folding:
    """An operation in `steps` cycles. A net holds step 0 on its cycle and the other steps right after."""

    steps: int
    digit_bits: int

    @property
    def radix_bits(self) -> int:
        return self.steps * self.digit_bits

    def repeated(self, value: int) -> int:
        """What a sum gains if every step adds `value`."""
        return sum(value << step * self.digit_bits for step in range(self.steps))

    @property
    def remark(self) -> str:
        """For the header of a module that works step by step."""
        if self.steps == 1:
            return ""
        return f" It takes {self.steps} steps of a cycle, each {self.digit_bits} bits higher than the last."

    def held(self, pipe: Pipeliner, name: str, net: Net) -> Net:
        """`net` for as long as an operation has steps."""
        return pipe.held(f"{name}_held", net, self.steps) if self.steps > 1 else net

    def on_last_step(self, pipe: Pipeliner, name: str, net: Net, cycle: int) -> Net:
        """A stream from `cycle` that is zero, but for the last step's `net`. The wait takes no LUTs."""
        if self.steps == 1 or not net.slices:
            return net
        net, last = net.on(net.cycle + self.steps - 1), cycle + self.steps - 1
        while net.cycle < last - 1:
            net = self.held(pipe, name, net).on(min(net.cycle + self.steps, last - 1))
        return pipe.gated(name, net, [net.cycle]).on(cycle)

    def on_every_step(self, pipe: Pipeliner, name: str, flag: Net) -> Net:
        """A flag that counts only on the first step, on all of them."""
        if self.steps == 1 or not flag.slices:
            return flag
        later = pipe.timeline.during(range(1, self.steps)).on(0)
        steady = pipe.mux(name, later, self.held(pipe, name, flag).on(0), flag)
        steady.at(1)  # its delay has only carries to feed
        steady.cell.fanout = self.digit_bits
        return steady

    def digits(self, pipe: Pipeliner, name: str, word: Net) -> Net:
        """A signed word's digits, one a step, from a shift register. Only the last can be negative."""
        bits = self.digit_bits
        digit = word.above(bits * (self.steps - 1))
        for step in reversed(range(self.steps - 1)):
            later = pipe.timeline.during(range(1, self.steps), bits).on(0)
            loaded = word.above(bits * step).below(bits)
            digit = pipe.mux(
                f"{name}_queue{step}" if step else f"{name}_digit", later, digit.at(1).on(0), loaded
            )
        return digit

    def accumulate(self, pipe: Pipeliner, heap: BitHeap, end: int, initial: int = 0) -> SegmentedSum:
        """Add up `initial` and each step's heap below `end`, one digit further left than the last step's.

        Every segment's sum passes whole, overflow and all, to the same place in the digit below. So no carry
        is longer than a segment, and no sum comes back to its own adder.
        """
        bits = self.digit_bits
        places = even_edges(0, bits, heap.widest_segment(pipe))[:-1]
        end = max(end, bits, initial.bit_length())
        edges = [digit + place for digit in range(0, end + bits, bits) for place in places]
        edges = edges[: 1 + sum(edge < end for edge in edges)]
        segments = [
            (pipe.segment(start, stop), bit_field(initial, start, stop)) for start, stop in pairwise(edges)
        ]
        # The last step's sum is a third operand of each tree's last adder, or if too slow has its own.
        for most in (2, 1):
            columns = heap.columns(pipe, edges, most)
            taps = [
                Tap(group, list(map(Summand, rows)), first)
                for (group, first), rows in zip(segments, columns, strict=True)
            ]
            if self.steps == 1:
                sums = [
                    total(tap.pipe, "total", [*tap.summands, Summand(constant(tap.initial))]) for tap in taps
                ]
                return SegmentedSum(sums, edges)
            if sums := running_sums(taps, self.steps, len(places)):
                return SegmentedSum(sums, edges)
        raise AssertionError("a segment is too wide for one adder")

    def low_digit(self, pipe: Pipeliner, running: SegmentedSum) -> list[Net]:
        """Limbs, in their places, of a sum's lowest digit on each step. Together they are the sum modulo R.

        A limb keeps its carry, which no later one waits for. So their total can be a little over R.
        """
        bits, cycle = self.digit_bits, running.cycle
        own, overflows = (row.at(cycle) for row in running.rows(bits))
        steps = range(cycle, cycle + self.steps - 1)
        if steps and (spill := overflows.above(bits)).slices:
            overflows = side_by_side(
                [pipe.gated("last_overflow", spill, steps).on(cycle), overflows.below(bits)]
            )
        edges = even_edges(0, bits, widest_limb(pipe))
        *limbs, top = (
            add(pipe, f"limb_{index}", *(row.above(start).below(end - start) for row in (own, overflows)))
            for index, (start, end) in enumerate(pairwise(edges))
        )
        size = bits - edges[-2]
        kept = [top.below(size)]
        if steps and (carry := top.above(size)).slices:
            kept.append(
                pipe.gated("top_carry", carry, range(top.cycle, top.cycle + len(steps))).shifted(size)
            )
        limbs.append(side_by_side(kept))
        return [limb.registered().shifted(start) for limb, start in zip(limbs, edges, strict=False)]
