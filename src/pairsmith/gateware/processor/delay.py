"""Delay lines."""

from amaranth import Module, Signal, Value


def delayed(
    m: Module, value: Value, cycles: int, name: str, *, control: bool = False, kept: bool = False
) -> Value:
    """`value`, some cycles later. Only a `control` line is reset.

    If `kept`, the ends stay flip-flops of their own. Synthesis would merge them with others, or move them
    into a DSP or a LUT, which are slow to enter and to leave.
    """
    for stage in range(1, cycles + 1):
        attrs = {"keep": 1} if kept and stage in (1, cycles) else {}
        register = Signal(value.shape(), name=f"{name}_{stage}", reset_less=not control, attrs=attrs)
        m.d.sync += register.eq(value)
        value = register
    return value
