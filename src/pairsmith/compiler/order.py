"""Choose which of a graph's calls run, in what order, and what is computed between them."""

from collections import Counter
from collections.abc import Sequence

from pairsmith.compiler.calls import Call, LoopBody, TracedProcedure
from pairsmith.compiler.graph import Node, Source, ancestors

_FEW_TAKERS = 3


def ordered_calls(nodes: Sequence[Node], calls: Sequence[Call], outputs: Sequence[int]) -> list[list[int]]:
    """The calls that the outputs depend on or that read the request, by number, in groups that run as one.

    They keep the formula's order, except that a procedure with room for more waits for its next calls, and
    all that needs its results waits too.
    """
    needs: list[frozenset[int]] = []
    """For each node, the calls whose results it is computed from, with no other call between."""
    for node in nodes:
        own = node.parameters[:1] if node.kind is Source.RESULT else ()
        needs.append(frozenset(own).union(*(needs[operand] for operand in node.operands)))
    before = [frozenset[int]().union(*(needs[index] for index in call.arguments)) for call in calls]
    live = {number for index in outputs for number in needs[index]}
    for number, call in reversed(list(enumerate(calls))):
        if number in live or (isinstance(call.target, LoopBody) and call.target.group):
            live |= {number, *before[number]}

    groups: list[list[int]] = []
    pending = sorted(live)
    while pending:
        first, *pending = pending
        group, target = [first], calls[first].target
        if isinstance(target, TracedProcedure):
            group += _companions(first, pending, calls, before)[: target.width - 1]
            if sooner := _prerequisites(group, pending, before):
                pending = [*sooner, first, *(number for number in pending if number not in sooner)]
                continue
            pending = [number for number in pending if number not in group]
        groups.append(group)
    return groups


def _companions(
    first: int, pending: Sequence[int], calls: Sequence[Call], before: Sequence[frozenset[int]]
) -> list[int]:
    """The later calls of the same procedure that need no result of it."""
    waiting, found = {first}, []
    for number in pending:
        if not waiting.isdisjoint(before[number]):
            waiting.add(number)
        elif calls[number].target is calls[first].target:
            waiting.add(number)
            found.append(number)
    return found


def _prerequisites(
    group: Sequence[int], pending: Sequence[int], before: Sequence[frozenset[int]]
) -> list[int]:
    needed = set[int]().union(*(before[number] for number in group))
    for number in reversed(pending):
        if number in needed:
            needed |= before[number]
    return [number for number in pending if number in needed]


def glue_outputs(nodes: Sequence[Node], demands: Sequence[tuple[int, ...]]) -> list[list[int]]:
    """What to compute before each call: its arguments, and any part of them that later glue needs too.

    A constant that few calls take is made again for each, so that no register holds it meanwhile.
    """
    takers = Counter(index for demand in demands for index in set(demand))
    placed: dict[int, int] = {}
    outputs: list[list[int]] = []
    stored = {index for index, node in enumerate(nodes) if node.kind in (Source.INPUT, Source.RESULT)}
    for number, demand in enumerate(demands):
        outputs.append([])
        for index in (*demand, *ancestors(nodes, demand, lambda i: i in placed or i in stored)):
            if index in stored or index in outputs[number]:
                continue
            if not nodes[index].operands:
                if index in demand:
                    outputs[number].append(index)
                    if takers[index] > _FEW_TAKERS:
                        stored.add(index)
            elif (home := placed.setdefault(index, number)) < number or index in demand:
                outputs[home].append(index)
                stored.add(index)
    return outputs
