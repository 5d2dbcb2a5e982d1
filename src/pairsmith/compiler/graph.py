"""Dataflow graphs: what tracing makes and every later pass reads."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from pairsmith.compiler.machine import Kind


class Source(StrEnum):
    """A node that no operation of its own block computes."""

    INPUT = "input"
    """Its parameter is its position among the block's inputs."""
    CONSTANT = "constant"
    """Its parameter is its value."""
    WHOLE = "whole"
    """A constant that is a whole number, not an element."""
    OFFSET = "offset"
    """The operand of a LOAD. Its parameter is a place in the call's data."""
    RESULT = "result"
    """Its parameters are the number of a call and a position among that call's outputs."""


class Node(NamedTuple):
    kind: Kind | Source
    parameters: tuple[int, ...] = ()
    operands: tuple[int, ...] = ()
    """Indices of earlier nodes."""


class Block(NamedTuple):
    """Straight-line code. Blocks that compute the same thing in the same way are equal."""

    nodes: tuple[Node, ...]
    outputs: tuple[int, ...]


class DataflowGraph:
    """A growing list of nodes, in which equal nodes are one."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self._indices: dict[Node, int] = {}

    def add(self, kind: Kind | Source, parameters: Iterable[int] = (), operands: Iterable[int] = ()) -> int:
        node = Node(kind, tuple(parameters), tuple(operands))
        if node not in self._indices:
            self._indices[node] = len(self.nodes)
            self.nodes.append(node)
        return self._indices[node]


def ancestors(
    nodes: Sequence[Node], outputs: Iterable[int], stop: Callable[[int], bool] = lambda _: False
) -> list[int]:
    """The outputs and what they depend on, in order, looking no further than a node where `stop` holds."""
    found = set(outputs)
    pending = list(found)
    while pending:
        index = pending.pop()
        if not stop(index):
            fresh = set(nodes[index].operands) - found
            found |= fresh
            pending += fresh
    return sorted(found)


def prune(nodes: Sequence[Node], outputs: Sequence[int]) -> Block:
    """The block of `outputs`, without the nodes that none of them needs."""
    return extract(nodes, outputs, lambda _: False)[0]


def extract(
    nodes: Sequence[Node], outputs: Sequence[int], is_input: Callable[[int], bool]
) -> tuple[Block, list[int]]:
    """The block that computes `outputs` from nodes where `is_input` holds, and the ones that it reads."""
    inputs: list[int] = []
    kept: list[Node] = []
    renumbered: dict[int, int] = {}
    for index in ancestors(nodes, outputs, is_input):
        renumbered[index] = len(kept)
        if is_input(index):
            kept.append(Node(Source.INPUT, (len(inputs),)))
            inputs.append(index)
        else:
            node = nodes[index]
            kept.append(node._replace(operands=tuple(renumbered[operand] for operand in node.operands)))
    return Block(tuple(kept), tuple(renumbered[output] for output in outputs)), inputs
