"""Registers as wide as a beat, which a handshake steers."""

from amaranth import Module, Signal, Value

SLICE_BITS = 48
"""A handshake must reach a whole beat within its cycle, so each slice has a copy of the flag it meets."""


def slices(value: Value, width: int) -> list[Value]:
    return [value[start : start + width] for start in range(0, len(value), width)]


def empty_copy(m: Module, name: str, empty: Value, domain: str = "sync", reset_less: bool = False) -> Signal:
    copy = Signal(name=name, init=1, reset_less=reset_less, attrs={"keep": 1})
    m.d[domain] += copy.eq(empty)
    return copy


def take(
    m: Module, register: Value, value: Value, enable: Value, clear: Value | int = 0, domain: str = "sync"
) -> None:
    """As the first condition, `clear` is the flip-flops' own reset, and costs no LUT for each bit."""
    with m.If(clear):
        m.d[domain] += register.eq(0)
    with m.Elif(enable):
        m.d[domain] += register.eq(value)
