"""Which unit performs each operation, and from which register each operand comes.

A unit reads through ports, and a port is the exclusive or of the registers that it may read, each forced to
zero when it is not wanted. Operations that read the same registers therefore share a unit for nothing.
"""

from typing import NamedTuple

from pairsmith.gateware.eta.modulo.body import Body, Role, ValueRead
from pairsmith.gateware.eta.modulo.timing import ModuloSchedule
from pairsmith.gateware.eta.polynomial.gates import LUT_INPUTS

Tap = tuple[int, int, int]
"""A register: a unit, the age at which its results arrive, and the one operation that it holds or `STREAM`.

Age 0 is the unit's own register. Taps and wires are plain tuples, since the search makes millions.
"""
STREAM = -1
"""The register is part of the unit's delay line, through which results move on at every cycle."""

Wire = tuple[int, int, Tap, Tap | None]
"""An input of a unit: its port, its sign, its tap, and the tap that holds the same value a cycle sooner.

Reading that one into a spare register lets the register's reset gate it, at no cost in LUTs.
"""


class OperandUse(NamedTuple):
    """A read of `value`, as operand number `position` of `op`."""

    op: int
    position: int
    value: int
    read: ValueRead


def tree_luts(inputs: int) -> int:
    return -(-(inputs - 1) // (LUT_INPUTS - 1))


class Binding:
    """The choices for every operation, which `search` changes in place. At first each has its own adder."""

    def __init__(self, body: Body, timing: ModuloSchedule, characteristic: int) -> None:
        self.body, self.period, self.latencies = body, timing.period, timing.latencies
        self.characteristic = characteristic
        self.roles = [op.role for op in body]
        self.uses = [
            OperandUse(index, position, read.value, read)
            for index, op in enumerate(body)
            for position, operand in enumerate(op.operands)
            for read in operand
            if read.value is not None
        ]
        self.times = list(timing.times)
        self.units = [
            self.roles.index(role) if role in (Role.PRODUCT, Role.OUTPUT) else index
            for index, role in enumerate(self.roles)
        ]
        self.members = [
            [index for index, at in enumerate(self.units) if at == unit] for unit in range(len(body))
        ]
        self.held = [role is not Role.PRODUCT for role in self.roles]
        """Whether a result waits in one register, rather than moving along its unit's delay line."""
        self.swapped = [False] * len(body)
        self.negated = [False] * len(body)
        """Whether an operation computes the negative of its value."""
        self.negates_operands = [False] * len(body)
        """Whether a product takes the negatives of both its operands."""
        self._is_input = [role is Role.INPUT for role in self.roles]
        self._is_product = [role is Role.PRODUCT for role in self.roles]
        self._two_ports = [
            role is Role.PRODUCT or (role is Role.SUM and characteristic == 3) for role in self.roles
        ]

    def age(self, use: OperandUse) -> int:
        """How long a value has waited when it is read."""
        op, _, value, read = use
        return self.times[op] + read.distance * self.period - self.times[value] - self.latencies[value]

    def stay(self, op: int) -> int:
        """For how many cycles a result stays in its unit's own register."""
        if self._is_product[op]:
            return 1
        times, period, after = self.times, self.period, self.times[op] + 1
        return min([(times[other] - after) % period for other in self.members[self.units[op]]]) + 1

    def port(self, op: int, position: int) -> tuple[int, int]:
        """The port that an operand goes to, and the sign that it takes there."""
        negated = self.negates_operands[op] ^ (self.negated[op] and not (position and self._is_product[op]))
        return position ^ self.swapped[op] if self._two_ports[op] else 0, -1 if negated else 1

    def wire(self, use: OperandUse) -> Wire:
        op, position, value, read = use
        port, sign = self.port(op, position)
        sign *= -read.sign if self.negated[value] else read.sign
        unit = self.units[value]
        if self._is_input[value]:
            return port, sign, (unit, 0, STREAM), (unit, 0, STREAM)
        age = self.age(use)
        if not age:
            return port, sign, (unit, 0, STREAM), None
        if not self.held[value]:
            return port, sign, (unit, age, STREAM), (unit, age - 1, STREAM)
        stay = self.stay(value)
        return port, sign, self._holder(value, age, stay), self._holder(value, age - 1, stay)

    def _holder(self, value: int, age: int, stay: int) -> Tap:
        unit = self.units[value]
        return (unit, 0, STREAM) if age < stay else (unit, age - (age - stay) % self.period, value)
