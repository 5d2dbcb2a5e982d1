"""What an instruction or a branch does, as text."""

from collections.abc import Iterable, Iterator, Sequence

from pairsmith.compiler.machine import Kind
from pairsmith.compiler.program import (
    INDEXED,
    Branch,
    Condition,
    Edge,
    InstructionWord,
    Program,
    RegisterName,
    Stop,
)
from pairsmith.formulas.element import Test

_IDLE_PORT = RegisterName()
_TESTS = {Test.FLAG: "{}", Test.NEGATIVE: "negative({})", Test.ODD: "odd({})"}
_IF_TRUE_AND_IF_FALSE = {
    Condition.GROUPS: ("if another group comes", "if no group comes"),
    Condition.ROOM: (
        "if another group comes and the batch has room",
        "if no group comes or the batch is full",
    ),
    Condition.ITEMS: ("if the batch has another item", "if the batch has no item"),
}


def expression(kind: Kind, parameters: Sequence[int], operands: Sequence[str]) -> str:
    """What an operation gives. The operand of a LOAD is its offset."""
    match kind:
        case Kind.SUM:
            return linear_combination(zip(parameters, operands, strict=True))
        case Kind.ROTATED_SUM:
            return expression(Kind.SUM, parameters, [*operands[:-1], f"u*{operands[-1]}"])
        case Kind.WHOLE_SUM:
            return f"integer({expression(Kind.SUM, parameters, operands)})"
        case Kind.PRODUCT:
            products = [f"{a}*{b}" for a, b in zip(operands[::2], operands[1::2], strict=True)]
            return expression(Kind.SUM, parameters, products)
        case Kind.SELECT:
            condition, if_so, if_not = operands
            return f"{if_so} if {_TESTS[Test(*parameters)].format(condition)} else {if_not}"
        case Kind.LOAD:
            return f"data[{operands[0]}]"
        case _:
            return f"{kind}({', '.join([*operands, *map(str, parameters)])})"


def linear_combination(terms: Iterable[tuple[int, str]]) -> str:
    """Such as `a - 2*b`."""
    text = "".join(
        f" {'-' if k < 0 else '+'} {'' if abs(k) == 1 else f'{abs(k)}*'}{name}" for k, name in terms if k
    )
    return f"-{text[3:]}" if text.startswith(" -") else text[3:] or "0"


def register_name(program: Program, register: RegisterName) -> str:
    if register.window is not None:
        return f"w{register.window}[{register.offset}]"
    is_constant = program.machine.row_of(register.offset) < program.constant_rows
    return f"{'c' if is_constant else 'r'}{register.offset}"


def base_name(base: int) -> str:
    return f"r{base & ~INDEXED}+item" if base & INDEXED else f"r{base}"


def routine_texts(program: Program, instructions: Iterable[InstructionWord]) -> Iterator[str]:
    """One for each instruction. An operation that reads over several is written out at the last of them."""
    units = program.machine.unit_names
    latest_reads: list[list[RegisterName]] = [[] for _ in program.opcodes]
    """For each lane, since its last operation, newest instruction first."""
    for instruction in instructions:
        parts = []
        for lane, (opcode, reads, write) in enumerate(instruction.issues):
            latest_reads[lane][:0] = reads
            if opcode:
                slot = program.opcodes[lane][opcode - 1]
                kind, read = slot.operation.kind, latest_reads[lane][: slot.operation.operands]
                operands = [str(r.offset) if kind is Kind.LOAD else register_name(program, r) for r in read]
                value = expression(kind, slot.operation.parameters, operands)
                parts.append(f"{units[lane, slot.unit]}: {register_name(program, write)} = {value}")
                latest_reads[lane].clear()
            elif early := [register_name(program, each) for each in reads if each != _IDLE_PORT]:
                parts.append(f"lane {lane}: read {', '.join(early)}")
        if instruction.last or instruction.wait:
            parts.append("end" if instruction.last else f"wait {instruction.wait}")
        yield " | ".join(parts) or "nop"


def branch_text(branch: Branch, is_dispatch: bool) -> str:
    """If the return `is_dispatch`, nothing has been called, and it goes where the request's code says."""
    jump = f"goto {branch.edge.call}"
    match branch.condition:
        case Condition.CALL:
            return ", ".join([*edge_actions(branch.edge), f"enter {branch.edge.call}"])
        case Condition.RETURN:
            return ", ".join([*edge_actions(branch.edge), "goto the operation" if is_dispatch else "return"])
        case Condition.COUNT:
            test = f"if counter {branch.counter} has not reached {branch.count}"
        case condition:
            test = _IF_TRUE_AND_IF_FALSE[condition][branch.negated]
    return f"{test}: {', '.join([*edge_actions(branch.edge), jump])}"


def edge_actions(edge: Edge) -> list[str]:
    """What happens between two calls."""
    stops = {Stop.NONE: [], Stop.LOAD: ["load a group"], Stop.REPLY: ["reply"]}
    return [f"wait {edge.gap}", *stops[edge.stop]] if edge.gap else stops[edge.stop]
