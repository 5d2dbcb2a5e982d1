"""Karatsuba's recursion on polynomials.

With a = Σ aᵢ·yⁱ and b likewise, one level computes

    a·b = (Σ yʲ)·(Σ aᵢbᵢ·yⁱ) + Σ (aᵢ − aⱼ)(bⱼ − bᵢ)·yⁱ⁺ʲ   over i < j.

Forming the second factor once is Bernstein's refinement.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from pairsmith.gateware.eta.polynomial.leaves import Leaves
from pairsmith.gateware.eta.polynomial.network import (
    Operands,
    Polynomial,
    Summand,
    difference,
    in_lanes,
    made_in,
    summed,
)
from pairsmith.gateware.eta.polynomial.parts import recombination_part, split_part

MAX_WAYS = 16


class SplitLevel(NamedTuple):
    """One level: `ways` parts, each of contiguous coefficients or, if `interleaved`, of every `ways`-th."""

    ways: int
    interleaved: bool = False

    def __str__(self) -> str:
        return f"{self.ways}{'i' if self.interleaved else ''}"

    @property
    def products(self) -> int:
        return self.ways * (self.ways + 1) // 2

    def spacing(self, length: int) -> tuple[int, int]:
        """How far apart the parts start, and how far apart the coefficients of one part are."""
        return (1, self.ways) if self.interleaved else (-(-length // self.ways), 1)

    def parts(self, a: Polynomial) -> list[Polynomial]:
        if self.interleaved:
            return [a[index :: self.ways] for index in range(self.ways)]
        size, _ = self.spacing(len(a))
        return [a[index * size : (index + 1) * size] for index in range(self.ways)]


SPLITS = {
    str(split): split
    for ways in range(2, MAX_WAYS + 1)
    for split in (SplitLevel(ways), SplitLevel(ways, True))
}


def format_splits(splits: Sequence[SplitLevel]) -> str:
    """As `--set splits` takes them."""
    return ",".join(map(str, splits)) or "none"


def karatsuba(
    p: int, pairs: Sequence[Operands], splits: Sequence[SplitLevel], leaves: Leaves, level: int = 1
) -> list[Polynomial]:
    """The product of each pair. Only interleaved splits take operands of unequal lengths."""
    if not splits:
        return [leaves.product(a, b) for a, b in pairs]
    split, deeper = splits[0], splits[1:]
    children = [child for a, b in pairs for child in _children(split, a, b)]
    made_in(split_part(level, split.ways), [node for x, y in children for node in (*x, *y)])
    # In F2 the lowest sums fill the spare pins of the leaves' LUTs, if lanes do not part them.
    if p == 2 and len(deeper) < 2:
        products = iter(karatsuba(p, children, deeper, leaves, level + 1))
    else:
        products = iter(in_lanes(children, lambda stacked: karatsuba(p, stacked, deeper, leaves, level + 1)))
    # Elsewhere in F2, a LUT adds the four terms of an unrefined sum at once.
    refined = p == 3 or not deeper
    part = recombination_part(level, split.ways)
    return [
        made_in(part, _recombine(split, a, b, list(islice(products, split.products)), refined))
        for a, b in pairs
    ]


def _children(split: SplitLevel, a: Polynomial, b: Polynomial) -> list[Operands]:
    x, y = split.parts(a), split.parts(b)
    crossed = [
        (difference(x[i], x[j]), difference(y[j], y[i])) for i, j in combinations(range(split.ways), 2)
    ]
    return [*zip(x, y, strict=True), *crossed]


def _recombine(
    split: SplitLevel, a: Polynomial, b: Polynomial, products: list[Polynomial], refined: bool
) -> Polynomial:
    ways = split.ways
    step, stride = split.spacing(len(a))

    def placed(products: Iterable[tuple[int, Polynomial]]) -> dict[int, list[Summand]]:
        terms: dict[int, list[Summand]] = {}
        for power, product in products:
            for index, node in enumerate(product):
                terms.setdefault(power * step + index * stride, []).append((1, node))
        return terms

    straight = placed(enumerate(products[:ways]))
    if refined:
        straight = {index: [(1, summed(terms))] for index, terms in straight.items()}
    crossed = placed(zip(map(sum, combinations(range(ways), 2)), products[ways:], strict=True))
    return [
        summed([*crossed.get(k, ()), *(term for j in range(ways) for term in straight.get(k - j * step, ()))])
        for k in range(len(a) + len(b) - 1 if a and b else 0)
    ]
