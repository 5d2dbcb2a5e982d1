"""Montgomery's reduction of a heap T, as a graph and as arithmetic: q = −T/p mod R, and then (T + q·p)/R."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count

from pairsmith.compiler.machine import Bound, NumberFormat
from pairsmith.gateware.arithmetic.adders import add
from pairsmith.gateware.arithmetic.heap import OVERFLOW_BITS, BitHeap
from pairsmith.gateware.arithmetic.multiples import constant_product
from pairsmith.gateware.arithmetic.net import Net
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.span import Span
from pairsmith.gateware.montgomery import words
from pairsmith.gateware.montgomery.folding import Folding

_SLACK_BITS = 8
"""The limbs of q keep their carries, so q may pass R by one part in 2 to this."""


def least_radix_bits(modulus: int, weight: int) -> int:
    """With this R, the greatest sum of `weight` products comes to at most four times p."""
    return words.word_bits(modulus) + words.HEADROOM_BITS - 3 + (max(weight, 2) - 1).bit_length()


@dataclass(frozen=True)
class Reduction:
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

    def graph(self, pipe: Pipeliner, heap: BitHeap) -> Net:
        """The result, from the heap of one step."""
        folding, radix = self.folding, 1 << self.folding.radix_bits
        product = folding.accumulate(pipe, heap, heap.end)
        offset = folding.repeated(heap.offset)

        part = pipe.part(f"{pipe.name}_quotient")
        heap = constant_product(part, folding.leaving(part, product), self._inverse, 0, folding.radix_bits)
        quotient = folding.accumulate(part, heap, folding.radix_bits)
        # This is what q lacks. It needs no adder, as its product with p is a constant too.
        owed = (folding.repeated(heap.offset) + offset * self._inverse) % radix - radix

        part, point = pipe.part(f"{pipe.name}_multiple"), folding.digit_bits
        limbs = folding.leaving(part, quotient)
        ((low, high),) = self.bound(
            *(sign * self.weight << 2 * self.format.word_bits - 2 for sign in (-1, 1))
        )
        span = Span(low, high)
        heap = constant_product(part, limbs, self.modulus, point, point + span.width)
        offset += folding.repeated(heap.offset) + owed * self.modulus
        joining = max(net.cycle for net in heap.terms)
        for net, edge in zip(product.segments, product.edges, strict=False):
            heap.add(folding.on_last_step(part, net, joining), edge)

        # T + q·p is a multiple of R, so rounding up undoes whatever is lost below a few guard bits.
        start = next(edge for edge in count(point - 4, -1) if _lost(heap, edge) < 1 << point)
        heap = BitHeap([net.above(start).shifted(start) for net in heap.terms if net.width > start])
        dropped = folding.radix_bits - point + start
        initial = (offset + radix - 1) % (radix << span.width) >> dropped << dropped
        total = folding.accumulate(part, heap, heap.end, initial)
        last = total.cycle + folding.steps - 1
        rows = (row.at(total.cycle).on(last).above(start) for row in total.rows())
        rounded = add(
            pipe.part(f"{pipe.name}_result"), "sum", *rows, span=Span.of_bits(point - start + span.width)
        )
        return rounded.above(point - start).narrowed(span)


def _lost(heap: BitHeap, edge: int) -> int:
    """To each term's loss, add a unit for the earlier steps', the constant's and each last row's; and the
    digits that have left T and q·p, with their overflow.
    """
    assert edge > 0, "a digit is too short for the guard bits"
    return heap.lost_below(edge) + (4 << edge) + (4 << OVERFLOW_BITS)
