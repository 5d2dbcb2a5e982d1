"""A product in Fp2 on every cycle, from three integer products and two reductions.

With Karatsuba's method, a·b = (a0·b0 − a1·b1) + ((a0 + a1)(b0 + b1) − a0·b0 − a1·b1)·u.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import ClassVar

from pairsmith.compiler.machine import Bound, Kind, NumberFormat, UnitOperation
from pairsmith.devices import Clock
from pairsmith.gateware.arithmetic.adders import add
from pairsmith.gateware.arithmetic.circuit import Circuit, Purpose, UnitPlan
from pairsmith.gateware.arithmetic.heap import BitHeap
from pairsmith.gateware.arithmetic.span import Span
from pairsmith.gateware.arithmetic.tiles import limbs
from pairsmith.gateware.montgomery import words
from pairsmith.gateware.montgomery.folding import Folding
from pairsmith.gateware.montgomery.karatsuba import (
    Factors,
    KaratsubaProduct,
    LimbSplit,
    fewest_tiles,
    product_method,
    splits,
)
from pairsmith.gateware.montgomery.multiplier import preferred, product_bound
from pairsmith.gateware.montgomery.reduction import MontgomeryReduction, least_radix_bits
from pairsmith.gateware.quadratic.words import halves, joined_word, number_format, split_word, word_fields

TERMS = 3
"""The integer products in one operation."""
BETA = -1


@dataclass(frozen=True)
class QuadraticMultiplierPlan:
    """a·b/R in Fp2, for any words."""

    reduction: MontgomeryReduction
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
            heap.segments(product.pipe.module("sum", "x*y", "Each segment has a tree of adders."), readers=4)
            for heap, product in zip(plain, products, strict=False)
        )
        c0 = BitHeap()
        c0.include(low)
        c0.include(high, negative=True)
        c1.include(low, negative=True)
        c1.include(high, negative=True)
        parts = []
        for name, formula, heap in (
            ("low", "a0*b0 - a1*b1", c0),
            ("high", "(a0 + a1)*(b0 + b1) - a0*b0 - a1*b1", c1),
        ):
            method = "By Montgomery's method, that is (T + q*p)/R with q = -T/p mod R."
            pipe = circuit.pipe.module(name, f"T/R modulo p, for T = {formula}", method)
            parts.append(self.reduction.graph(pipe, pipe, heap))
        result = circuit.result(joined_word(parts, self.reduction.format))
        product = UnitOperation(
            Kind.PRODUCT, (1,), 0, result.cycle, self.interval, self._compute, self._bound
        )
        return circuit.plan((product,), result)

    @cached_property
    def _products(self) -> tuple[Circuit, list[KaratsubaProduct]]:
        half = self.reduction.format
        purpose = Purpose(
            "multiplier",
            f"a*b/R in Fp2, for R = 2^{self.reduction.folding.radix_bits}",
            "A word a is a0 + a1*u, with a0 in its low half and u^2 = -1. Three integer products serve both"
            " halves of the result, by Karatsuba's method.",
        )
        circuit = Circuit(purpose, self.clock, Span.of_bits(self.format.word_bits), 2, (), word_fields(half))
        parts = (part for operand in circuit.operands for part in split_word(operand, half))
        a0, a1, b0, b1 = (limbs(part, self.split.limb_bits) for part in parts)
        # Limb by limb, so that no carry crosses a whole word.
        pipe = circuit.pipe.module("operand_sums", "a0 + a1 and b0 + b1, limb by limb")
        a_sum, b_sum = (
            [add(pipe, f"{name}_limb_{index}", *pair) for index, pair in enumerate(zip(*both, strict=True))]
            for name, both in (("a", (a0, a1)), ("b", (b0, b1)))
        )
        products = (
            ("a0_b0", "x = a0 and y = b0", a0, b0),
            ("a1_b1", "x = a1 and y = b1", a1, b1),
            ("product_of_sums", "x = a0 + a1 and y = b0 + b1", a_sum, b_sum),
        )
        return circuit, [
            KaratsubaProduct(
                circuit.pipe.module(name, f"x*y, for {factors}", product_method(self.split)),
                self.split,
                [Factors(x, y, letters=("x", "y"))],
            )
            for name, factors, x, y in products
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
    reduction = MontgomeryReduction(modulus, 2, Folding(1, least_radix_bits(modulus, 2)))
    ways = splits(clock.family.dsp, words.word_bits(modulus) - 1)
    return [QuadraticMultiplierPlan(reduction, split, clock) for split in ways]


def plans(modulus: int, clock: Clock, dsps: int) -> Iterator[QuadraticMultiplierPlan]:
    """The one plan that is best within `dsps`, if any fits. None is folded."""
    bits, dsp = words.word_bits(modulus) - 1, clock.family.dsp
    plausible = (
        each
        for each in _every_split(modulus, clock)
        if TERMS * fewest_tiles(dsp, bits, bits, each.split) <= dsps
    )
    if fitting := [each for each in plausible if each.dsps <= dsps]:
        yield preferred(fitting)
