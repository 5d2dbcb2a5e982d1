"""What the values of a running operation share: the curve, and the tests that the request must pass."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from pairsmith.curves import PrimeCurve
from pairsmith.formulas.prime.tower import Tower
from pairsmith.status import Status

REFUSALS = (Status.NONCANONICAL, Status.OFF_CURVE, Status.SUBGROUP)


@dataclass
class OperationScope:
    tower: Tower
    element: Any
    """It serves only to make constants from."""
    passed: dict[Status, Any] | None
    """A flag for each of `REFUSALS`. Within a routine or a counted loop there are none."""
    untested: list[Any] = field(default_factory=list)
    """The request's points whose subgroup test is still to come. A pairing does G2's on its way."""
    turns: int = 1
    """The product of the counts of the loops around."""


_CURRENT: ContextVar[OperationScope] = ContextVar("scope")


def scope() -> OperationScope:
    try:
        return _CURRENT.get()
    except LookupError:
        raise RuntimeError("the language's values exist only while an operation runs") from None


def tower() -> Tower:
    return scope().tower


def current_curve() -> PrimeCurve:
    """The curve that the operation is being run or built for, with its p, r, z and b."""
    return tower().curve


@contextmanager
def entered(inner: OperationScope) -> Iterator[OperationScope]:
    token = _CURRENT.set(inner)
    try:
        yield inner
    finally:
        _CURRENT.reset(token)
