"""Schoolbook sums of products, at the leaves of a multiplier.

In F3 a product takes two LUTs, and adding it two more. But for trits

    a·b = [a = 2] + [b = 1] − [b = a + 1],

where the last bit is one LUT, and adding a bit is one more. The first two bits cost nothing to form, and
neighbouring coefficients of a product have nearly all of them in common. That almost halves a large leaf.
"""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache

from pairsmith.gateware.eta.polynomial.network import (
    Coefficient,
    Equals,
    Follows,
    LeafProduct,
    Polynomial,
    Sum,
    Summand,
    made_in,
)
from pairsmith.gateware.eta.polynomial.parts import LEAF_PRODUCTS

ANCHOR_SPACING = 3
ANCHORS_IN_CHAIN = 4
"""Common bits are added up for one coefficient in three, each total from its neighbour's, in short chains."""

IndexPairs = Sequence[tuple[int, int]]
"""The indices into a and b of the products that one coefficient sums."""


class Leaves(StrEnum):
    PRODUCTS = "products"
    COMPARISONS = "comparisons"
    """Only in F3."""

    def product(self, a: Polynomial, b: Polynomial) -> Polynomial:
        if not (a and b):
            return []
        rows = [
            [(k - j, j) for j in range(max(0, k - len(a) + 1), min(len(b), k + 1))]
            for k in range(len(a) + len(b) - 1)
        ]
        return self.sums(a, b, rows)

    def sums(self, a: Polynomial, b: Polynomial, rows: Sequence[IndexPairs]) -> Polynomial:
        """For each row, the sum of its products."""
        if self is Leaves.PRODUCTS:
            return made_in(LEAF_PRODUCTS, [_by_products(a, b, row) for row in rows])
        loose = [*(Equals(x, 2) for x in a), *(Equals(y, 1) for y in b)]
        subsets = [{k for i, j in row for k in (i, len(a) + j)} for row in rows if len(row) > 2]
        corrections = iter(_subset_sums(loose, subsets, len(a)))
        sums = [
            Sum([*((-1, Follows(a[i], b[j])) for i, j in row), *next(corrections)])
            if len(row) > 2
            else _by_products(a, b, row)
            for row in rows
        ]
        return made_in(LEAF_PRODUCTS, sums)


def _by_products(a: Polynomial, b: Polynomial, row: IndexPairs) -> Coefficient:
    return Sum((1, LeafProduct(a[i], b[j])) for i, j in row)


def _subset_sums(
    bits: Sequence[Coefficient], subsets: Sequence[set[int]], first_of_b: int
) -> list[list[Summand]]:
    """A few terms for the sum of each subset of the bits, where each subset is much like the next."""

    @cache
    def part(members: frozenset[int]) -> Summand:
        return 1, Sum((1, bits[k]) for k in sorted(members))

    def afresh(row: int) -> Coefficient:
        # Against a long a, most rows have all of b.
        of_b = frozenset(k for k in subsets[row] if k >= first_of_b)
        return Sum([part(frozenset(subsets[row]) - of_b), part(of_b)])

    def change(old: int, new: int) -> list[Summand]:
        gained, lost = sorted(subsets[new] - subsets[old]), sorted(subsets[old] - subsets[new])
        return [*((1, bits[k]) for k in gained), *((-1, bits[k]) for k in lost)]

    last = len(subsets) - 1
    anchor_of = [min(row - row % ANCHOR_SPACING + ANCHOR_SPACING // 2, last) for row in range(len(subsets))]
    if last > 0 and last % ANCHOR_SPACING == 0:
        anchor_of[last] = anchor_of[last - 1]
    anchors = sorted(set(anchor_of))
    totals: dict[int, Coefficient] = {}
    for start in range(0, len(anchors), ANCHORS_IN_CHAIN):
        chain = anchors[start : start + ANCHORS_IN_CHAIN]
        root = min(range(len(chain)), key=lambda at: (len(subsets[chain[at]]), abs(2 * at + 1 - len(chain))))
        totals[chain[root]] = afresh(chain[root])
        for at in [*range(root + 1, len(chain)), *reversed(range(root))]:
            nearer = chain[at - 1 if at > root else at + 1]
            totals[chain[at]] = Sum([(1, totals[nearer]), *change(nearer, chain[at])])
    return [[(1, totals[anchor]), *change(anchor, row)] for row, anchor in enumerate(anchor_of)]
