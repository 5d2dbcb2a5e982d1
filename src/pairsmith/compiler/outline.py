"""Turn a task into straight runs of calls, by making blocks of the code between its routines."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from pairsmith.compiler.graph import Block, Node, Source, ancestors, extract
from pairsmith.compiler.machine import Kind, Machine
from pairsmith.compiler.trace import Call, Traced, Tracer, refill
from pairsmith.formulas.element import elements_of
from pairsmith.formulas.stage import PACKETS, Label, stage
from pairsmith.formulas.task import Task


class Step(NamedTuple):
    """A call. Its arguments and results are values, named by numbers that are unique in the section."""

    label: Label
    block: Block
    arguments: tuple[int, ...]
    results: tuple[int, ...]


@dataclass(frozen=True)
class Section:
    """Calls that run without a pause. Its first values are the state's, and the next the group's."""

    steps: list[Step]
    outputs: list[int]


@dataclass(frozen=True)
class Outline:
    """`start` and `step` end by writing the state; a task without a fold has neither."""

    state: int
    group: int
    start: Section | None
    step: Section | None
    finish: Section
    has_status: bool
    """Whether the first output of `finish` is a status."""


def outline(task: Task, machine: Machine) -> Outline:
    converted = (
        kind for kind in (Kind.IMPORT, Kind.EXPORT) if machine.format.factor != 1 or machine.offers(kind)
    )
    return _outline(task, machine.format.modulus, frozenset(converted))


@lru_cache(maxsize=4)  # a search compiles one task for many machines
def _outline(task: Task, modulus: int, converted: frozenset[Kind]) -> Outline:
    routines: dict[Hashable, Any] = {}

    def fresh() -> Tracer:
        return Tracer(modulus, routines)

    def convert(kind: Kind, elements: Sequence[Traced]) -> tuple[Traced, ...]:
        if kind not in converted:
            return tuple(elements)
        with stage(PACKETS, f"conversion of the {'request' if kind is Kind.IMPORT else 'reply'}"):
            return tuple(element.tracer.node(kind, [], element) for element in elements)

    start = step = None
    size = 0
    last = fresh()
    if task.fold is None:
        reply = task.finish(convert(Kind.IMPORT, last.inputs(task.group)))
    else:
        first, middle = fresh(), fresh()
        shape = task.fold.initial(first.constant(0))
        size = len(elements_of(shape))
        start = _into_state(first, elements_of(shape))
        state = refill(shape, iter(middle.inputs(size)))
        group = convert(Kind.IMPORT, middle.inputs(task.group))
        step = _into_state(middle, elements_of(task.fold.step(state, group)))
        reply = task.finish(refill(shape, iter(last.inputs(size))))
    elements = reply.elements if reply.status is None else (reply.status, *reply.elements)
    finish = _section(last, convert(Kind.EXPORT, elements), fresh_outputs=False)
    return Outline(size, task.group, start, step, finish, reply.status is not None)


def _into_state(tracer: Tracer, state: Sequence[Traced]) -> Section:
    """A section whose last step copies its outputs, so that it can overwrite the state in safety."""
    section = _section(tracer, state, fresh_outputs=True)
    copy = Block(tuple(Node(Source.INPUT, (i,)) for i in range(len(state))), tuple(range(len(state))))
    results = [~position for position in range(len(state))]
    label = section.steps[-1].label._replace(routine="copy of the result")
    return Section([*section.steps, Step(label, copy, tuple(section.outputs), tuple(results))], results)


def _section(tracer: Tracer, outputs: Sequence[Traced], *, fresh_outputs: bool) -> Section:
    """With `fresh_outputs`, an input that is also an output is copied first."""
    wanted = [tracer.index(element) for element in outputs]
    nodes = tracer.graph.nodes
    calls = _live_calls(nodes, tracer.calls, wanted)
    demands = [*(call.arguments for call in calls.values()), tuple(wanted)]
    glue = _glue_outputs(nodes, demands)
    # Nodes name their own values, and the names past them go to whatever else needs one.
    names = iter(range(len(nodes), 1 << 62))
    value = {index: index for index, node in enumerate(nodes) if node.kind is Source.INPUT}
    result_nodes = {node.parameters: index for index, node in enumerate(nodes) if node.kind is Source.RESULT}
    steps: list[Step] = []

    def run_glue(computed: list[int]) -> None:
        if computed:
            block, read = extract(nodes, computed, value.__contains__)
            arguments = tuple(value[index] for index in read)
            # Code from two stages may share a block, which then goes by the name of its larger part.
            own = [index for index in ancestors(nodes, computed, value.__contains__) if index not in read]
            ((label, _),) = Counter(tracer.labels[index] for index in own or computed).most_common(1)
            value.update((index, next(names)) for index in computed)
            steps.append(Step(label, block, arguments, tuple(value[index] for index in computed)))

    for (number, call), computed in zip(calls.items(), glue, strict=False):
        run_glue(computed)
        results = tuple(result_nodes[number, position] for position in range(len(call.block.outputs)))
        steps.append(Step(call.label, call.block, tuple(value[index] for index in call.arguments), results))
        value.update(zip(results, results, strict=True))
    passed = [index for index in wanted if fresh_outputs and nodes[index].kind is Source.INPUT]
    run_glue(list(dict.fromkeys(glue[-1] + passed)))
    return Section(steps, [value[index] for index in wanted])


def _live_calls(nodes: Sequence[Node], calls: Sequence[Call], outputs: Sequence[int]) -> dict[int, Call]:
    """The calls that the outputs depend on, by number and in order."""
    linked = [
        node._replace(operands=calls[node.parameters[0]].arguments) if node.kind is Source.RESULT else node
        for node in nodes
    ]
    results = [nodes[index] for index in ancestors(linked, outputs) if nodes[index].kind is Source.RESULT]
    return {number: calls[number] for number in sorted({node.parameters[0] for node in results})}


def _glue_outputs(nodes: Sequence[Node], demands: Sequence[tuple[int, ...]]) -> list[list[int]]:
    """What to compute before each call: its arguments, and any part of them that later glue needs too."""
    placed: dict[int, int] = {}
    outputs: list[list[int]] = []
    stored = {index for index, node in enumerate(nodes) if node.kind in (Source.INPUT, Source.RESULT)}
    for number, demand in enumerate(demands):
        outputs.append([])
        for index in (*demand, *ancestors(nodes, demand, lambda i: i in placed or i in stored)):
            if index in stored or (nodes[index].kind is Source.CONSTANT and index not in demand):
                continue
            home = placed.setdefault(index, number)
            if home < number or index in demand:
                outputs[home].append(index)
                stored.add(index)
    return outputs
