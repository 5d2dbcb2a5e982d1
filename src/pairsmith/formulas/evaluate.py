"""Elements that are numbers, so that a formula can be run and compared with the reference."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from flint import fmpz_poly

from pairsmith.formulas.control import Procedure
from pairsmith.formulas.element import Test, no_truth


class DirectRunner:
    """Runs routines, procedures and loops as plain Python."""

    def routine(self, name: str, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        return function(*arguments)

    def procedure(self, procedure: Procedure, statics: tuple[Any, ...], nest: Any) -> Any:
        return procedure.function(*statics, (nest,))[0]

    def repeat(self, count: int, step: Callable[[Any], Any], state: Any) -> Any:
        for _ in range(count):
            state = step(state)
        return state


@dataclass(frozen=True)
class Evaluated:
    """An element of a python-flint `fq_default_ctx`."""

    value: Any
    number: int | None = None
    """For a whole number that `whole` made, the number of which `value` is the residue."""

    runner = DirectRunner()
    __bool__ = no_truth

    def __int__(self) -> int:
        return int(self.value.to_list()[0]) if self.number is None else self.number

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

    def select(self, if_so: Self, if_not: Self, test: Test = Test.FLAG) -> Self:
        number = int(self)
        assert test is not Test.FLAG or number in (0, 1), "the condition is no flag"
        return if_so if (number < 0 if test is Test.NEGATIVE else number % 2) else if_not

    def imported(self) -> Self:
        return type(self)(self.value)

    def exported(self) -> Self:
        return self

    def whole(self, value: int) -> Self:
        return type(self)(self.value * 0 + value, value)

    def whole_sum(self, k: int, other: Self, l: int) -> Self:  # noqa: E741
        return self.whole(k * int(self) + l * int(other))
