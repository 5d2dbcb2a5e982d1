"""Puts the fields of a register or of a header into a word."""

from collections.abc import Iterable, Mapping

from amaranth import Cat, Const, Value

from pairsmith.gateware.bus.registers import Field


def packed(fields: Iterable[Field], values: Mapping[str, Value]) -> Value:
    """`fields` come lowest first. One that has no value is zero, and so is every bit between them."""
    parts: list[Value] = []
    for field in fields:
        if field.name in values:
            parts += [Const(0, field.low - len(Cat(parts))), values[field.name][: field.bits]]
    return Cat(parts)
