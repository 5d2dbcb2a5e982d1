"""From the fields of an instruction to the addresses of its registers."""

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.program import Program
from pairsmith.gateware.delay import delayed, wire
from pairsmith.gateware.multiplexer import chosen
from pairsmith.gateware.processor.context import beat_numbers
from pairsmith.gateware.processor.encoding import Encoding

_ADDRESS_CYCLES = 2
"""A register after the choice of window, and one after its adder. The cycles before them follow the ROM."""


class Decoder(wiring.Component):
    """Turns an instruction's register fields into addresses, by the windows of its call. A port with nothing
    to read is given address 0, so that idle units see only zeros.

    Members
    -------
    issue : In(1)
        The instruction is to run.
    instruction : In(encoding.instruction)
        The word from the code ROM.
    call : In(encoding.call)
        The call that the instruction is part of.
    item : In(address_bits)
        The offset by which the call's indexed windows move.
    reading : In(1)
        Port 0 is to read a beat of the reply instead.
    beat : In(beat_numbers)
        That beat's number.
    addresses : Out(address_bits).array(ports)
        What each read port reads. They are a cycle early, as the register file has their last register.
    issued : Out(data.StructLayout)
        For each lane its opcode, which is 0 when it is idle, and the row that it is to write.
    data_address : Out(range(len(program.data)))
        What a load from the data memory would read.
    """

    def __init__(self, program: Program, encoding: Encoding) -> None:
        self._program, self._encoding = program, encoding
        machine = program.machine
        self.latency = machine.latencies.fetch
        issued = {
            f"lane_{number}": data.StructLayout({"opcode": range(len(slots) + 1), "row": program.row_bits})
            for number, slots in enumerate(program.opcodes)
        }
        super().__init__(
            {
                "issue": In(1),
                "instruction": In(encoding.instruction),
                "call": In(encoding.call),
                "item": In(program.address_bits),
                "reading": In(1),
                "beat": In(beat_numbers(program)),
                "addresses": Out(program.address_bits).array(sum(lane.read_ports for lane in machine.lanes)),
                "issued": Out(data.StructLayout(issued)),
                "data_address": Out(range(len(program.data))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        program, encoding, after_rom = self._program, self._encoding, self.latency - _ADDRESS_CYCLES
        issue = delayed(m, self.issue, after_rom, "issue", control=True)
        reading = delayed(m, self.reading, after_rom, "reading", control=True)
        instruction = delayed(m, self.instruction, after_rom, "instruction")
        bases = delayed(m, self._bases(m), after_rom, "bases")
        beat = delayed(m, self.beat, after_rom, "beat")
        longest_reply = max((start.outputs for start in program.starts.values()), key=len)
        reply_address = Mux(reading, wire(m, "reply_address", chosen(longest_reply, beat)), 0)

        def address(name: str, register: data.View, idle: Value | int = 0) -> Value:
            offset, base = encoding.address_terms(m, name, register, bases)
            offset = delayed(m, Mux(issue, offset, idle), 1, f"{name}_offset")
            base = delayed(m, Mux(issue, base, 0), 1, f"{name}_base")
            return wire(m, f"{name}_address", (offset + base)[: program.address_bits])

        reads: list[Value] = []
        for name, _ in self.issued.shape():
            fields = instruction[name]
            for port, register in enumerate(fields.reads):
                reads.append(address(f"{name}_read_{port}", register, 0 if reads else reply_address))
            row = address(f"{name}_write", fields.write)[program.machine.bank_bits :]
            opcode = delayed(m, Mux(issue, fields.opcode, 0), _ADDRESS_CYCLES, f"{name}_opcode", control=True)
            m.d.comb += self.issued[name].opcode.eq(opcode)
            m.d.comb += self.issued[name].row.eq(delayed(m, row, 1, f"{name}_row"))
        m.d.comb += [port.eq(read) for port, read in zip(self.addresses, reads, strict=True)]
        if program.data:
            start = delayed(m, self.call.data, after_rom, "data_start")
            data_address = encoding.absolute(instruction.lane_0.reads[0]) + start
            m.d.comb += self.data_address.eq(delayed(m, data_address, _ADDRESS_CYCLES, "data_address"))
        return m

    def _bases(self, m: Module) -> data.View:
        """Those of the call's windows, moved to the batch's item."""
        bases = Signal.like(self.call.bases)
        for window in range(self._encoding.windows):
            base = self.call.bases[window]
            if self._program.stride:
                base += Mux(self.call.indexed[window], self.item, 0)
            m.d.comb += bases[window].eq(base)
        return bases
