"""Arithmetic on single coefficients, as a graph that says what is computed and what is shared.

A node stands for `lanes` coefficients side by side, all computed alike. Equal sub-multipliers are stacked
into lanes, so the graph, the HDL and the simulation grow far more slowly than the hardware does.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias


class Node:
    """Coefficients in F2 or F3. A node that is used twice is computed once."""

    __slots__ = ("lanes", "operands")

    def __init__(self, lanes: int, operands: Sequence["Node"]) -> None:
        self.lanes = lanes
        self.operands = operands


Term: TypeAlias = tuple[int, Node]
"""A sign, 1 or −1, and what it multiplies."""
Polynomial: TypeAlias = list[Node]
"""Coefficients, lowest first."""


class Input(Node):
    """One coefficient of the word at a port."""

    __slots__ = ("index", "port")

    def __init__(self, port: str, index: int) -> None:
        super().__init__(1, ())
        self.port, self.index = port, index


class Sum(Node):
    """One or more terms, which may be added in any order."""

    __slots__ = ("signs",)

    def __init__(self, terms: Iterable[Term]) -> None:
        self.signs, operands = zip(*terms, strict=True)
        super().__init__(operands[0].lanes, operands)


class Product(Node):
    """a·b, as a term of a sum."""

    __slots__ = ()

    def __init__(self, a: Node, b: Node) -> None:
        super().__init__(a.lanes, (a, b))


class Follows(Node):
    """In F3, the bit that says b = a + 1, as a term of a sum."""

    __slots__ = ()

    def __init__(self, a: Node, b: Node) -> None:
        super().__init__(a.lanes, (a, b))


class Equals(Node):
    """In F3, the bit that says a = 1, or a = 2, as a term of a sum. It is one of the trit's own wires."""

    __slots__ = ("value",)

    def __init__(self, a: Node, value: int) -> None:
        super().__init__(a.lanes, (a,))
        self.value = value


class Stack(Node):
    """The lanes of several nodes, one after another."""

    __slots__ = ()

    def __init__(self, parts: Sequence[Node]) -> None:
        super().__init__(sum(part.lanes for part in parts), parts)


class Lanes(Node):
    """Some of a node's lanes."""

    __slots__ = ("start",)

    def __init__(self, whole: Node, start: int, lanes: int) -> None:
        super().__init__(lanes, (whole,))
        self.start = start


def port(name: str, length: int) -> Polynomial:
    return [Input(name, index) for index in range(length)]


def summed(terms: Sequence[Term]) -> Node:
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


Job: TypeAlias = tuple[Polynomial, Polynomial]


def in_lanes(jobs: Sequence[Job], solve: Callable[[list[Job]], list[Polynomial]]) -> list[Polynomial]:
    """What `solve` gives for each job, from one stacked job for each shape."""
    shapes: dict[tuple[int, int], list[int]] = {}
    for index, (a, b) in enumerate(jobs):
        if a and b:
            shapes.setdefault((len(a), len(b)), []).append(index)

    def stacked(members: list[int], side: int) -> Polynomial:
        return [Stack(parts) for parts in zip(*(jobs[index][side] for index in members), strict=True)]

    answers = solve([(stacked(members, 0), stacked(members, 1)) for members in shapes.values()])
    results: list[Polynomial] = [[] for _ in jobs]
    for members, answer in zip(shapes.values(), answers, strict=True):
        start = 0
        for index in members:
            lanes = jobs[index][0][0].lanes
            results[index] = [Lanes(node, start, lanes) for node in answer]
            start += lanes
    return results
