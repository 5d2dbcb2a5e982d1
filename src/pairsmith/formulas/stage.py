"""Names for the stretches of a formula, so that a schedule can say where its cycles go."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pairsmith.formulas.origin import Origin

F = TypeVar("F", bound=Callable[..., Any])

PACKETS = "request and reply"
"""The stage of what surrounds any formula."""
MILLER_LOOP, POINT_CHECKS = "Miller loop", "point checks"
"""Stages to which several formulas add."""


@dataclass(frozen=True)
class Label:
    """A routine, in the field's words, and the stage of the computation that uses it.

    Labels with the same words are equal, so that a schedule counts them together.
    """

    stage: str
    routine: str
    caller: Origin | None = field(default=None, compare=False)
    """The formula of the stage."""
    origins: tuple[Origin, ...] = field(default=(), compare=False)
    """The formulas of the routine's own arithmetic. Those that the compiler adds have none."""


_UNNAMED = Label("computation", "arithmetic")
_CURRENT = ContextVar("label", default=_UNNAMED)


def current_label() -> Label:
    """That of the arithmetic being written now, outside any `routine`."""
    return _CURRENT.get()


def stage(name: str, own_work: str | None = None) -> Callable[[F], F]:
    """Mark a formula whose routines belong to this stage. `own_work` names the arithmetic between them."""
    return lambda formula: in_stage(formula, name, own_work)(formula)


@contextmanager
def in_stage(formula: Callable[..., Any], name: str, own_work: str | None = None) -> Iterator[None]:
    """As `stage`, for a `with` block that is a part of the formula or runs it."""
    origin = Origin.of(formula)
    token = _CURRENT.set(Label(name, own_work or name, origin, (origin,)))
    try:
        yield
    finally:
        _CURRENT.reset(token)
