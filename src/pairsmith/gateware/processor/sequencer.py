"""Steps each context through taking a group, running the calls, replying, and wiping its registers."""

from collections.abc import Mapping
from itertools import pairwise

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.program import Exit, Program
from pairsmith.compiler.schedule import LEAST_WORDS
from pairsmith.gateware.beat import STATUS_BITS
from pairsmith.gateware.delay import cut
from pairsmith.gateware.processor.encoding import Encoding

_MODE = dict.fromkeys(
    ("loading", "running", "replying", "resting", "steps", "turns", "wraps", "released", "wiping"), 1
)
"""A context `steps` on a tick that takes a word, and `turns` if that ends a call. `beat` `wraps` next."""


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
        assert len(program.inputs) >= LEAST_WORDS, "the first call is fetched while a group loads"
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
        mode = _Ring(
            m, "mode", _MODE | {"beat": self._beat}, program.machine.contexts, {"loading": 1, "released": 1}
        )
        fields = {
            "rest": max(encoding.pace["wait"].width, encoding.call["gap"].width),
            **{"fetched": addresses, "to_fetch": addresses, "pace": encoding.pace},
            **{"call": encoding.call, "next_call": range(max(2, len(program.calls)))},
            **{"status": STATUS_BITS, "row": program.row_bits},
            **dict.fromkeys(
                (
                    "wakes",
                    "issuing",
                    "last_group",
                    "has_gap",
                    "goes_on",
                    "ends_group",
                    "ends_request",
                ),
                1,
            ),
        }
        state = _Ring(m, "state", fields, program.machine.contexts)
        code = _rom(m, "code", encoding.words(), encoding.word.size)
        calls = _rom(m, "calls", encoding.calls(), encoding.call.size)
        if state.upcoming is not None:
            m.d.comb += [code.addr.eq(state.upcoming.fetched), calls.addr.eq(state.upcoming.next_call)]
        else:
            # A lone context's word stays in the ROM's own register until it has run.
            m.d.comb += [
                code.addr.eq(state.now.to_fetch),
                code.en.eq(mode.now.steps),
                calls.addr.eq(state.now.next_call),
            ]
        m.d.comb += [
            self.can_load.eq(mode.now.loading & ~mode.now.resting),
            self.issue.eq(mode.now.steps & state.now.issuing),
            self.word.eq(code.data),
            self.bases.eq(state.now.call.bases),
            self.replying.eq(mode.now.replying & self.may_reply),
            self.reading.eq(cut(m, "reads", self.replying & ~mode.now.resting)),
            self.beat.eq(mode.now.beat),
            self.status.eq(state.now.status),
            self.row.eq(state.now.row),
        ]
        self._pace(m, mode, state)
        self._fetch(m, mode, state, data.View(encoding.call, calls.data))
        self._stream(m, mode, state)
        if self._wipes:
            self._wipe(m, mode, state)
        return m

    def _pace(self, m: Module, mode: "_Ring", state: "_Ring") -> None:
        """Whether the next tick is a step. Each test of several bits is made a tick ahead."""
        now, pace, gap = state.now, state.now.pace, state.now.call.gap
        pause = self._program.machine.beat_ticks > 1
        is_last_beat, following = mode.now.wraps, self.word.next_pace
        starts = cut(m, "starts", self.load & is_last_beat)
        # The ROM's word and `starts` come late, so each meets all the rest in one LUT.
        resumes = ~mode.now.steps & mode.now.running & now.wakes
        continues = cut(m, "continues", mode.now.steps & Mux(pace.last, now.goes_on, ~pace.waits) | resumes)
        hurries = cut(m, "hurries", mode.now.steps & ~pace.last & ~pace.waits)
        resumes_last = cut(m, "resumes_last", resumes & pace.last)
        pauses = cut(m, "pauses", pause & (self.load & ~is_last_beat | self.reading & ~self.release))
        m.d.comb += [
            mode.next.steps.eq(continues | starts),
            mode.next.turns.eq(hurries & following.last | resumes_last | starts),
            state.next.has_gap.eq(gap.any()),
            state.next.goes_on.eq(~gap.any() & ~self._ends_group(now) & (now.call.exit != Exit.REPLY)),
        ]
        with m.If(mode.now.steps):
            m.d.comb += [
                state.next.rest.eq(Mux(pace.last, gap, pace.wait)),
                mode.next.resting.eq(Mux(pace.last, now.has_gap, pace.waits)),
            ]
            m.d.comb += state.next.wakes.eq(Mux(pace.last, gap == 1, pace.wait == 1))
        with m.Elif(mode.now.resting):
            m.d.comb += [
                state.next.rest.eq(now.rest - 1),
                state.next.wakes.eq(now.rest == 2),
                mode.next.resting.eq(~now.wakes),
            ]
        with m.Else():
            m.d.comb += [state.next.wakes.eq(1), state.next.rest.eq(0)]
            m.d.comb += mode.next.resting.eq(pauses)
        with m.If(starts):
            m.d.comb += [mode.next.loading.eq(0), mode.next.running.eq(1)]
        with m.If(mode.now.turns & (now.ends_group | now.ends_request)):
            m.d.comb += [
                mode.next.running.eq(0),
                mode.next.loading.eq(now.ends_group),
                mode.next.replying.eq(now.ends_request),
            ]

    def _ends_group(self, state: data.View) -> Value:
        """Whether the running call is followed by another group."""
        return (state.call.exit == Exit.GROUP) & ~state.last_group & bool(self._program.loop)

    def _fetch(self, m: Module, mode: "_Ring", state: "_Ring", next_call: data.View) -> None:
        """A run begins as if on the last word of a call, which is not issued: that fetches its first word."""
        now, loop = state.now, self._program.loop
        m.d.comb += [
            state.next.ends_request.eq(now.call.exit == Exit.REPLY),
            state.next.ends_group.eq(self._ends_group(now)),
        ]
        with m.If(mode.now.steps):
            m.d.comb += [
                state.next.fetched.eq(now.to_fetch),
                state.next.to_fetch.eq(Mux(now.pace.last_but_one, now.call.successor, now.to_fetch + 1)),
                state.next.pace.eq(Mux(now.pace.last, 0, self.word.next_pace.as_value())),
                state.next.issuing.eq(1),
            ]
        with m.If(mode.now.turns):
            m.d.comb += [state.next.call.eq(next_call), state.next.next_call.eq(now.next_call + 1)]
            with m.If(now.ends_group):
                address = self._program.calls[loop.start].address
                m.d.comb += [state.next.next_call.eq(loop.start), state.next.to_fetch.eq(address)]
        with m.If(mode.now.released):
            m.d.comb += [state.next.next_call.eq(0), state.next.to_fetch.eq(0)]
        with m.If(mode.now.loading):
            m.d.comb += [state.next.pace.eq(self._encoding.pace.const({"last": 1})), state.next.issuing.eq(0)]
            m.d.comb += [state.next.call.gap.eq(0), state.next.call.exit.eq(Exit.NEXT)]

    def _stream(self, m: Module, mode: "_Ring", state: "_Ring") -> None:
        """Count round the beats of a group or of a reply."""
        beat = mode.now.beat
        last_but_one = Mux(mode.now.loading, len(self._program.inputs) - 2, len(self._program.outputs) - 2)
        following = cut(m, "next_beat", Mux(mode.now.wraps, 0, beat + 1)[: len(beat)])
        will_wrap = cut(m, "will_wrap", beat == last_but_one)
        releases = cut(m, "releases", self.replying & self.release)
        with m.If(self.load | self.reading):
            m.d.comb += [mode.next.beat.eq(following), mode.next.wraps.eq(will_wrap)]
        with m.If(mode.now.loading):
            m.d.comb += [state.next.last_group.eq(self.load_last), state.next.status.eq(self.load_status)]
        m.d.comb += mode.next.released.eq(releases)
        with m.If(releases):
            m.d.comb += [
                mode.next.loading.eq(1),
                mode.next.replying.eq(0),
                mode.next.beat.eq(0),
                mode.next.wraps.eq(0),
            ]

    def _wipe(self, m: Module, mode: "_Ring", state: "_Ring") -> None:
        """After a reply or a reset, a row a tick. A request takes over at once."""
        wiping, row = mode.now.wiping, state.now.row
        rows_remain = cut(m, "rows_remain", row != self._program.rows - 1)
        m.d.comb += [
            self.wiping.eq(wiping & ~self.load),
            state.next.row.eq(Mux(wiping, row + 1, self._program.constant_rows)),
            mode.next.wiping.eq(~self.load & Mux(wiping, rows_remain, mode.now.released)),
        ]


