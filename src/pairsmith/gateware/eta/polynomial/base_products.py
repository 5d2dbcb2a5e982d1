"""A product in an extension of F(p^m), as a weighted sum of products in the base field."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import combinations, product
from typing import Any, NamedTuple

from flint import nmod_poly


class ExtensionMethod(StrEnum):
    SCHOOLBOOK = "schoolbook"
    KARATSUBA = "karatsuba"


class BaseProduct(NamedTuple):
    """The weights of a's and b's coefficients in its two factors, and its own in each of the result's."""

    a: tuple[int, ...]
    b: tuple[int, ...]
    result: tuple[int, ...]


def base_products(p: int, modulus: Sequence[int], method: ExtensionMethod) -> list[BaseProduct]:
    """The base products whose weighted sum is a·b modulo `modulus`, a polynomial in y over Fp."""
    degree, y = len(modulus) - 1, nmod_poly([0, 1], p)

    def vector(polynomial: Any) -> tuple[int, ...]:
        return tuple(int(polynomial[power]) for power in range(degree))

    if method is ExtensionMethod.SCHOOLBOOK:
        options = [[(y**i, y**j, y ** (i + j)) for i, j in product(range(degree), repeat=2)]]
    else:
        counts = [(twos, threes) for twos in range(5) for threes in range(4)]
        splits = [
            (3,) * threes + (2,) * twos for twos, threes in counts if 1 <= 2**twos * 3**threes / degree < 2
        ]
        options = [_karatsuba(y, ways) for ways in splits]

    def merged(triples: list[tuple[Any, Any, Any]]) -> list[BaseProduct]:
        # Where the splits cover more coefficients than there are, some products vanish or coincide.
        weights: dict[tuple[tuple[int, ...], tuple[int, ...]], Any] = {}
        for a, b, weight in triples:
            key = vector(a), vector(b)
            weights[key] = weights.get(key, 0) + weight % nmod_poly(list(modulus), p)
        return [
            BaseProduct(a, b, vector(weight)) for (a, b), weight in weights.items() if any(a) and weight != 0
        ]

    return min(map(merged, options), key=len)


def _karatsuba(y: Any, splits: Sequence[int]) -> list[tuple[Any, Any, Any]]:
    """Base products as polynomials in y, for operands whose length is the product of the splits."""
    if not splits:
        return [(y**0, y**0, y**0)]
    ways = range(splits[0])
    level = [(y**i, y**i * sum(y**j for j in ways)) for i in ways]
    level += [(y**i - y**j, -(y ** (i + j))) for i, j in combinations(ways, 2)]
    inner = _karatsuba(y ** splits[0], splits[1:])
    return [(form * a, form * b, factor * weight) for form, factor in level for a, b, weight in inner]
