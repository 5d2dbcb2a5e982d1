"""One level of Karatsuba's method with any number of limbs, over a sum of products.

With limbs of base x, a·b = (Σ aᵢbᵢxⁱ)(Σ xʲ) + Σ (aᵢ − aⱼ)(bⱼ − bᵢ)xⁱ⁺ʲ over i < j: n(n + 1)/2 products
for n², with operands one bit wider. The terms of a sum share the recombination.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from amaranth.hdl import Mux, Value

from pairsmith.devices.families import Dsp
from pairsmith.gateware.arithmetic.adders import add, even_edges, with_carry
from pairsmith.gateware.arithmetic.heap import BitHeap
from pairsmith.gateware.arithmetic.multiples import Multiples
from pairsmith.gateware.arithmetic.net import Net
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.span import Span, hull
from pairsmith.gateware.arithmetic.tiles import PartialProduct, tiled, tiling

WIDEST_LIMB = 140
MOST_WAYS = 8


class LimbSplit(NamedTuple):
    """Operands are cut into limbs of `limb_bits`, and multiplied `ways` by `ways`. One way is schoolbook."""

    ways: int
    limb_bits: int


class Coefficient(NamedTuple):
    """A small factor that is one of `choices`: 0, ±1, or ± one other size. Its flags say which."""

    choices: frozenset[int]
    nonzero: Net
    negative: Net
    large: Net


class Factors(NamedTuple):
    """coefficient·a·b, from their limbs. With one way, a may be one limb of any width."""

    a: Sequence[Net]
    b: Sequence[Net]
    coefficient: Coefficient | None = None


def splits(dsp: Dsp, bits: int) -> Iterator[LimbSplit]:
    """The splits worth trying when b has `bits` beside its sign, those with the fewest adders first."""
    wide, narrow = dsp.wide - 1, dsp.narrow - 1
    whole_tiles = {4 * narrow, 7 * narrow, 5 * wide}
    for ways in range(1, MOST_WAYS + 1):
        even = -(-bits // ways)
        for limb_bits in sorted({even, *(size for size in whole_tiles if size < even)}):
            if limb_bits <= WIDEST_LIMB and (ways == 1 or limb_bits >= narrow - 1):
                yield LimbSplit(ways, limb_bits)


def fewest_tiles(dsp: Dsp, a_bits: int, b_bits: int, split: LimbSplit) -> float:
    """A lower bound on a product's DSPs, which spares making the graphs of most plans that cannot fit."""
    return a_bits * b_bits * (split.ways + 1) / (2 * split.ways) / (dsp.wide * dsp.narrow)


@dataclass
class KaratsubaProduct:
    """The products that make a sum of `Factors`. `keep` is applied to each operand that comes from an a."""

    pipe: Pipeliner
    split: LimbSplit
    terms: Sequence[Factors]
    keep: Callable[[Net], Net] = lambda net: net

    def __post_init__(self) -> None:
        self._diagonal: list[PartialProduct] = []
        self._crossed: list[PartialProduct] = []
        for term in self.terms:
            self._expand(term)

    @property
    def dsps(self) -> int:
        dsp = self.pipe.clock.family.dsp
        return sum(tiling(dsp, x.span, y.span).dsps for x, y, _ in self._diagonal + self._crossed)

    def heap(self) -> BitHeap:
        diagonal, heap = BitHeap(), BitHeap()
        for sums, products in ((diagonal, self._diagonal), (heap, self._crossed)):
            for net in tiled(self.pipe, products):
                sums.add(net)
        if self.split.ways == 1:
            return diagonal
        diagonal = diagonal.segments(
            self.pipe, even_edges(0, diagonal.end, diagonal.widest_segment(self.pipe))
        )
        for net in diagonal.terms:
            net.load(2 * self.split.ways)
        for way in range(self.split.ways):
            heap.include(diagonal, way * self.split.limb_bits)
        return heap

    def _expand(self, term: Factors) -> None:
        ways, bits = self.split
        pipe, (a_limbs, plain, coefficient) = self.pipe, term
        flipped = scaled = plain
        if coefficient:
            flipped = [_flipped(pipe, limb, coefficient) for limb in plain]
            scaled = [
                with_carry(
                    pipe, "scaled", [net], [coefficient.negative], _scaled_span(limb.span, coefficient)
                )
                for net, limb in zip(flipped, plain, strict=True)
            ]
        kept = [self.keep(limb) for limb in a_limbs]
        a_groups, b_groups = range(0, len(a_limbs), ways), range(0, len(plain), ways)
        for g, h in ((g, h) for g in a_groups for h in b_groups):
            for i, (x, y) in enumerate(zip(kept[g : g + ways], scaled[h : h + ways], strict=False)):
                self._diagonal.append(PartialProduct(x, y, (g + h + i) * bits))

        # A limb past the top of an operand is zero.
        def a_difference(i: int, j: int) -> Net:
            if j >= len(a_limbs):
                return kept[i]
            return self.keep(add(pipe, "a_difference", a_limbs[i], minus=[a_limbs[j]]))

        def b_difference(i: int, j: int) -> Net:
            if j >= len(plain):
                return add(pipe, "b_negated", minus=[scaled[i]])
            span = plain[j].span - plain[i].span
            span = _scaled_span(span, coefficient) if coefficient else span
            return add(pipe, "b_difference", flipped[j], minus=[flipped[i]], span=span)

        for i, j in combinations(range(ways), 2):
            xs = {g: a_difference(g + i, g + j) for g in a_groups if g + i < len(a_limbs)}
            ys = {h: b_difference(h + i, h + j) for h in b_groups if h + i < len(plain)}
            self._crossed += [
                PartialProduct(x, y, (g + h + i + j) * bits) for g, x in xs.items() for h, y in ys.items()
            ]


def _scaled_span(span: Span, coefficient: Coefficient) -> Span:
    return hull(span * choice for choice in coefficient.choices)


def _flipped(pipe: Pipeliner, limb: Net, coefficient: Coefficient) -> Net:
    """The limb times the coefficient, less one if that is negative. In a difference of two, the ones cancel.

    Limbs are scaled one by one, so that no carry passes between them.
    """
    size = max(map(abs, coefficient.choices))
    span = _scaled_span(limb.span, coefficient) + Span(-1, 0)
    bits = Span.of_bits(span.width)

    def logic(once: Value, many: Value, nonzero: Value, negative: Value, large: Value) -> Value:
        chosen = Mux(large, many, once) if size > 1 else once
        return Mux(nonzero, chosen, 0) ^ negative.replicate(span.width)

    inputs = (limb.narrowed(bits), Multiples(pipe, limb)[size].narrowed(bits), *coefficient[1:])
    return pipe.logic("flipped", logic, inputs, span, pins=5 if size > 1 else 3)