class _Ring:
    """A register for each context. Without `initial` values they have no reset, which has too far to go."""

    def __init__(
        self,
        m: Module,
        name: str,
        fields: Mapping[str, object],
        contexts: int,
        initial: Mapping[str, int] | None = None,
    ) -> None:
        layout = data.StructLayout(fields)
        places = [
            Signal(layout, name=f"{name}_{i}", init=initial, reset_less=not initial) for i in range(contexts)
        ]
        # The others would become shift registers in LUTs, which are slow to enter and to leave.
        for place in (places[0], *places[-2:]) if contexts > 2 and not initial else ():
            place.as_value().attrs["keep"] = 1
        self.now, self.next = places[-1], Signal(layout, name=f"next_{name}")
        self.upcoming = places[-2] if places[1:] else None
        m.d.comb += self.next.eq(self.now)
        m.d.sync += [later.eq(earlier) for earlier, later in pairwise([self.next, *places])]


def _rom(m: Module, name: str, words: list[int], width: int) -> memory.ReadPort:
    # Quartus has no word for any block RAM. On a family without M20K blocks it warns, and chooses.
    attrs = {"rom_style": "block", "romstyle": "M20K"}
    m.submodules[name] = rom = memory.Memory(shape=width, depth=max(2, len(words)), init=words, attrs=attrs)
    return rom.read_port()
