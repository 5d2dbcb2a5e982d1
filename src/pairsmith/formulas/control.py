"""Routines, procedures and counted loops: how a formula keeps its program short."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from pairsmith.formulas.element import elements_of

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


class Procedure(NamedTuple):
    """`function` takes static arguments and then a tuple of nests, and gives a result for each nest."""

    name: str
    function: Callable[..., tuple[Any, ...]]
    width: int
    is_padded: bool


class Runner(Protocol):
    def routine(self, name: str, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any: ...

    def procedure(self, procedure: Procedure, statics: tuple[Any, ...], nest: Any) -> Any: ...

    def repeat(self, count: int, step: Callable[[Any], Any], state: Any) -> Any: ...


def routine(name: str | Callable[..., str]) -> Callable[[F], F]:
    """Mark straight-line code that a program holds once, however often it is used.

    `name` is what a schedule calls it, in the field's words, or a function of its arguments that says so.
    Arguments are positional. They and the result are nests. Whatever is static in them must be hashable, and
    each value of it makes a copy of the code. All that a routine calls is inlined there.

    The function's docstring says what it computes, and goes into the listing: see `Origin`.
    """

    def mark(function: F) -> F:
        @wraps(function)
        def called(*arguments: Any) -> Any:
            words = name if isinstance(name, str) else name(*arguments)
            return elements_of(arguments)[0].runner.routine(words, function, arguments)

        return cast(F, called)

    return mark


def side_by_side(
    name: str, width: int, *, is_padded: bool = False
) -> Callable[[Callable[..., tuple[Any, ...]]], Callable[..., Any]]:
    """Mark a long run of routines and loops, whose list of calls a program holds once.

    It is called with static arguments and one nest. The function gets a tuple of up to `width` nests, from
    calls that do not depend on each other, so that a chain of dependent products costs no more for several.
    If `is_padded` that is always `width`, which saves a copy for each number.
    """

    def mark(function: Callable[..., tuple[Any, ...]]) -> Callable[..., Any]:
        marked = Procedure(name, function, width, is_padded)

        @wraps(function)
        def called(*arguments: Any) -> Any:
            *statics, nest = arguments
            return elements_of(nest)[0].runner.procedure(marked, tuple(statics), nest)

        return called

    return mark


def procedure(name: str) -> Callable[[F], F]:
    """As `side_by_side`, for a function of static arguments and one nest."""

    def mark(function: F) -> F:
        @wraps(function)
        def alone(*arguments: Any) -> tuple[Any, ...]:
            return (function(*arguments[:-1], *arguments[-1]),)

        return cast(F, side_by_side(name, 1)(alone))

    return mark


def repeat(count: int, step: Callable[[T], T], state: T) -> T:
    """Apply `step` to a nest `count` times, in a loop that the sequencer counts."""
    if count < 2:
        return step(state) if count else state
    return cast(T, elements_of(state)[0].runner.repeat(count, step, state))
