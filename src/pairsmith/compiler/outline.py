"""Turn tasks into steps and loops, by making blocks of the code between their calls."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from pairsmith.compiler.calls import Body, Call, LoopBody, Recorder, Shared, TracedRequest
from pairsmith.compiler.graph import Block, Graph, Source, ancestors, extract
from pairsmith.compiler.machine import Kind, Machine
from pairsmith.compiler.order import glue_outputs, ordered_calls
from pairsmith.compiler.steps import Entry, Item, Loop, Outline, Step, Subroutine, copies
from pairsmith.compiler.trace import LARGEST_MULTIPLE, Dialect, Session, Tracer, centred
from pairsmith.compiler.variables import OpenLoop, Variables
from pairsmith.formulas.stage import PACKETS, Label
from pairsmith.formulas.task import Task

_PACKETS = Label(PACKETS, "")


def outline(tasks: Mapping[int, Task], machine: Machine) -> Outline:
    """Of several tasks, each has a status, and leaves its reply in the registers of the beats."""
    return _outline(tuple(tasks.items()), Dialect.of(machine))


@lru_cache(maxsize=4)  # a search compiles one task for many machines
def _outline(tasks: tuple[tuple[int, Task], ...], dialect: Dialect) -> Outline:
    session, several = Session(dialect), len(tasks) > 1
    recorder, bodies = Recorder(session, shares=several), []
    for _, task in tasks:
        with recorder.within(Tracer(session)) as tracer:
            elements, status = task.body(TracedRequest(recorder, tracer, task.head, task.group))
            if status is None and several:
                status = elements[0].whole(0)
        reply = elements if status is None else (status, *elements)
        bodies.append(Body(tracer, tuple(map(tracer.index, reply))))
    lengths = [beats for _, task in tasks for beats in (task.head, task.group)]
    lengths += [len(body.outputs) for body in bodies if several]
    result = Outline(max(lengths), has_status=status is not None)
    builder = _Builder(result, dialect)
    for (code, task), body in zip(tasks, bodies, strict=True):
        items, outputs = builder.items(body, range(task.head), copies_inputs=several)
        if several:
            items += copies(_PACKETS, zip(outputs, range(len(outputs)), strict=True))
            outputs = tuple(range(len(outputs)))
        result.entries[code] = Entry(task.head, task.group, items, outputs)
    builder.rename()
    return result


class _Builder:
    def __init__(self, result: Outline, dialect: Dialect) -> None:
        self._outline, self._dialect = result, dialect
        self._variables = Variables(result.beats)
        self._subroutines: dict[Body, Subroutine] = {}

    def rename(self) -> None:
        """Give joined values one number."""
        result = self._outline

        def found(values: Iterable[int]) -> tuple[int, ...]:
            return tuple(map(self._variables.find, values))

        for step in result.steps:
            step.arguments, step.results = found(step.arguments), found(step.results)
        for subroutine in result.subroutines:
            subroutine.results = found(subroutine.results)
        result.entries = {code: e._replace(outputs=found(e.outputs)) for code, e in result.entries.items()}
        result.arrays = set(found(result.arrays))

    def items(
        self, body: Body, inputs: Sequence[int], owned: Iterable[int] = (), *, copies_inputs: bool = False
    ) -> tuple[list[Item], tuple[int, ...]]:
        """What runs, and the variables of the outputs. With `copies_inputs`, none of those is an input."""
        tracer, nodes = body.tracer, body.tracer.graph.nodes
        groups = ordered_calls(nodes, tracer.calls, body.outputs)
        demands = [tuple(i for number in group for i in tracer.calls[number].arguments) for group in groups]
        glue = glue_outputs(nodes, [*demands, body.outputs])
        value = {i: inputs[node.parameters[0]] for i, node in enumerate(nodes) if node.kind is Source.INPUT}
        items: list[Item | OpenLoop] = []
        if any(isinstance(call.target, LoopBody) and call.target.group for call in tracer.calls):
            items += self._saved_beats(value, glue, demands, groups, body)
        result_nodes = {node.parameters: i for i, node in enumerate(nodes) if node.kind is Source.RESULT}
        for group, demand, computed in zip(groups, demands, glue, strict=False):
            items += self._glue(tracer, computed, value)
            calls = [tracer.calls[number] for number in group]
            made, results = self._call(calls, [value[index] for index in demand])
            items += made
            places = [(number, i) for number in group for i in range(calls[0].results)]
            value.update(
                (result_nodes[at], v) for at, v in zip(places, results, strict=False) if at in result_nodes
            )
        passed = [index for index in body.outputs if copies_inputs and nodes[index].kind is Source.INPUT]
        items += self._glue(tracer, list(dict.fromkeys(glue[-1] + passed)), value)
        outputs = tuple(value[index] for index in body.outputs)
        return self._variables.tie(items, outputs, owned), outputs

    def _saved_beats(
        self,
        value: dict[int, int],
        glue: Sequence[Sequence[int]],
        demands: Sequence[Sequence[int]],
        groups: Sequence[Sequence[int]],
        body: Body,
    ) -> list[Step]:
        """Copy the beats that are still to be read when further ones come in."""
        nodes, targets = body.tracer.graph.nodes, (body.tracer.calls[group[0]].target for group in groups)
        first = next(n for n, target in enumerate(targets) if isinstance(target, LoopBody) and target.group)
        early = {index for computed in glue[: first + 1] for index in computed}
        wanted = [index for demand in (*demands[first:], body.outputs) for index in demand]
        late = [
            i
            for i in ancestors(nodes, wanted, early.__contains__)
            if value.get(i, -1) in range(self._outline.beats)
        ]
        beats = [value[index] for index in late]
        value.update(zip(late, self._variables.fresh(len(late)), strict=True))
        return copies(_PACKETS, zip(beats, map(value.__getitem__, late), strict=True))

    def _glue(self, tracer: Tracer, computed: list[int], value: dict[int, int]) -> list[Step]:
        if not computed:
            return []
        nodes = tracer.graph.nodes

        def is_stored(index: int) -> bool:
            return index in value and nodes[index].kind not in (Source.CONSTANT, Source.WHOLE)

        block, read = extract(nodes, computed, is_stored)
        arguments = tuple(value[index] for index in read)
        # Code from two stages may share a block, which then goes by the name of its larger part.
        own = [index for index in ancestors(nodes, computed, is_stored) if index not in read]
        ((label, _),) = Counter(tracer.labels[index] for index in own or computed).most_common(1)
        results = self._variables.fresh(len(computed))
        value.update(zip(computed, results, strict=True))
        block, data = _with_loads(block, self._dialect) if Kind.LOAD in self._dialect.kinds else (block, ())
        return [Step(label, block, arguments, results, data)]

    def _call(
        self, calls: Sequence[Call], arguments: list[int]
    ) -> tuple[list[Item | OpenLoop], Sequence[int]]:
        label, target, _, count = calls[0]
        if isinstance(target, LoopBody):
            return self._loop(label, target, arguments)
        results = self._variables.fresh(count * len(calls))
        if not isinstance(target, Shared):
            return [Step(label, target, tuple(arguments), results)], results
        width = target.width if target.is_padded else len(calls)
        body, _ = target.body(width)
        if body not in self._subroutines:
            parameters = self._variables.fresh(width * len(calls[0].arguments))
            self._subroutines[body] = Subroutine(parameters, *self.items(body, parameters, parameters))
            self._outline.subroutines.append(self._subroutines[body])
        subroutine = self._subroutines[body]
        entering = copies(label, zip(arguments * width, subroutine.parameters, strict=False))
        leaving = copies(label, zip(subroutine.results, results, strict=False))
        return [*entering, subroutine, *leaving], results

    def _loop(
        self, label: Label, loop: LoopBody, arguments: list[int]
    ) -> tuple[list[Item | OpenLoop], list[int]]:
        variables, given = self._variables, loop.state + loop.item
        changing = [position for position in range(loop.state) if loop.body.outputs[position] != position]
        carried = dict(zip(changing, variables.fresh(len(changing)), strict=True))
        inputs = [carried.get(position, argument) for position, argument in enumerate(arguments)]
        inputs[given:given] = range(loop.group)
        body, outputs = self.items(loop.body, inputs, carried.values())
        state = [(outputs[position], variable) for position, variable in carried.items()]
        fields, replacing = self._arrays(label, loop, arguments, body, outputs, state)
        variables.close(label, body, state, fields)
        entering = [(arguments[position], variable) for position, variable in carried.items()]
        opened = OpenLoop(label, Loop(loop.over, loop.most, body), entering, replacing)
        return [opened], [*inputs[: loop.state], *fields]

    def _arrays(
        self,
        label: Label,
        loop: LoopBody,
        arguments: Sequence[int],
        body: list[Item],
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


def _with_loads(block: Block, dialect: Dialect) -> tuple[Block, tuple[int, ...]]:
    """A block that loads its large constants, and those. Blocks that differ only in them then share code."""
    graph, moved = Graph(), list[int]()
    data: list[int] = []
    for kind, parameters, operands in block.nodes:
        if kind is Source.CONSTANT and abs(centred(parameters[0], dialect.modulus)) > LARGEST_MULTIPLE:
            moved.append(graph.add(Kind.LOAD, (), [graph.add(Source.OFFSET, [len(data)])]))
            data += parameters
        else:
            moved.append(graph.add(kind, parameters, (moved[operand] for operand in operands)))
    return Block(tuple(graph.nodes), tuple(moved[output] for output in block.outputs)), tuple(data)
