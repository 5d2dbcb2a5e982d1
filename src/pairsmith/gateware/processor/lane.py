"""One issue lane: the decoding of its opcode, its units and the choice of what it writes."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, IntEnum
from functools import reduce

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.machine import Kind, Slot, UnitOperation
from pairsmith.compiler.program import Program
from pairsmith.gateware.delay import delayed
from pairsmith.gateware.processor.writeback import Writeback, write_back
from pairsmith.gateware.shared import shared
from pairsmith.gateware.unit import ArithmeticUnit

_SHORT_PARAMETERS = range(-999, 1000)
"""Those that are short enough for an opcode's name."""


def write_layout(program: Program) -> data.StructLayout:
    return data.StructLayout({"enable": 1, "row": program.row_bits})


class LaneDatapath(wiring.Component):
    """One lane of the processor. Decodes an opcode, starts one of its units, and gives each result with the
    row that it is bound for. The program sees to it that no two results meet.

    Members
    -------
    opcode : In(range(opcodes + 1))
        What to start, or 0 for nothing. It comes on the cycle of its operands' addresses.
    row : In(row_bits)
        The row of the lane's bank that the result is for. It comes with the opcode.
    data_address : In(range(len(program.data)))
        What a load reads from the data memory. It comes with the opcode, and only lane 0 has it.
    words : In(word_bits).array(read_ports)
        The operands, which come a read's latency after the opcode.
    write : Out(write_layout)
        Whether a unit is done, and its result's row. Zero on other cycles.
    result : Out(word_bits)
        That unit's result. Zero on other cycles.
    """

    def __init__(self, program: Program, number: int, units: Sequence[ArithmeticUnit]) -> None:
        self._machine = machine = program.machine
        self._number, self._slots, self._units = number, program.opcodes[number], units
        self.latency = f"{machine.latencies.read} cycles from an opcode to its unit's start, then the unit's"
        self.latency += "." if machine.contexts == 1 else ", then up to a tick for the context's turn."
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
        operation = Signal(_opcodes(self._slots))
        m.d.comb += operation.eq(delayed(m, self.opcode, read - 1, "opcode", control=True))
        row = delayed(m, self.row, read, "row")
        operands = self._operands(m)
        ways: list[Writeback] = []
        results = []
        for position, unit in enumerate(self._units):
            slots = {code: slot for code, slot in enumerate(self._slots, 1) if slot.unit == position}
            # A unit that the program never uses is left out.
            if not slots:
                continue
            name = unit.description.name
            ports = m.submodules[name] = self._instance(position)
            _decode(m, name, operation, slots, ports)
            # No register's word can reach the address of the data memory.
            loads = unit.description.operations[0].kind is Kind.LOAD
            given = [delayed(m, self.data_address, read, "data_address")] if loads else operands
            m.d.comb += [port.eq(operand) for port, operand in zip(ports.operands, given, strict=False)]
            ways.append(way := write_back(m, name, ports, list(slots.values()), self._machine, row))
            results.append(way.result if unit.rests_at_zero else Mux(way.done, way.result, 0))
        m.d.comb += [
            self.write.enable.eq(_any_of(way.done for way in ways)),
            self.write.row.eq(_any_of(Mux(way.done, way.row, 0) for way in ways)),
            self.result.eq(_any_of(results)),
        ]
        return m

    def _instance(self, position: int) -> ArithmeticUnit:
        """A unit's module is named for it and for the lanes that have it, such as `lane_0_1_adder`."""
        lanes, unit = self._machine.lanes, self._units[position]
        described = lanes[self._number].units[position]
        numbers = "_".join(str(number) for number, lane in enumerate(lanes) if described in lane.units)
        return shared(f"lane_{numbers}_{unit.description.name}", lambda: unit)

    def _operands(self, m: Module) -> list[Value]:
        """What the ports give now, then what they gave a tick ago, and so on."""
        operands: list[Value] = list(self.words)
        for index in range(len(operands), max((slot.operation.operands for slot in self._slots), default=0)):
            earlier = operands[index - len(self.words)]
            operands.append(delayed(m, earlier, self._machine.contexts, f"operand_{index}", kept=True))
        return operands


def _decode(m: Module, name: str, opcode: Value, slots: Mapping[int, Slot], unit: ArithmeticUnit) -> None:
    start = Signal(name=f"decoded_{name}_start")
    control = Signal(unit.control.shape(), name=f"decoded_{name}_control", reset_less=True, attrs={"keep": 1})
    m.d.sync += [start.eq(0), control.eq(0)]
    with m.Switch(opcode):
        for code, slot in slots.items():
            with m.Case(code):
                m.d.sync += [start.eq(1), control.eq(slot.operation.control)]
    m.d.comb += [unit.start.eq(start), unit.control.eq(control)]


def _opcodes(slots: Sequence[Slot]) -> type[IntEnum]:
    """A name for each opcode. Where two would have the same, the second ends in its number."""
    names = {"IDLE": 0}
    for code, slot in enumerate(slots, 1):
        name = _mnemonic(slot.operation)
        names[f"{name}_OPCODE_{code}" if name in names else name] = code
    return IntEnum("Opcode", names)  # type: ignore[return-value]


def _mnemonic(operation: UnitOperation) -> str:
    """Its kind and its parameters: SUM_2_MINUS_1 is 2a − b."""
    return "_".join([operation.kind.name, *map(_spelled, operation.parameters)])


def _spelled(parameter: int) -> str:
    if isinstance(parameter, Enum):
        return parameter.name
    return str(parameter).replace("-", "MINUS_") if parameter in _SHORT_PARAMETERS else "CONSTANT"


def _any_of(values: Iterable[Value]) -> Value:
    return reduce(operator.or_, values, 0)
