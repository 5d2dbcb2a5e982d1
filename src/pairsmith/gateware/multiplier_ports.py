"""The public ports of a multiplier, around any unit that can multiply."""

from amaranth import Module, ResetSignal, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.machine import Kind, UnitOperation
from pairsmith.gateware.unit import ArithmeticUnit


class MultiplierPorts(wiring.Component):
    """Multiplies two elements of a field. The manifest gives their words' form, and any constant factor.

    It offers one operation of an arithmetic unit, by default its plain a·b. The ports add no register, so
    `latency` and `interval` are the operation's own.

    Members
    -------
    in_valid : In(1)
        High while the operands are on offer. They are taken on a cycle with in_ready high too.
    in_ready : Out(1)
        Low during reset, and from the cycle after operands are taken until the interval is over.
    a, b : In(operand_bits)
        The operands.
    out_valid : Out(1)
        High for one cycle, the latency after the operands were taken. It cannot be stalled.
    product : Out(operand_bits)
        The product, which counts only with out_valid high.
    """

    def __init__(self, unit: ArithmeticUnit, operation: UnitOperation | None = None) -> None:
        self._unit = unit
        self._operation = operation or next(
            offered
            for offered in unit.description.operations
            if (offered.kind, offered.parameters) == (Kind.PRODUCT, (1,))
        )
        self.latency = self._operation.latency
        self.interval = self._operation.interval
        self.operand_bits = len(unit.result)
        super().__init__(
            {
                "in_valid": In(1),
                "in_ready": Out(1),
                "a": In(self.operand_bits),
                "b": In(self.operand_bits),
                "out_valid": Out(1),
                "product": Out(self.operand_bits),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules[self._unit.description.name] = unit = self._unit
        m.d.comb += [
            unit.start.eq(self.in_valid & self.in_ready),
            unit.operands[0].eq(self.a),
            unit.operands[1].eq(self.b),
            self.out_valid.eq(unit.done),
            self.product.eq(unit.result),
        ]
        if unit.control_bits:
            m.d.comb += unit.control.eq(self._operation.control)
        if self.interval == 1:
            m.d.comb += self.in_ready.eq(~ResetSignal())
            return m

        ready = Signal(init=1)
        cycles_left = Signal(range(self.interval))
        m.d.comb += self.in_ready.eq(ready & ~ResetSignal())
        with m.If(ready):
            m.d.sync += [ready.eq(~self.in_valid), cycles_left.eq(self.interval - 2)]
        with m.Else():
            m.d.sync += [ready.eq(cycles_left == 0), cycles_left.eq(cycles_left - 1)]
        return m
