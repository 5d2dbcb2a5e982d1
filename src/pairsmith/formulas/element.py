"""The abstract element that every formula is written over, and the nests that hold elements."""

from collections.abc import Hashable, Iterator
from dataclasses import fields
from enum import IntEnum
from typing import TYPE_CHECKING, Any, NoReturn, Protocol, Self, TypeVar, cast

if TYPE_CHECKING:
    from pairsmith.formulas.control import Runner


class Test(IntEnum):
    """What a select asks of its condition."""

    FLAG = 0
    NEGATIVE = 1
    ODD = 2


class Element(Protocol):
    """One register's worth: a number when evaluated, a node of a graph when traced.

    It is an element of the machine's field, or else a whole number, as a beat is. A flag is the element 0 or
    1, and comes only from `is_zero`, `select` or `constant`.
    """

    @property
    def runner(self) -> "Runner":
        """What runs routines and loops on such elements."""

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
        """A flag. The element must lie in Fp."""

    def inverse(self) -> Self:
        """1/x, and zero for zero. Only a machine with an inverter compiles it."""

    def select(self, if_so: Self, if_not: Self, test: Test = Test.FLAG) -> Self:
        """One of two, by this flag, or by a test of this whole number."""

    def imported(self) -> Self:
        """The element of this whole number."""

    def exported(self) -> Self:
        """The canonical whole number of this element."""

    def whole(self, value: int) -> Self:
        """A constant whole number, from 0 up."""

    def whole_sum(self, k: int, other: Self, l: int) -> Self:  # noqa: E741
        """k·self + l·other in whole numbers, for k of 1 or 2 and l from −1 to 1. The caller bounds it."""


E = TypeVar("E", bound=Element)


class SecretError(TypeError):
    """A program asks Python about a value that only the core will know."""


def no_truth(*_: object) -> NoReturn:
    raise SecretError("`if`, `and`, `or` and `not` cannot see a secret value; use select(), &, | and ~")


class Compound:
    """A frozen dataclass whose fields are nests. One that is no argument of its own is lost in a call."""


def _parts(nest: Any) -> tuple[Any, ...] | None:
    if isinstance(nest, Compound):
        return tuple(getattr(nest, field.name) for field in fields(nest) if field.init)  # type: ignore[arg-type]
    return tuple(nest) if isinstance(nest, tuple | list) else None


def _is_element(thing: Any) -> bool:
    return hasattr(thing, "runner")


def elements_of(nest: Any) -> list[Any]:
    """The elements in a nest of tuples, lists and compounds, in order. All else in it is static."""
    if (parts := _parts(nest)) is not None:
        return [element for part in parts for element in elements_of(part)]
    return [nest] if _is_element(nest) else []


def refill(nest: Any, elements: Iterator[Any]) -> Any:
    """A nest like `nest`, with its elements replaced in order."""
    if (parts := _parts(nest)) is None:
        return next(elements) if _is_element(nest) else nest
    filled = [refill(part, elements) for part in parts]
    if isinstance(nest, list):
        return filled
    return tuple.__new__(type(nest), filled) if isinstance(nest, tuple) else type(nest)(*filled)


def shape(nest: Any) -> Hashable:
    """All that is static in a nest."""
    if (parts := _parts(nest)) is not None:
        return cast(Hashable, (type(nest), tuple(map(shape, parts))))
    return Element if _is_element(nest) else nest
