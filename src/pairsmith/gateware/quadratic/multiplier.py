"""A product in Fp2 on every cycle, from three integer products and two reductions.

With Karatsuba's method, a·b = (a0·b0 − a1·b1) + ((a0 + a1)(b0 + b1) − a0·b0 − a1·b1)·u.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import ClassVar

from pairsmith.compiler.machine import Bound, Kind, NumberFormat, Operation
from pairsmith.devices import Clock
from pairsmith.gateware.arithmetic.adders import add, even_edges
from pairsmith.gateware.arithmetic.circuit import Circuit, UnitPlan
from pairsmith.gateware.arithmetic.heap import BitHeap
from pairsmith.gateware.arithmetic.span import Span
from pairsmith.gateware.arithmetic.tiles import limbs
from pairsmith.gateware.montgomery import words
from pairsmith.gateware.montgomery.folding import Folding
from pairsmith.gateware.montgomery.karatsuba import Factors, KaratsubaProduct, LimbSplit, fewest_tiles, splits
from pairsmith.gateware.montgomery.multiplier import preferred, product_bound
from pairsmith.gateware.montgomery.reduction import Reduction, least_radix_bits
from pairsmith.gateware.quadratic.words import halves, joined, number_format, parted

TERMS = 3
"""The integer products in one operation."""
BETA = -1


@dataclass(frozen=True)
class QuadraticMultiplierPlan:
    """a·b/R in Fp2, for any words."""

    reduction: Reduction
    split: LimbSplit
    clock: Clock
    interval: ClassVar[int] = 1
    terms: ClassVar[int] = TERMS

    @cached_property
    def format(self) -> NumberFormat:
        return number_format(self.reduction.format)

    @cached_property
    def dsps(self) -> int:
        return sum(product.dsps for product in self._products[1])

    @cached_property
    def unit(self) -> UnitPlan:
        circuit, products = self._products
        *plain, c1 = (product.heap() for product in products)
        low, high = (
            heap.segments(product.pipe, even_edges(0, heap.end, heap.widest_segment(product.pipe)))
            for heap, product in zip(plain, products, strict=False)
        )
        for net in (*low.terms, *high.terms):
            net.load(4)
        c0 = BitHeap()
        c0.include(low)
        c0.include(high, negative=True)
        c1.include(low, negative=True)
        c1.include(high, negative=True)
        parts = [
            self.reduction.graph(circuit.pipe.part(name), heap) for name, heap in (("c0", c0), ("c1", c1))
        ]
        result = circuit.result(joined(parts, self.reduction.format))
        product = Operation(Kind.PRODUCT, (1,), 0, result.cycle, self.interval, self._compute, self._bound)
        return circuit.plan((product,), result)

    @cached_property
    def _products(self) -> tuple[Circuit, list[KaratsubaProduct]]:
        circuit = Circuit("multiplier", self.clock, Span.of_bits(self.format.word_bits), operands=2)
        parts = (part for operand in circuit.operands for part in parted(operand, self.reduction.format))
        a0, a1, b0, b1 = (limbs(part, self.split.limb_bits) for part in parts)
        # Limb by limb, so that no carry crosses a whole word.
        pipe = circuit.pipe.part("product_of_sums")
        a_sum, b_sum = (
            [add(pipe, "sum", *pair) for pair in zip(*both, strict=True)] for both in ((a0, a1), (b0, b1))
        )
        factors = {
            "product_0": Factors(a0, b0),
            "product_1": Factors(a1, b1),
            pipe.name: Factors(a_sum, b_sum),
        }
        return circuit, [
            KaratsubaProduct(pipe.part(name), self.split, [each]) for name, each in factors.items()
        ]

    def _compute(self, a: int, b: int) -> int:
        half = self.reduction.format
        a0, a1, b0, b1 = (
            words.to_integer(part, half.word_bits) for word in (a, b) for part in halves(word, half)
        )
        c0, c1 = map(self.reduction.word, (a0 * b0 - a1 * b1, a0 * b1 + a1 * b0))
        return c0 | c1 << half.word_bits

    def _bound(self, a: Bound, b: Bound) -> Bound | None:
        a0, a1, b0, b1 = a[:1], a[1:], b[:1], b[1:]
        c0 = product_bound(self.reduction, (1, -1), a0, b0, a1, b1)
        c1 = product_bound(self.reduction, (1, 1), a0, b1, a1, b0)
        return c0 and c1 and c0 + c1


@cache
def _every_split(modulus: int, clock: Clock) -> list[QuadraticMultiplierPlan]:
    reduction = Reduction(modulus, 2, Folding(1, least_radix_bits(modulus, 2)))
    ways = splits(clock.family.dsp, words.word_bits(modulus) - 1)
    return [QuadraticMultiplierPlan(reduction, split, clock) for split in ways]


def plans(modulus: int, clock: Clock, dsps: int) -> Iterator[QuadraticMultiplierPlan]:
    """The one plan that is best within `dsps`, if any fits. None is folded."""
    bits, dsp = words.word_bits(modulus) - 1, clock.family.dsp
    hopeful = (
        each
        for each in _every_split(modulus, clock)
        if TERMS * fewest_tiles(dsp, bits, bits, each.split) <= dsps
    )
    if fitting := [each for each in hopeful if each.dsps <= dsps]:
        yield preferred(fitting)
