"""Run a formula on elements that record what is done to them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from pairsmith.compiler.graph import Block, DataflowGraph, Source, ancestors, prune
from pairsmith.compiler.machine import Kind, Machine
from pairsmith.formulas.control import Runner
from pairsmith.formulas.element import Test, elements_of, no_truth
from pairsmith.formulas.evaluate import DirectRunner
from pairsmith.formulas.stage import Label, current_label

if TYPE_CHECKING:
    from pairsmith.compiler.calls import Call

LARGEST_MULTIPLE = 1 << 10
"""Above this, a product by a constant is cheaper than a chain of additions."""
_OPTIONAL = (Kind.IMPORT, Kind.EXPORT, Kind.SELECT, Kind.LOAD)


class MachineTraits(NamedTuple):
    """All that tracing needs to know of a machine."""

    modulus: int
    kinds: frozenset[Kind] = frozenset()
    """Those that it has, or needs, among the ones that a machine can do without."""

    @classmethod
    def of(cls, machine: Machine) -> "MachineTraits":
        scaled = (Kind.IMPORT, Kind.EXPORT) if machine.format.factor != 1 else ()
        return cls(machine.format.modulus, frozenset((*scaled, *filter(machine.offers, _OPTIONAL))))


class Tracing:
    """One run of the formulas. Every operation goes into the graph of the `current` tracer."""

    def __init__(self, traits: MachineTraits) -> None:
        self.traits = traits
        self.current = Tracer(self)
        self.runner: Runner = DirectRunner()


class Tracer:
    """The graph of one stretch of a formula. A loop's body may read the elements of its `outer` one."""

    def __init__(self, tracing: Tracing, outer: "Tracer | None" = None) -> None:
        self.tracing, self.modulus = tracing, tracing.traits.modulus
        self.graph = DataflowGraph()
        self.calls: list[Call] = []
        self.labels: dict[int, Label] = {}
        """For each node, where the formula last asked for it."""
        self.captured: dict[int, int] = {}
        """The inputs that came last, by the node of the outer graph that each stands for."""
        self._outer = outer
        self._inputs = 0

    def inputs(self, count: int) -> tuple["Traced", ...]:
        """The next `count` inputs."""
        first, self._inputs = self._inputs, self._inputs + count
        return tuple(self.node(Source.INPUT, [position]) for position in range(first, self._inputs))

    def node(self, kind: Kind | Source, parameters: Iterable[int] = (), *operands: "Traced") -> "Traced":
        return self._labelled(self.graph.add(kind, parameters, list(map(self.index, operands))))

    def _labelled(self, index: int) -> "Traced":
        self.labels[index] = current_label()
        return Traced(self, index)

    def constant(self, value: int) -> "Traced":
        return self.node(Source.CONSTANT, [value % self.modulus])

    def index(self, element: "Traced") -> int:
        if element.tracer is self:
            return element.index
        if element.is_constant:
            kind, parameters, operands = element.tracer.graph.nodes[element.index]
            return self.node(kind, parameters, *(Traced(element.tracer, each) for each in operands)).index
        if self._outer is None:
            raise ValueError("a value is used outside its loop, or by a routine but not among its arguments")
        outside = self._outer.index(element)
        if outside not in self.captured:
            self.captured[outside] = self.inputs(1)[0].index
        return self.captured[outside]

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

    def select(self, condition: "Traced", if_so: "Traced", if_not: "Traced", test: Test) -> "Traced":
        if test is Test.FLAG:
            if condition.value is not None:
                return if_so if condition.value else if_not
            if Kind.SELECT not in self.tracing.traits.kinds:
                return if_not + condition * (if_so - if_not)
            if (if_so.value, if_not.value) == (1, 0):
                return condition
            # A flag that is itself a choice between 0 and 1 gives way to its own condition.
            kind, parameters, operands = self.graph.nodes[self.index(condition)]
            inner, *choices = [Traced(self, index) for index in operands] or [condition]
            if kind is Kind.SELECT and {choice.value for choice in choices} == {0, 1}:
                pair = (if_so, if_not) if choices[0].value else (if_not, if_so)
                return self.select(inner, *pair, Test(*parameters))
        if self.index(if_so) == self.index(if_not):
            return if_so
        return self.node(Kind.SELECT, [test], condition, if_so, if_not)


