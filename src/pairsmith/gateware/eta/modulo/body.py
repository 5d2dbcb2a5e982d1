"""One iteration of a loop, as operations that read this iteration's values or the last one's."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import Enum, IntEnum
from typing import Any, NamedTuple

from pairsmith.compiler.graph import Block, Source
from pairsmith.compiler.machine import Kind
from pairsmith.compiler.trace import centred, trace
from pairsmith.formulas.loop import Loop

XOR_TERMS = 4
"""In characteristic 2, a sum of this many terms costs no more than a sum of two."""


class Role(Enum):
    INPUT = "input"
    SUM = "adder"
    PRODUCT = "multiplier"
    POWER = "power"
    ROOT = "root"
    OUTPUT = "output"


class When(IntEnum):
    """The iterations of a request in which a read counts."""

    ALWAYS = 0
    FIRST = 1
    LATER = 2


class ValueRead(NamedTuple):
    """sign·value + offset, where the value is an operation's result from `distance` iterations ago."""

    value: int | None
    sign: int = 1
    offset: int = 0
    distance: int = 0
    when: When = When.ALWAYS

    def scaled(self, sign: int, offset: int = 0) -> "ValueRead":
        return self._replace(sign=self.sign * sign, offset=self.offset * sign + offset)


@dataclass(frozen=True)
class LoopOperation:
    """An operation. Each operand is the sum of its reads: one, or one for the first iteration and one for the
    later ones, or in characteristic 2 any number."""

    role: Role
    operands: tuple[tuple[ValueRead, ...], ...] = ()

    @property
    def reads(self) -> list[ValueRead]:
        return [read for operand in self.operands for read in operand]


Body = tuple[LoopOperation, ...]
"""The inputs come first. They, the outputs and the products are each in the order of the formulas."""


def trace_body(loop: Loop, inputs: int, characteristic: int) -> Body:
    def iteration(*elements: Any) -> tuple[Any, ...]:
        request, points, state = elements[:inputs], elements[inputs : 2 * inputs], elements[2 * inputs :]
        first = loop.begin(request, 0) + loop.seed(points)
        return first + loop.advance(points) + loop.step(state, points)

    states = len(trace(lambda *points: loop.seed(points), inputs, characteristic).outputs)
    block = trace(iteration, 2 * inputs + states, characteristic)
    ops = _close_loop(block, inputs, loop.results, characteristic)
    return compact(_fuse_sums(ops) if characteristic == 2 else ops)


def _carried(number: int) -> int:
    """What stands for a carried value until the loop is closed, and the reverse.

    It is negative, so that it is no operation's number.
    """
    return -1 - number


def _close_loop(block: Block, inputs: int, results: int, p: int) -> list[LoopOperation]:
    """Join each carried input of the block to the outputs that give its first and its next value."""
    ops = [LoopOperation(Role.INPUT)] * inputs
    # Each point gets a register of its own.
    ops += [LoopOperation(Role.SUM, ((ValueRead(_carried(position)),),)) for position in range(inputs)]
    values: list[ValueRead] = []
    for node in block.nodes:
        operands = [values[operand] for operand in node.operands]
        value = ValueRead(len(ops))
        if node.kind is Source.INPUT:
            (position,) = node.parameters
            value = ValueRead(position if position < 2 * inputs else _carried(position - inputs))
        elif node.kind is Source.CONSTANT:
            value = ValueRead(None, offset=node.parameters[0])
        elif node.kind is Kind.SUM:
            terms = [read.scaled(centred(k, p)) for k, read in zip(node.parameters, operands, strict=True)]
            offset = sum(term.offset for term in terms)
            terms = [term._replace(offset=0) for term in terms if term.value is not None]
            if len(terms) == 1:
                value = terms[0].scaled(1, offset)
            else:
                ops.append(LoopOperation(Role.SUM, ((terms[0].scaled(1, offset),), (terms[1],))))
        else:
            role = (
                Role.PRODUCT
                if node.kind is Kind.PRODUCT
                else {1: Role.POWER, -1: Role.ROOT}[node.parameters[0]]
            )
            ops.append(LoopOperation(role, tuple((read,) for read in operands)))
        values.append(value)

    outputs = [values[output] for output in block.outputs]
    firsts, nexts = outputs[: len(outputs) // 2], outputs[len(outputs) // 2 :]
    ops += [LoopOperation(Role.OUTPUT, ((read,),)) for read in nexts[inputs : inputs + results]]

    def resolve(read: ValueRead) -> tuple[ValueRead, ...]:
        if read.value is None or read.value >= 0:
            return (read,)
        first, later = (side[_carried(read.value)].scaled(read.sign, read.offset) for side in (firsts, nexts))
        return first._replace(when=When.FIRST), later._replace(distance=1, when=When.LATER)

    return [replace(op, operands=tuple(resolve(read) for (read,) in op.operands)) for op in ops]


def _fuse_sums(ops: list[LoopOperation]) -> list[LoopOperation]:
    """Fold each sum that only one other sum reads into that one."""
    uses = Counter(read.value for op in ops for read in op.reads)
    for index, op in enumerate(ops):
        operands = list(op.operands)
        for operand in op.operands if op.role is Role.SUM else ():
            read = operand[0]
            if read.value is None or read.distance or read.when or uses[read.value] > 1:
                continue
            inner = ops[read.value]
            if inner.role is Role.SUM and len(operands) + len(inner.operands) - 1 <= XOR_TERMS:
                operands.remove(operand)
                operands += [
                    tuple(part.scaled(1, read.offset) for part in inner.operands[0]),
                    *inner.operands[1:],
                ]
        ops[index] = replace(op, operands=tuple(operands))
    return ops


def needed_by(ops: list[LoopOperation], wanted: list[int]) -> list[int]:
    """These operations and all that they read, in this iteration or any before it."""
    found = list(wanted)
    for index in found:
        found += {read.value for read in ops[index].reads if read.value is not None} - set(found)
    return found


def compact(ops: list[LoopOperation]) -> Body:
    """Drop the operations that no output needs."""
    live = needed_by(ops, [i for i, op in enumerate(ops) if op.role in (Role.INPUT, Role.OUTPUT)])
    number: dict[int | None, int] = {old: new for new, old in enumerate(sorted(live))}
    return tuple(
        replace(
            ops[index],
            operands=tuple(
                tuple(read._replace(value=number.get(read.value)) for read in operand)
                for operand in ops[index].operands
            ),
        )
        for index in sorted(live)
    )
