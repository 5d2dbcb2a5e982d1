"""One issue lane: its decoder, its units and the choice of what it writes."""

import operator
from collections.abc import Sequence
from functools import reduce

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.machine import Kind
from pairsmith.compiler.program import Program
from pairsmith.gateware.delay import delayed
from pairsmith.gateware.processor.station import Station
from pairsmith.gateware.unit import ArithmeticUnit


def write_layout(program: Program) -> data.StructLayout:
    return data.StructLayout({"enable": 1, "row": program.row_bits})


class LaneDatapath(wiring.Component):
    """`opcode`, `row` and `data_address` come with the addresses of the operands, which give `words`.

    `write` and `result` are for a register to take. Both are zero unless a unit is done.
    """

    def __init__(self, program: Program, number: int, units: Sequence[ArithmeticUnit]) -> None:
        self._machine = machine = program.machine
        self._slots, self._units = program.opcodes[number], units
        super().__init__(
            {
                "opcode": In(range(len(self._slots) + 1)),
                "row": In(program.row_bits),
                "data_address": In(range(len(program.data) if number == 0 else 0)),
                "words": In(machine.format.word_bits).array(machine.lanes[number].read_ports),
                "write": Out(write_layout(program)),
                "result": Out(machine.format.word_bits),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, read = Module(), self._machine.latencies.read
        opcode = delayed(m, self.opcode, read - 1, "opcode", control=True)
        row = delayed(m, self.row, read, "row")
        operands = self._operands(m)
        stations, results = [], []
        for position, unit in enumerate(self._units):
            slots = {code: slot for code, slot in enumerate(self._slots, 1) if slot.unit == position}
            # A unit that the program never uses is left out.
            if not slots:
                continue
            name = unit.description.name
            station = m.submodules[name] = Station(unit, list(slots.values()), self._machine, len(row))
            start = Signal(name=f"{name}_start")
            control = Signal.like(station.control, name=f"{name}_control", reset_less=True, attrs={"keep": 1})
            m.d.sync += [start.eq(opcode.matches(*slots)), control.eq(0)]
            with m.Switch(opcode):
                for code, slot in slots.items():
                    with m.Case(code):
                        m.d.sync += control.eq(slot.operation.control)
            m.d.comb += [station.start.eq(start), station.control.eq(control), station.row.eq(row)]
            # No register's word can reach the address of the data memory.
            loads = unit.description.operations[0].kind is Kind.LOAD
            given = [delayed(m, self.data_address, read, "data_address")] if loads else operands
            m.d.comb += [port.eq(operand) for port, operand in zip(station.operands, given, strict=False)]
            stations.append(station)
            results.append(station.result if unit.rests_at_zero else Mux(station.done, station.result, 0))
        m.d.comb += [
            self.write.enable.eq(reduce(operator.or_, [station.done for station in stations], 0)),
            self.write.row.eq(
                reduce(operator.or_, [Mux(each.done, each.result_row, 0) for each in stations], 0)
            ),
            self.result.eq(reduce(operator.or_, results, 0)),
        ]
        return m

    def _operands(self, m: Module) -> list[Value]:
        """What the ports give now, then what they gave a tick ago, and so on."""
        operands: list[Value] = list(self.words)
        for index in range(len(operands), max((slot.operation.operands for slot in self._slots), default=0)):
            earlier = operands[index - len(self.words)]
            operands.append(delayed(m, earlier, self._machine.contexts, f"operand_{index}", kept=True))
        return operands