@dataclass(frozen=True, eq=False)
class Traced:
    """A node of a tracer's graph, as an `Element`."""

    tracer: Tracer
    index: int

    __bool__ = no_truth

    @property
    def runner(self) -> Runner:
        return self.tracer.tracing.runner

    @property
    def value(self) -> int | None:
        """The value, if it is a constant of the prime field."""
        node = self.tracer.graph.nodes[self.index]
        return node.parameters[0] if node.kind is Source.CONSTANT else None

    @property
    def is_constant(self) -> bool:
        """Whether it follows from constants alone, as c0 + c1·u may."""
        nodes = self.tracer.graph.nodes
        kinds = (nodes[index].kind for index in ancestors(nodes, [self.index]))
        return not any(kind in (Source.INPUT, Source.RESULT) for kind in kinds)

    @property
    def _here(self) -> Tracer:
        return self.tracer.tracing.current

    def __add__(self, other: "Traced", /) -> "Traced":
        return self._here.sum((1, self), (1, other))

    def __sub__(self, other: "Traced", /) -> "Traced":
        return self._here.sum((1, self), (-1, other))

    def __neg__(self) -> "Traced":
        return self._here.sum((-1, self))

    def __mul__(self, other: "Traced | int", /) -> "Traced":
        return self._here.product(self, self.constant(other) if isinstance(other, int) else other)

    def constant(self, value: int) -> "Traced":
        return self._here.constant(value)

    def frobenius(self, power: int) -> "Traced":
        fixed = power == 0 or self.value is not None
        return self if fixed else self._here.node(Kind.FROBENIUS, [power], self)

    def times_u(self) -> "Traced":
        return self if self.value == 0 else self._here.node(Kind.ROTATED_SUM, [1], self)

    def is_zero(self) -> "Traced":
        if self.value is not None:
            return self.constant(self.value == 0)
        return self._here.node(Kind.IS_ZERO, [], self)

    def inverse(self) -> "Traced":
        if self.value is not None:
            return self.constant(self.value and pow(self.value, -1, self.tracer.modulus))
        return self._here.node(Kind.INVERSE, [], self)

    def select(self, if_so: "Traced", if_not: "Traced", test: Test = Test.FLAG) -> "Traced":
        return self._here.select(self, if_so, if_not, test)

    def imported(self) -> "Traced":
        return self._converted(Kind.IMPORT)

    def exported(self) -> "Traced":
        return self._converted(Kind.EXPORT)

    def _converted(self, kind: Kind) -> "Traced":
        return self._here.node(kind, [], self) if kind in self.tracer.tracing.traits.kinds else self

    def whole(self, value: int) -> "Traced":
        return self._here.node(Source.WHOLE, [value])

    def whole_sum(self, k: int, other: "Traced", l: int) -> "Traced":  # noqa: E741
        return self._here.node(Kind.WHOLE_SUM, *(((k, l), self, other) if l else ((k,), self)))


def trace(function: Callable[..., Any], inputs: int, modulus: int) -> Block:
    """The one block of `function(*elements)` in characteristic `modulus`, with every routine inlined."""
    tracer = Tracing(MachineTraits(modulus)).current
    outputs = [tracer.index(element) for element in elements_of(function(*tracer.inputs(inputs)))]
    return prune(tracer.graph.nodes, outputs)


def centred(value: int, modulus: int) -> int:
    """The residue that is nearest to zero."""
    residue = value % modulus
    return residue - modulus if residue > modulus // 2 else residue
