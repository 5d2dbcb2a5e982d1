"""Steps each context through taking a group, running the calls, giving the reply, and wiping its registers."""

from itertools import pairwise

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.program import Exit, Program
from pairsmith.gateware.beat import STATUS_BITS
from pairsmith.gateware.processor.encoding import Encoding


class Sequencer(wiring.Component):
    """One context's turn on each cycle. The states of the contexts go round a ring of registers.

    Every output is about the context whose turn it is. `can_load` says that it would take element `beat` of
    a group, and `load` that it does. With `issue`, `word` is to run with the windows at `bases`. With
    `reading`, element `beat` of its reply is to be read; it goes through them again and again, for as long as
    it is `replying`, until `release`. With `wiping`, `row` is to be cleared in every bank.

    A ROM's address comes from a register, and its word goes to one.
    """

    def __init__(self, program: Program, encoding: Encoding, wipes: bool) -> None:
        self._program, self._encoding, self._wipes = program, encoding, wipes
        self._beat = range(max(len(program.inputs), len(program.outputs)))
        super().__init__(
            {
                "can_load": Out(1),
                "load": In(1),
                "load_last": In(1),
                "load_status": In(STATUS_BITS),
                "issue": Out(1),
                "word": Out(encoding.word),
                "bases": Out(encoding.call["bases"].shape),
                "may_reply": In(1),
                "replying": Out(1),
                "reading": Out(1),
                "release": In(1),
                "beat": Out(self._beat),
                "status": Out(STATUS_BITS),
                "wiping": Out(1),
                "row": Out(program.row_bits),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        program, encoding = self._program, self._encoding
        addresses = range(len(program.words))
        layout = data.StructLayout(
            {
                **dict.fromkeys(("loading", "running", "replying", "resting"), 1),
                "rest": max(encoding.pace["wait"].width, encoding.call["gap"].width),
                **{"fetched": addresses, "to_fetch": addresses, "pace": encoding.pace, "issuing": 1},
                **{"call": encoding.call, "next_call": range(max(2, len(program.calls)))},
                **{"beat": self._beat, "last_group": 1, "status": STATUS_BITS},
                **{"wiping": 1, "row": program.row_bits},
            }
        )
        following = Signal(layout)
        initial = {"loading": 1, "wiping": self._wipes, "row": program.constant_rows}
        ring = [following]
        ring += [Signal(layout, name=f"state_{i}", init=initial) for i in range(program.machine.contexts)]
        for earlier, later in pairwise(ring):
            m.d.sync += later.eq(earlier)
        state = ring[-1]
        step = state.running & ~state.resting
        code = _rom(m, "code", encoding.words(), encoding.word.size)
        calls = _rom(m, "calls", encoding.calls(), encoding.call.size)
        if len(ring) > 2:
            m.d.comb += [code.addr.eq(ring[-2].fetched), calls.addr.eq(ring[-2].next_call)]
        else:
            # A lone context's word stays in the ROM's own register until it has run.
            m.d.comb += [code.addr.eq(state.to_fetch), code.en.eq(step), calls.addr.eq(state.next_call)]
        m.d.comb += [
            following.eq(state),
            self.can_load.eq(state.loading & ~state.resting),
            self.issue.eq(step & state.issuing),
            self.word.eq(code.data),
            self.bases.eq(state.call.bases),
            self.replying.eq(state.replying & self.may_reply),
            self.reading.eq(self.replying & ~state.resting),
            self.beat.eq(state.beat),
            self.status.eq(state.status),
            self.row.eq(state.row),
        ]
        with m.If(state.resting):
            m.d.comb += [following.rest.eq(state.rest - 1), following.resting.eq(state.rest != 1)]
        with m.If(step):
            self._run(m, state, following, data.View(encoding.call, calls.data))
        self._load(m, state, following)
        with m.If(self.reading):
            self._count_beat(m, state, following, len(program.outputs))
        with m.If(self.replying & self.release):
            fields = following.replying, following.resting, following.beat, following.status, following.last_group
            m.d.comb += [following.loading.eq(1), *(field.eq(0) for field in fields)]
        if self._wipes:
            self._wipe(m, state, following)
        return m

    def _load(self, m: Module, state: data.View, following: data.View) -> None:
        """A run begins as if on the last word of a call, which is not issued: that fetches its first word."""
        with m.If(state.loading):
            m.d.comb += [following.pace.eq(self._encoding.pace.const({"last": 1})), following.issuing.eq(0)]
            m.d.comb += [following.call.gap.eq(0), following.call.exit.eq(Exit.NEXT)]
        with m.If(self.load):
            m.d.comb += [following.last_group.eq(self.load_last), following.status.eq(self.load_status)]
            with m.If(self._count_beat(m, state, following, len(self._program.inputs))):
                m.d.comb += [following.loading.eq(0), following.running.eq(1), following.resting.eq(0)]

    def _run(self, m: Module, state: data.View, following: data.View, next_call: data.View) -> None:
        call, pace, loop = state.call, state.pace, self._program.loop
        m.d.comb += [
            following.rest.eq(Mux(pace.last, call.gap, pace.wait)),
            following.resting.eq(Mux(pace.last, call.gap.any(), pace.wait.any())),
            following.fetched.eq(state.to_fetch),
            following.to_fetch.eq(Mux(pace.last_but_one, call.successor, state.to_fetch + 1)),
            following.pace.eq(Mux(pace.last, 0, self.word.next_pace.as_value())),
            following.issuing.eq(1),
        ]
        with m.If(pace.last):
            m.d.comb += [following.call.eq(next_call), following.next_call.eq(state.next_call + 1)]
            with m.If(call.exit == Exit.REPLY):
                m.d.comb += [following.running.eq(0), following.replying.eq(1)]
                m.d.comb += [following.next_call.eq(0), following.to_fetch.eq(0)]
            if loop:
                with m.If((call.exit == Exit.GROUP) & ~state.last_group):
                    m.d.comb += [following.running.eq(0), following.loading.eq(1)]
                    m.d.comb += following.next_call.eq(loop.start)
                    m.d.comb += following.to_fetch.eq(self._program.calls[loop.start].address)

    def _count_beat(self, m: Module, state: data.View, following: data.View, beats: int) -> Value:
        """Count round the beats at a stream's pace, and say when the count wraps."""
        wraps, pause = state.beat == beats - 1, self._program.machine.beat_ticks - 1
        m.d.comb += following.beat.eq(Mux(wraps, 0, state.beat + 1))
        if pause:
            m.d.comb += [following.rest.eq(pause), following.resting.eq(1)]
        return wraps

    def _wipe(self, m: Module, state: data.View, following: data.View) -> None:
        """After a reply or a reset, a row a tick. A request takes over at once."""
        m.d.comb += self.wiping.eq(state.wiping & ~self.load)
        with m.If(state.wiping):
            m.d.comb += following.row.eq(state.row + 1)
            m.d.comb += following.wiping.eq(~self.load & (state.row != self._program.rows - 1))
        with m.Else():
            m.d.comb += following.row.eq(self._program.constant_rows)
            m.d.comb += following.wiping.eq(self.replying & self.release)


def _rom(m: Module, name: str, words: list[int], width: int) -> memory.ReadPort:
    # Quartus has no word for any block RAM. On a family without M20K blocks it warns, and chooses.
    attrs = {"rom_style": "block", "romstyle": "M20K"}
    m.submodules[name] = rom = memory.Memory(shape=width, depth=max(2, len(words)), init=words, attrs=attrs)
    return rom.read_port()
