"""The values of a request: those of its head, and its repeated groups."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, Generic, NoReturn, TypeVar

from pairsmith.formulas import control
from pairsmith.formulas.task import Beats, Request
from pairsmith.language.annotations import ValueTree, assembled, parts_of
from pairsmith.language.scope import REFUSALS, entered, scope
from pairsmith.language.values import keeping_types
from pairsmith.language.wires import decoded, require_subgroups

S = TypeVar("S")
T = TypeVar("T")


def values_of(tree: ValueTree, beats: Sequence[Any]) -> Any:
    rest = iter(beats)
    return assembled(tree, (decoded(wire, list(islice(rest, wire.beats))) for _, wire in parts_of(tree)))


class Repeated(Generic[T]):
    """One or more groups, which end a request. They pass by once, so an operation folds them exactly once."""

    def __init__(self, tree: ValueTree, request: Request) -> None:
        self._tree, self._request = tree, request
        self.is_folded = False

    def __iter__(self) -> NoReturn:
        raise TypeError("only the core knows how many groups a request has; use .fold(step, start)")

    def fold(self, step: Callable[[S, T], S], start: S, *, inline: bool = False) -> S:
        """Apply `step` to a state and each group in turn.

        With `inline`, a group's tests and its step are one routine, which is quicker where they are short.
        """
        outer = scope()
        if self.is_folded or outer.passed is None:
            raise TypeError("a request's groups are folded once, and not in a routine or in repeat()")
        self.is_folded, checked = True, keeping_types(step)

        def taking(state: tuple[S, tuple[Any, ...]], beats: Beats) -> tuple[S, tuple[Any, ...]]:
            """Test one group of the request, and apply the step of the operation's `fold` to it."""
            passed = dict(zip(REFUSALS, state[1], strict=True))
            with entered(replace(outer, passed=passed, untested=[])):
                following = checked(state[0], values_of(self._tree, beats))
                require_subgroups()
            return following, tuple(passed.values())

        def inlined(*arguments: Any) -> Any:
            # A new function each time, so that a step which changes is not hidden by an earlier trace.
            return control.routine("a group's tests and step")(partial(taking))(*arguments)

        state, flags = self._request.fold(
            inlined if inline else taking, (start, tuple(outer.passed.values()))
        )
        outer.passed.update(zip(REFUSALS, flags, strict=True))
        return state  # type: ignore[no-any-return]
