"""One level of Karatsuba's method with any number of limbs, over a sum of products.

With limbs of base x, a·b = (Σ aᵢbᵢxⁱ)(Σ xʲ) + Σ (aᵢ − aⱼ)(bⱼ − bᵢ)xⁱ⁺ʲ over i < j: n(n + 1)/2 products
for n², with operands one bit wider. The terms of a sum share the recombination.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

from amaranth.hdl import Mux, Value

from pairsmith.devices.families import Dsp
from pairsmith.gateware.arithmetic.adders import add
from pairsmith.gateware.arithmetic.bits import divide_up
from pairsmith.gateware.arithmetic.heap import BitHeap
from pairsmith.gateware.arithmetic.multiples import Multiples
from pairsmith.gateware.arithmetic.net import Net
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.span import Span, hull
from pairsmith.gateware.arithmetic.tiles import PartialProduct, tiled, tiling
from pairsmith.gateware.arithmetic.wide_adders import with_carry

WIDEST_LIMB = 140
MOST_WAYS = 8


class LimbSplit(NamedTuple):
    """Operands are cut into limbs of `limb_bits`, and multiplied `ways` by `ways`. One way is schoolbook."""

    ways: int
    limb_bits: int


class SmallFactor(NamedTuple):
    """A small factor that is one of `choices`: 0, ±1, or ± one other size. Its flags say which."""

    choices: frozenset[int]
    nonzero: Net
    negative: Net
    large: Net


class Factors(NamedTuple):
    """coefficient·a·b, from their limbs. With one way, a may be one limb of any width."""

    a: Sequence[Net]
    b: Sequence[Net]
    coefficient: SmallFactor | None = None
    letters: tuple[str, str] = "a", "b"
    """What the HDL calls the two."""


def splits(dsp: Dsp, bits: int) -> Iterator[LimbSplit]:
    """The splits worth trying when b has `bits` beside its sign, those with the fewest adders first."""
    wide, narrow = dsp.wide - 1, dsp.narrow - 1
    whole_tiles = {4 * narrow, 7 * narrow, 5 * wide}
    for ways in range(1, MOST_WAYS + 1):
        even = divide_up(bits, ways)
        for limb_bits in sorted({even, *(size for size in whole_tiles if size < even)}):
            if limb_bits <= WIDEST_LIMB and (ways == 1 or limb_bits >= narrow - 1):
                yield LimbSplit(ways, limb_bits)


def fewest_tiles(dsp: Dsp, a_bits: int, b_bits: int, split: LimbSplit) -> float:
    """A lower bound on a product's DSPs, which spares making the graphs of most plans that cannot fit."""
    return a_bits * b_bits * (split.ways + 1) / (2 * split.ways) / (dsp.wide * dsp.narrow)


