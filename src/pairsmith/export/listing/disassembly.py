"""Decode the words of a processor's ROMs. Nothing here reads the instructions that the compiler made."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pairsmith.compiler.program import (
    INDEXED,
    Branch,
    Condition,
    Edge,
    InstructionWord,
    Issue,
    Program,
    RegisterName,
    Stop,
)
from pairsmith.gateware.processor.encoding import Encoding

_Fields = Mapping[str, int]
"""A word's fields by name. One that the program never needs has no bits, so it is absent and means zero."""


class DecodedCall(NamedTuple):
    address: int
    """That of its routine."""
    bases: tuple[int, ...]
    data: int
    onward: Edge
    branch: Branch | None
    """Its `count` is that of a counted loop only. The room of a batch is wired in."""


class Disassembly:
    """Of the words that the gateware's `Encoding` gives the ROMs."""

    def __init__(self, program: Program) -> None:
        self._program, self._encoding = program, Encoding(program)
        self.call_rom, self.code_roms = self._encoding.call_rom, self._encoding.code_roms
        self.calls = list(self._calls())
        self.instructions = list(self._instructions())

    def routine(self, address: int) -> range:
        """The addresses of the routine that starts here."""
        last = next(at for at in range(address, len(self.instructions)) if self.instructions[at].last)
        return range(address, last + 1)

    def _instructions(self) -> Iterator[InstructionWord]:
        lanes = self._program.machine.lanes
        words: list[dict[str, int]] = [{} for _ in self.code_roms[0].words]
        for rom in self.code_roms:
            for decoded, word in zip(words, rom.words, strict=True):
                decoded |= rom.decode(word)
        offset_bits = self.code_roms[0].fields["lane_0.write.offset"].width

        def register(fields: _Fields, name: str) -> RegisterName:
            window, offset = fields[f"{name}.window"], fields[f"{name}.offset"]
            if fields.get(f"{name}.is_windowed"):
                return RegisterName(window, offset)
            return RegisterName(None, window << offset_bits | offset)

        for before, fields in _with_predecessors(words):
            issues = (
                Issue(
                    fields[f"lane_{number}.opcode"],
                    tuple(register(fields, f"lane_{number}.reads.{port}") for port in range(lane.read_ports)),
                    register(fields, f"lane_{number}.write"),
                )
                for number, lane in enumerate(lanes)
            )
            wait, last = before["next_sequencing.wait"], before["next_sequencing.last"]
            yield InstructionWord(tuple(issues), wait, bool(last))

    def _calls(self) -> Iterator[DecodedCall]:
        words = list(map(self.call_rom.decode, self.call_rom.words))
        for number, (before, fields) in enumerate(_with_predecessors(words)):
            stop = Stop.REPLY if fields["replies"] else Stop.LOAD if fields["loads"] else Stop.NONE
            yield DecodedCall(
                address=before["next_address"],
                bases=tuple(self._base(fields, window) for window in range(self._encoding.windows)),
                data=fields.get("data", 0),
                onward=Edge(number + 1, fields["gap"], stop),
                branch=_branch(fields),
            )

    def _base(self, fields: _Fields, window: int) -> int:
        base = fields[f"bases.{window}"]
        if not fields.get(f"indexed.{window}"):
            return base
        # The ROM has the base of the item before the first.
        return INDEXED | (base + self._program.stride) % (1 << self._program.address_bits)


def _with_predecessors(words: Sequence[_Fields]) -> Iterator[tuple[_Fields, _Fields]]:
    """The fetch runs ahead, so a word holds some fields of the next, and the last those of the first."""
    return zip([words[-1], *words[:-1]], words, strict=True)


def _branch(fields: _Fields) -> Branch | None:
    condition = Condition(fields.get("branch.condition", 0))
    if condition is Condition.NEVER:
        return None
    stop = Stop.LOAD if fields["branch.loads"] else Stop.NONE
    return Branch(
        condition,
        Edge(fields["branch.target.call"], fields["branch.gap"], stop),
        negated=bool(fields.get("branch.negated")),
        count=fields.get("branch.last_count", 0) + 1,
        counter=fields.get("branch.counter", 0),
    )
