"""The script that the player benches follow, and the log that they print.

One script drives a core or a multiplier in any simulator. To the player, a multiplier is a stream whose
packets are one beat long: `b` above `a` goes in, and the product comes out.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from pairsmith.errors import Fault

WORD_BITS = 16
"""Data travels in words that a VHDL integer holds, however wide the ports are."""

_COMPLAINTS = {
    "@undefined": "an output is undefined",
    "@unstable": "the reply changed while it was stalled",
}
_LAPSES = {
    "@eager": "the design is ready during reset",
    "@lingering": "m_axis_tdata is not zero while m_axis_tvalid is low",
}


class Action(IntEnum):
    SEND = 0
    """Offer `data` until it is taken; `value` is tlast."""
    RESET = 1
    BLOCK = 2
    """Refuse replies for the next `value` cycles."""
    PATTERN = 3
    """From now on, take a reply's beat on cycle c if bit c mod 31 of `value` is set."""
    END = 4


@dataclass(frozen=True)
class Stimulus:
    """One line of a script: wait for `after` replies since the last reset, and `pause` cycles, then act."""

    action: Action
    value: int = 0
    data: int = 0
    after: int = 0
    pause: int = 0
    code: int = 0
    """The operation of a beat that is sent. The player finds it above tlast in `value`."""


def words(bits: int) -> int:
    return -(-bits // WORD_BITS)


def packet(beats: Sequence[int], after: int = 0, pauses: Iterable[int] = (), code: int = 0) -> list[Stimulus]:
    """The steps that send one request, with the given pauses before its first beats."""
    pause = iter(pauses)
    return [
        Stimulus(Action.SEND, int(count == len(beats)), beat, after, next(pause, 0), code)
        for count, beat in enumerate(beats, 1)
    ]


def script_text(steps: Iterable[Stimulus], bits: int) -> str:
    rows = []
    for step in steps:
        data = [step.data >> WORD_BITS * index & (1 << WORD_BITS) - 1 for index in range(words(bits))]
        value = step.value | step.code << 1
        rows.append(" ".join(map(str, [step.after, step.pause, int(step.action), value, *data])) + "\n")
    return "".join(rows)


@dataclass(frozen=True)
class ObservedReply:
    status: int
    elements: tuple[int, ...]
    first_cycle: int
    """When the first beat of its request went in."""
    last_cycle: int
    """When its own last beat came out."""


@dataclass
class Log:
    """Reads the player's lines as they come, and raises a fault at the first that breaks the protocol."""

    patience: int
    """The cycles without a beat going in or a reply ending that count as a hang."""
    replies: list[ObservedReply] = field(default_factory=list)
    """Those since the last reset."""
    lapses: set[str] = field(default_factory=set)
    """What the ports did wrong while no beat moved. The player tells of each kind once."""
    cycle: int = 0
    ended: bool = False
    _last_event: int = 0
    _starts: list[int] = field(default_factory=list)
    _in_request: bool = False
    _beats: list[tuple[int, int]] = field(default_factory=list)

    def read(self, line: str) -> None:
        tag, *fields = line.split()
        try:
            self.cycle, *values = map(int, fields)
        except ValueError:
            raise Fault(f"the simulator printed {line.strip()[:60]!r}") from None
        if tag in _COMPLAINTS:
            raise Fault(f"{_COMPLAINTS[tag]} on cycle {self.cycle}")
        if tag in _LAPSES:
            self.lapses.add(_LAPSES[tag])
        elif tag == "@reset":
            self.replies, self._starts, self._beats, self._in_request = [], [], [], False
            self._last_event = self.cycle
        elif tag == "@in":
            if not self._in_request:
                self._starts.append(self.cycle)
            self._in_request = not values[0]
            self._last_event = self.cycle
        elif tag == "@out":
            self._take_beat(*values)
        self.ended = tag == "@end"
        if self.cycle - self._last_event > self.patience:
            raise Fault(f"the design hangs: no reply ends between cycles {self._last_event} and {self.cycle}")

    def _take_beat(self, last: int, status: int, *data: int) -> None:
        if len(self.replies) == len(self._starts):
            raise Fault(f"a reply that nothing asked for comes on cycle {self.cycle}")
        self._beats.append((status, sum(word << WORD_BITS * index for index, word in enumerate(data))))
        if status != self._beats[0][0]:
            raise Fault(f"the status changes within a reply on cycle {self.cycle}")
        if last:
            elements = tuple(element for _, element in self._beats)
            self.replies.append(ObservedReply(status, elements, self._starts[len(self.replies)], self.cycle))
            self._beats, self._last_event = [], self.cycle
