"""Delay lines, named wires, and wires that synthesis must leave alone."""

from amaranth import Module, Signal, Value


def delayed(
    m: Module, value: Value, cycles: int, name: str, *, control: bool = False, kept: bool = False
) -> Value:
    """`value`, some cycles later, through registers named NAME_d1, NAME_d2 and so on.

    Only a `control` line is reset. If `kept`, the ends stay flip-flops of their own. Synthesis would merge
    them with others, or move them into a DSP or a LUT, which are slow to enter and to leave.
    """
    for stage in range(1, cycles + 1):
        attrs = {"keep": 1} if kept and stage in (1, cycles) else {}
        register = Signal(value.shape(), name=f"{name}_d{stage}", reset_less=not control, attrs=attrs)
        m.d.sync += register.eq(value)
        value = register
    return value


def wire(m: Module, name: str, value: Value) -> Signal:
    """`value`, under a name for the reader of the HDL. Synthesis is free to do away with it."""
    signal = Signal(value.shape(), name=name)
    m.d.comb += signal.eq(value)
    return signal


def cut(m: Module, name: str, value: Value) -> Signal:
    """`value`, as the output of a LUT. To save area, synthesis would draw its logic into a longer chain."""
    kept = wire(m, name, value)
    Value.cast(kept).attrs["keep"] = 1
    return kept
