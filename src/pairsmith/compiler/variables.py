"""Let the values that follow one another round a loop share a register, so that few need copying."""

from collections.abc import Iterable, Sequence
from itertools import count
from math import inf
from typing import NamedTuple

from pairsmith.compiler.steps import Item, Loop, Step, copies, steps_of
from pairsmith.formulas.stage import Label


class OpenLoop(NamedTuple):
    """A loop whose variables are not yet tied to those around it."""

    label: Label
    loop: Loop
    state: Sequence[tuple[int, int]]
    """Each initial value, with the variable that the loop carries."""
    items: Sequence[tuple[int, int]]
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

    def written(self, items: Iterable[Item]) -> set[int]:
        return {self.find(value) for step in steps_of(items) for value in step.results}

    def touches(self, item: Item) -> set[int]:
        return {self.find(value) for step in steps_of([item]) for value in step.arguments + step.results}

    def can_overwrite(self, body: Sequence[Item], old: int, new: int) -> bool:
        """Whether the step that makes `new` is the last that needs `old`, or comes after it."""
        old, new = self.find(old), self.find(new)
        for place, item in enumerate(body):
            if new in (written := self.written([item])):
                later = (old in self.touches(each) for each in body[place + 1 :])
                return isinstance(item, Step) and old not in written and not any(later)
        return False

    def close(
        self, label: Label, body: list[Item], state: Sequence[tuple[int, int]], kept: Iterable[int]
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
        self, items: Sequence[Item | OpenLoop], outputs: Iterable[int], owned: Iterable[int]
    ) -> list[Item]:
        """Start each loop in the registers of initial values that nothing else needs, and copy the others.

        Only what the items make, and the `owned` variables, may be overwritten.
        """
        last: dict[int, float] = {}
        """The place of each variable's last use. An initial value is used just before its loop."""
        for place, item in enumerate(items):
            if isinstance(item, OpenLoop):
                last.update((self.find(initial), place - 0.5) for initial, _ in item.state)
            last.update(dict.fromkeys(self.touches(item.loop if isinstance(item, OpenLoop) else item), place))
        last.update(dict.fromkeys(map(self.find, outputs), inf))
        free = set(map(self.find, owned))
        tied: list[Item] = []

        def join(value: int, variable: int) -> None:
            last[self.find(variable)] = max(place, last.get(self.find(value), place))
            self.join(value, variable)

        for place, item in enumerate(items):
            if isinstance(item, OpenLoop):
                for initial, carried in item.state:
                    if self.find(initial) in free and last[self.find(initial)] < place:
                        join(carried, initial)
                tied += copies(item.label, ((self.find(old), self.find(new)) for old, new in item.state))
                replaced: set[int] = set()
                for old, new in item.items:
                    is_dead = last.get(self.find(old), 0) <= place and self.find(old) not in replaced
                    if is_dead and self.can_overwrite(item.loop.body, old, new):
                        replaced.add(self.find(old))
                        join(new, old)
            tied.append(item.loop if isinstance(item, OpenLoop) else item)
            free |= self.written(tied[-1:])
        return tied
