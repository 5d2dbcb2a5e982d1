"""Names for the stretches of a formula, so that a schedule can say where its cycles go."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

PACKETS = "request and reply"
"""The stage of what surrounds any formula."""
MILLER_LOOP, POINT_CHECKS = "Miller loop", "point checks"
"""Stages to which several formulas add."""


class Label(NamedTuple):
    """A routine, in the field's words, and the stage of the computation that uses it."""

    stage: str
    routine: str


_UNNAMED = Label("computation", "arithmetic")
_CURRENT = ContextVar("label", default=_UNNAMED)


def current_label() -> Label:
    """That of the arithmetic being written now, outside any `routine`."""
    return _CURRENT.get()


@contextmanager
def stage(name: str, own_work: str | None = None) -> Iterator[None]:
    """The routines called inside belong to this stage. `own_work` names the arithmetic between them."""
    token = _CURRENT.set(Label(name, own_work or name))
    try:
        yield
    finally:
        _CURRENT.reset(token)
