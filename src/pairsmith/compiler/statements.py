"""A program as block calls and loops over variables, before any of them has a register or a tick."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pairsmith.compiler.calls import LoopKind
from pairsmith.compiler.graph import Block, Node, Source
from pairsmith.formulas.stage import Label

COPIES = "copies"
"""The name of the routines that the compiler adds to move values between registers."""


@dataclass(eq=False)
class BlockCall:
    """One call of a block. Its arguments and results are variables, by number."""

    label: Label
    block: Block
    arguments: tuple[int, ...]
    results: tuple[int, ...]
    data: tuple[int, ...] = ()
    """The elements that the block loads."""


@dataclass(eq=False)
class LoopStatement:
    kind: LoopKind
    count: int
    body: list["Statement"]


@dataclass(eq=False)
class Subroutine:
    """The statements of a procedure. A caller copies into its parameters, and out of its results."""

    label: Label
    parameters: tuple[int, ...]
    body: list["Statement"]
    results: tuple[int, ...]


Statement = BlockCall | LoopStatement | Subroutine


class EntryPoint(NamedTuple):
    """One operation. It starts once its head is loaded, or without one its first group."""

    head: int
    group: int
    body: list[Statement]
    outputs: tuple[int, ...]


@dataclass
class Outline:
    """Variable i is the register of a head's or a group's beat i, for i below `beats`."""

    beats: int
    entries: dict[int, EntryPoint] = field(default_factory=dict)
    """By code."""
    subroutines: list[Subroutine] = field(default_factory=list)
    arrays: set[int] = field(default_factory=set)
    """The variables of which each item of a batch has its own."""
    has_status: bool = False
    """Whether the first output of each entry is a status."""

    def is_beat(self, variable: int) -> bool:
        """Whether the request's next group overwrites it."""
        return variable < self.beats

    @property
    def block_calls(self) -> Iterator[BlockCall]:
        for body in (
            *(each.body for each in self.entries.values()),
            *(each.body for each in self.subroutines),
        ):
            yield from block_calls_of(body)


def block_calls_of(statements: Iterable[Statement]) -> Iterator[BlockCall]:
    """In order, with those of loops but not of subroutines."""
    for statement in statements:
        if isinstance(statement, BlockCall):
            yield statement
        elif isinstance(statement, LoopStatement):
            yield from block_calls_of(statement.body)


def copies(label: Label, pairs: Iterable[tuple[int, int]]) -> list[BlockCall]:
    """The call, if any is needed, that copies from the first of each pair to the second, all at once."""
    if not (moves := [(source, target) for source, target in pairs if source != target]):
        return []
    block = Block(tuple(Node(Source.INPUT, (i,)) for i in range(len(moves))), tuple(range(len(moves))))
    sources, targets = zip(*moves, strict=True)
    return [BlockCall(replace(label, routine=COPIES, origins=()), block, sources, targets)]
