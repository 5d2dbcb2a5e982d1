"""The processor: a sequencer, a register file and lanes of arithmetic units."""

from collections.abc import Sequence
from functools import partial

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.program import Program
from pairsmith.gateware.beat import beat_stream
from pairsmith.gateware.delay import cut, delayed, wire
from pairsmith.gateware.multiplexer import chosen
from pairsmith.gateware.processor.arbiter import ContextArbiter
from pairsmith.gateware.processor.decoder import Decoder
from pairsmith.gateware.processor.encoding import Encoding
from pairsmith.gateware.processor.lane import LaneDatapath
from pairsmith.gateware.processor.registers import RegisterFile
from pairsmith.gateware.processor.reply import ReplyCollector, reply_cycles
from pairsmith.gateware.processor.sequencer import Sequencer
from pairsmith.gateware.shared import shared
from pairsmith.gateware.unit import ArithmeticUnit


class Processor(wiring.Component):
    """Runs a fixed program on each request. There are no interlocks and no branches on data: the program's
    schedule keeps every operand in time.

    `units` are by lane. For a request of one group whose beats come as fast as they are taken, `latency` runs
    from the first beat in to the last beat out, both counted, and `interval` is the average distance between
    replies.

    If it `wipes`, then `wipe_cycles` after a reply or a reset nothing in it depends on any earlier request,
    once the data of `input` does not. A new request cuts that short.

    Members
    -------
    input : In(beat_stream)
        The requests, each a whole head and whole groups, with the framing's status on the last beat.
    output : Out(beat_stream)
        The replies in the same order, with the status on every beat.
    """

    def __init__(
        self, program: Program, units: Sequence[Sequence[ArithmeticUnit]], data_bits: int, wipes: bool = False
    ) -> None:
        self.program, self._units, self._wipes = program, units, wipes
        self.latency, self.interval = self.latency_of(0), self.interval_of(0)
        self.busy = {unit: round(ticks / self.interval, 3) for unit, ticks in program.work.items()}
        self.wipe_cycles = self._wipe_cycles() if wipes else None
        requests = beat_stream(data_bits, len(program.starts))
        super().__init__({"input": In(requests), "output": Out(beat_stream(data_bits))})

    def latency_of(self, code: int, groups: int = 1) -> int:
        machine = self.program.machine
        return (self.program.ticks(groups, code) - 1) * machine.contexts + reply_cycles(machine) + 1

    def interval_of(self, code: int) -> int:
        """Contexts overlap all but their use of a port, which can bind a short operation."""
        program, machine = self.program, self.program.machine
        draining = machine.ticks(reply_cycles(machine))
        replying = (len(program.starts[code].outputs) - 1) * machine.beat_ticks + draining
        ports = max(program.receiving_ticks(code), replying) * machine.contexts + 1
        return max(program.ticks(code=code) + draining, ports)

    def _wipe_cycles(self) -> int:
        """The rows are swept while the last words that were read drain from the units."""
        program, contexts = self.program, self.program.machine.contexts
        flushes = [unit.flush_cycles for lane in self._units for unit in lane]
        assert None not in flushes, "a unit keeps its last operands"
        replying = reply_cycles(program.machine)
        draining = replying + 1 + 2 * contexts + max(cycles or 0 for cycles in flushes)
        return replying + 2 * contexts + max((program.rows - program.constant_rows) * contexts, draining)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        program, request = self.program, self.input.payload
        encoding = Encoding(program)
        m.submodules.arbiter = arbiter = ContextArbiter(program.machine.contexts)
        m.submodules.sequencer = sequencer = Sequencer(program, encoding, self._wipes)
        m.submodules.decoder = decoder = Decoder(program, encoding)
        m.submodules.registers = registers = RegisterFile(program)
        m.submodules.reply = reply = ReplyCollector(program, len(self.output.payload.data))
        wiring.connect(m, reply.output, wiring.flipped(self.output))
        load = cut(m, "load", self.input.valid & self.input.ready)
        ends_reply = wire(m, "ends_reply", sequencer.replying & reply.finished)
        m.d.comb += [
            self.input.ready.eq(sequencer.can_load & arbiter.may_load),
            sequencer.load.eq(load),
            sequencer.load_last.eq(request.last),
            sequencer.load_status.eq(request.status),
            sequencer.may_reply.eq(arbiter.may_reply),
            sequencer.reply_taken.eq(reply.finished),
            arbiter.load.eq(load),
            arbiter.ends_request.eq(load & request.last),
            arbiter.ends_reply.eq(ends_reply),
            decoder.issue.eq(sequencer.issue),
            decoder.instruction.eq(sequencer.instruction),
            decoder.call.eq(sequencer.call),
            decoder.item.eq(sequencer.item),
            decoder.reading.eq(sequencer.reading),
            decoder.beat.eq(sequencer.beat),
            reply.reading.eq(sequencer.reading),
            reply.beat.eq(sequencer.beat),
            reply.last.eq(sequencer.last),
            reply.status.eq(sequencer.status),
            reply.word.eq(registers.words[0]),
            reply.acknowledge.eq(ends_reply),
            registers.context.eq(delayed(m, arbiter.context, decoder.latency - 1, "context")),
        ]
        if program.dispatches:
            m.d.comb += [sequencer.load_ends.eq(request.ends), sequencer.load_operation.eq(request.operation)]
        lanes = [self._lane(m, number) for number in range(len(self._units))]
        self._read(m, decoder, registers, lanes)
        self._write(m, sequencer, registers, lanes)
        return m

    def _lane(self, m: Module, number: int) -> LaneDatapath:
        """Each has its own reset, a cycle late. Its results are zero just in time for a wipe or a load."""
        name = f"lane_{number}"
        reset = Signal(name=f"{name}_reset", init=1, attrs={"keep": 1})
        m.d.sync += reset.eq(0)
        lane = m.submodules[name] = shared(
            name, partial(LaneDatapath, self.program, number, self._units[number]), reset
        )
        return lane

    def _read(
        self, m: Module, decoder: Decoder, registers: RegisterFile, lanes: Sequence[LaneDatapath]
    ) -> None:
        """The read ports are numbered through the lanes."""
        operands = [word for lane in lanes for word in lane.words]
        m.d.comb += [port.eq(at) for port, at in zip(registers.addresses, decoder.addresses, strict=True)]
        m.d.comb += [operand.eq(word) for operand, word in zip(operands, registers.words, strict=True)]
        for number, lane in enumerate(lanes):
            issued = decoder.issued[f"lane_{number}"]
            m.d.comb += [lane.opcode.eq(issued.opcode), lane.row.eq(issued.row)]
        m.d.comb += lanes[0].data_address.eq(decoder.data_address)

    def _write(
        self, m: Module, sequencer: Sequencer, registers: RegisterFile, lanes: Sequence[LaneDatapath]
    ) -> None:
        """A context that loads or wipes has nothing in flight, so on its turn every lane gives zeros."""
        program = self.program
        lag = program.machine.latencies.fetch - program.machine.latencies.write
        rows = [address >> program.machine.bank_bits for address in program.inputs]
        # The word has a flag of its own, as its fan-out would slow the row's.
        loads_row, loads_word = (
            delayed(m, sequencer.load, lag, name, control=True, kept=True)
            for name in ("loads_row", "loads_word")
        )
        input_word = delayed(m, self.input.payload.data, lag, "input_word")
        input_row = delayed(m, chosen(rows, sequencer.beat), lag, "input_row")
        wiping = delayed(m, sequencer.wiping, lag, "wiping", control=True)
        wipe_row = delayed(m, sequencer.wipe_row, lag, "wipe_row")
        m.d.comb += [port.eq(lane.write) for port, lane in zip(registers.lane_writes, lanes, strict=False)]
        for number, lane in enumerate(lanes):
            enable, row, result = lane.write.enable, lane.write.row, lane.result
            if self._wipes:
                enable |= wiping
                row |= Mux(wiping, wipe_row, 0)
            if number == 0:
                enable |= loads_row
                row |= Mux(loads_row, input_row, 0)
                result |= Mux(loads_word, input_word, 0)
            write = registers.writes[number]
            m.d.comb += [write.enable.eq(enable), write.row.eq(row), registers.results[number].eq(result)]
