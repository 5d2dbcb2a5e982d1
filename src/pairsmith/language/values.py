"""What all values share, and control in constant time: flags, selects, counted loops and refusals."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, NoReturn, TypeVar, cast

from pairsmith.formulas import control, flags
from pairsmith.formulas.element import Compound, SecretError, elements_of, no_truth, shape
from pairsmith.language.scope import REFUSALS, entered, scope
from pairsmith.status import Status

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
MOST_REPEATS = 10_000


class Value(Compound):
    """A secret: only the core will know it, so Python may not branch on it."""

    __bool__ = no_truth

    def __eq__(self, _: object) -> NoReturn:
        raise SecretError("`==` and `!=` cannot see a secret value; use .equals(), which gives a Flag")

    def __lt__(self, _: object) -> NoReturn:
        raise SecretError(
            "`<` and `>` cannot see a secret value; a Scalar has .is_below(), which gives a Flag"
        )

    __le__ = __gt__ = __ge__ = __lt__

    def __repr__(self) -> str:
        return f"<secret {type(self).__name__}>"


@dataclass(frozen=True, eq=False, repr=False)
class Flag(Value):
    """True or false. `&`, `|`, `^` and `~` combine flags."""

    element: Any

    @classmethod
    def of(cls, truth: bool) -> "Flag":
        return cls(scope().element.constant(int(bool(truth))))

    def __and__(self, other: "Flag") -> "Flag":
        return Flag(flags.both(self.element, expect(Flag, other).element))

    def __or__(self, other: "Flag") -> "Flag":
        return Flag(flags.either(self.element, expect(Flag, other).element))

    def __xor__(self, other: "Flag") -> "Flag":
        return select(self, ~expect(Flag, other), other)

    def __invert__(self) -> "Flag":
        return Flag(flags.negation(self.element))


def expect(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}, not {type(value).__name__}")
    return value


def select(flag: Flag, if_true: T, if_false: T) -> T:
    """One of two values, or tuples of values, of the same types. The core computes both."""
    if shape(if_true) != shape(if_false) or not elements_of(if_true):
        raise TypeError("select() needs two secret values of the same type")
    return flags.select(expect(Flag, flag).element, if_true, if_false)


def require(flag: Flag, status: Status) -> None:
    """Refuse the request unless the flag is true. The operation still takes its whole time."""
    if status not in REFUSALS:
        raise ValueError(f"an operation refuses with {', '.join(f'Status.{each.name}' for each in REFUSALS)}")
    if (passed := scope().passed) is None:
        raise TypeError(
            "require() cannot stand in a routine or in repeat(); return the flag, and require that"
        )
    passed[status] = flags.both(passed[status], expect(Flag, flag).element)


def _without_refusals(function: F) -> F:
    @wraps(function)
    def called(*arguments: Any) -> Any:
        with entered(replace(scope(), passed=None, untested=[])):
            return function(*arguments)

    return cast(F, called)


def repeat(count: int, step: Callable[[T], T], state: T) -> T:
    """Apply `step` to a value, or a tuple of values, `count` times. The core holds the step once."""
    if not 0 <= expect(int, count) <= MOST_REPEATS:
        raise ValueError(f"repeat() counts from 0 to {MOST_REPEATS}, not {count}")
    if not elements_of(state):
        raise TypeError("repeat() needs a secret value as its state, or a tuple of them")
    return control.repeat(count, _without_refusals(step), state)


def routine(function: F) -> F:
    """Mark a function of values that the core holds once, as straight-line code, for all its calls."""
    return control.routine(function.__name__.strip("_").replace("_", " "))(_without_refusals(function))
