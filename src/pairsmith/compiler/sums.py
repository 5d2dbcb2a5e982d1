"""Split a linear combination into the sums that a machine's adders offer."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple


class ScaledNode(NamedTuple):
    """One term of a linear combination."""

    coefficient: int
    node: int


class _SumPattern(NamedTuple):
    parameters: tuple[int, ...]
    sources: tuple[int, ...]
    """For each operand of the operation, the term that it reads."""


class SumSplitter:
    """Adds the earliest terms first, so that a late one passes through as few sums as it can."""

    def __init__(self, offered: Iterable[tuple[int, ...]]) -> None:
        self._patterns: dict[tuple[int, ...], _SumPattern] = {}
        # An operation may read one term several times: 9a + b is 8a + a + b.
        for parameters in sorted(offered, key=len):
            for sources in itertools.product(range(len(parameters)), repeat=len(parameters)):
                coefficients = [0] * (max(sources) + 1)
                for source, parameter in zip(sources, parameters, strict=True):
                    coefficients[source] += parameter
                self._patterns.setdefault(tuple(coefficients), _SumPattern(parameters, sources))
        self._most_terms = max(map(len, self._patterns))

    def split(
        self,
        terms: Sequence[ScaledNode],
        emit: Callable[[tuple[int, ...], list[int]], int],
        arrival: Callable[[int], int],
    ) -> ScaledNode:
        """One term, with coefficient ±1, equal to the sum. `emit` makes the node of one operation."""
        pending = list(terms)
        while len(pending) > 1 or abs(pending[0].coefficient) != 1:
            pending.sort(key=lambda term: (arrival(term.node), term.node))
            for group, scale in self._candidates(pending):
                if pattern := self._patterns.get(tuple(term.coefficient // scale for term in group)):
                    node = emit(pattern.parameters, [group[source].node for source in pattern.sources])
                    for term in group:
                        pending.remove(term)
                    pending.append(ScaledNode(scale, node))
                    break
            else:
                pending += _peel(pending)
        return pending[0]

    def _candidates(self, terms: list[ScaledNode]) -> Iterator[tuple[Sequence[ScaledNode], int]]:
        """Groups of terms that one operation might add, best first, each with the factor left outside."""
        # As in Huffman's code, only the first sum may be short of terms.
        first = (len(terms) - 2) % (self._most_terms - 1) + 2
        for size in dict.fromkeys((first, *range(self._most_terms, 1, -1))):
            groups = itertools.combinations(range(len(terms)), size)
            for positions in sorted(groups, key=lambda group: group[::-1]):
                group = [terms[position] for position in positions]
                for scale in dict.fromkeys((1, math.gcd(*(term.coefficient for term in group)))):
                    # One sign for a - b and b - a lets them share a node.
                    sign = 1 if min(group, key=lambda term: term.node).coefficient > 0 else -1
                    yield group, sign * scale
                    yield group, -sign * scale
        largest = max(terms, key=lambda term: abs(term.coefficient))
        for scale in range(1, abs(largest.coefficient) // 2 + 1):
            if largest.coefficient % scale == 0:
                yield [largest], scale if largest.coefficient > 0 else -scale


def _peel(terms: list[ScaledNode]) -> list[ScaledNode]:
    """Take out the term with the largest coefficient, an odd one, and return it as an even one and ±1."""
    coefficient, node = largest = max(terms, key=lambda term: abs(term.coefficient))
    terms.remove(largest)
    # As in the non-adjacent form, the ±1 is the one that leaves a multiple of four.
    rest = 2 - coefficient % 4 if abs(coefficient) > 3 else coefficient // abs(coefficient)
    return [ScaledNode(coefficient - rest, node), ScaledNode(rest, node)]
