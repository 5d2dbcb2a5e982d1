"""Steps each context through taking a group, running the calls, replying, and wiping its registers."""

from amaranth import Array, Cat, Const, Module, Mux, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.program import Program
from pairsmith.gateware.beat import STATUS_BITS
from pairsmith.gateware.delay import cut
from pairsmith.gateware.processor.branches import Branches
from pairsmith.gateware.processor.encoding import Encoding
from pairsmith.gateware.processor.ring import Ring
from pairsmith.gateware.processor.word_format import RomImage
from pairsmith.gateware.rom import rom

_MODE = dict.fromkeys(
    ("loading", "running", "replying", "resting", "steps", "turns", "wraps", "released", "wiping"), 1
)
"""A context `steps` on a tick that takes a word, and `turns` if that ends a call. `beat` `wraps` next."""


class Sequencer(wiring.Component):
    """One context's turn on each cycle. The states of the contexts go round a ring of registers.

    Every output is about the context whose turn it is. `can_load` says that it would take element `beat` of
    a group, and `load` that it does. With `issue`, `word` is to run as part of `call`, on the batch's item
    at `item`. With `reading`, element `beat` of its reply is to be read, which may be the `last`; it goes
    through them again and again, for as long as it is `replying`, until `release`. With `wiping`, `row` is to
    be cleared in every bank.

    Where the program dispatches, `load_ends` marks the last beat of a head or a group, and `load_operation`
    is the operation's place among the program's.

    A ROM's address comes from a register, and its word goes to one.
    """

    def __init__(self, program: Program, encoding: Encoding, wipes: bool) -> None:
        self._program, self._encoding, self._wipes = program, encoding, wipes
        self._replies = [len(start.outputs) for start in program.starts.values()]
        self._beat = range(max(2, len(program.inputs), *self._replies))
        super().__init__(
            {
                "can_load": Out(1),
                "load": In(1),
                "load_last": In(1),
                "load_status": In(STATUS_BITS),
                "load_ends": In(1),
                "load_operation": In(range(len(program.starts))),
                "issue": Out(1),
                "word": Out(encoding.instruction),
                "call": Out(encoding.call),
                "item": Out(program.address_bits),
                "may_reply": In(1),
                "replying": Out(1),
                "reading": Out(1),
                "release": In(1),
                "beat": Out(self._beat),
                "last": Out(1),
                "status": Out(STATUS_BITS),
                "wiping": Out(1),
                "row": Out(program.row_bits),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        program, encoding = self._program, self._encoding
        addresses = range(len(program.words))
        mode = Ring(
            m, "mode", _MODE | {"beat": self._beat}, program.machine.contexts, {"loading": 1, "released": 1}
        )
        fields = {
            "rest": max(encoding.sequencing["wait"].width, encoding.call["gap"].width),
            **{"fetched": addresses, "to_fetch": addresses, "sequencing": encoding.sequencing},
            **{"call": encoding.call, "next_call": encoding.target["call"].shape},
            "last_but_one": self._beat if program.dispatches else 0,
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
        state = Ring(m, "state", fields, program.machine.contexts)
        # A lone context's word stays in the ROM's own register until it has run.
        ahead = state.upcoming
        reading = (state.now.to_fetch, mode.now.steps) if ahead is None else (ahead.fetched, Const(1))
        next_call = (state.now if ahead is None else ahead).next_call
        calls = _read(m, encoding.call_rom, next_call)
        m.d.comb += [
            self.can_load.eq(mode.now.loading & ~mode.now.resting),
            self.issue.eq(mode.now.steps & state.now.issuing),
            self.word.eq(Cat(_read(m, image, *reading) for image in encoding.code_roms)),
            self.call.eq(state.now.call),
            self.last.eq(mode.now.wraps),
            self.replying.eq(mode.now.replying & self.may_reply),
            self.reading.eq(cut(m, "reads", self.replying & ~mode.now.resting)),
            self.beat.eq(mode.now.beat),
            self.status.eq(state.now.status),
            self.row.eq(state.now.row),
        ]
        self._step(m, mode, state)
        self._fetch(m, mode, state, data.View(encoding.call, calls))
        self._stream(m, mode, state)
        if encoding.branches:
            m.d.comb += self.item.eq(Branches(m, program, encoding, mode, state, self.load_operation).item)
        # While a group loads, the call is an empty one, with nothing to wait for.
        with m.If(mode.now.loading):
            m.d.comb += [
                field.eq(0) for field in (state.next.call.gap, state.next.call.loads, state.next.call.replies)
            ]
            m.d.comb += [
                field.eq(0) for field in (state.next.has_gap, state.next.ends_group, state.next.ends_request)
            ]
            m.d.comb += state.next.goes_on.eq(1)
        if self._wipes:
            self._wipe(m, mode, state)
        return m

    def _step(self, m: Module, mode: Ring, state: Ring) -> None:
        """Whether the next tick is a step. Each test of several bits is made a tick ahead."""
        now, sequencing, gap = state.now, state.now.sequencing, state.now.call.gap
        pause = self._program.machine.beat_ticks > 1
        is_last_beat = self.load_ends if self._program.dispatches else mode.now.wraps
        following = self.word.next_sequencing
        starts = cut(m, "starts", self.load & is_last_beat)
        # The ROM's word and `starts` come late, so each meets all the rest in one LUT.
        resumes = ~mode.now.steps & mode.now.running & now.wakes
        continues = cut(
            m, "continues", mode.now.steps & Mux(sequencing.last, now.goes_on, ~sequencing.has_wait) | resumes
        )
        hurries = cut(m, "hurries", mode.now.steps & ~sequencing.last & ~sequencing.has_wait)
        resumes_last = cut(m, "resumes_last", resumes & sequencing.last)
        pauses = cut(m, "pauses", pause & (self.load & ~is_last_beat | self.reading & ~self.release))
        m.d.comb += [
            mode.next.steps.eq(continues | starts),
            mode.next.turns.eq(hurries & following.last | resumes_last | starts),
            state.next.has_gap.eq(gap.any()),
            state.next.goes_on.eq(~gap.any() & ~now.call.loads & ~now.call.replies),
        ]
        with m.If(mode.now.steps):
            m.d.comb += [
                state.next.rest.eq(Mux(sequencing.last, gap, sequencing.wait)),
                mode.next.resting.eq(Mux(sequencing.last, now.has_gap, sequencing.has_wait)),
            ]
            m.d.comb += state.next.wakes.eq(Mux(sequencing.last, gap == 1, sequencing.wait == 1))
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

    def _fetch(self, m: Module, mode: Ring, state: Ring, next_call: data.View) -> None:
        """A run begins as if on the last word of a call, which is not issued: that fetches its first word."""
        now = state.now
        m.d.comb += [state.next.ends_request.eq(now.call.replies), state.next.ends_group.eq(now.call.loads)]
        with m.If(mode.now.steps):
            m.d.comb += [
                state.next.fetched.eq(now.to_fetch),
                state.next.to_fetch.eq(
                    Mux(now.sequencing.last_but_one, now.call.next_address, now.to_fetch + 1)
                ),
                state.next.sequencing.eq(Mux(now.sequencing.last, 0, self.word.next_sequencing.as_value())),
                state.next.issuing.eq(1),
            ]
        with m.If(mode.now.turns):
            m.d.comb += [state.next.call.eq(next_call), state.next.next_call.eq(now.next_call + 1)]
            # The run that follows the load fetches both again.
            with m.If(now.ends_group):
                m.d.comb += [state.next.next_call.eq(now.next_call), state.next.to_fetch.eq(now.to_fetch)]
        with m.If(mode.now.released | mode.now.replying):
            m.d.comb += [state.next.next_call.eq(0), state.next.to_fetch.eq(0)]
        with m.If(mode.now.loading):
            m.d.comb += [
                state.next.sequencing.eq(self._encoding.sequencing.const({"last": 1})),
                state.next.issuing.eq(0),
            ]

    def _stream(self, m: Module, mode: Ring, state: Ring) -> None:
        """Count round the beats of a group or of a reply."""
        beat = mode.now.beat
        wraps, replying = mode.now.wraps, self._replies[0] - 2
        if self._program.dispatches:
            wraps, replying = Mux(mode.now.loading, self.load_ends, wraps), state.now.last_but_one
            with m.If(mode.now.loading):
                lengths = Array(beats - 2 for beats in self._replies)
                m.d.comb += state.next.last_but_one.eq(lengths[self.load_operation])
            will_wrap = ~mode.now.loading & (beat == replying)
        else:
            assert min(len(self._program.inputs), *self._replies) > 1, "a count's end is seen a beat ahead"
            will_wrap = beat == Mux(mode.now.loading, len(self._program.inputs) - 2, replying)
        following = cut(m, "next_beat", Mux(wraps, 0, beat + 1)[: len(beat)])
        will_wrap = cut(m, "will_wrap", will_wrap)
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

    def _wipe(self, m: Module, mode: Ring, state: Ring) -> None:
        """After a reply or a reset, a row a tick. A request takes over at once."""
        wiping, row = mode.now.wiping, state.now.row
        rows_remain = cut(m, "rows_remain", row != self._program.rows - 1)
        m.d.comb += [
            self.wiping.eq(wiping & ~self.load),
            state.next.row.eq(Mux(wiping, row + 1, self._program.constant_rows)),
            mode.next.wiping.eq(~self.load & Mux(wiping, rows_remain, mode.now.released)),
        ]


def _read(m: Module, image: RomImage, address: Value, enable: Value | int = 1) -> Value:
    return rom(m, image.name, image.words, image.layout.size, address, enable, in_one_part=image.in_one_part)
