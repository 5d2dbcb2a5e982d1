"""Next values as the `if` and `case` statements that a person would write for them."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pairsmith.export.netlist.words import (
    Concat,
    Constant,
    Mux,
    Net,
    Table,
    Word,
    cut,
    identity,
    same,
    state_of,
)


@dataclass(frozen=True)
class Assign:
    target: Word
    word: Word


@dataclass(frozen=True)
class If:
    condition: Word
    then: Sequence["Statement"]
    otherwise: Sequence["Statement"]


@dataclass(frozen=True)
class Case:
    test: Word
    arms: Sequence[tuple[Sequence[Constant], Sequence["Statement"]]]
    default: Sequence["Statement"]


Statement = Assign | If | Case


class _Pass(NamedTuple):
    """One assignment of a target, after which it stands at `held` wherever this one says nothing."""

    target: Word
    word: Word
    held: Word
    test: Hashable
    """What its statement tests, or None if it is a plain assignment."""


def branch(updates: Iterable[Assign], uses: Callable[[Word], int]) -> list[Statement]:
    """Multiplexers and tables become statements, which all of one test share. Targets must not overlap.

    `uses` counts a word's readers. One that something else reads too stays a word.
    """
    return _Brancher(uses).block([(update.target, update.word, update.target) for update in updates])


class _Brancher:
    def __init__(self, uses: Callable[[Word], int]) -> None:
        self._uses = uses

    def block(self, updates: Iterable[tuple[Word, Word, Word]]) -> list[Statement]:
        """From each target, its value and what it holds already."""
        pieces = [piece for update in updates for piece in self._pieces(*update)]
        queues = [self._passes(target, word, held) for target, word, held in pieces if not same(word, held)]
        tests = {each.test for queue in queues for each in queue}
        queues = [[part for each in queue for part in self._apart(each, tests)] for queue in queues]
        return [self._statement(group) for group in _in_order(queues)]

    def _opens(self, word: Word) -> bool:
        return isinstance(word, Mux | Table) and self._uses(word) == 1

    def _leaves(self, word: Word) -> list[Word]:
        if not self._opens(word):
            return [word]
        return [leaf for value in word.operands[1:] for leaf in self._leaves(value)]

    def _pieces(self, target: Word, word: Word, held: Word) -> list[tuple[Word, Word, Word]]:
        """A register whose parts have their own enables is assigned a part at a time."""
        if isinstance(word, Concat) and self._uses(word) == 1 and same(held, target):
            parts = [
                (cut(target, at, part.width), part)
                for at, part in zip(word.starts, word.operands, strict=True)
            ]
            if any(same(leaf, bits) for bits, part in parts for leaf in self._leaves(part)):
                return [(bits, part, bits) for bits, part in parts]
        return [(target, word, held)]

    def _passes(self, target: Word, word: Word, held: Word) -> list[_Pass]:
        """A value that several branches fall back on is assigned first, as the last assignment wins."""
        if not self._opens(word):
            return [_Pass(target, word, held, None)]
        passes = []
        while earlier := self._fallback(word, held):
            passes.append(_Pass(target, word, earlier, _test(word)))
            word = earlier
        return [_Pass(target, word, held, _test(word)), *reversed(passes)]

    def _fallback(self, word: Word, held: Word) -> Word | None:
        """A choice that only this word's branches take, and more than one of them."""
        sides = [self._leaves(value) for value in word.operands[1:]]
        for leaf, count in Counter(leaf for side in sides for leaf in side).items():
            is_own = isinstance(leaf, Mux | Table) and leaf is not held and count == self._uses(leaf)
            if is_own and sum(leaf in side for side in sides) > 1:
                return leaf
        return None

    def _apart(self, one: _Pass, tests: set[Hashable]) -> list[_Pass]:
        """An `else if` moves ahead, to join a statement that has the same test."""
        target, word, held, test = one
        if test is None or not isinstance(word, Mux) or not self._opens(word.otherwise):
            return [one]
        if isinstance(target, Net) and word.then is target.initial:
            return [one]  # all else stays under a reset's `else`
        earlier = word.otherwise
        if _test(earlier) not in tests or any(same(leaf, held) for leaf in self._leaves(word.then)):
            return [one]
        return [*self._apart(_Pass(target, earlier, held, _test(earlier)), tests), one._replace(held=earlier)]

    def _statement(self, group: Sequence[_Pass]) -> Statement:
        def taking(words: Iterable[Word]) -> list[Statement]:
            return self.block((one.target, word, one.held) for one, word in zip(group, words, strict=True))

        if group[0].test is None:
            return Assign(group[0].target, group[0].word)
        test = group[0].word.operands[0]
        tables = [one.word for one in group if isinstance(one.word, Table)]
        if not tables:
            return If(test, *(taking(one.word.operands[side] for one in group) for side in (1, 2)))
        arms: dict[Hashable, tuple[list[Constant], list[Statement]]] = {}
        for key in sorted({key for table in tables for key in table.rows}):
            words = [table.rows.get(key, table.default) for table in tables]
            if (alike := tuple(map(identity, words))) not in arms:
                arms[alike] = [], taking(words)
            arms[alike][0].append(state_of(test, key))
        return Case(test, list(arms.values()), taking(table.default for table in tables))


def _test(word: Word) -> Hashable:
    return isinstance(word, Table), identity(word.operands[0])


def _in_order(queues: Sequence[list[_Pass]]) -> Iterator[list[_Pass]]:
    """Groups of one test, which keep the order of each target's passes."""
    while queues := [queue for queue in queues if queue]:
        groups: dict[Hashable, list[list[_Pass]]] = {}
        for number, queue in enumerate(queues):
            groups.setdefault(queue[0].test or number, []).append(queue)
        # A test waits, if it can, for every target that has it further on.
        later = {each.test for queue in queues for each in queue[1:]}
        for test in [test for test in groups if test not in later] or list(groups)[:1]:
            yield [queue.pop(0) for queue in groups[test]]


def words_read(statements: Iterable[Statement]) -> Iterator[tuple[Word, Word]]:
    """Each word that the statements read, with the first target that it decides."""
    for statement in statements:
        if isinstance(statement, Assign):
            yield statement.word, statement.target
            continue
        if isinstance(statement, If):
            tests, bodies = [statement.condition], [statement.then, statement.otherwise]
        else:
            tests = [statement.test, *(key for keys, _ in statement.arms for key in keys)]
            bodies = [*(body for _, body in statement.arms), statement.default]
        inner = [read for body in bodies for read in words_read(body)]
        yield from ((test, inner[0][1]) for test in tests)
        yield from inner
