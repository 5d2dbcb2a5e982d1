"""The abstract field element that every formula is written over."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, Self, TypeVar, cast


class Element(Protocol):
    """An element of a machine's field: a number when evaluated, a node of a graph when traced."""

    def __add__(self, other: Self, /) -> Self: ...

    def __sub__(self, other: Self, /) -> Self: ...

    def __neg__(self) -> Self: ...

    def __mul__(self, other: Self | int, /) -> Self:
        """A product, or for an integer a multiple, which may cost only additions."""

    def constant(self, value: int) -> Self:
        """The integer `value` as an element of this element's field."""

    def frobenius(self, power: int) -> Self:
        """This element to the p^power, for characteristic p. A negative power takes roots."""

    def times_u(self) -> Self:
        """A product by the generator of Fp2. Only a machine whose words are in Fp2 compiles it."""

    def is_zero(self) -> Self:
        """A flag: the element 1 if this element is zero, and otherwise 0."""

    def inverse(self) -> Self:
        """1/x, and zero for zero. Only a machine with an inverter compiles it."""

    def call(self, name: str, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """Apply a `routine` to its arguments."""


E = TypeVar("E", bound=Element)
F = TypeVar("F", bound=Callable[..., Any])


def routine(name: str | Callable[..., str]) -> Callable[[F], F]:
    """Mark a formula whose code a program holds once, however often it is used.

    `name` is what a schedule calls it, in the field's words, or a function of its arguments that says so.
    Arguments are positional. They and the result are elements, or tuples and named tuples of them to any
    depth. Any other argument must be hashable, and each value of it makes a copy of the code. A routine
    that another routine uses is inlined there.
    """

    def mark(function: F) -> F:
        @wraps(function)
        def called(*arguments: Any) -> Any:
            words = name if isinstance(name, str) else name(*arguments)
            return elements_of(arguments)[0].call(words, function, arguments)

        return cast(F, called)

    return mark


def select(flag: E, if_set: E, if_clear: E) -> E:
    """One of two elements, chosen by arithmetic, so in constant time and with no hardware of its own."""
    return if_clear + flag * (if_set - if_clear)


def elements_of(nest: Any) -> list[Any]:
    """The elements in a nest of tuples, in order."""
    if isinstance(nest, tuple):
        return [element for part in nest for element in elements_of(part)]
    return [nest] if hasattr(nest, "frobenius") and hasattr(nest, "call") else []
