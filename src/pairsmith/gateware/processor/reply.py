"""Turns reads of a reply's registers into a stream that can stall."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.machine import Machine
from pairsmith.compiler.program import Program
from pairsmith.gateware.beat import STATUS_BITS, beat_stream
from pairsmith.gateware.delay import cut, delayed


def reply_cycles(machine: Machine) -> int:
    """From the sequencer's asking for an element to its being on the stream."""
    return machine.latencies.fetch + machine.latencies.read + 1


class ReplyCollector(wiring.Component):
    """The register file cannot stall, so a reply's elements pass by in a circle, and this takes each.

    `reading`, `beat`, `last` and the request's `status` come from the sequencer, and `word` is the read
    that they cause. `finished` is high from the taking of the last element until `release`.
    """

    def __init__(self, program: Program, data_bits: int) -> None:
        self._program = program
        super().__init__(
            {
                "reading": In(1),
                "beat": In(range(max(len(start.outputs) for start in program.starts.values()))),
                "last": In(1),
                "status": In(STATUS_BITS),
                "word": In(program.machine.format.word_bits),
                "finished": Out(1),
                "release": In(1),
                "output": Out(beat_stream(data_bits)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        passing = Signal(reply_cycles(self._program.machine) - 1)
        m.d.sync += passing.eq(Mux(self.finished, 0, passing << 1 | self.reading))
        beat = delayed(m, self.beat, len(passing), "beat", kept=True)
        status = delayed(m, self.status, len(passing), "status", kept=True)
        wanted = Signal.like(self.beat)
        is_last = delayed(m, self.last, len(passing), "last", kept=True)
        is_status = wanted == 0 if self._program.has_status else 0
        word = Signal.like(self.output.payload.data, reset_less=True)
        last = Signal(reset_less=True)
        verdict = Signal(STATUS_BITS, reset_less=True)
        empty = Signal(init=1, attrs={"keep": 1})
        # The word's enable has a great fan-out, so it has a register of its own.
        takes_word = Signal(init=1, attrs={"keep": 1})
        is_wanted = cut(m, "is_wanted", beat == wanted)
        takes = empty & passing[-1] & is_wanted & ~self.finished
        m.d.sync += [
            flag.eq(Mux(empty, ~takes | is_status, self.output.ready)) for flag in (empty, takes_word)
        ]
        with m.If(takes_word):
            m.d.sync += [word.eq(self.word), last.eq(is_last)]
        with m.If(takes):
            m.d.sync += [wanted.eq(Mux(is_last, 0, wanted + 1)), self.finished.eq(is_last)]
        with m.If(empty & (wanted == 0)):
            # The request's own faults have lower codes than any that a program finds.
            m.d.sync += verdict.eq(
                Mux(status.any(), status, self.word) if self._program.has_status else status
            )
        with m.If(self.release):
            m.d.sync += self.finished.eq(0)
        payload = self.output.payload
        m.d.comb += [
            self.output.valid.eq(~empty),
            payload.data.eq(word),
            payload.last.eq(last),
            payload.status.eq(verdict),
        ]
        return m
