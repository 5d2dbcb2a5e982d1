"""The ports that every arithmetic unit of a processor has."""

from collections.abc import Sequence
from functools import cached_property

from amaranth.lib import wiring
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

    def __init__(self, name: str, word_bits: int, operations: Sequence[UnitOperation]) -> None:
        self.description = Unit(name, tuple(operations))
        super().__init__(
            {
                "start": In(1),
                "control": In(max(operation.control for operation in operations).bit_length()),
                "operands": In(word_bits).array(max(operation.operands for operation in operations)),
                "done": Out(1),
                "result": Out(word_bits),
            }
        )

    @cached_property
    def latency(self) -> Latency:
        least, most = self.description.least_latency, max(op.latency for op in self.description.operations)
        return least if least == most else f"From {least} to {most} cycles, by the operation."
