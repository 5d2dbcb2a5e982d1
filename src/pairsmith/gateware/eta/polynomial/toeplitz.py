"""Karatsuba's recursion transposed: a field product as a Toeplitz matrix times a vector.

Let t(y) be the top coefficient of y in the field. Then t(a·b·xⁱ) = Σ t(a·xⁱ⁺ʲ)·bⱼ, a matrix that is constant
along its antidiagonals, and each coefficient of a·b is a short sum of those values. In blocks,

    dᵢ = (Σ Hᵢ₊ⱼ)·bᵢ + Σ Hᵢ₊ⱼ·(bⱼ − bᵢ)   over j,

where rows i and j share their second product. It takes as many products as the plain form, but every leaf
is square and gives half as many coefficients, and nothing is left to reduce.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations, islice

from pairsmith.curves import PolynomialField
from pairsmith.gateware.eta.polynomial.leaves import Leaves
from pairsmith.gateware.eta.polynomial.linear import transform
from pairsmith.gateware.eta.polynomial.network import (
    Coefficient,
    Operands,
    Polynomial,
    Sum,
    difference,
    in_lanes,
    made_in,
    summed,
)
from pairsmith.gateware.eta.polynomial.parts import (
    BASIS_CHANGE,
    TOEPLITZ_MATRIX,
    recombination_part,
    split_part,
)
from pairsmith.gateware.eta.polynomial.splits import SplitLevel

STACKED_PRODUCTS = 27
"""Neighbouring matrices overlap and share sums only until they are stacked, so that waits for this many."""


def toeplitz_product(
    field: PolynomialField, a: Polynomial, b: Polynomial, splits: Sequence[SplitLevel], leaves: Leaves
) -> Polynomial:
    """a·b in the field."""
    p, m, modulus = field.characteristic, field.degree, field.modulus
    exponents = [exponent for exponent, coefficient in enumerate(modulus) if coefficient]
    # With i starting at −shift, a trinomial's m values are the product's coefficients in another order.
    shift = exponents[(len(exponents) - 1) // 2]
    x = field.context.gen()
    tops, power = bytearray(), x**-shift
    for _ in range(3 * m - 2):
        tops.append(int(power.to_list()[-1]))
        power *= x
    diagonals = transform(p, [bytes(tops[k : k + m]) for k in range(2 * m - 1)], a)
    (values,) = _products([(made_in(TOEPLITZ_MATRIX, diagonals), b)], splits, leaves)

    # Coefficient j is t(a·b·Σ fₑ·xᵉ⁻ʲ⁻¹) over the exponents e > j, or minus that over the others.
    rows = [bytearray(m) for _ in range(m)]
    for j, row in enumerate(rows):
        for e in exponents:
            if (e > j) == (j >= shift):
                row[e - j - 1 + shift] = (modulus[e] if e > j else -modulus[e]) % p
    return made_in(BASIS_CHANGE, transform(p, [bytes(row) for row in rows], values))


def _products(
    pairs: Sequence[Operands], splits: Sequence[SplitLevel], leaves: Leaves, level: int = 1
) -> list[Polynomial]:
    """For each pair (h, b), the vector of Σ hᵢ₊ⱼ·bⱼ, as long as b."""
    if not splits:
        return [
            leaves.sums(h, b, [[(i + j, j) for j in range(len(b))] for i in range(len(b))]) for h, b in pairs
        ]
    split, deeper = splits[0], splits[1:]

    @cache
    def total(*nodes: Coefficient) -> Coefficient:
        return Sum((1, node) for node in nodes)

    children = [child for h, b in pairs for child in _children(split, h, b, total)]
    made_in(split_part(level, split.ways), [node for h, b in children for node in (*h, *b)])
    if deeper and len(children) < STACKED_PRODUCTS:
        products = iter(_products(children, deeper, leaves, level + 1))
    else:
        products = iter(in_lanes(children, lambda stacked: _products(stacked, deeper, leaves, level + 1)))
    part = recombination_part(level, split.ways)
    return [
        made_in(part, _recombine(split, len(b), list(islice(products, split.products)))) for _, b in pairs
    ]


def _children(
    split: SplitLevel, h: Polynomial, b: Polynomial, total: Callable[..., Coefficient]
) -> list[Operands]:
    ways, parts = range(split.ways), split.parts(b)
    step, stride = split.spacing(len(b))

    def block(offset: int, size: int) -> Polynomial:
        # Entries past the end cancel, so any node will do.
        return [h[min(offset * step + k * stride, len(h) - 1)] for k in range(2 * size - 1)]

    straight = [
        (list(map(total, *(block(i + j, len(part)) for j in ways))), part) for i, part in enumerate(parts)
    ]
    crossed = [
        (block(i + j, len(parts[i])), difference(parts[j], parts[i])) for i, j in combinations(ways, 2)
    ]
    return straight + crossed


def _recombine(split: SplitLevel, length: int, products: list[Polynomial]) -> Polynomial:
    step, stride = split.spacing(length)
    blocks = [[(1, product)] for product in products[: split.ways]]
    for (i, j), product in zip(combinations(range(split.ways), 2), products[split.ways :], strict=True):
        blocks[i].append((1, product))
        blocks[j].append((-1, product))
    result = {
        i * step + k * stride: summed([(sign, product[k]) for sign, product in terms])
        for i, terms in enumerate(blocks)
        for k in range(len(products[i]))
    }
    return [result[index] for index in range(length)]
