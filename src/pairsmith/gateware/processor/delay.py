"""Delay lines."""

from amaranth import Module, Signal, Value


def delayed(m: Module, value: Value, cycles: int, name: str, *, control: bool = False) -> Value:
    """`value`, some cycles later. Only a `control` line is reset."""
    for stage in range(1, cycles + 1):
        register = Signal(value.shape(), name=f"{name}_{stage}", reset_less=not control)
        m.d.sync += register.eq(value)
        value = register
    return value


def delayed_word(m: Module, word: Value, cycles: int, name: str) -> Value:
    """The ends stay flip-flops. Synthesis would move them into a DSP or a LUT, both slow to enter and leave."""
    for stage in range(1, cycles + 1):
        attrs = {"keep": 1} if stage in (1, cycles) else {}
        register = Signal(len(word), name=f"{name}_{stage}", reset_less=True, attrs=attrs)
        m.d.sync += register.eq(word)
        word = register
    return word
