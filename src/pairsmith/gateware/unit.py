"""The ports that every arithmetic unit of a processor has."""

from collections.abc import Sequence

from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.machine import Operation, Unit


class ArithmeticUnit(wiring.Component):
    """Gateware together with the description that the compiler schedules by.

    `control` and `operands` count only on a cycle with `start` high, and come straight from registers.
    An operation ignores the operands past its own. `done` is high for one cycle, the operation's latency
    later, and `result` counts only then. Reset cancels work in flight.

    A unit with `flush_cycles` needs no wiping. That long after its last result or a reset, its registers
    depend only on its inputs since.
    """

    flush_cycles: int | None = None
    rests_at_zero = False
    """Whether `result` is zero without `done`, but on the cycle after a reset. That saves a multiplexer."""

    def __init__(self, name: str, word_bits: int, operations: Sequence[Operation]) -> None:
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
