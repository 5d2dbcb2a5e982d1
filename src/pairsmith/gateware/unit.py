"""The ports that every arithmetic unit of a processor has."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.machine import Unit, UnitOperation
from pairsmith.gateware.description import Latency


class ArithmeticUnit(wiring.Component):
    """An arithmetic unit of the processor. A reset cancels its work in flight.

    It is gateware together with the `description` that the compiler schedules by. Its inputs come straight
    from registers.

    A unit with `flush_cycles` needs no wiping. That long after its last result or a reset, its registers
    depend only on its inputs since.

    Members
    -------
    start : In(1)
        An operation starts on this cycle.
    control : In(control_bits)
        Which operation, on the cycle of its start.
    operands : In(word_bits).array(operands)
        Its operands, on the cycle of its start. An operation ignores those past its own.
    done : Out(1)
        High for one cycle, the operation's latency after its start.
    result : Out(word_bits)
        The result, which counts only on that cycle.
    """

    flush_cycles: int | None = None
    rests_at_zero = False
    """Whether `result` is zero without `done`, but on the cycle after a reset. That saves a multiplexer."""

    def __init__(
        self,
        name: str,
        word_bits: int,
        operations: Sequence[UnitOperation],
        control_fields: Sequence[tuple[str, int]] = (),
    ) -> None:
        """`control_fields` are the names and widths of the parts of `control`, lowest first."""
        self.description = Unit(name, tuple(operations))
        self.control_bits = bits = max(operation.control for operation in operations).bit_length()
        super().__init__(
            {
                "start": In(1),
                "control": In(_low_fields(control_fields, bits) if control_fields else bits),
                "operands": In(word_bits).array(max(operation.operands for operation in operations)),
                "done": Out(1),
                "result": Out(word_bits),
            }
        )

    @cached_property
    def latency(self) -> Latency:
        least, most = self.description.least_latency, max(op.latency for op in self.description.operations)
        return least if least == most else f"From {least} to {most} cycles, by the operation."


def _low_fields(fields: Iterable[tuple[str, int]], bits: int) -> data.StructLayout:
    """No operation sets a bit above these."""
    widths = {}
    for name, width in fields:
        widths[name] = min(width, bits)
        bits -= widths[name]
    assert not bits, "an operation's control is wider than the fields"
    return data.StructLayout(widths)
