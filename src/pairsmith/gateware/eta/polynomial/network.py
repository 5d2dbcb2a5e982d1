"""Arithmetic on single coefficients, as a graph that says what is computed and what is shared.

A node stands for `lanes` coefficients side by side, all computed alike. Equal sub-multipliers are stacked
into lanes, so the graph, the HDL and the simulation grow far more slowly than the hardware does.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias


class CircuitPart(NamedTuple):
    """A step of an algorithm, which is a module in the HDL."""

    name: str
    job: str
    gives: str
    """What its outputs hold."""


class Coefficient:
    """A node of the graph: an element of F2 or F3 in each lane. One that is used twice is computed once."""

    __slots__ = ("lanes", "operands", "part")

    def __init__(self, lanes: int, operands: Sequence["Coefficient"]) -> None:
        self.lanes = lanes
        self.operands = operands
        self.part: CircuitPart | None = None


Summand: TypeAlias = tuple[int, Coefficient]
"""A sign, 1 or −1, and what it multiplies."""
Polynomial: TypeAlias = list[Coefficient]
"""Coefficients, lowest first."""


class Input(Coefficient):
    """One coefficient of the word at a port."""

    __slots__ = ("index", "port")

    def __init__(self, port: str, index: int) -> None:
        super().__init__(1, ())
        self.port, self.index = port, index


class Sum(Coefficient):
    """One or more terms, which may be added in any order."""

    __slots__ = ("signs",)

    def __init__(self, terms: Iterable[Summand]) -> None:
        self.signs, operands = zip(*terms, strict=True)
        super().__init__(operands[0].lanes, operands)


class LeafProduct(Coefficient):
    """a·b, as a term of a sum."""

    __slots__ = ()

    def __init__(self, a: Coefficient, b: Coefficient) -> None:
        super().__init__(a.lanes, (a, b))


class Follows(Coefficient):
    """In F3, the bit that says b = a + 1, as a term of a sum."""

    __slots__ = ()

    def __init__(self, a: Coefficient, b: Coefficient) -> None:
        super().__init__(a.lanes, (a, b))


class Equals(Coefficient):
    """In F3, the bit that says a = 1, or a = 2, as a term of a sum. It is one of the trit's own wires."""

    __slots__ = ("value",)

    def __init__(self, a: Coefficient, value: int) -> None:
        super().__init__(a.lanes, (a,))
        self.value = value


class Stack(Coefficient):
    """The lanes of several nodes, one after another."""

    __slots__ = ()

    def __init__(self, parts: Sequence[Coefficient]) -> None:
        super().__init__(sum(part.lanes for part in parts), parts)


class Lanes(Coefficient):
    """Some of a node's lanes."""

    __slots__ = ("start",)

    def __init__(self, whole: Coefficient, start: int, lanes: int) -> None:
        super().__init__(lanes, (whole,))
        self.start = start


def port(name: str, length: int) -> Polynomial:
    return [Input(name, index) for index in range(length)]


def made_in(part: CircuitPart, results: Polynomial) -> Polynomial:
    """`results`, after giving this part to every node on the way to them that has none yet."""
    pending = list(results)
    while pending:
        if (node := pending.pop()).part is None:
            node.part = part
            pending += node.operands
    return results


def summed(terms: Sequence[Summand]) -> Coefficient:
    """The sum of some terms; a lone positive term is itself."""
    return terms[0][1] if len(terms) == 1 and terms[0][0] == 1 else Sum(terms)


def sum_sizes(results: Polynomial) -> list[int]:
    """The number of terms in each sum on the way to these nodes. A shared one counts once."""
    found, pending = set(results), list(results)
    while pending:
        fresh = set(pending.pop().operands) - found
        found |= fresh
        pending += fresh
    return sorted(len(node.operands) for node in found if isinstance(node, Sum))


def difference(a: Polynomial, b: Polynomial) -> Polynomial:
    common = [Sum([(1, x), (-1, y)]) for x, y in zip(a, b, strict=False)]
    return [*common, *a[len(b) :], *(Sum([(-1, y)]) for y in b[len(a) :])]


Operands: TypeAlias = tuple[Polynomial, Polynomial]


def in_lanes(
    pairs: Sequence[Operands], solve: Callable[[list[Operands]], list[Polynomial]]
) -> list[Polynomial]:
    """What `solve` gives for each pair of operands, from one stacked pair for each shape."""
    shapes: dict[tuple[int, int], list[int]] = {}
    for index, (a, b) in enumerate(pairs):
        if a and b:
            shapes.setdefault((len(a), len(b)), []).append(index)

    def stacked(members: list[int], side: int) -> Polynomial:
        return [Stack(parts) for parts in zip(*(pairs[index][side] for index in members), strict=True)]

    answers = solve([(stacked(members, 0), stacked(members, 1)) for members in shapes.values()])
    results: list[Polynomial] = [[] for _ in pairs]
    for members, answer in zip(shapes.values(), answers, strict=True):
        start = 0
        for index in members:
            lanes = pairs[index][0][0].lanes
            results[index] = [Lanes(node, start, lanes) for node in answer]
            start += lanes
    return results
