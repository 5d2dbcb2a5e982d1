"""The shape of the trees between the ports and the engines."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

DIGIT_BITS = 2
"""Those of an engine's number that each level stands for."""
_RADIX = 1 << DIGIT_BITS


def levels(count: int) -> int:
    return -(-(count - 1).bit_length() // DIGIT_BITS)


def nodes(count: int) -> int:
    return sum(-(-count // _RADIX**level) for level in range(1, levels(count) + 1))


def siblings(level: Sequence[T]) -> list[Sequence[T]]:
    """The children of each node of the level above."""
    return [level[start : start + _RADIX] for start in range(0, len(level), _RADIX)]
