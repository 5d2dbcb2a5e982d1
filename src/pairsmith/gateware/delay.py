"""Delay lines, and wires that synthesis must leave alone."""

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


def cut(m: Module, name: str, value: Value) -> Signal:
    """`value`, as the output of a LUT. To save area, synthesis would draw its logic into a longer chain."""
    wire = Signal(value.shape(), name=name, attrs={"keep": 1})
    m.d.comb += wire.eq(value)
    return wire
