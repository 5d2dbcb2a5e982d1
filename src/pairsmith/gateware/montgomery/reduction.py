"""Montgomery's reduction of a heap T, as a graph and as arithmetic: q = −T/p mod R, and then (T + q·p)/R."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise

from pairsmith.compiler.machine import Bound, NumberFormat
from pairsmith.gateware.arithmetic.adders import add
from pairsmith.gateware.arithmetic.heap import OVERFLOW_BITS, BitHeap
from pairsmith.gateware.arithmetic.multiples import constant_product
from pairsmith.gateware.arithmetic.net import Net
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.section import bit_range
from pairsmith.gateware.arithmetic.span import Span
from pairsmith.gateware.montgomery import words
from pairsmith.gateware.montgomery.folding import Folding, SegmentedSum

_SLACK_BITS = 8
"""The limbs of q keep their carries, so q may pass R by one part in 2 to this."""
_CONSTANT_PRODUCT = "It uses no DSP: each signed digit of the constant {} adds a shifted odd multiple."


def least_radix_bits(modulus: int, weight: int) -> int:
    """With this R, the greatest sum of `weight` products comes to at most four times p."""
    return words.word_bits(modulus) + words.HEADROOM_BITS - 3 + (max(weight, 2) - 1).bit_length()


@dataclass(frozen=True)
class MontgomeryReduction:
    """For a T that is a sum of at most `weight` products of words. R is 2 to the folding's bits."""

    modulus: int
    weight: int
    folding: Folding

    @cached_property
    def format(self) -> NumberFormat:
        return words.number_format(self.modulus, self.folding.radix_bits)

    @cached_property
    def _inverse(self) -> int:
        radix = 1 << self.folding.radix_bits
        return -pow(self.modulus, -1, radix) % radix

    def word(self, total: int) -> int:
        """A word for T = `total`. The graph's q is only congruent to this, so its word may differ by p."""
        bits = self.folding.radix_bits
        quotient = words.to_word(total * self._inverse, bits)
        return words.to_word(total + quotient * self.modulus >> bits, self.format.word_bits)

    def bound(self, low: int, high: int) -> Bound:
        """Of the result, for any T from `low` to `high`."""
        bits, p = self.folding.radix_bits, self.modulus
        return (((low >> bits) - p, (high >> bits) + p + (p >> _SLACK_BITS) + 1),)

    def graph(self, pipe: Pipeliner, product_pipe: Pipeliner, heap: BitHeap) -> Net:
        """The result, from the heap of one step of T. That is summed in `product_pipe`."""
        folding, radix = self.folding, 1 << self.folding.radix_bits
        product = folding.accumulate(self._sum(product_pipe, "T"), heap, heap.end)
        offset = folding.repeated(heap.offset)

        part = pipe.module("quotient", "q = -T/p mod R", _CONSTANT_PRODUCT.format("-1/p") + folding.remark)
        heap = self._times(part, "T", product, self._inverse, 0, folding.radix_bits)
        quotient = folding.accumulate(self._sum(part, "q"), heap, folding.radix_bits)
        # This is what q lacks. It needs no adder, as its product with p is a constant too.
        quotient_offset = (folding.repeated(heap.offset) + offset * self._inverse) % radix - radix

        part = pipe.module(
            "multiple", "the upper half of T + q*p", _CONSTANT_PRODUCT.format("p") + folding.remark
        )
        greatest = self.weight << 2 * self.format.word_bits - 2
        ((low, high),) = self.bound(-greatest, greatest)
        span, point = Span(low, high), folding.digit_bits
        heap = self._times(part, "q", quotient, self.modulus, point, point + span.width)
        offset += folding.repeated(heap.offset) + quotient_offset * self.modulus
        waiting = part.module("waiting", "T, which waits for the last step of q*p and is zero on the others")
        joining = max(net.cycle for net in heap.terms)
        for net, (start, end) in zip(product.segments, pairwise(product.edges), strict=True):
            heap.add(folding.on_last_step(waiting, bit_range(start, end), net, joining), start)

        # T + q·p is a multiple of R, so rounding up undoes whatever is lost below a few guard bits.
        start = next(edge for edge in count(point - 4, -1) if _lost(heap, edge) < 1 << point)
        heap = BitHeap([net.above(start).shifted(start) for net in heap.terms if net.width > start])
        dropped = folding.radix_bits - point + start
        initial = (offset + radix - 1) % (radix << span.width) >> dropped << dropped
        total = folding.accumulate(self._sum(part, "T + q*p"), heap, heap.end, initial)

        guard_bits, last = point - start, total.cycle + folding.steps - 1
        method = f"It adds each segment's overflow to the next. Its lowest {guard_bits} bits are guard bits."
        rows = (row.at(total.cycle).on(last).above(start) for row in total.rows())
        part = pipe.module("final_sum", "(T + q*p)/R", method)
        return (
            add(part, "sum", *rows, span=Span.of_bits(guard_bits + span.width))
            .above(guard_bits)
            .narrowed(span)
        )

    def _times(
        self, pipe: Pipeliner, name: str, number: SegmentedSum, factor: int, start: int, end: int
    ) -> BitHeap:
        """A sum modulo R times a constant, of which only about bits start..end of each step are wanted."""
        gives = f"{name} mod R in limbs, each of which keeps its own carry"
        limbs = self.folding.low_digit(pipe.module("limbs", gives, self.folding.remark.strip()), number)
        method = "Each x register is a copy of one multiple, for the adder trees to read."
        multiples = pipe.module("odd_multiples", f"the odd multiples of each limb of {name}", method)
        return constant_product(multiples, limbs, factor, start, end)

    def _sum(self, pipe: Pipeliner, gives: str) -> Pipeliner:
        method = (
            "Each segment has a tree of adders, and keeps its overflow in its top bits."
            " The sum is off by a constant, which is settled once, in T + q*p."
        )
        return pipe.module("sum", gives, method + self.folding.remark)


def _lost(heap: BitHeap, edge: int) -> int:
    """To each term's loss, add a unit for the earlier steps', the constant's and each last row's; and the
    digits that have left T and q·p, with their overflow.
    """
    assert edge > 0, "a digit is too short for the guard bits"
    return heap.lost_below(edge) + (4 << edge) + (4 << OVERFLOW_BITS)
