"""A compiled program: the contents of a processor's memories, and its exact timing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from pairsmith.compiler.machine import Machine, Slot
from pairsmith.formulas.stage import Label


class Register(NamedTuple):
    """An address: `offset` itself, or `offset` past the base of one of the running call's windows.

    The low bits of an address choose the bank, and the rest the row.
    """

    window: int | None = None
    offset: int = 0

    def address(self, bases: Sequence[int]) -> int:
        return self.offset + (0 if self.window is None else bases[self.window])


class Issue(NamedTuple):
    """What one lane does on one tick. Without an opcode it only reads, perhaps for the next tick's."""

    opcode: int
    reads: tuple[Register, ...]
    write: Register


class Word(NamedTuple):
    issues: tuple[Issue, ...]
    wait: int
    """Idle ticks after it."""
    last: bool
    """Whether it ends its routine. The call's gap then stands for `wait`."""


class Exit(IntEnum):
    """What follows a call."""

    NEXT = 0
    GROUP = 1
    """If the request has another group, take it and go back to the loop's first call."""
    REPLY = 2


class CallEntry(NamedTuple):
    label: Label
    address: int
    bases: tuple[int, ...]
    ticks: int
    """From its first word to the first word of the next call, gap included."""
    gap: int
    exit: Exit


@dataclass(frozen=True)
class Program:
    """A list of calls into a ROM of routines."""

    machine: Machine
    opcodes: tuple[tuple[Slot, ...], ...]
    """For each lane, what opcodes 1, 2, … mean."""
    words: tuple[Word, ...]
    calls: tuple[CallEntry, ...]
    loop: range
    """The calls that run once for each group. Empty if a request is always one group."""
    rows: int
    constant_rows: int
    """The first rows of every bank hold only constants. An idle port reads address 0, which holds zero."""
    constants: Mapping[int, int]
    """The words that registers start with, by address. Nothing overwrites them."""
    inputs: tuple[int, ...]
    """The addresses of a group, all in bank 0."""
    outputs: tuple[int, ...]
    has_status: bool
    """Whether the first output is a status."""
    busy: Mapping[str, float]
    """For each unit, the share of ticks on which it works, in a request of one group."""

    def body(self, call: CallEntry) -> Iterator[tuple[Word, int]]:
        """The words that a call runs, each with the ticks until the next."""
        for word in self.words[call.address :]:
            yield word, 1 + (call.gap if word.last else word.wait)
            if word.last:
                return

    def ticks(self, groups: int = 1) -> int:
        """From taking a request's first element to reading its reply's last, both counted."""
        replying = (len(self.outputs) - 1) * self.machine.beat_ticks + 1
        once = self.loading_ticks + sum(call.ticks for call in self.calls) + replying
        further = self.loading_ticks + sum(self.calls[index].ticks for index in self.loop)
        return once + (groups - 1) * further

    @property
    def loading_ticks(self) -> int:
        """From taking a group's first element to the first word, which takes a tick to fetch."""
        return (len(self.inputs) - 1) * self.machine.beat_ticks + 2

    def cycles(self, groups: int = 1) -> int:
        return self.ticks(groups) * self.machine.contexts

    @property
    def row_bits(self) -> int:
        return (self.rows - 1).bit_length()

    @property
    def address_bits(self) -> int:
        return self.machine.bank_bits + self.row_bits
