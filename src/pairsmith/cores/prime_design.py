"""One processor for a prime field: its units, its lanes, and its estimated area and clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pairsmith.compiler.machine import Lane, Machine, NumberFormat
from pairsmith.compiler.program import Program
from pairsmith.devices import Area, Clock
from pairsmith.gateware import montgomery, quadratic
from pairsmith.gateware.arithmetic.circuit import UnitPlan
from pairsmith.gateware.framing import framing_area
from pairsmith.gateware.processor import latencies_for
from pairsmith.gateware.processor.cost import DISPATCH_LOGIC, processor_logic, processor_memory
from pairsmith.gateware.processor.data_memory import DATA_MEMORY, DataMemory
from pairsmith.gateware.unit import ArithmeticUnit

AnyMultiplierPlan = montgomery.MultiplierPlan | quadratic.QuadraticMultiplierPlan

WORTHWHILE = 0.96
"""A wider machine must take at most this share of the next narrower one's time to be worth its area."""
FORWARDING_WORTHWHILE = 0.98
"""The same for forwarding, which takes less area."""
LUT_MARGIN = 1.02
"""Estimates are raised by this much, so that synthesis stays within the budget too."""


@dataclass(frozen=True, eq=False)
class ProcessorPlan:
    format: NumberFormat
    clock: Clock
    lanes: Sequence[tuple[Sequence[UnitPlan], int]]
    """Each lane's units and read ports."""
    contexts: int = 1
    forwarding: int = 0
    dispatches: bool = False
    """Whether it has several operations, and so a data memory in its first lane."""

    @cached_property
    def machine(self) -> Machine:
        lanes = tuple(
            Lane(
                (*(plan.description for plan in plans), *[DATA_MEMORY] * (self.dispatches and not number)),
                ports,
            )
            for number, (plans, ports) in enumerate(self.lanes)
        )
        return Machine(
            self.format, lanes, self.contexts, latencies_for(self.clock, len(lanes), self.forwarding)
        )

    @cached_property
    def logic(self) -> Area:
        """The area but for block RAM, which depends on the program."""
        around = processor_logic(self.machine, self.clock.family.lut_inputs) + framing_area(
            self.format.modulus.bit_length()
        )
        if self.dispatches:
            around += DISPATCH_LOGIC + Area(ffs=2 * self.format.modulus.bit_length())
        whole = sum((plan.area for plans, _ in self.lanes for plan in plans), around)
        return Area(round(LUT_MARGIN * whole.luts), whole.ffs, whole.dsps)

    @cached_property
    def period(self) -> float:
        return max(
            Clock.fastest(self.clock.family).period,
            *(plan.period for plans, _ in self.lanes for plan in plans),
        )

    def units(self, program: Program) -> list[list[ArithmeticUnit]]:
        units: list[list[ArithmeticUnit]] = [[plan.build() for plan in plans] for plans, _ in self.lanes]
        if self.dispatches:
            units[0].append(DataMemory(self.format.word_bits, program.data))
        return units

    def area(self, program: Program) -> Area:
        return self.logic + processor_memory(program)

    def cost(self, program: Program) -> float:
        """Latency × interval², both as times."""
        return program.cycles() * program.ticks() ** 2 * self.clock.period**3


def montgomery_design(
    multiplier: AnyMultiplierPlan,
    lanes: int,
    operands: int,
    contexts: int,
    forwarding: int,
    dispatches: bool = False,
) -> ProcessorPlan:
    """A multiplier and `lanes` - 1 adders, each in a lane of its own, or with one lane both in that."""
    form, clock = multiplier.reduction.format, multiplier.clock
    slow = [unit(form, clock, contexts) for unit in (montgomery.converter, montgomery.inverter)]
    if isinstance(multiplier, montgomery.MultiplierPlan):
        adder = montgomery.adder(form, clock, operands)
    else:
        adder, slow = quadratic.adder(form, clock), [quadratic.on_subfield(plan, form) for plan in slow]
    rest = [multiplier.unit, *slow]
    factors = max(operation.operands for operation in multiplier.unit.description.operations)
    ports = max(2, -(-factors // multiplier.interval))
    units = (
        [*[([adder], operands)] * (lanes - 1), (rest, ports)] if lanes > 1 else [([adder, *rest], operands)]
    )
    if dispatches:
        units[0] = ([*units[0][0], montgomery.selector(multiplier.format, clock)], operands)
    return ProcessorPlan(multiplier.format, clock, units, contexts, forwarding, dispatches)
