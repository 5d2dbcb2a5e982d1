"""Turns reads of a reply's registers into a stream that can stall."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.machine import Machine
from pairsmith.compiler.program import Program
from pairsmith.gateware.beat import STATUS_BITS, beat_stream
from pairsmith.gateware.delay import cut, delayed, wire


def reply_cycles(machine: Machine) -> int:
    """From the sequencer's asking for an element to its being on the stream."""
    return machine.latencies.fetch + machine.latencies.read + 1


class ReplyCollector(wiring.Component):
    """Turns the reads of a reply's registers into a stream that can stall. The register file cannot, so the
    reply's words pass by in a circle, and this takes each when it has room.

    Members
    -------
    reading : In(1)
        The sequencer asks for a beat of the reply.
    beat : In(range(beats))
        That beat's number.
    last : In(1)
        That beat is the reply's last.
    status : In(STATUS_BITS)
        The status that came with the request.
    word : In(word_bits)
        What the register file gives for that beat, a fetch and a read later.
    finished : Out(1)
        The last beat has been taken from the register file. High until it is acknowledged.
    acknowledge : In(1)
        The sequencer has ended the reply.
    output : Out(beat_stream)
        The reply, with the status on every beat.
    """

    def __init__(self, program: Program, data_bits: int) -> None:
        self._program, self.latency = program, reply_cycles(program.machine)
        super().__init__(
            {
                "reading": In(1),
                "beat": In(range(max(len(start.outputs) for start in program.starts.values()))),
                "last": In(1),
                "status": In(STATUS_BITS),
                "word": In(program.machine.format.word_bits),
                "finished": Out(1),
                "acknowledge": In(1),
                "output": Out(beat_stream(data_bits)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, has_status, lag = Module(), self._program.has_status, self.latency - 1
        # A bit for each cycle of a read. Those that are still on their way at the end are dropped.
        reads_in_flight = Signal(lag)
        m.d.sync += reads_in_flight.eq(Mux(self.finished, 0, Cat(self.reading, reads_in_flight)))
        has_word = wire(m, "has_word", reads_in_flight[-1])
        beat = delayed(m, self.beat, lag, "beat", kept=True)
        status = delayed(m, self.status, lag, "status", kept=True)
        is_last = delayed(m, self.last, lag, "last", kept=True)
        wanted_beat = Signal.like(self.beat)
        wants_first = wire(m, "wants_first", wanted_beat == 0)
        held_word = Signal.like(self.output.payload.data, reset_less=True)
        held_last = Signal(reset_less=True)
        held_status = Signal(STATUS_BITS, reset_less=True)
        empty = Signal(init=1, attrs={"keep": 1})
        # The word's enable has a great fan-out, so it has a register of its own.
        word_enable = Signal(init=1, attrs={"keep": 1})
        is_wanted = cut(m, "is_wanted", beat == wanted_beat)
        takes = wire(m, "takes", empty & has_word & is_wanted & ~self.finished)
        # A program's status is its first word, which is no beat of the stream.
        stays_empty = wire(m, "stays_empty", Mux(empty, ~takes | wants_first & has_status, self.output.ready))
        m.d.sync += [empty.eq(stays_empty), word_enable.eq(stays_empty)]
        with m.If(word_enable):
            m.d.sync += [held_word.eq(self.word), held_last.eq(is_last)]
        with m.If(takes):
            m.d.sync += [wanted_beat.eq(Mux(is_last, 0, wanted_beat + 1)), self.finished.eq(is_last)]
        with m.If(empty & wants_first):
            # The request's own faults have lower codes than any that a program finds.
            m.d.sync += held_status.eq(Mux(status.any(), status, self.word) if has_status else status)
        with m.If(self.acknowledge):
            m.d.sync += self.finished.eq(0)
        payload = self.output.payload
        m.d.comb += [
            self.output.valid.eq(~empty),
            payload.data.eq(held_word),
            payload.last.eq(held_last),
            payload.status.eq(held_status),
        ]
        return m
