"""Record a formula's routines, procedures and loops as calls, each traced once."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple

from pairsmith.compiler.graph import Block, Source, extract
from pairsmith.compiler.trace import Traced, Tracer, Tracing
from pairsmith.formulas.control import Procedure
from pairsmith.formulas.element import elements_of, refill, shape
from pairsmith.formulas.evaluate import DirectRunner
from pairsmith.formulas.origin import Origin
from pairsmith.formulas.stage import Label, current_label, in_stage
from pairsmith.formulas.task import Batch, Beats


class LoopKind(Enum):
    """What a loop runs once for each of."""

    COUNT = auto()
    GROUPS = auto()
    FURTHER_GROUPS = auto()
    """As many as a batch has room for, and perhaps none."""
    ITEMS = auto()


@dataclass(frozen=True, eq=False)
class TracedBody:
    """A graph with its calls, and the nodes that it gives."""

    tracer: Tracer
    outputs: tuple[int, ...]

    def form(self) -> object:
        """Equal for two bodies that compute the same in the same way."""
        calls = [
            ((*target[:-1], target.body.form()) if isinstance(target, LoopBody) else target, arguments)
            for _, target, arguments, _ in self.tracer.calls
        ]
        return self.tracer.graph.nodes, calls, self.tracer.captured, self.outputs


class LoopBody(NamedTuple):
    """Its inputs are the state, an item, a group and what it captures. It gives the next state and item."""

    kind: LoopKind
    most: int
    """The runs of a counted loop, or the items that a batch has room for."""
    state: int
    item: int
    group: int
    body: TracedBody


@dataclass(frozen=True, eq=False)
class TracedProcedure:
    """A procedure on nests of one shape."""

    label: Label
    width: int
    is_padded: bool
    body: Callable[[int], tuple[TracedBody, Any]]
    """For this many nests, with the nest of its results."""


class Call(NamedTuple):
    label: Label
    target: Block | LoopBody | TracedProcedure
    arguments: tuple[int, ...]
    """For each input of the target but a group's, a node of the caller's graph."""
    results: int


class Recorder:
    """The `Runner` of a tracing. Unless it `shares` procedures, they are written out at each use."""

    def __init__(self, tracing: Tracing, shares: bool) -> None:
        self._tracing, self._shares = tracing, shares
        self._routines: dict[Hashable, _TracedRoutine] = {}
        self._procedures: dict[Hashable, TracedProcedure] = {}
        tracing.runner = self

    @contextmanager
    def within(self, tracer: Tracer, *, inlining: bool = False) -> Iterator[Tracer]:
        tracing = self._tracing
        before = tracing.current, tracing.runner
        tracing.current, tracing.runner = tracer, DirectRunner() if inlining else self
        try:
            yield tracer
        finally:
            tracing.current, tracing.runner = before

    def routine(self, name: str, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        key = (function, shape(arguments))
        if key not in self._routines:
            with self.within(Tracer(self._tracing), inlining=True) as tracer:
                self._routines[key] = _TracedRoutine(
                    tracer, function(*_inputs_like(tracer, arguments)), Origin.of(function)
                )
        return self._routines[key].call(self._tracing.current, name, elements_of(arguments))

    def procedure(self, procedure: Procedure, statics: tuple[Any, ...], nest: Any) -> Any:
        if not self._shares:
            return DirectRunner().procedure(procedure, statics, nest)

        def body(width: int) -> tuple[TracedBody, Any]:
            self._shares = False  # the sequencer keeps one return address
            with self.within(Tracer(self._tracing)) as tracer, in_stage(procedure.function, procedure.name):
                results = procedure.function(*statics, _inputs_like(tracer, (nest,) * width))
            self._shares = True
            return TracedBody(tracer, tuple(map(tracer.index, elements_of(results)))), results[0]

        label = Label(procedure.name, procedure.name, origins=(Origin.of(procedure.function),))
        key = (procedure, statics, shape(nest))
        # Another width may be traced after the formula has ended, and needs what was current here.
        context = copy_context()
        in_context = cache(lambda width: context.run(body, width))
        shared = self._procedures.setdefault(
            key, TracedProcedure(label, procedure.width, procedure.is_padded, in_context)
        )
        _, result = shared.body(shared.width if shared.is_padded else 1)
        caller = self._tracing.current
        call = Call(current_label(), shared, _indices(caller, nest), len(elements_of(result)))
        # A subgroup test and a product may ask for the same multiple.
        if (number := next((n for n, each in enumerate(caller.calls) if each[1:] == call[1:]), None)) is None:
            number = len(caller.calls)
            caller.calls.append(call)
        return refill(result, (caller.node(Source.RESULT, [number, i]) for i in range(call.results)))

    def repeat(self, count: int, step: Callable[[Any], Any], state: Any) -> Any:
        return self.loop(LoopKind.COUNT, lambda state, *_: (step(state), ()), state, count=count)[0]

    def loop(
        self,
        kind: LoopKind,
        step: Callable[[Any, Any, Beats], tuple[Any, Any]],
        state: Any,
        item: Any = (),
        group: int = 0,
        count: int = 0,
    ) -> tuple[Any, Any]:
        """The last state, and a nest that stands for the new items. `step` takes a group after those two."""
        caller = self._tracing.current
        given = elements_of((state, item))

        def traced() -> tuple[TracedBody, Any]:
            with self.within(Tracer(self._tracing, caller)) as tracer:
                inner_state, inner_item = _inputs_like(tracer, (state, item))
                results = step(inner_state, inner_item, tracer.inputs(group))
            return TracedBody(tracer, _indices(tracer, results)), results

        inner, results = traced()
        if kind in (LoopKind.COUNT, LoopKind.GROUPS) and inner.form() != traced()[0].form():
            raise TypeError(
                "a loop's step must do the same on every turn, so it cannot change a Python variable"
            )
        tracer, outputs, states = inner.tracer, inner.outputs, len(elements_of(state))
        body = LoopBody(kind, count, states, len(given) - states, group, inner)
        arguments = (*map(caller.index, given), *tracer.captured)
        caller.calls.append(Call(current_label(), body, arguments, len(outputs)))

        def result(position: int, index: int) -> Traced:
            # The inputs are a graph's first nodes, so their indices are their positions.
            if index == position if position < states else states <= index < len(given):
                return given[index]  # type: ignore[no-any-return]
            return caller.node(Source.RESULT, [len(caller.calls) - 1, position])

        return refill(results, map(result, range(len(outputs)), outputs))  # type: ignore[no-any-return]


class TracedRequest:
    """The `Request` of the current graph, whose first inputs are its head."""

    def __init__(self, recorder: Recorder, tracer: Tracer, head: int, group: int) -> None:
        self._recorder, self._group = recorder, group
        self.head: Beats = tracer.inputs(head)
        self.element: Any = tracer.constant(0)

    def fold(self, step: Callable[[Any, Beats], Any], state: Any) -> Any:
        def taking(state: Any, _: Any, beats: Beats) -> tuple[Any, Any]:
            return step(state, beats), ()

        return self._recorder.loop(LoopKind.GROUPS, taking, state, group=self._group)[0]

    def gather(
        self, step: Callable[[Any, Beats], tuple[Any, Any]], state: Any, capacity: int
    ) -> tuple[Any, Batch]:
        state, items = self._recorder.loop(
            LoopKind.FURTHER_GROUPS,
            lambda state, _, beats: step(state, beats),
            state,
            (),
            self._group,
            capacity,
        )
        return state, _TracedBatch(self._recorder, items)


class _TracedBatch(NamedTuple):
    recorder: Recorder
    items: Any

    def scan(self, step: Callable[[Any, Any], tuple[Any, Any]], state: Any) -> tuple[Any, Batch]:
        state, items = self.recorder.loop(LoopKind.ITEMS, lambda *given: step(*given[:2]), state, self.items)
        return state, self._replace(items=items)


class _TracedRoutine:
    """A routine traced once, on arguments of one shape."""

    def __init__(self, tracer: Tracer, result: Any, origin: Origin) -> None:
        self._tracer, self._result, self._origin = tracer, result, origin
        nodes = tracer.graph.nodes
        self._results = _indices(tracer, result)
        self._computed = [index for index in dict.fromkeys(self._results) if nodes[index].operands]
        self._block, self._read = extract(nodes, self._computed, lambda i: nodes[i].kind is Source.INPUT)

    def call(self, caller: Tracer, name: str, arguments: Sequence[Traced]) -> Any:
        def result(index: int) -> Traced:
            node = self._tracer.graph.nodes[index]
            if node.kind is Source.INPUT:
                return arguments[node.parameters[0]]
            if not node.operands:
                return caller.node(node.kind, node.parameters)
            return caller.node(Source.RESULT, [len(caller.calls) - 1, self._computed.index(index)])

        # The inputs are the routine's first nodes, so their indices are their positions.
        read = tuple(caller.index(arguments[i]) for i in self._read)
        label = replace(current_label(), routine=name, origins=(self._origin,))
        caller.calls.append(Call(label, self._block, read, len(self._computed)))
        return refill(self._result, map(result, self._results))


def _inputs_like(tracer: Tracer, nest: Any) -> Any:
    return refill(nest, iter(tracer.inputs(len(elements_of(nest)))))


def _indices(tracer: Tracer, nest: Any) -> tuple[int, ...]:
    return tuple(map(tracer.index, elements_of(nest)))
