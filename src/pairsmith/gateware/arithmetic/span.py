"""Interval arithmetic, so that one formula gives both a result and the bound on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeVar


@dataclass(frozen=True, slots=True)
class Span:
    """The integers from `low` to `high`, both included. Operators enclose what they give on integers."""

    low: int
    high: int

    @staticmethod
    def of_bits(bits: int, *, signed: bool = False) -> "Span":
        low = -(1 << bits - 1) if signed else 0
        return Span(low, low + (1 << bits) - 1)

    @property
    def width(self) -> int:
        """The bits that hold every member: in two's complement if one is negative, and otherwise unsigned."""
        return max(1, self.high.bit_length()) if self.low >= 0 else max(~self.low, self.high).bit_length() + 1

    def covers(self, other: "Span") -> bool:
        return self.low <= other.low and other.high <= self.high

    def __add__(self, other: "Span | int") -> "Span":
        other = _as_span(other)
        return Span(self.low + other.low, self.high + other.high)

    def __neg__(self) -> "Span":
        return Span(-self.high, -self.low)

    def __sub__(self, other: "Span | int") -> "Span":
        return self + -other

    def __mul__(self, other: "Span | int") -> "Span":
        other = _as_span(other)
        corners = [x * y for x in (self.low, self.high) for y in (other.low, other.high)]
        return Span(min(corners), max(corners))

    def __lshift__(self, bits: int) -> "Span":
        return Span(self.low << bits, self.high << bits)

    def __rshift__(self, bits: int) -> "Span":
        return Span(self.low >> bits, self.high >> bits)

    def __mod__(self, modulus: int) -> "Span":
        if self.low // modulus == self.high // modulus:
            return Span(self.low % modulus, self.high % modulus)
        return Span(0, modulus - 1)


FLAG = Span(0, 1)


class _Arithmetic(Protocol):
    """What integers and spans have in common."""

    def __add__(self, other: Any, /) -> Self: ...
    def __sub__(self, other: Any, /) -> Self: ...
    def __mul__(self, other: Any, /) -> Self: ...
    def __rshift__(self, bits: int, /) -> Self: ...
    def __mod__(self, modulus: int, /) -> Self: ...


Number = TypeVar("Number", bound=_Arithmetic)


def hull(spans: Iterable[Span]) -> Span:
    """The least span that covers them all."""
    ends = [end for span in spans for end in (span.low, span.high)]
    return Span(min(ends), max(ends))


def summed(numbers: Iterable[Number]) -> Number:
    """The sum of one number or more."""
    total, *others = numbers
    for number in others:
        total += number
    return total


def _as_span(number: Span | int) -> Span:
    return Span(number, number) if isinstance(number, int) else number
