"""Steps each context through taking a group, running the calls, replying, and wiping its registers."""

from amaranth import Array, Cat, Const, Module, Mux, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.program import Program
from pairsmith.gateware.beat import STATUS_BITS
from pairsmith.gateware.delay import cut, wire
from pairsmith.gateware.processor.branches import follow_branches
from pairsmith.gateware.processor.context import beat_numbers, mode_ring, state_ring
from pairsmith.gateware.processor.encoding import Encoding
from pairsmith.gateware.processor.ring import ContextRing
from pairsmith.gateware.processor.word_format import RomImage
from pairsmith.gateware.rom import rom


class Sequencer(wiring.Component):
    """Steps each context through loading a request, running the calls of the program, replying and wiping.
    Every port is about the context whose turn it is. Request data enters only as a status, which is stored
    and given back.

    A ROM's address comes from a register, and its word goes to one.

    Members
    -------
    can_load : Out(1)
        The context would take a beat.
    load : In(1)
        The context takes a beat.
    load_last : In(1)
        That beat is its request's last.
    load_status : In(STATUS_BITS)
        The framing's status, which counts on the last beat.
    load_ends : In(1)
        That beat ends a head or a group. It counts only in a program with several operations.
    load_operation : In(range(operations))
        The place of the request's operation among the program's.
    issue : Out(1)
        The instruction is to run.
    instruction : Out(encoding.instruction)
        The word from the code ROM.
    call : Out(encoding.call)
        The call that the instruction is part of.
    item : Out(address_bits)
        The offset of the batch's item, by which the call's indexed windows move.
    may_reply : In(1)
        The context is the next to reply.
    replying : Out(1)
        The context is the next to reply, and has a reply.
    reading : Out(1)
        A beat of the reply is to be read. They are read in a circle until all have been taken.
    reply_taken : In(1)
        All of the reply's beats have been taken, so the replying context is free.
    beat : Out(beat_numbers)
        The number of the beat that is loaded or read.
    last : Out(1)
        The beat that is read is the reply's last.
    status : Out(STATUS_BITS)
        The status that came with the request.
    wiping : Out(1)
        A row is to be cleared in every bank. Only a core that wipes has it.
    wipe_row : Out(row_bits)
        The row to clear.
    """

    latency = "A run's first instruction issues two ticks after the beat that ends a head or a group."

    def __init__(self, program: Program, encoding: Encoding, wipes: bool) -> None:
        self._program, self._encoding, self._wipes = program, encoding, wipes
        super().__init__(
            {
                "can_load": Out(1),
                "load": In(1),
                "load_last": In(1),
                "load_status": In(STATUS_BITS),
                "load_ends": In(1),
                "load_operation": In(range(len(program.starts))),
                "issue": Out(1),
                "instruction": Out(encoding.instruction),
                "call": Out(encoding.call),
                "item": Out(program.address_bits),
                "may_reply": In(1),
                "replying": Out(1),
                "reading": Out(1),
                "reply_taken": In(1),
                "beat": Out(beat_numbers(program)),
                "last": Out(1),
                "status": Out(STATUS_BITS),
                "wiping": Out(int(wipes)),
                "wipe_row": Out(program.row_bits if wipes else 0),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        program, encoding = self._program, self._encoding
        mode, state = mode_ring(m, program), state_ring(m, program, encoding)
        if state.upcoming is None:
            # A lone context's instruction stays in the ROM's own register until it has run.
            address, enable, next_call = state.now.fetch_address, mode.now.steps, state.now.next_call
        else:
            address, enable, next_call = state.upcoming.fetched_address, Const(1), state.upcoming.next_call
        fetched_call = data.View(encoding.call, _read(m, encoding.call_rom, next_call))
        m.d.comb += [
            self.can_load.eq(mode.now.loading & ~mode.now.waiting),
            self.issue.eq(mode.now.steps & state.now.has_instruction),
            self.instruction.eq(Cat(_read(m, image, address, enable) for image in encoding.code_roms)),
            self.call.eq(state.now.call),
            self.last.eq(mode.now.is_last_beat),
            self.replying.eq(mode.now.replying & self.may_reply),
            self.reading.eq(cut(m, "reads", self.replying & ~mode.now.waiting)),
            self.beat.eq(mode.now.beat),
        ]
        self._step(m, mode, state)
        self._fetch(m, mode, state, wire(m, "fetched_call", fetched_call))
        self._count_beats(m, mode, state)
        self._keep_status(m, mode)
        if encoding.branches:
            m.d.comb += self.item.eq(follow_branches(m, program, encoding, mode, state, self.load_operation))
        # While a group loads, the call is an empty one, with nothing to wait for.
        with m.If(mode.now.loading):
            m.d.comb += [
                state.next.call.gap.eq(0),
                state.next.call.loads.eq(0),
                state.next.call.replies.eq(0),
                state.next.has_gap.eq(0),
                state.next.falls_through.eq(1),
                state.next.then_loads.eq(0),
                state.next.then_replies.eq(0),
            ]
        if self._wipes:
            self._wipe(m, mode, state)
        return m

    def _step(self, m: Module, mode: ContextRing, state: ContextRing) -> None:
        """Whether the next tick takes an instruction. Each test of several bits is made a tick ahead."""
        now, sequencing, gap = state.now, state.now.sequencing, state.now.call.gap
        steps, is_last, has_wait = mode.now.steps, sequencing.last, sequencing.has_wait
        ends_load = self.load_ends if self._program.dispatches else mode.now.is_last_beat
        starts_run = cut(m, "starts_run", self.load & ends_load)
        # The ROM's word and `starts_run` come late, so each meets all the rest in one LUT.
        resumes = wire(m, "resumes", ~steps & mode.now.running & now.wait_ends)
        continues = cut(m, "continues", steps & Mux(is_last, now.falls_through, ~has_wait) | resumes)
        continues_in_call = cut(m, "continues_in_call", steps & ~is_last & ~has_wait)
        resumes_at_last = cut(m, "resumes_at_last", resumes & is_last)
        has_next_beat = self.load & ~ends_load | self.reading & ~self.reply_taken
        waits_for_beat = cut(m, "waits_for_beat", (self._program.machine.beat_ticks > 1) & has_next_beat)
        reaches_last = continues_in_call & self.instruction.next_sequencing.last
        m.d.comb += [
            mode.next.steps.eq(continues | starts_run),
            mode.next.ends_call.eq(reaches_last | resumes_at_last | starts_run),
            state.next.has_gap.eq(gap.any()),
            state.next.falls_through.eq(~gap.any() & ~now.call.loads & ~now.call.replies),
        ]
        with m.If(steps):
            m.d.comb += [
                state.next.wait_left.eq(Mux(is_last, gap, sequencing.wait)),
                state.next.wait_ends.eq(Mux(is_last, gap == 1, sequencing.wait == 1)),
                mode.next.waiting.eq(Mux(is_last, now.has_gap, has_wait)),
            ]
        with m.Elif(mode.now.waiting):
            m.d.comb += [
                state.next.wait_left.eq(now.wait_left - 1),
                state.next.wait_ends.eq(now.wait_left == 2),
                mode.next.waiting.eq(~now.wait_ends),
            ]
        with m.Else():
            m.d.comb += [
                state.next.wait_left.eq(0),
                state.next.wait_ends.eq(1),
                mode.next.waiting.eq(waits_for_beat),
            ]
        with m.If(starts_run):
            m.d.comb += [mode.next.loading.eq(0), mode.next.running.eq(1)]
        with m.If(wire(m, "ends_run", mode.now.ends_call & (now.then_loads | now.then_replies))):
            m.d.comb += [
                mode.next.running.eq(0),
                mode.next.loading.eq(now.then_loads),
                mode.next.replying.eq(now.then_replies),
            ]

    def _fetch(self, m: Module, mode: ContextRing, state: ContextRing, fetched_call: data.View) -> None:
        """A run begins as if on the last word of a call, which is not issued: that fetches its first word."""
        now, next_sequencing = state.now, self.instruction.next_sequencing.as_value()
        # The ROM says when to stop, and the request what for. So no program can answer half a request.
        stops = now.call.replies | now.call.loads
        m.d.comb += state.next.then_replies.eq(stops & now.is_last_group)
        m.d.comb += state.next.then_loads.eq(stops & ~now.is_last_group)
        with m.If(mode.now.steps):
            following = Mux(now.sequencing.last_but_one, now.call.next_address, now.fetch_address + 1)
            m.d.comb += [
                state.next.fetched_address.eq(now.fetch_address),
                state.next.fetch_address.eq(following),
                state.next.sequencing.eq(Mux(now.sequencing.last, 0, next_sequencing)),
                state.next.has_instruction.eq(1),
            ]
        with m.If(mode.now.ends_call):
            m.d.comb += [state.next.call.eq(fetched_call), state.next.next_call.eq(now.next_call + 1)]
            # The run that follows the load fetches both again.
            with m.If(now.then_loads):
                m.d.comb += state.next.next_call.eq(now.next_call)
                m.d.comb += state.next.fetch_address.eq(now.fetch_address)
        with m.If(wire(m, "rewinds", mode.now.restarts | mode.now.replying)):
            m.d.comb += [state.next.next_call.eq(0), state.next.fetch_address.eq(0)]
        with m.If(mode.now.loading):
            m.d.comb += state.next.sequencing.eq(self._encoding.sequencing.const({"last": 1}))
            m.d.comb += state.next.has_instruction.eq(0)

    def _count_beats(self, m: Module, mode: ContextRing, state: ContextRing) -> None:
        """Count round the beats of a group or of a reply. The last is known from the last but one."""
        program, beat, loading = self._program, mode.now.beat, mode.now.loading
        replies = [len(start.outputs) for start in program.starts.values()]
        if program.dispatches:
            with m.If(loading):
                by_operation = Array(beats - 2 for beats in replies)
                m.d.comb += state.next.reply_last_but_one.eq(by_operation[self.load_operation])
            is_last = Mux(loading, self.load_ends, mode.now.is_last_beat)
            is_last_but_one = ~loading & (beat == state.now.reply_last_but_one)
        else:
            assert min(len(program.inputs), *replies) > 1, "a count's end is seen a beat ahead"
            is_last = mode.now.is_last_beat
            is_last_but_one = beat == Mux(loading, len(program.inputs) - 2, replies[0] - 2)
        next_beat = cut(m, "next_beat", Mux(is_last, 0, beat + 1)[: len(beat)])
        next_is_last = cut(m, "next_beat_is_last", is_last_but_one)
        ends_reply = cut(m, "ends_reply", self.replying & self.reply_taken)
        with m.If(wire(m, "moves_beat", self.load | self.reading)):
            m.d.comb += [mode.next.beat.eq(next_beat), mode.next.is_last_beat.eq(next_is_last)]
        with m.If(loading):
            m.d.comb += state.next.is_last_group.eq(self.load_last)
        m.d.comb += mode.next.restarts.eq(ends_reply)
        with m.If(ends_reply):
            m.d.comb += [
                mode.next.loading.eq(1),
                mode.next.replying.eq(0),
                mode.next.beat.eq(0),
                mode.next.is_last_beat.eq(0),
            ]

    def _keep_status(self, m: Module, mode: ContextRing) -> None:
        """It depends on a request's data, so it has a ring of its own, and steers nothing."""
        request = ContextRing(m, "request", {"status": STATUS_BITS}, self._program.machine.contexts)
        m.d.comb += self.status.eq(request.now.status)
        with m.If(mode.now.loading):
            m.d.comb += request.next.status.eq(self.load_status)

    def _wipe(self, m: Module, mode: ContextRing, state: ContextRing) -> None:
        """After a reply or a reset, a row a tick. A request takes over at once."""
        wiping, row = mode.now.wiping, state.now.wipe_row
        rows_remain = cut(m, "rows_remain", row != self._program.rows - 1)
        m.d.comb += [
            self.wiping.eq(wiping & ~self.load),
            self.wipe_row.eq(row),
            state.next.wipe_row.eq(Mux(wiping, row + 1, self._program.constant_rows)),
            mode.next.wiping.eq(~self.load & Mux(wiping, rows_remain, mode.now.restarts)),
        ]


def _read(m: Module, image: RomImage, address: Value, enable: Value | int = 1) -> Value:
    return rom(m, image.name, image.words, image.layout.size, address, enable, in_one_part=image.in_one_part)
