"""Elements that are numbers, so that a formula can be run and compared with the reference."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from flint import fmpz_poly


@dataclass(frozen=True)
class Evaluated:
    """An element of a python-flint `fq_default_ctx`."""

    value: Any

    def __add__(self, other: Self, /) -> Self:
        return type(self)(self.value + other.value)

    def __sub__(self, other: Self, /) -> Self:
        return type(self)(self.value - other.value)

    def __neg__(self) -> Self:
        return type(self)(-self.value)

    def __mul__(self, other: Self | int, /) -> Self:
        return type(self)(self.value * (other if isinstance(other, int) else other.value))

    def constant(self, value: int) -> Self:
        return type(self)(self.value * 0 + value)

    def frobenius(self, power: int) -> Self:
        return type(self)(self.value.frobenius(power))

    def times_u(self) -> Self:
        return type(self)(self.value * fmpz_poly([0, 1]))

    def is_zero(self) -> Self:
        return self.constant(int(self.value.is_zero()))

    def inverse(self) -> Self:
        return self if self.value.is_zero() else type(self)(self.value.inverse())

    def call(self, name: str, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        return function(*arguments)
