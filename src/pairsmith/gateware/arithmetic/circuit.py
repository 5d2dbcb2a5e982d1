"""The step from a graph to a processor's unit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from amaranth.hdl import Module, Value

from pairsmith.compiler.machine import Unit, UnitOperation
from pairsmith.devices import Area, Clock
from pairsmith.gateware.arithmetic.graph import CellGraph
from pairsmith.gateware.arithmetic.modules import GraphModules
from pairsmith.gateware.arithmetic.net import Cell, Fields, Net
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.section import Section
from pairsmith.gateware.arithmetic.span import FLAG, Span
from pairsmith.gateware.arithmetic.timeline import Timeline
from pairsmith.gateware.description import describe
from pairsmith.gateware.unit import ArithmeticUnit

_NAMING = "A signal whose name ends in atN holds its value, or a stream's first, N cycles after the start."


class Purpose(NamedTuple):
    """What heads a unit's module in the HDL."""

    name: str
    gives: str
    """Its result, as a noun phrase in which the operands are a, b, c and d."""
    method: str = ""
    control: str = ""
    """What its control means."""


class Circuit:
    """A unit's inputs, as nets on cycle 0, and the pipeliner with which its graph begins."""

    def __init__(
        self,
        purpose: Purpose,
        clock: Clock,
        word: Span,
        operands: int,
        control: Fields = (),
        word_fields: Fields = (),
    ) -> None:
        self.purpose, self.word_bits, self.control_fields = purpose, word.width, control
        unit = Section(purpose.name, None, purpose.gives, f"{purpose.method} {_NAMING}".strip())
        self.ports = [
            Cell(unit, "start", FLAG, 0, meaning="High on the first cycle of an operation."),
            *(
                Cell(unit, name, word, 0, fields=word_fields, meaning=f"The operand {name}.")
                for name in "abcd"[:operands]
            ),
        ]
        self.start, *self.operands = (port.net for port in self.ports)
        self.control = self.start.below(0)
        if control:
            span = Span.of_bits(sum(width for _, width in control))
            self.ports.append(Cell(unit, "control", span, 0, fields=control, meaning=purpose.control))
            self.control = self.ports[-1].net
        self.pipe = Pipeliner(unit, clock, Timeline(self.start, unit))

    def result(self, net: Net) -> Net:
        """A cycle later, from a register that is zero on every cycle but the last of an operation."""
        return self.pipe.gated("result", net, [net.cycle])

    def plan(self, operations: Sequence[UnitOperation], result: Net, done: Net | None = None) -> "UnitPlan":
        """Without `done`, every operation ends on the cycle of `result`."""
        done = done or self.pipe.timeline.at(result.cycle)
        return UnitPlan(Unit(self.purpose.name, tuple(operations)), self, result, done)


def unpacked(net: Net, fields: Fields) -> dict[str, Net]:
    """The fields of a control word, by name."""
    found, start = {}, 0
    for name, width in fields:
        found[name] = net.above(start).below(width)
        start += width
    return found


def packed(fields: Fields, values: Mapping[str, int]) -> int:
    """A control word with these values in some of its fields."""
    word = 0
    for name, width in reversed(fields):
        word = word << width | values.get(name, 0)
    return word


@dataclass(frozen=True, eq=False)
class UnitPlan:
    """A unit's description, area and clock period, known without making any gateware."""

    description: Unit
    circuit: Circuit
    result: Net
    done: Net

    @cached_property
    def graph(self) -> CellGraph:
        return CellGraph(self.clock.family, (self.result, self.done))

    @property
    def clock(self) -> Clock:
        return self.circuit.pipe.clock

    @property
    def latency(self) -> int:
        return self.description.least_latency

    @property
    def area(self) -> Area:
        return self.graph.area

    @property
    def period(self) -> float:
        return self.graph.period

    def build(self) -> "PipelinedUnit":
        return PipelinedUnit(self)


class PipelinedUnit(ArithmeticUnit):
    """An arithmetic unit whose logic is a pipelined graph.

    Each instance states its own job, and what its operands and its control are, from its `Purpose`.

    Members
    -------
    result : Out(word_bits)
        The result on the cycle with `done` high, and zero on all others.
    """

    rests_at_zero = True

    def __init__(self, plan: UnitPlan) -> None:
        self._plan = plan
        # Twice, as a value may have gone round a loop.
        self.flush_cycles = 2 * max(cell.cycle for cell in plan.graph.cells)
        super().__init__(
            plan.description.name,
            plan.circuit.word_bits,
            plan.description.operations,
            plan.circuit.control_fields,
        )
        letters = ", ".join("abcd"[: len(self.operands)])
        ports = {"operands": f"In order: {letters}. They count only on the cycle of a start."}
        if self.control_bits:
            ports["control"] = plan.circuit.purpose.control
        describe(self, job=plan.circuit.pipe.section.job, ports=ports)

    def elaborate(self, platform: object) -> Module:
        plan = self._plan
        ports = dict(
            zip(plan.circuit.ports, (self.start, *self.operands, Value.cast(self.control)), strict=False)
        )
        modules = GraphModules(plan.circuit.pipe.section, plan.graph, ports)
        m = modules.top
        m.d.comb += [self.result.eq(modules.value(plan.result)), self.done.eq(modules.value(plan.done))]
        return m
