"""Let the values that follow one another round a loop share a register, so that few need copying."""

from collections.abc import Iterable, Sequence
from itertools import count
from math import inf
from typing import NamedTuple

from pairsmith.compiler.statements import BlockCall, LoopStatement, Statement, block_calls_of, copies
from pairsmith.formulas.stage import Label

_JUST_BEFORE = 0.5
"""Statements are at whole places. A loop's initial values are read between it and the statement before."""
_AFTER_ALL = inf
"""The place at which outputs are read."""


class OpenLoop(NamedTuple):
    """A loop whose variables are not yet tied to those around it."""

    label: Label
    loop: LoopStatement
    state: Sequence[tuple[int, int]]
    """Each initial value, with the variable that the loop carries."""
    arrays: Sequence[tuple[int, int]]
    """Arrays that it reads, each with one that it writes and that might take its place."""


class Variables:
    """Numbers for values, which become one variable when they are joined."""

    def __init__(self, first: int) -> None:
        self._numbers = count(first)
        self._parents: dict[int, int] = {}

    def fresh(self, amount: int) -> tuple[int, ...]:
        return tuple(next(self._numbers) for _ in range(amount))

    def find(self, value: int) -> int:
        root = value
        while root in self._parents:
            root = self._parents[root]
        if root != value:
            self._parents[value] = root
        return root

    def join(self, value: int, variable: int) -> None:
        self._parents[self.find(value)] = self.find(variable)

    def written(self, statements: Iterable[Statement]) -> set[int]:
        return {self.find(value) for call in block_calls_of(statements) for value in call.results}

    def touches(self, statement: Statement) -> set[int]:
        return {
            self.find(value)
            for call in block_calls_of([statement])
            for value in call.arguments + call.results
        }

    def can_overwrite(self, body: Sequence[Statement], old: int, new: int) -> bool:
        """Whether the call that makes `new` is the last that needs `old`, or comes after it."""
        old, new = self.find(old), self.find(new)
        for place, statement in enumerate(body):
            if new in (written := self.written([statement])):
                later = (old in self.touches(each) for each in body[place + 1 :])
                return isinstance(statement, BlockCall) and old not in written and not any(later)
        return False

    def close(
        self, label: Label, body: list[Statement], state: Sequence[tuple[int, int]], kept: Iterable[int]
    ) -> None:
        """End a body by leaving each next value in its variable. `kept` are its other outputs."""
        taken = set(map(self.find, kept))
        needed = taken | {self.find(new) for new, _ in state}
        taken |= {self.find(old) for _, old in state}
        for new, old in state:
            if (
                self.find(old) not in needed
                and self.find(new) not in taken
                and self.can_overwrite(body, old, new)
            ):
                self.join(new, old)
        body += copies(label, ((self.find(new), self.find(old)) for new, old in state))

    def tie(
        self, statements: Sequence[Statement | OpenLoop], outputs: Iterable[int], owned: Iterable[int]
    ) -> list[Statement]:
        """Start each loop in the registers of initial values that nothing else needs, and copy the others.

        Only what the statements make, and the `owned` variables, may be overwritten.
        """
        last: dict[int, float] = {}
        """The place of each variable's last use."""
        for place, statement in enumerate(statements):
            if isinstance(statement, OpenLoop):
                last.update((self.find(initial), place - _JUST_BEFORE) for initial, _ in statement.state)
                statement = statement.loop
            last.update(dict.fromkeys(self.touches(statement), place))
        last.update(dict.fromkeys(map(self.find, outputs), _AFTER_ALL))
        free = set(map(self.find, owned))
        tied: list[Statement] = []

        def join(value: int, variable: int) -> None:
            last[self.find(variable)] = max(place, last.get(self.find(value), place))
            self.join(value, variable)

        for place, statement in enumerate(statements):
            if isinstance(statement, OpenLoop):
                for initial, carried in statement.state:
                    if self.find(initial) in free and last[self.find(initial)] < place:
                        join(carried, initial)
                tied += copies(
                    statement.label, ((self.find(old), self.find(new)) for old, new in statement.state)
                )
                replaced: set[int] = set()
                for old, new in statement.arrays:
                    is_dead = last.get(self.find(old), 0) <= place and self.find(old) not in replaced
                    if is_dead and self.can_overwrite(statement.loop.body, old, new):
                        replaced.add(self.find(old))
                        join(new, old)
            tied.append(statement.loop if isinstance(statement, OpenLoop) else statement)
            free |= self.written(tied[-1:])
        return tied
