"""The processor: a sequencer, a register file and lanes of arithmetic units."""

from collections.abc import Sequence
from functools import partial

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.program import Program
from pairsmith.gateware.beat import beat_stream
from pairsmith.gateware.delay import cut, delayed
from pairsmith.gateware.processor.encoding import Encoding
from pairsmith.gateware.processor.lane import LaneDatapath
from pairsmith.gateware.processor.registers import RegisterFile
from pairsmith.gateware.processor.reply import ReplyCollector, reply_cycles
from pairsmith.gateware.processor.sequencer import Sequencer
from pairsmith.gateware.processor.turns import Turns
from pairsmith.gateware.shared import shared
from pairsmith.gateware.unit import ArithmeticUnit

_FETCH_CYCLES = 3
"""The least: a register after the ROM, one after the choice of window, and one after its adder."""


class Processor(wiring.Component):
    """Runs a program on each request of `input`, and gives its reply on `output`. `units` are by lane.

    There are no interlocks: the program's schedule keeps every operand in time. For a request of one group
    whose beats come as fast as they are taken, `latency` runs from the first beat in to the last beat out,
    both counted, and `interval` is the average distance between replies.

    If it `wipes`, then `wipe_cycles` after a reply or a reset nothing in it depends on any earlier request,
    once the data of `input` does not. A new request cuts that short.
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
        program, fetch = self.program, self.program.machine.latencies.fetch
        encoding = Encoding(program)
        m.submodules.turns = turns = Turns(program.machine.contexts)
        m.submodules.sequencer = sequencer = Sequencer(program, encoding, self._wipes)
        m.submodules.registers = registers = RegisterFile(program)
        m.submodules.reply = reply = ReplyCollector(program, len(self.output.payload.data))
        wiring.connect(m, reply.output, wiring.flipped(self.output))
        load = cut(m, "load", self.input.valid & self.input.ready)
        release = sequencer.replying & reply.finished
        m.d.comb += [
            self.input.ready.eq(sequencer.can_load & turns.may_load),
            sequencer.load.eq(load),
            sequencer.load_last.eq(self.input.payload.last),
            sequencer.load_status.eq(self.input.payload.status),
            sequencer.may_reply.eq(turns.may_reply),
            sequencer.release.eq(reply.finished),
            turns.load.eq(load),
            turns.loaded.eq(load & self.input.payload.last),
            turns.released.eq(release),
            reply.reading.eq(sequencer.reading),
            reply.beat.eq(sequencer.beat),
            reply.last.eq(sequencer.last),
            reply.status.eq(sequencer.status),
            reply.word.eq(registers.words[0]),
            reply.release.eq(release),
            registers.context.eq(delayed(m, turns.context, fetch - 1, "context")),
        ]
        if program.dispatches:
            m.d.comb += sequencer.load_ends.eq(self.input.payload.ends)
            m.d.comb += sequencer.load_operation.eq(self.input.payload.operation)
        lanes = [self._lane(m, number) for number in range(len(self._units))]
        self._decode(m, encoding, sequencer, registers, lanes)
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

    def _decode(
        self,
        m: Module,
        encoding: Encoding,
        sequencer: Sequencer,
        registers: RegisterFile,
        lanes: Sequence[LaneDatapath],
    ) -> None:
        """A port with nothing to read is given address 0, so that idle units see only zeros."""
        program = self.program
        early = 1 + program.machine.latencies.fetch - _FETCH_CYCLES
        issuing = delayed(m, sequencer.issue, early, "issuing", control=True)
        reading = delayed(m, sequencer.reading, early, "reading", control=True)
        instruction = delayed(m, sequencer.word, early, "instruction")
        call = sequencer.call
        moved = (
            (base + Mux(call.indexed[window], sequencer.item, 0))[: len(base)] if program.stride else base
            for window, base in enumerate(call.bases[i] for i in range(encoding.windows))
        )
        bases = delayed(m, Cat(moved), early, "bases")
        beat = delayed(m, sequencer.beat, early, "reply_beat")
        output = Mux(
            reading, _table(max((start.outputs for start in program.starts.values()), key=len), beat), 0
        )
        if program.data:
            offset, start = (
                encoding.absolute(instruction.lane_0.reads[0]),
                delayed(m, call.data, early, "data"),
            )
            m.d.comb += lanes[0].data_address.eq(delayed(m, offset + start, 2, "data_address"))

        def address(name: str, register: data.View, idle: Value | int = 0) -> Value:
            offset, base = encoding.address_terms(register, data.View(call.bases.shape(), bases))
            offset = delayed(m, Mux(issuing, offset, idle), 1, f"{name}_offset")
            base = delayed(m, Mux(issuing, base, 0), 1, f"{name}_base")
            return (offset + base)[: program.address_bits]

        port = 0
        for number, lane in enumerate(lanes):
            issue = instruction[f"lane_{number}"]
            for read, word in zip(issue.reads, lane.words, strict=True):
                m.d.comb += registers.addresses[port].eq(
                    address(f"address_{port}", read, 0 if port else output)
                )
                m.d.comb += word.eq(registers.words[port])
                port += 1
            target = address(f"target_{number}", issue.write)
            m.d.comb += [
                lane.opcode.eq(
                    delayed(m, Mux(issuing, issue.opcode, 0), 2, f"opcode_{number}", control=True)
                ),
                lane.row.eq(delayed(m, target[program.machine.bank_bits :], 1, f"row_{number}")),
            ]

    def _write(
        self, m: Module, sequencer: Sequencer, registers: RegisterFile, lanes: Sequence[LaneDatapath]
    ) -> None:
        """A context that loads or wipes has nothing in flight, so on its turn every lane gives zeros."""
        program = self.program
        lag = program.machine.latencies.fetch - program.machine.latencies.write
        rows = [address >> program.machine.bank_bits for address in program.inputs]
        # The word has a flag of its own, as its fan-out would slow the row's.
        loading, passing = (
            delayed(m, sequencer.load, lag, name, control=True, kept=True) for name in ("loading", "passing")
        )
        loaded = delayed(m, self.input.payload.data, lag, "loaded")
        input_row = delayed(m, _table(rows, sequencer.beat), lag, "input_row")
        wiping = delayed(m, sequencer.wiping, lag, "wiping", control=True)
        wiped_row = delayed(m, sequencer.row, lag, "wiped_row")
        m.d.comb += [arrival.eq(lane.write) for arrival, lane in zip(registers.arrivals, lanes, strict=False)]
        for number, lane in enumerate(lanes):
            enable, row, result = (
                lane.write.enable | wiping,
                lane.write.row | Mux(wiping, wiped_row, 0),
                lane.result,
            )
            if number == 0:
                enable, row, result = (
                    enable | loading,
                    row | Mux(loading, input_row, 0),
                    result | Mux(passing, loaded, 0),
                )
            write = registers.writes[number]
            m.d.comb += [write.enable.eq(enable), write.row.eq(row), registers.results[number].eq(result)]


def _table(entries: Sequence[int], index: Value) -> Value:
    padded = [*entries, *[entries[-1]] * ((1 << len(index)) - len(entries))]
    return Value.cast(Array(Const(entry) for entry in padded)[index])
