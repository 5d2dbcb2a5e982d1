"""Run a formula on elements that record what is done to them."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from pairsmith.compiler.graph import Block, Graph, Source, extract, prune
from pairsmith.compiler.machine import Kind
from pairsmith.formulas.element import elements_of
from pairsmith.formulas.stage import Label, current_label

LARGEST_MULTIPLE = 1 << 10
"""Above this, a product by a constant is cheaper than a chain of additions."""


class Call(NamedTuple):
    label: Label
    block: Block
    arguments: tuple[int, ...]
    """For each input of the block, a node of the caller's graph."""


class Tracer:
    """The graph of one formula. With `routines`, it records their calls; without, it inlines them."""

    def __init__(self, modulus: int, routines: dict[Hashable, "_Routine"] | None = None) -> None:
        self.modulus = modulus
        self.graph = Graph()
        self.calls: list[Call] = []
        self.labels: dict[int, Label] = {}
        """For each node, where the formula last asked for it."""
        self._routines = routines
        self._inputs = 0

    def inputs(self, count: int) -> tuple["Traced", ...]:
        """The next `count` inputs."""
        first, self._inputs = self._inputs, self._inputs + count
        return tuple(self.node(Source.INPUT, [position]) for position in range(first, self._inputs))

    def node(self, kind: Kind | Source, parameters: Iterable[int] = (), *operands: "Traced") -> "Traced":
        return self._labelled(self.graph.add(kind, parameters, map(self.index, operands)))

    def _labelled(self, index: int) -> "Traced":
        self.labels[index] = current_label()
        return Traced(self, index)

    def constant(self, value: int) -> "Traced":
        return self.node(Source.CONSTANT, [value % self.modulus])

    def index(self, element: "Traced") -> int:
        if element.tracer is self:
            return element.index
        if element.value is None:
            raise ValueError("a routine uses an element that is not among its arguments")
        return self.constant(element.value).index

    def sum(self, *terms: tuple[int, "Traced"]) -> "Traced":
        constant = 0
        coefficients: dict[int, int] = {}
        for coefficient, element in terms:
            if element.value is None:
                index = self.index(element)
                coefficients[index] = centred(coefficients.get(index, 0) + coefficient, self.modulus)
            else:
                constant += coefficient * element.value
        kept = {index: coefficient for index, coefficient in sorted(coefficients.items()) if coefficient}
        if not kept:
            return self.constant(constant)
        if constant % self.modulus:
            kept[self.constant(constant).index] = 1
        if list(kept.values()) == [1]:
            return Traced(self, *kept)
        return self._labelled(self.graph.add(Kind.SUM, kept.values(), kept))

    def product(self, left: "Traced", right: "Traced") -> "Traced":
        for scalar, other in ((left.value, right), (right.value, left)):
            if scalar is not None and (
                other.value is not None or abs(centred(scalar, self.modulus)) <= LARGEST_MULTIPLE
            ):
                return self.sum((scalar, other))
        return self.node(Kind.PRODUCT, [1], *sorted((left, right), key=self.index))

    def call(self, name: str, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        if self._routines is None:
            return function(*arguments)
        key = (function, _shape(arguments))
        if key not in self._routines:
            self._routines[key] = _Routine(function, arguments, self.modulus)
        return self._routines[key].call(self, name, elements_of(arguments))


@dataclass(frozen=True)
class Traced:
    """A node of a tracer's graph, as an `Element`."""

    tracer: Tracer
    index: int

    @property
    def value(self) -> int | None:
        """The value, if it is a constant."""
        node = self.tracer.graph.nodes[self.index]
        return node.parameters[0] if node.kind is Source.CONSTANT else None

    def _tracer_with(self, other: "Traced") -> Tracer:
        # A constant may come from an outer formula.
        return self.tracer if self.value is None else other.tracer

    def __add__(self, other: "Traced", /) -> "Traced":
        return self._tracer_with(other).sum((1, self), (1, other))

    def __sub__(self, other: "Traced", /) -> "Traced":
        return self._tracer_with(other).sum((1, self), (-1, other))

    def __neg__(self) -> "Traced":
        return self.tracer.sum((-1, self))

    def __mul__(self, other: "Traced | int", /) -> "Traced":
        factor = self.constant(other) if isinstance(other, int) else other
        return self._tracer_with(factor).product(self, factor)

    def constant(self, value: int) -> "Traced":
        return self.tracer.constant(value)

    def frobenius(self, power: int) -> "Traced":
        fixed = power == 0 or self.value is not None
        return self if fixed else self.tracer.node(Kind.FROBENIUS, [power], self)

    def times_u(self) -> "Traced":
        return self if self.value == 0 else self.tracer.node(Kind.ROTATED_SUM, [1], self)

    def is_zero(self) -> "Traced":
        if self.value is not None:
            return self.constant(self.value == 0)
        return self.tracer.node(Kind.IS_ZERO, [], self)

    def inverse(self) -> "Traced":
        return self.tracer.node(Kind.INVERSE, [], self)

    def call(self, name: str, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        return self.tracer.call(name, function, arguments)


class _Routine:
    """A routine traced once, on arguments of one shape."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...], modulus: int) -> None:
        self._tracer = Tracer(modulus)
        self._result = function(*refill(arguments, iter(self._tracer.inputs(len(elements_of(arguments))))))
        nodes = self._tracer.graph.nodes
        self._results = [self._tracer.index(element) for element in elements_of(self._result)]
        self._computed = [index for index in dict.fromkeys(self._results) if nodes[index].operands]
        self._block, self._read = extract(nodes, self._computed, lambda i: nodes[i].kind is Source.INPUT)

    def call(self, caller: Tracer, name: str, arguments: list[Traced]) -> Any:
        def result(index: int) -> Traced:
            node = self._tracer.graph.nodes[index]
            if node.kind is Source.INPUT:
                return arguments[node.parameters[0]]
            if node.kind is Source.CONSTANT:
                return caller.constant(node.parameters[0])
            return caller.node(Source.RESULT, [len(caller.calls) - 1, self._computed.index(index)])

        # The inputs are the routine's first nodes, so their indices are their positions.
        read = tuple(caller.index(arguments[i]) for i in self._read)
        caller.calls.append(Call(current_label()._replace(routine=name), self._block, read))
        return refill(self._result, map(result, self._results))


def trace(function: Callable[..., Any], inputs: int, modulus: int) -> Block:
    """The one block of `function(*elements)` in characteristic `modulus`, with every routine inlined."""
    tracer = Tracer(modulus)
    outputs = [tracer.index(element) for element in elements_of(function(*tracer.inputs(inputs)))]
    return prune(tracer.graph.nodes, outputs)


def centred(value: int, modulus: int) -> int:
    """The residue that is nearest to zero."""
    residue = value % modulus
    return residue - modulus if residue > modulus // 2 else residue


def refill(nest: Any, elements: Iterator[Any]) -> Any:
    """A nest of tuples like `nest`, with its elements replaced in order."""
    if isinstance(nest, tuple):
        return tuple.__new__(type(nest), [refill(part, elements) for part in nest])
    return next(elements) if isinstance(nest, Traced) else nest


def _shape(nest: Any) -> Hashable:
    if isinstance(nest, tuple):
        return type(nest), tuple(map(_shape, nest))
    return Traced if isinstance(nest, Traced) else nest
