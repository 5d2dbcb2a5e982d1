"""A compiled program: the contents of a processor's memories, and its exact timing."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from pairsmith.compiler.machine import Machine, Slot
from pairsmith.formulas.stage import Label

READS_KEPT = 8
"""Of a lane's earlier reads, by whatever follows a program. No operation has more operands."""
INDEXED = 1 << 24
"""A bit above every real address. It marks an address or a base that moves with the item of a batch."""


class RegisterName(NamedTuple):
    """An address: `offset` itself, or `offset` past the base of one of the running call's windows."""

    window: int | None = None
    offset: int = 0

    def address(self, bases: Sequence[int]) -> int:
        return self.offset + (0 if self.window is None else bases[self.window])


class Issue(NamedTuple):
    """What one lane does on one tick. Without an opcode it only reads, perhaps for the next tick's."""

    opcode: int
    reads: tuple[RegisterName, ...]
    write: RegisterName


class InstructionWord(NamedTuple):
    issues: tuple[Issue, ...]
    wait: int
    """Idle ticks after it."""
    last: bool
    """Whether it ends its routine. The call's gap then stands for `wait`."""


class Stop(IntEnum):
    """What comes between two calls."""

    NONE = 0
    LOAD = 1
    """The request's next group."""
    REPLY = 2


class Edge(NamedTuple):
    """The way from one call to another."""

    call: int
    gap: int = 0
    stop: Stop = Stop.NONE


class Condition(IntEnum):
    """None depends on what a request holds, but for its length and its code."""

    NEVER = 0
    GROUPS = 1
    """The request has another group."""
    ROOM = 2
    """It has, and the batch has fewer than `count` items. The next call then makes one more."""
    ITEMS = 3
    """The batch has another item, which the next call then works on."""
    COUNT = 4
    """The loop has run fewer than `count` times."""
    CALL = 5
    """Always. The way onward is kept for RETURN."""
    RETURN = 6
    """Always, to the call that was kept. At first that is the operation's."""


@dataclass(frozen=True)
class Branch:
    condition: Condition
    edge: Edge
    negated: bool = False
    count: int = 0
    counter: int = 0


class CallEntry(NamedTuple):
    label: Label
    address: int
    bases: tuple[int, ...]
    data: int
    """The address in the data memory from which its loads count."""
    length: int
    """The ticks of its words."""
    onward: Edge
    branch: Branch | None


class CallRun(NamedTuple):
    """One run of a call."""

    call: CallEntry
    bases: tuple[int, ...]
    edge: Edge

    @property
    def ticks(self) -> int:
        return self.call.length + self.edge.gap


class OperationStart(NamedTuple):
    """Where an operation starts, the beats of its head and of a group, and the addresses of its reply."""

    call: int
    head: int
    group: int
    outputs: tuple[int, ...]


