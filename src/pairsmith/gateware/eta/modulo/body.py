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


class Read(NamedTuple):
    """sign·value + offset, where the value is an operation's result from `distance` iterations ago."""

    value: int | None
    sign: int = 1
    offset: int = 0
    distance: int = 0
    when: When = When.ALWAYS

    def scaled(self, sign: int, offset: int = 0) -> "Read":
        return self._replace(sign=self.sign * sign, offset=self.offset * sign + offset)


@dataclass(frozen=True)
class Step:
    """An operation. Each operand is the sum of its reads: one, or one for the first iteration and one for the
    later ones, or in characteristic 2 any number."""

    role: Role
    operands: tuple[tuple[Read, ...], ...] = ()

    @property
    def reads(self) -> list[Read]:
        return [read for operand in self.operands for read in operand]


Body = tuple[Step, ...]
"""The inputs come first. They, the outputs and the products are each in the order of the formulas."""


def trace_body(loop: Loop, inputs: int, characteristic: int) -> Body:
    def iteration(*elements: Any) -> tuple[Any, ...]:
        request, points, state = elements[:inputs], elements[inputs : 2 * inputs], elements[2 * inputs :]
        first = loop.begin(request, 0) + loop.seed(points)
        return first + loop.advance(points) + loop.step(state, points)

    states = len(trace(lambda *points: loop.seed(points), inputs, characteristic).outputs)
    block = trace(iteration, 2 * inputs + states, characteristic)
    steps = _close_loop(block, inputs, loop.results, characteristic)
    return compact(_fuse_sums(steps) if characteristic == 2 else steps)


def _close_loop(block: Block, inputs: int, results: int, p: int) -> list[Step]:
    """Join each carried input of the block to the outputs that give its first and its next value."""
    steps = [Step(Role.INPUT)] * inputs
    # Until all outputs are known, ~i stands for carried value i. Each point gets a register of its own.
    steps += [Step(Role.SUM, ((Read(~position),),)) for position in range(inputs)]
    values: list[Read] = []
    for node in block.nodes:
        operands = [values[operand] for operand in node.operands]
        value = Read(len(steps))
        if node.kind is Source.INPUT:
            (position,) = node.parameters
            value = Read(position if position < 2 * inputs else ~(position - inputs))
        elif node.kind is Source.CONSTANT:
            value = Read(None, offset=node.parameters[0])
        elif node.kind is Kind.SUM:
            terms = [read.scaled(centred(k, p)) for k, read in zip(node.parameters, operands, strict=True)]
            offset = sum(term.offset for term in terms)
            terms = [term._replace(offset=0) for term in terms if term.value is not None]
            if len(terms) == 1:
                value = terms[0].scaled(1, offset)
            else:
                steps.append(Step(Role.SUM, ((terms[0].scaled(1, offset),), (terms[1],))))
        else:
            role = (
                Role.PRODUCT
                if node.kind is Kind.PRODUCT
                else {1: Role.POWER, -1: Role.ROOT}[node.parameters[0]]
            )
            steps.append(Step(role, tuple((read,) for read in operands)))
        values.append(value)

    outputs = [values[output] for output in block.outputs]
    firsts, nexts = outputs[: len(outputs) // 2], outputs[len(outputs) // 2 :]
    steps += [Step(Role.OUTPUT, ((read,),)) for read in nexts[inputs : inputs + results]]

    def resolve(read: Read) -> tuple[Read, ...]:
        if read.value is None or read.value >= 0:
            return (read,)
        first, later = (side[~read.value].scaled(read.sign, read.offset) for side in (firsts, nexts))
        return first._replace(when=When.FIRST), later._replace(distance=1, when=When.LATER)

    return [replace(step, operands=tuple(resolve(read) for (read,) in step.operands)) for step in steps]


def _fuse_sums(steps: list[Step]) -> list[Step]:
    """Fold each sum that only one other sum reads into that one."""
    uses = Counter(read.value for step in steps for read in step.reads)
    for index, step in enumerate(steps):
        operands = list(step.operands)
        for operand in step.operands if step.role is Role.SUM else ():
            read = operand[0]
            if read.value is None or read.distance or read.when or uses[read.value] > 1:
                continue
            inner = steps[read.value]
            if inner.role is Role.SUM and len(operands) + len(inner.operands) - 1 <= XOR_TERMS:
                operands.remove(operand)
                operands += [
                    tuple(part.scaled(1, read.offset) for part in inner.operands[0]),
                    *inner.operands[1:],
                ]
        steps[index] = replace(step, operands=tuple(operands))
    return steps


def needed_by(steps: list[Step], wanted: list[int]) -> list[int]:
    """These steps and all that they read, in this iteration or any before it."""
    found = list(wanted)
    for index in found:
        found += {read.value for read in steps[index].reads if read.value is not None} - set(found)
    return found


def compact(steps: list[Step]) -> Body:
    """Drop the steps that no output needs."""
    live = needed_by(steps, [i for i, step in enumerate(steps) if step.role in (Role.INPUT, Role.OUTPUT)])
    number: dict[int | None, int] = {old: new for new, old in enumerate(sorted(live))}
    return tuple(
        replace(
            steps[index],
            operands=tuple(
                tuple(read._replace(value=number.get(read.value)) for read in operand)
                for operand in steps[index].operands
            ),
        )
        for index in sorted(live)
    )
