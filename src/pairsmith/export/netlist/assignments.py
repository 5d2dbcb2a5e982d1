"""Amaranth's statements as one expression for each stretch of bits that they assign."""

from bisect import bisect_left
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from amaranth.hdl import _ast as ast

from pairsmith.export.netlist.selection import Selection
from pairsmith.export.netlist.values import Values, word_cases
from pairsmith.export.netlist.words import (
    Concat,
    Constant,
    Mux,
    Net,
    Operator,
    Table,
    Word,
    concat,
    cut,
    mux,
    state_of,
    with_operands,
)

Stretches = list[tuple[int, Word]]
"""Parts of a net that do not overlap: the lowest bit of each and its value, lowest first."""

_DEEPEST_FIELD = 6


@dataclass(frozen=True)
class _Write:
    net: Net
    start: int
    word: Word


@dataclass(frozen=True)
class _Branch:
    choice: Selection
    bodies: Sequence[Sequence["_Write | _Branch"]]


def note_values(statements: Iterable[Any], values: Values) -> None:
    for statement in statements:
        if type(statement) is ast.Assign:
            values.note(statement.lhs)
            values.note(statement.rhs)
        elif type(statement) is ast.Switch:
            values.note(statement.test)
            for _, body, _ in statement.cases:
                note_values(body, values)
        else:
            raise NotImplementedError(f"a {type(statement).__name__} statement cannot be exported")


class Assignments:
    """The effect of one module's statements in one domain."""

    def __init__(self, values: Values, net_of: Callable[[Any], Word], clocked: bool) -> None:
        self._values, self._net_of, self._clocked = values, net_of, clocked
        self._edges: dict[Net, list[int]] = {}

    def of(self, statements: Iterable[Any]) -> dict[Net, Stretches]:
        steps = list(self._steps(statements))
        self._edges = {net: sorted(set(edges)) for net, edges in self._edges.items()}
        state: ChainMap[tuple[Net, int], Word] = ChainMap()
        self._run(steps, state)
        return {
            net: [(edge, state[net, index]) for index, edge in enumerate(edges) if (net, index) in state]
            for net, edges in self._edges.items()
        }

    def _steps(self, statements: Iterable[Any]) -> Iterator[_Write | _Branch]:
        for statement in statements:
            if type(statement) is ast.Assign:
                word = self._values.word(statement.rhs, self._values.width(statement.lhs))
                yield from self._assign(statement.lhs, 0, word)
            else:
                choice = Selection(self._values.word(statement.test), [case[0] for case in statement.cases])
                yield _Branch(choice, [list(self._steps(case[1])) for case in statement.cases])

    def _assign(self, target: Any, start: int, word: Word) -> Iterator[_Write | _Branch]:
        """Write a word from bit `start` of a target, dropping what falls outside it."""
        low, stop = max(start, 0), min(start + word.width, self._values.width(target))
        if low >= stop:
            return
        start, word, kind = low, cut(word, low - start, stop - low), type(target)
        if kind is ast.Signal:
            for base, net in nets_in(self._net_of(target)):
                low, high = max(start, base), min(stop, base + net.width)
                if low < high:
                    self._edges.setdefault(net, []).extend((low - base, high - base))
                    yield _Write(net, low - base, _in_states(net, _field(word, low - start, high - low)))
        elif kind is ast.Slice:
            yield from self._assign(target.value, target.start + start, word)
        elif kind is ast.Operator:
            yield from self._assign(target.operands[0], start, word)
        elif kind is ast.Concat:
            for part in target.parts:
                yield from self._assign(part, start, word)
                start -= self._values.width(part)
        elif kind is ast.SwitchValue:
            choice = Selection(self._values.word(target.test), [patterns for patterns, _ in target.cases])
            yield _Branch(choice, [list(self._assign(case, start, word)) for _, case in target.cases])
        elif kind is ast.Part:
            offset = self._values.word(target.offset)
            cases = word_cases(self._values.width(target.value), target.stride, offset.width)
            starts = [start + index * target.stride for index in range(len(cases))]
            yield _Branch(
                Selection(offset, cases), [list(self._assign(target.value, s, word)) for s in starts]
            )
        else:
            raise NotImplementedError(f"an assignment to {target!r} cannot be exported")

    def _run(self, steps: Sequence[_Write | _Branch], state: ChainMap[tuple[Net, int], Word]) -> None:
        for step in steps:
            if isinstance(step, _Write):
                edges, stop = self._edges[step.net], step.start + step.word.width
                for index in range(bisect_left(edges, step.start), bisect_left(edges, stop)):
                    low, high = edges[index : index + 2]
                    state[step.net, index] = cut(step.word, low - step.start, high - low)
                continue
            branches = [state.new_child() for _ in step.bodies]
            for body, branch in zip(step.bodies, branches, strict=True):
                self._run(body, branch)
            changes = [branch.maps[0] for branch in branches]
            for key in {key: None for changed in changes for key in changed}:
                before = state.get(key) or self._unassigned(*key)
                values = [changed.get(key, before) for changed in changes]
                state[key] = step.choice.pick(values, before, as_table=True)

    def _unassigned(self, net: Net, index: int) -> Word:
        low, high = self._edges[net][index : index + 2]
        return cut(net if self._clocked else net.initial, low, high - low)


def nets_in(signal: Word) -> list[tuple[int, Net]]:
    """The nets that make up a signal, each with its lowest bit."""
    parts = zip(signal.starts, signal.operands, strict=True) if isinstance(signal, Concat) else [(0, signal)]
    return [(start, net) for start, net in parts if isinstance(net, Net)]


def _field(word: Word, start: int, width: int, depth: int = 0) -> Word:
    """Some bits of a word, taken ahead of its multiplexers and gates, so that they come from named fields."""
    if width < word.width and depth < _DEEPEST_FIELD:
        if isinstance(word, Mux):
            return mux(word.condition, *(_field(each, start, width, depth + 1) for each in word.operands[1:]))
        if isinstance(word, Operator) and word.operator in "&|^~":
            return Operator(
                word.operator, width, *(_field(each, start, width, depth + 1) for each in word.operands)
            )
    return cut(word, start, width)


def _in_states(net: Net, word: Word) -> Word:
    """A value for a net, with the names that the net gives its constants."""
    if not net.states or word.width != net.width:
        return word
    if isinstance(word, Mux | Table):
        return with_operands(word, [word.operands[0], *(_in_states(net, each) for each in word.operands[1:])])
    return state_of(net, word.value) if isinstance(word, Constant) else word


def widen(stretches: Stretches) -> Stretches:
    """Join neighbours that follow the same condition, or none, so that words are assigned whole."""
    runs: list[tuple[int, list[Word]]] = []
    stop = None
    for start, word in stretches:
        if start == stop and _condition(word) is _condition(runs[-1][1][-1]):
            runs[-1][1].append(word)
        else:
            runs.append((start, [word]))
        stop = start + word.width
    joined: dict[tuple[Word, ...], Word] = {}

    def join(words: tuple[Word, ...]) -> Word:
        condition = _condition(words[0])
        if condition is None or len(words) == 1:
            return concat(words)
        if words not in joined:
            then, otherwise = (
                concat(join(tuple(run)) for _, run in groupby([w.operands[side] for w in words], _condition))
                for side in (1, 2)
            )
            joined[words] = Mux(condition, then, otherwise)
        return joined[words]

    return [(start, join(tuple(words))) for start, words in runs]


def _condition(word: Word) -> Word | None:
    """A table is its own, so that it stays apart from its neighbours."""
    return word.condition if isinstance(word, Mux) else word if isinstance(word, Table) else None
