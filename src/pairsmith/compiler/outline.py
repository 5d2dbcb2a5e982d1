"""Turn tasks into block calls and loops.

The arithmetic that a formula does between two calls is its glue, and becomes a block of its own.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from pairsmith.compiler.calls import Call, LoopBody, Recorder, TracedBody, TracedProcedure, TracedRequest
from pairsmith.compiler.graph import Block, DataflowGraph, Source, ancestors, extract
from pairsmith.compiler.machine import Kind, Machine
from pairsmith.compiler.order import glue_outputs, ordered_calls
from pairsmith.compiler.statements import (
    BlockCall,
    EntryPoint,
    LoopStatement,
    Outline,
    Statement,
    Subroutine,
    copies,
)
from pairsmith.compiler.trace import LARGEST_MULTIPLE, MachineTraits, Tracer, Tracing, centred
from pairsmith.compiler.variables import OpenLoop, Variables
from pairsmith.formulas.stage import PACKETS, Label
from pairsmith.formulas.task import Task

_PACKETS = Label(PACKETS, "")


def outline(tasks: Mapping[int, Task], machine: Machine) -> Outline:
    """Of several tasks, each has a status, and leaves its reply in the registers of the beats."""
    return _outline(tuple(tasks.items()), MachineTraits.of(machine))


@lru_cache(maxsize=4)  # a search compiles one task for many machines
def _outline(tasks: tuple[tuple[int, Task], ...], traits: MachineTraits) -> Outline:
    tracing, several = Tracing(traits), len(tasks) > 1
    recorder, bodies = Recorder(tracing, shares=several), []
    for _, task in tasks:
        with recorder.within(Tracer(tracing)) as tracer:
            elements, status = task.body(TracedRequest(recorder, tracer, task.head, task.group))
            if status is None and several:
                status = elements[0].whole(0)
        reply = elements if status is None else (status, *elements)
        bodies.append(TracedBody(tracer, tuple(map(tracer.index, reply))))
    lengths = [beats for _, task in tasks for beats in (task.head, task.group)]
    lengths += [len(body.outputs) for body in bodies if several]
    result = Outline(max(lengths), has_status=status is not None)
    outliner = _Outliner(result, traits)
    for (code, task), body in zip(tasks, bodies, strict=True):
        statements, outputs = outliner.statements(body, range(task.head), copies_inputs=several)
        if several:
            statements += copies(_PACKETS, zip(outputs, range(len(outputs)), strict=True))
            outputs = tuple(range(len(outputs)))
        result.entries[code] = EntryPoint(task.head, task.group, statements, outputs)
    outliner.rename()
    return result


class _Outliner:
    def __init__(self, result: Outline, traits: MachineTraits) -> None:
        self._outline, self._traits = result, traits
        self._variables = Variables(result.beats)
        self._subroutines: dict[TracedBody, Subroutine] = {}

    def rename(self) -> None:
        """Give joined values one number."""
        result = self._outline

        def found(values: Iterable[int]) -> tuple[int, ...]:
            return tuple(map(self._variables.find, values))

        for call in result.block_calls:
            call.arguments, call.results = found(call.arguments), found(call.results)
        for subroutine in result.subroutines:
            subroutine.results = found(subroutine.results)
        result.entries = {code: e._replace(outputs=found(e.outputs)) for code, e in result.entries.items()}
        result.arrays = set(found(result.arrays))

    def statements(
        self,
        body: TracedBody,
        inputs: Sequence[int],
        owned: Iterable[int] = (),
        *,
        copies_inputs: bool = False,
    ) -> tuple[list[Statement], tuple[int, ...]]:
        """What runs, and the variables of the outputs. With `copies_inputs`, none of those is an input."""
        tracer, nodes = body.tracer, body.tracer.graph.nodes
        groups = ordered_calls(nodes, tracer.calls, body.outputs)
        demands = [tuple(i for number in group for i in tracer.calls[number].arguments) for group in groups]
        *glue, closing_glue = glue_outputs(nodes, [*demands, body.outputs])
        variable_of = {
            i: inputs[node.parameters[0]] for i, node in enumerate(nodes) if node.kind is Source.INPUT
        }
        statements: list[Statement | OpenLoop] = []
        if any(isinstance(call.target, LoopBody) and call.target.group for call in tracer.calls):
            statements += self._saved_beats(variable_of, glue, demands, groups, body)
        result_nodes = {node.parameters: i for i, node in enumerate(nodes) if node.kind is Source.RESULT}
        for group, demand, computed in zip(groups, demands, glue, strict=True):
            statements += self._glue(tracer, computed, variable_of)
            calls = [tracer.calls[number] for number in group]
            made, results = self._call(calls, [variable_of[index] for index in demand])
            statements += made
            places = [(number, i) for number in group for i in range(calls[0].results)]
            variable_of.update(
                (result_nodes[at], v) for at, v in zip(places, results, strict=False) if at in result_nodes
            )
        passed = [index for index in body.outputs if copies_inputs and nodes[index].kind is Source.INPUT]
        statements += self._glue(tracer, list(dict.fromkeys(closing_glue + passed)), variable_of)
        outputs = tuple(variable_of[index] for index in body.outputs)
        return self._variables.tie(statements, outputs, owned), outputs

    def _saved_beats(
        self,
        variable_of: dict[int, int],
        glue: Sequence[Sequence[int]],
        demands: Sequence[Sequence[int]],
        groups: Sequence[Sequence[int]],
        body: TracedBody,
    ) -> list[BlockCall]:
        """Copy the beats that are still to be read when further ones come in."""
        nodes, targets = body.tracer.graph.nodes, (body.tracer.calls[group[0]].target for group in groups)
        first = next(n for n, target in enumerate(targets) if isinstance(target, LoopBody) and target.group)
        early = {index for computed in glue[: first + 1] for index in computed}
        wanted = [index for demand in (*demands[first:], body.outputs) for index in demand]
        needed = ancestors(nodes, wanted, early.__contains__)
        late = [
            index for index in needed if index in variable_of and self._outline.is_beat(variable_of[index])
        ]
        beats = [variable_of[index] for index in late]
        variable_of.update(zip(late, self._variables.fresh(len(late)), strict=True))
        return copies(_PACKETS, zip(beats, map(variable_of.__getitem__, late), strict=True))

    def _glue(self, tracer: Tracer, computed: list[int], variable_of: dict[int, int]) -> list[BlockCall]:
        if not computed:
            return []
        nodes = tracer.graph.nodes

        def is_stored(index: int) -> bool:
            return index in variable_of and nodes[index].kind not in (Source.CONSTANT, Source.WHOLE)

        block, read = extract(nodes, computed, is_stored)
        arguments = tuple(variable_of[index] for index in read)
        own = [index for index in ancestors(nodes, computed, is_stored) if index not in read]
        label = _label_of(tracer, own or computed)
        results = self._variables.fresh(len(computed))
        variable_of.update(zip(computed, results, strict=True))
        block, data = _with_loads(block, self._traits) if Kind.LOAD in self._traits.kinds else (block, ())
        return [BlockCall(label, block, arguments, results, data)]

    def _call(
        self, calls: Sequence[Call], arguments: list[int]
    ) -> tuple[list[Statement | OpenLoop], Sequence[int]]:
        label, target, _, count = calls[0]
        if isinstance(target, LoopBody):
            return self._loop(label, target, arguments)
        results = self._variables.fresh(count * len(calls))
        if not isinstance(target, TracedProcedure):
            return [BlockCall(label, target, tuple(arguments), results)], results
        width = target.width if target.is_padded else len(calls)
        body, _ = target.body(width)
        if body not in self._subroutines:
            parameters = self._variables.fresh(width * len(calls[0].arguments))
            self._subroutines[body] = Subroutine(
                target.label, parameters, *self.statements(body, parameters, parameters)
            )
            self._outline.subroutines.append(self._subroutines[body])
        subroutine = self._subroutines[body]
        entering = copies(label, zip(arguments * width, subroutine.parameters, strict=False))
        leaving = copies(label, zip(subroutine.results, results, strict=False))
        return [*entering, subroutine, *leaving], results

    def _loop(
        self, label: Label, loop: LoopBody, arguments: list[int]
    ) -> tuple[list[Statement | OpenLoop], list[int]]:
        variables, given = self._variables, loop.state + loop.item
        changing = [position for position in range(loop.state) if loop.body.outputs[position] != position]
        carried = dict(zip(changing, variables.fresh(len(changing)), strict=True))
        inputs = [carried.get(position, argument) for position, argument in enumerate(arguments)]
        inputs[given:given] = range(loop.group)
        body, outputs = self.statements(loop.body, inputs, carried.values())
        state = [(outputs[position], variable) for position, variable in carried.items()]
        fields, replacing = self._arrays(label, loop, arguments, body, outputs, state)
        variables.close(label, body, state, fields)
        entering = [(arguments[position], variable) for position, variable in carried.items()]
        opened = OpenLoop(label, LoopStatement(loop.kind, loop.most, body), entering, replacing)
        return [opened], [*inputs[: loop.state], *fields]

    def _arrays(
        self,
        label: Label,
        loop: LoopBody,
        arguments: Sequence[int],
        body: list[Statement],
        outputs: Sequence[int],
        state: Sequence[tuple[int, int]],
    ) -> tuple[list[int], list[tuple[int, int]]]:
        """The array of each field of the new item, and the old arrays whose places those might take.

        A field is made in its own array, unless it is needed elsewhere too. Then the body ends with a copy.
        """
        variables, old_item = self._variables, range(loop.state, loop.state + loop.item)
        made = variables.written(body) - {variables.find(each) for pair in state for each in pair}
        fields, moves, replacing = [], [], []
        for position, output in enumerate(outputs[loop.state :], loop.state):
            field = variables.find(output)
            if loop.body.outputs[position] not in old_item:
                if field not in made:
                    (array,) = variables.fresh(1)
                    moves.append((field, array))
                    field = array
                made.discard(field)
                self._outline.arrays.add(field)
                if len(outputs) == old_item.stop:
                    replacing.append((arguments[position], field))
            fields.append(field)
        body += copies(label, moves)
        return fields, replacing


def _label_of(tracer: Tracer, glue: Sequence[int]) -> Label:
    """Code from several stages may share a block, which then goes by the name of its largest part."""
    ((label, _),) = Counter(tracer.labels[index] for index in glue).most_common(1)
    # A constant's label is that of whichever formula asked for it last, which may have no part in this block.
    operations = [index for index in glue if tracer.graph.nodes[index].operands]
    labels = [tracer.labels[index] for index in operations or glue]
    callers = Counter(each.caller for each in labels if each == label)
    origins = Counter(origin for each in labels for origin in each.origins)
    return replace(
        label,
        caller=max(callers, key=callers.__getitem__, default=label.caller),
        origins=tuple(origin for origin, _ in origins.most_common()),
    )


def _with_loads(block: Block, traits: MachineTraits) -> tuple[Block, tuple[int, ...]]:
    """A block that loads its large constants, and those. Blocks that differ only in them then share code."""
    graph, moved = DataflowGraph(), list[int]()
    data: list[int] = []
    for kind, parameters, operands in block.nodes:
        if kind is Source.CONSTANT and abs(centred(parameters[0], traits.modulus)) > LARGEST_MULTIPLE:
            moved.append(graph.add(Kind.LOAD, (), [graph.add(Source.OFFSET, [len(data)])]))
            data += parameters
        else:
            moved.append(graph.add(kind, parameters, (moved[operand] for operand in operands)))
    return Block(tuple(graph.nodes), tuple(moved[output] for output in block.outputs)), tuple(data)