@dataclass
class KaratsubaProduct:
    """The partial products that make a sum of `Factors`. `hold` is applied to each that comes from an a."""

    pipe: Pipeliner
    split: LimbSplit
    terms: Sequence[Factors]
    hold: Callable[[Pipeliner, str, Net], Net] = lambda pipe, name, net: net

    def __post_init__(self) -> None:
        self._diagonal: list[PartialProduct] = []
        self._crossed: list[PartialProduct] = []
        for term in self.terms:
            self._expand(factors_module(self.pipe, self.split), term)

    @property
    def dsps(self) -> int:
        dsp = self.pipe.clock.family.dsp
        return sum(tiling(dsp, each.x.span, each.y.span).dsps for each in self._diagonal + self._crossed)

    def heap(self) -> BitHeap:
        (ways, bits), tiles = (
            self.split,
            "A tile is one DSP, named by the lowest bits that it takes of each factor.",
        )
        if ways == 1:
            return _in_dsps(self.pipe.module("tiles", "the partial products", tiles), self._diagonal)
        a, b = self.terms[0].letters
        others = "".join(f" The same goes for {' and '.join(term.letters)}." for term in self.terms[1:])
        method = f"Here z is 2^{bits}, and {a}_i and {b}_i are limbs.{others} {tiles}"
        pipe = self.pipe.module("diagonal", f"Karatsuba's diagonal, the sum of {a}_i*{b}_i*z^i", method)
        diagonal = _in_dsps(pipe, self._diagonal)
        crossed = f"Karatsuba's cross terms ({a}_i - {a}_j)*({b}_j - {b}_i)*z^(i+j), for i < j"
        heap = _in_dsps(self.pipe.module("crossed", crossed, method), self._crossed)
        diagonal = diagonal.segments(pipe, readers=2 * ways)
        for way in range(ways):
            heap.include(diagonal, way * bits)
        return heap

    def _expand(self, pipe: Pipeliner, term: Factors) -> None:
        (ways, bits), (a_limbs, b_limbs, coefficient, (a, b)) = self.split, term
        flipped = scaled = b_limbs
        if coefficient:
            flipped = [_flipped(pipe, f"{b}{i}", limb, coefficient) for i, limb in enumerate(b_limbs)]
            scaled = [
                with_carry(
                    pipe,
                    f"{b}{i}_scaled",
                    [flipped[i]],
                    [coefficient.negative],
                    _scaled_span(limb.span, coefficient),
                )
                for i, limb in enumerate(b_limbs)
            ]
        held = [self.hold(pipe, f"{a}{i}", limb) for i, limb in enumerate(a_limbs)]
        # Operands of more than `ways` limbs are cut into blocks of that many, which start at g and at h.
        a_blocks, b_blocks = range(0, len(a_limbs), ways), range(0, len(b_limbs), ways)
        for g, h in product(a_blocks, b_blocks):
            for i, (x, y) in enumerate(zip(held[g : g + ways], scaled[h : h + ways], strict=False)):
                self._diagonal.append(PartialProduct(x, y, (g + h + i) * bits, f"{a}{g + i}_{b}{h + i}"))

        # A limb past the top of an operand is zero.
        def a_difference(i: int, j: int) -> Net:
            if j >= len(a_limbs):
                return held[i]
            name = f"{a}{i}_minus_{a}{j}"
            return self.hold(pipe, name, add(pipe, name, a_limbs[i], minus=[a_limbs[j]]))

        def b_difference(i: int, j: int) -> Net:
            if j >= len(b_limbs):
                return add(pipe, f"minus_{b}{i}", minus=[scaled[i]])
            span = b_limbs[j].span - b_limbs[i].span
            span = _scaled_span(span, coefficient) if coefficient else span
            return add(pipe, f"{b}{j}_minus_{b}{i}", flipped[j], minus=[flipped[i]], span=span)

        for i, j in combinations(range(ways), 2):
            xs = {g: a_difference(g + i, g + j) for g in a_blocks if g + i < len(a_limbs)}
            ys = {h: b_difference(h + i, h + j) for h in b_blocks if h + i < len(b_limbs)}
            self._crossed += [
                PartialProduct(x, y, (g + h + i + j) * bits, f"{a}{g + i}{a}{g + j}_{b}{h + j}{b}{h + i}")
                for g, x in xs.items()
                for h, y in ys.items()
            ]


def product_method(split: LimbSplit) -> str:
    """For the header of a product's module."""
    if split.ways == 1:
        return "It multiplies every piece of one factor by every piece of the other."
    return (
        f"By Karatsuba's method on {split.ways} limbs of {split.limb_bits} bits, it is the cross terms"
        f" plus {split.ways} copies of the diagonal, each a limb higher than the last."
    )


def factors_module(pipe: Pipeliner, split: LimbSplit) -> Pipeliner:
    """Where all that comes before a product's DSPs lies."""
    differences = ", and their differences" * (split.ways > 1)
    return pipe.module("factors", f"the factors of the DSPs: limbs of the operands{differences}")


def _in_dsps(pipe: Pipeliner, products: Sequence[PartialProduct]) -> BitHeap:
    heap = BitHeap()
    for net in tiled(pipe, products):
        heap.add(net)
    return heap


def _scaled_span(span: Span, coefficient: SmallFactor) -> Span:
    return hull(span * choice for choice in coefficient.choices)


def _flipped(pipe: Pipeliner, name: str, limb: Net, coefficient: SmallFactor) -> Net:
    """The limb times the coefficient, less one if that is negative. In a difference of two, the ones cancel.

    Limbs are scaled one by one, so that no carry passes between them.
    """
    size = max(map(abs, coefficient.choices))
    span = _scaled_span(limb.span, coefficient) + Span(-1, 0)
    bits = Span.of_bits(span.width)

    def logic(once: Value, many: Value, nonzero: Value, negative: Value, large: Value) -> Value:
        chosen = Mux(large, many, once) if size > 1 else once
        return Mux(nonzero, chosen, 0) ^ negative.replicate(span.width)

    inputs = (
        limb.narrowed(bits),
        Multiples(pipe, limb, name=f"{name}_times")[size].narrowed(bits),
        *coefficient[1:],
    )
    return pipe.logic(f"{name}_flipped", logic, inputs, span, pins=5 if size > 1 else 3)
