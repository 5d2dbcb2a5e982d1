"""The step from a graph to a processor's unit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from amaranth.hdl import Module

from pairsmith.compiler.machine import Operation, Unit
from pairsmith.devices import Area, Clock
from pairsmith.gateware.arithmetic.graph import CellGraph
from pairsmith.gateware.arithmetic.net import Cell, Net
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.span import FLAG, Span
from pairsmith.gateware.arithmetic.timeline import Timeline
from pairsmith.gateware.unit import ArithmeticUnit


class Circuit:
    """A unit's inputs, as nets on cycle 0, and the pipeliner with which its graph begins."""

    def __init__(self, name: str, clock: Clock, word: Span, operands: int, control_bits: int = 0) -> None:
        self.name, self.word_bits = name, word.width
        self.ports = [
            Cell(name, "start", FLAG, 0),
            *(Cell(name, port, word, 0) for port in "abcd"[:operands]),
        ]
        self.ports += [Cell(name, "control", Span.of_bits(control_bits), 0)] * (control_bits > 0)
        self.start, *self.operands = (port.net for port in self.ports[: 1 + operands])
        self.control = self.ports[-1].net if control_bits else self.start.below(0)
        self.pipe = Pipeliner("datapath", clock, Timeline(self.start))

    def result(self, net: Net) -> Net:
        """A cycle later, from a register that is zero on every cycle but the last of an operation."""
        return self.pipe.gated("result", net, [net.cycle])

    def plan(self, operations: Sequence[Operation], result: Net, done: Net | None = None) -> "UnitPlan":
        """Without `done`, every operation ends on the cycle of `result`."""
        done = done or self.pipe.timeline.at(result.cycle)
        return UnitPlan(Unit(self.name, tuple(operations)), self, result, done)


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

    def build(self) -> "GraphUnit":
        return GraphUnit(self)


class GraphUnit(ArithmeticUnit):
    rests_at_zero = True

    def __init__(self, plan: UnitPlan) -> None:
        self._plan = plan
        # Twice, as a value may have gone round a loop.
        self.flush_cycles = 2 * max(cell.cycle for cell in plan.graph.cells)
        super().__init__(plan.description.name, plan.circuit.word_bits, plan.description.operations)

    def elaborate(self, platform: object) -> Module:
        m, plan = Module(), self._plan
        ports = dict(zip(plan.circuit.ports, (self.start, *self.operands, self.control), strict=False))
        result, done = plan.graph.realise(m, ports, (plan.result, plan.done))
        m.d.comb += [self.result.eq(result), self.done.eq(done)]
        return m