@dataclass(frozen=True)
class Program:
    """A list of calls into a ROM of routines. Where a method takes a `code`, that is an operation's."""

    machine: Machine
    opcodes: tuple[tuple[Slot, ...], ...]
    """For each lane, what opcodes 1, 2, … mean."""
    words: tuple[InstructionWord, ...]
    calls: tuple[CallEntry, ...]
    starts: Mapping[int, OperationStart]
    """By code."""
    procedures: Mapping[int, Label]
    """By first call."""
    rows: int
    constant_rows: int
    """The first rows of every bank hold only constants. An idle port reads address 0, which holds zero."""
    constants: Mapping[int, int]
    """The words that registers start with, by address. Nothing overwrites them."""
    data: tuple[int, ...]
    """The words of the data memory."""
    inputs: tuple[int, ...]
    """The addresses of a head's or a group's beats, in bank 0."""
    stride: int
    """From the addresses of one item of a batch to the next one's."""
    has_status: bool
    """Whether the first output is a status."""

    @property
    def dispatches(self) -> bool:
        """Whether it has several operations. Their replies are then at `inputs`."""
        return len(self.starts) > 1

    def path(self, groups: int = 1, code: int = 0) -> Iterator[CallRun]:
        """What the sequencer does for a request."""
        start = self.starts[code]
        unread = groups - (not start.head) if start.group else 0
        number, kept, counters = 0, start.call, Counter[int]()
        item = items = 0  # a batch's items count from 1, so 0 is outside any loop over them
        while True:
            call, edge = self.calls[number], self.calls[number].onward
            moved = (item - 1) * self.stride - INDEXED
            bases = tuple(base + moved if base & INDEXED else base for base in call.bases)
            if branch := call.branch:
                holds, target = True, branch.edge
                match branch.condition:
                    case Condition.GROUPS:
                        holds = unread > 0
                    case Condition.ROOM:
                        holds = unread > 0 and item < branch.count
                        items, item = item, item + 1 if holds else 0
                    case Condition.ITEMS:
                        holds = item < items
                        item = item + 1 if holds else 0
                    case Condition.COUNT:
                        counters[branch.counter] = (counters[branch.counter] + 1) % branch.count
                        holds = counters[branch.counter] > 0
                    case Condition.CALL:
                        kept = number + 1
                    case Condition.RETURN:
                        target = target._replace(call=kept)
                edge = target if holds != branch.negated else edge
            yield CallRun(call, bases, edge)
            if edge.stop is Stop.REPLY:
                return
            number, unread = edge.call, unread - (edge.stop is Stop.LOAD)

    def body(self, run: CallRun) -> Iterator[tuple[InstructionWord, int]]:
        """The words of a run, each with the ticks until the next."""
        for address in range(run.call.address, len(self.words)):
            word = self.words[address]
            yield word, 1 + (run.edge.gap if word.last else word.wait)
            if word.last:
                return

    def ticks(self, groups: int = 1, code: int = 0) -> int:
        """From taking a request's first element to reading its reply's last, both counted."""
        start = self.starts[code]
        replying = (len(start.outputs) - 1) * self.machine.beat_ticks + 1
        loading = self.loading_ticks(start.group)
        running = sum(run.ticks + loading * (run.edge.stop is Stop.LOAD) for run in self.path(groups, code))
        return self.loading_ticks(start.head or start.group) + running + replying

    def receiving_ticks(self, code: int) -> int:
        """From taking the first element of the shortest request to taking its last, both counted."""
        start = self.starts[code]
        ticks = self.loading_ticks(start.head or start.group) - 1
        if start.head and start.group:
            for run in self.path(code=code):
                ticks += run.ticks
                if run.edge.stop is Stop.LOAD:
                    return ticks + self.loading_ticks(start.group)
        return ticks

    def loading_ticks(self, beats: int) -> int:
        """From taking the first of some beats to the first word, which takes a tick to fetch."""
        return (beats - 1) * self.machine.beat_ticks + 2

    def cycles(self, groups: int = 1, code: int = 0) -> int:
        return self.ticks(groups, code) * self.machine.contexts

    @cached_property
    def work(self) -> dict[str, int]:
        return self.work_of(0)

    def work_of(self, code: int) -> dict[str, int]:
        """For each unit, the ticks on which it works in the shortest request."""
        worked: Counter[tuple[int, int]] = Counter()
        runs = list(self.path(code=code))
        times = Counter(run.call.address for run in runs)
        for run in {run.call.address: run for run in runs}.values():
            for word, _ in self.body(run):
                for lane, issue in enumerate(word.issues):
                    if issue.opcode:
                        slot = self.opcodes[lane][issue.opcode - 1]
                        worked[lane, slot.unit] += times[run.call.address] * slot.busy
        return {name: worked[place] for place, name in self.machine.unit_names.items()}

    @property
    def row_bits(self) -> int:
        return (self.rows - 1).bit_length()

    @property
    def address_bits(self) -> int:
        return self.machine.bank_bits + self.row_bits
