"""Masks, and ways to cut a word. A negative mask has every bit set from some place up, as a sign does."""

from collections.abc import Iterator
from typing import TypeVar

from amaranth.hdl import Value

_Bits = TypeVar("_Bits", int, Value)


def ones(length: int, start: int = 0) -> int:
    """A mask of `length` bits from bit `start`."""
    return ((1 << length) - 1) << start


def ones_from(start: int) -> int:
    """A mask of every bit from `start` up."""
    return -1 << start


def lowest_bit(mask: int) -> int:
    """The place of the lowest bit that is set, or 0 if none is."""
    # A number and its negative have only that bit in common.
    return max((mask & -mask).bit_length() - 1, 0)


def bit_field(value: int, start: int, end: int) -> int:
    """Bits start..end of a number, moved down."""
    return (value >> start) & ones(end - start)


def majority(a: _Bits, b: _Bits, c: _Bits) -> _Bits:
    """The bits that are set in at least two of three: a row of full adders' carries."""
    return a & b | a & c | b & c


def divide_up(dividend: int, divisor: int) -> int:
    """The quotient, rounded up."""
    return -(-dividend // divisor)


def even_edges(start: int, end: int, widest: int) -> list[int]:
    """The ends of the fewest segments of nearly equal width that cover bits start..end."""
    count = divide_up(end - start, widest)
    return [start + (end - start) * index // count for index in range(count + 1)]


def ever_finer_edges(bits: int) -> Iterator[list[int]]:
    """The ends of one segment that covers a word, then of two, and so on."""
    for count in range(1, bits):
        yield even_edges(0, bits, divide_up(bits, count))
