"""What all values share, and control in constant time: flags, selects, counted loops and refusals."""

import inspect
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, is_dataclass, replace
from functools import wraps
from typing import Any, NoReturn, TypeVar, cast

from pairsmith.formulas import control, flags
from pairsmith.formulas.element import Compound, SecretError, elements_of, no_truth, shape
from pairsmith.language.scope import REFUSALS, entered, scope
from pairsmith.status import Status

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
MOST_TURNS = 10_000
_WIDTHS = "two Scalars must have the same bits, which .widened() gives"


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


def _nest(nest: T) -> T:
    """Refuse a container in which a secret value would be missed."""
    if isinstance(nest, tuple | list):
        for part in nest:
            _nest(part)
    elif isinstance(nest, Mapping | Set) or (is_dataclass(nest) and not isinstance(nest, Value | type)):
        raise TypeError(
            f"a {type(nest).__name__} cannot hold secret values here; use a tuple, a NamedTuple or a list"
        )
    return nest


def select(flag: Flag, if_true: T, if_false: T) -> T:
    """One of two values, or tuples of values, of the same types. The core computes both."""
    if shape(_nest(if_true)) != shape(_nest(if_false)) or not elements_of(if_true):
        raise TypeError(f"select() needs two secret values of the same type; {_WIDTHS}")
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


def _without_refusals(function: F, turns: int = 1) -> F:
    @wraps(function)
    def called(*arguments: Any) -> Any:
        with entered(replace(scope(), passed=None, untested=[], turns=scope().turns * turns)):
            return function(*arguments)

    return cast(F, called)


def repeat(count: int, step: Callable[[T], T], state: T) -> T:
    """Apply `step` to a value, or a tuple of values, `count` times. The core holds the step once."""
    if expect(int, count) < 0 or count * scope().turns > MOST_TURNS:
        raise ValueError(
            f"repeat() counts from 0 to {MOST_TURNS:,}, times the counts of any that it stands in"
        )
    if not elements_of(_nest(state)):
        raise TypeError("repeat() needs a secret value as its state, or a tuple of them")
    return control.repeat(count, _without_refusals(keeping_types(step), count), state)


def keeping_types(step: Callable[..., T]) -> Callable[..., T]:
    """A loop's step, which must give the kind of state that it gets first."""

    def checked(state: T, *others: Any) -> T:
        following = step(state, *others)
        if shape(_nest(following)) != shape(_nest(state)):
            raise TypeError(f"a loop's step must return values of the same types as it takes; {_WIDTHS}")
        return following

    return checked


def routine(function: F) -> F:
    """Mark a function of values that the core holds once, as straight-line code, for all its calls."""
    signature = inspect.signature(function)

    @wraps(function)
    def called(*positional: Any, **named: Any) -> Any:
        arguments = _nest(signature.bind(*positional, **named).args)
        if len(arguments) < len(positional) + len(named) or not elements_of(arguments):
            return function(*positional, **named)
        # It is traced for each call, as it may read a Python variable. Equal traces still share their code.
        return pure_routine(wraps(function)(lambda *given: _nest(function(*given))))(*arguments)

    return cast(F, called)


def pure_routine(function: F) -> F:
    """A routine that depends on nothing but its arguments and the curve, and so is traced once."""
    return control.routine(function.__name__.strip("_").replace("_", " "))(_without_refusals(function))
