"""The two handshakes that pass between unrelated clocks: one for beats, and one for resets.

No reset touches a flag that the other clock reads, as the other side would take the change for a message.
"""

from typing import NamedTuple

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out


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
    """Carries beats of `width` bits from the domain `source` to the domain `target`, one at a time.

    A beat is held still while a toggle announces it, and until another says that it was copied. That takes
    three or four cycles of each clock. Both registers are zero while they hold no beat, which a FIFO's memory
    would not be.

    While `mute`, in the source's domain, `input` takes nothing. While `flush`, in the target's, every beat
    that arrives or waits at `output` is dropped.
    """

    PATHS = (Path("held", "copied"), *_flag_paths("sent", "taken"))

    def __init__(self, width: int, source: str, target: str) -> None:
        self._source, self._target = source, target
        beats = stream.Signature(width)
        super().__init__({"input": In(beats), "mute": In(1), "output": Out(beats), "flush": In(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, target = m.d[self._source], m.d[self._target]
        sent = Signal(reset_less=True)
        taken = Signal(reset_less=True)
        held = Signal(len(self.input.payload), reset_less=True)
        copied = Signal(len(held))

        is_free = sent == _synchronised(m, taken, self._source)
        sends = self.input.valid & ~self.mute
        m.d.comb += self.input.ready.eq(is_free & ~self.mute)
        with m.If(is_free & ~sends):
            source += held.eq(0)
        with m.Elif(is_free):
            source += held.eq(self.input.payload)
        source += sent.eq(sent ^ (is_free & sends))

        announced = _synchronised(m, sent, self._target)
        stays_full = Mux(self.output.valid, ~self.output.ready, announced != taken) & ~self.flush
        m.d.comb += self.output.payload.eq(copied)
        target += self.output.valid.eq(stays_full)
        with m.If(~self.output.valid):
            target += taken.eq(announced)
        with m.If(~stays_full):
            target += copied.eq(0)
        with m.Elif(~self.output.valid):
            target += copied.eq(held)
        return m


class ResetHandshake(wiring.Component):
    """Tells the domain `target` of each `reset` in the domain `source`, in four phases.

    `asking`, in the source's domain, is high from the cycle after a reset until it has ended and the target
    has answered. `told`, in the target's, is high for at least three cycles. `ending`, in the source's, stays
    high after `asking` until `told` is known to be low again.

    Let each side drop what arrives while it is `asking` or `told`, and send nothing then or while `ending`.
    Then every beat from before the reset is dropped, and none from after it.
    """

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
