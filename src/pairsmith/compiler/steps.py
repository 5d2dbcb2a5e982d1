"""A program as steps and loops over variables, before any of them has a register or a tick."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pairsmith.compiler.calls import Over
from pairsmith.compiler.graph import Block, Node, Source
from pairsmith.formulas.stage import Label


@dataclass(eq=False)
class Step:
    """One run of a block."""

    label: Label
    block: Block
    arguments: tuple[int, ...]
    results: tuple[int, ...]
    data: tuple[int, ...] = ()
    """The elements that the block loads."""


@dataclass(eq=False)
class Loop:
    over: Over
    count: int
    body: list["Item"]


@dataclass(eq=False)
class Subroutine:
    """The steps of a procedure. A caller copies into its parameters, and out of its results."""

    parameters: tuple[int, ...]
    body: list["Item"]
    results: tuple[int, ...]


Item = Step | Loop | Subroutine


class Entry(NamedTuple):
    """One operation. It starts once its head is loaded, or without one its first group."""

    head: int
    group: int
    body: list[Item]
    outputs: tuple[int, ...]


@dataclass
class Outline:
    """Variable i is the register of a head's or a group's beat i, for i below `beats`."""

    beats: int
    entries: dict[int, Entry] = field(default_factory=dict)
    """By code."""
    subroutines: list[Subroutine] = field(default_factory=list)
    arrays: set[int] = field(default_factory=set)
    """The variables of which each item of a batch has its own."""
    has_status: bool = False
    """Whether the first output of each entry is a status."""

    @property
    def steps(self) -> Iterator[Step]:
        for body in (
            *(each.body for each in self.entries.values()),
            *(each.body for each in self.subroutines),
        ):
            yield from steps_of(body)


def steps_of(items: Iterable[Item]) -> Iterator[Step]:
    """In order, with those of loops but not of subroutines."""
    for item in items:
        if isinstance(item, Step):
            yield item
        elif isinstance(item, Loop):
            yield from steps_of(item.body)


def copies(label: Label, pairs: Iterable[tuple[int, int]]) -> list[Step]:
    """The step, if any is needed, that copies from the first of each pair to the second, all at once."""
    if not (moves := [(source, target) for source, target in pairs if source != target]):
        return []
    block = Block(tuple(Node(Source.INPUT, (i,)) for i in range(len(moves))), tuple(range(len(moves))))
    sources, targets = zip(*moves, strict=True)
    return [Step(label._replace(routine="copies"), block, sources, targets)]
