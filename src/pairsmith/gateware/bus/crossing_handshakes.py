"""The two handshakes that pass between unrelated clocks: one for beats, and one for resets.

No reset touches a flag that the other clock reads, as the other side would take the change for a message.
"""

from typing import NamedTuple

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.delay import wire
from pairsmith.gateware.link import Idle, hold


class Path(NamedTuple):
    """From a register on one clock to a register on the other, by their names within a handshake."""

    start: str
    end: str


def _synchronised(m: Module, flag: Signal, domain: str, stages: int = 2) -> Value:
    seen = Signal(name=f"{flag.name}_seen")
    m.submodules[f"{flag.name}_sync"] = FFSynchronizer(flag, seen, o_domain=domain, stages=stages)
    return seen


def _flag_paths(*flags: str) -> list[Path]:
    return [Path(flag, f"u_{flag}_sync/stage0") for flag in flags]


class BeatHandshake(wiring.Component):
    """Carries beats from one clock to another, one at a time. A beat is held still while a toggle announces
    it, and until another says that it was copied.

    READY and VALID come straight from registers. Both copies of a beat are cleared a cycle after it has left,
    which a FIFO's memory would not be. If it `hides`, the payload of `output` is zero on every cycle without
    VALID.

    Members
    -------
    input : In(beats)
        The beats, on the sender's clock.
    output : Out(beats)
        The same beats, on the receiver's clock.
    shut : In(1)
        Take no beat. On the sender's clock.
    mute : In(1)
        Announce no beat: one that is taken waits. On the sender's clock.
    drop : In(1)
        Lose a beat that has not been announced. On the sender's clock.
    flush : In(1)
        Lose every beat that arrives or waits at the output. On the receiver's clock.
    """

    latency = "Three or four cycles of each clock, until the next beat can be taken."

    PATHS = (Path("held", "copied"), *_flag_paths("sent", "taken"))

    def __init__(self, beats: stream.Signature, source: str, target: str, *, hides: bool = False) -> None:
        self._source, self._target, self._hides = source, target, hides
        controls = dict.fromkeys(("shut", "mute", "drop", "flush"), In(1))
        super().__init__({"input": In(beats), "output": Out(beats), **controls})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # One word without fields, as the constraints know it by one name. So is its copy.
        held = Signal(len(Value.cast(self.input.payload)), reset_less=True)
        sent = Signal(reset_less=True)
        taken = Signal(reset_less=True)
        self._send(m, held, sent, _synchronised(m, taken, self._source))
        self._receive(m, held, _synchronised(m, sent, self._target), taken)
        return m

    def _send(self, m: Module, held: Signal, sent: Signal, taken: Value) -> None:
        source, domain = self.input, self._source
        free = Signal(init=1, reset_less=True)
        unsent = Signal(reset_less=True)
        # `shut` may follow a reset at once, so it steers no word.
        offered = wire(m, "offered", source.valid & ~self.shut)
        is_due = wire(m, "is_due", (free & offered | unsent) & ~self.drop)
        stays_held = wire(m, "stays_held", Mux(free, offered, unsent | (sent != taken)))
        m.d.comb += source.ready.eq(free & ~self.shut)
        m.d[domain] += [free.eq(~stays_held), unsent.eq(is_due & self.mute)]
        m.d[domain] += sent.eq(sent ^ (is_due & ~self.mute))
        hold(
            m,
            "held",
            held,
            source.payload,
            stays_held,
            Idle.CLEARS,
            source.valid,
            domain=domain,
            reset_less=True,
        )

    def _receive(self, m: Module, held: Signal, sent: Value, taken: Signal) -> None:
        sink, domain = self.output, self._target
        copied = Signal.like(held)
        arrives = wire(m, "is_announced", sent != taken)
        stays_full = wire(m, "stays_full", Mux(sink.valid, ~sink.ready, arrives) & ~self.flush)
        m.d.comb += sink.payload.eq(copied)
        m.d[domain] += sink.valid.eq(stays_full)
        with m.If(~sink.valid):
            m.d[domain] += taken.eq(sent)
        if self._hides:
            is_shown, leaves = arrives & ~self.flush, sink.ready | self.flush
            hold(m, "copied", copied, held, stays_full, Idle.ZERO, is_shown, leaves, domain=domain)
        else:
            hold(m, "copied", copied, held, stays_full, Idle.CLEARS, arrives, domain=domain)


class ResetHandshake(wiring.Component):
    """Tells one clock's side of each reset on the other's, by a request and an answer in four phases.

    Let each side drop what arrives while it is `asking` or `told`, and send nothing then or while `ending`.
    Then every beat from before the reset is dropped, and none after it. The dropping may lag by a cycle.

    Members
    -------
    reset : In(1)
        The reset to tell of, on the sender's clock.
    asking : Out(1)
        High from the cycle after a reset until it has ended and the receiver has answered. On the sender's
        clock.
    ending : Out(1)
        High from the answer until the receiver is known to have finished. On the sender's clock.
    told : Out(1)
        High for at least three cycles for each reset. On the receiver's clock.
    """

    latency = "A few cycles of each clock, for each phase."

    PATHS = tuple(_flag_paths("request", "answer"))

    def __init__(self, source: str, target: str) -> None:
        self._source, self._target = source, target
        super().__init__({"reset": In(1), "asking": Out(1), "ending": Out(1), "told": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, target = m.d[self._source], m.d[self._target]
        waiting = Signal(reset_less=True)
        request = Signal(reset_less=True)
        answer = Signal(reset_less=True)
        target += answer.eq(_synchronised(m, request, self._target))
        # The target's last beat may leave on the answer's own edge. Two more stages keep the answer behind
        # it, even if the beat's toggle has the longer wire and its first stage settles the wrong way.
        answered = _synchronised(m, answer, self._source, stages=4)
        # A reset during the last phase must wait, or the old answer would pass for its own.
        source += waiting.eq((self.reset | waiting) & answered & ~request)
        source += request.eq(Mux(answered, request & self.reset, request | waiting | self.reset))
        m.d.comb += [self.asking.eq(waiting | request), self.ending.eq(answered), self.told.eq(answer)]
        return m
