"""A choice among values by a number."""

from collections.abc import Sequence

from amaranth import Array, Value


def chosen(candidates: Sequence[Value | int], index: Value) -> Value:
    """An index past the end gives the last, which takes less logic than giving zero."""
    padding = [candidates[-1]] * ((1 << len(index)) - len(candidates))
    return Value.cast(Array([*candidates, *padding])[index] if len(index) else candidates[0])
