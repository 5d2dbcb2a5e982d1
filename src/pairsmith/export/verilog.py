"""Verilog-2005 from a component, one module a file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from amaranth.lib import wiring

from pairsmith.export.interfaces import port_attributes
from pairsmith.export.netlist import convert
from pairsmith.export.netlist.hierarchy import HEADING, print_hierarchy
from pairsmith.export.netlist.module import Declaration, HdlModule, Process, wrap, wrap_choices
from pairsmith.export.netlist.statements import Assign, Case, If, Statement
from pairsmith.export.netlist.words import (
    Attributes,
    Concat,
    Constant,
    Memory,
    MemoryRead,
    Mux,
    Operator,
    Repeat,
    Slice,
    Table,
    Word,
)

# The design has no delay, but simulators object to a module without a timescale beside one that has it.
_TIMESCALE = "`timescale 1ns / 1ps"
# Yosys reads an `initial` block in time quadratic in the words that it sets.
_WORDS_IN_A_BLOCK = 64
# Verilator unrolls a loop up to 64 turns, and a large register file's copies then compile for minutes.
_WORDS_IN_A_SPARSE_BLOCK = 256
_LARGE_MEMORY_BITS = 1 << 15
# Yosys makes a ROM of a `case` of this many constants, and would put a large one in block RAM.
_SMALLEST_ROM = 8


def emit(top: wiring.Component, name: str) -> dict[str, str]:
    """The text of each file, in compile order. Every module's name begins with `name`."""
    design = convert(top, name)
    extra = port_attributes([port.name for port in design.ports])
    design.ports = [replace(p, attributes={**p.attributes, **extra.get(p.name, {})}) for p in design.ports]
    texts = print_hierarchy(design, lambda module: _Printer(module, name).text(), "//")
    return {f"{module}.v": text for module, text in texts.items()}


class _Printer:
    def __init__(self, module: HdlModule, top: str) -> None:
        self._module, self._names = module, module.names
        # The printer's own variables must not hide the top module. No other name ends in an underscore.
        self._sink, self._index = (f"{own}_" if own == top else own for own in ("unused", "word_index"))
        self._tables = {name for name, word in module.assignments if self._is_table(name, word)}

    def text(self) -> str:
        module = self._module
        ports = [self._declaration(port, "input " if port.is_input else "output ") for port in module.ports]
        logic = [
            *(list(lines) for _, lines in groupby(map(self._assignment, module.assignments), _table_apart)),
            *(list(self._process(clock, process)) for clock, process in module.processes.items()),
        ]
        sections = [
            [
                f"  localparam [{state.width - 1}:0] {name} = {_constant(state.value, state.width)};"
                for name, state in module.constants.items()
            ],
            _under("Registers", (f"{self._declaration(each)};" for each in module.signals if each.initial)),
            _under("Memories", (_memory(memory, name) for memory, name in module.memories.items())),
            _under(
                "Inlined, the contents of all copies would be one C++ function,"
                " which takes gigabytes to compile.",
                ["  /* verilator no_inline_module */"] if any(map(_is_large, module.memories)) else [],
            ),
            _under("Wires", (f"{self._declaration(each)};" for each in module.signals if not each.initial)),
            *logic,
            *([text] for text in self._submodules()),
            list(self._unread()),
            _under("Values at power-up", self._initial_values()),
            *(
                _under(f"The contents of {name}", _contents(memory, name, self._index))
                for memory, name in module.memories.items()
            ),
        ]
        body = "\n\n".join("\n".join(section) for section in sections if section)
        opening = f"{_TIMESCALE}\n\n{HEADING}\nmodule {module.name} (\n"
        return opening + ",\n".join(ports) + f"\n);\n{body}\nendmodule\n"

    def _declaration(self, signal: Declaration, direction: str = "") -> str:
        kind = "reg" if signal.initial or signal.name in self._tables else "wire"
        return f"{_attributes(signal.attributes)}  {direction}{kind} {_range(signal.width)}{signal.name}"

    def _initial_values(self) -> Iterator[str]:
        """Apart from the declarations, where Verilator's lint would take each for a mistake."""
        for signal in (*self._module.ports, *self._module.signals):
            if signal.initial:
                yield f"  initial {signal.name} = {self._word(signal.initial)};"

    def _submodules(self) -> Iterator[str]:
        for part in self._module.submodules:
            pins = zip(part.module.ports, part.connections, strict=True)
            connections = ",\n".join(f"    .{port.name}({signal})" for port, signal in pins)
            yield f"  {part.module.name} {part.label} (\n{connections}\n  );"

    def _unread(self) -> Iterator[str]:
        if self._module.unread:
            yield "  // Nothing needs these bits. Linters know a wire of this name, and synthesis drops it."
            bits = ", ".join(map(self._word, self._module.unread))
            yield wrap(f"wire {self._sink} = &{{1'b0, {bits}}};", 2)

    def _assignment(self, assignment: tuple[str, Word]) -> str:
        name, word = assignment
        if isinstance(word, Table) and name in self._tables:
            arms = [(keys, [Assign(word, row)]) for keys, row in word.arms()]
            case = Case(word.test, arms, [Assign(word, word.default)])
            return "\n".join(["  always @* begin", *self._case(case, "=", 4), "  end"])
        choices, defines = [], self._defines(name, word)
        while isinstance(word, Mux) and (defines or word not in self._names):
            choices.append(f"{self._operand(word.condition)} ? {self._operand(word.then)} :")
            defines, word = False, word.otherwise
        last = self._expression(word) if defines else self._word(word)
        return wrap_choices(f"assign {name} =", [*choices, f"{last};"], 2)

    def _defines(self, name: str, word: Word) -> bool:
        """Whether `name` is the word's own name, so that its assignment must spell the word out."""
        return bool(word.operands) and self._names.get(word) == name

    def _is_table(self, name: str, word: Word) -> bool:
        return isinstance(word, Table) and self._defines(name, word)

    def _process(self, clock: str, process: Process) -> Iterator[str]:
        lines = list(self._statements(process.statements, 4))
        for memory, write in process.writes:
            lane = _select(write.start, write.data.width) if write.data.width < memory.width else ""
            row = f"{self._module.memories[memory]}[{self._word(write.address)}]{lane}"
            lines.append(wrap(f"if ({self._word(write.enable)}) {row} <= {self._word(write.data)};", 4))
        if lines:
            yield from [f"  always @(posedge {clock}) begin", *lines, "  end"]
        if process.kept:
            # Yosys heeds the attribute on a process, and the vendors' tools on a declaration.
            yield from ["  (* keep *)", f"  always @(posedge {clock}) begin"]
            yield from [*self._statements(process.kept, 4), "  end"]

    def _statements(self, statements: Iterable[Statement], indent: int, sign: str = "<=") -> Iterator[str]:
        for statement in statements:
            if isinstance(statement, Assign):
                yield from self._guarded("", [statement], sign, indent)
            elif isinstance(statement, Case):
                yield from self._case(statement, sign, indent)
            else:
                yield from self._if(statement, indent)

    def _if(self, statement: If, indent: int) -> Iterator[str]:
        rest: Sequence[Statement] = [statement]
        lead = ""
        while len(rest) == 1 and isinstance(branch := rest[0], If):
            yield from self._guarded(f"{lead}if ({self._word(branch.condition)})", branch.then, "<=", indent)
            lead, rest = "else ", branch.otherwise
        if rest:
            yield from self._guarded("else", rest, "<=", indent)

    def _case(self, case: Case, sign: str, indent: int) -> Iterator[str]:
        if _would_be_a_rom(case):
            yield " " * indent + "(* logic_block *)"
        yield wrap(f"case ({self._word(case.test)})", indent)
        for keys, body in case.arms:
            yield from self._guarded(", ".join(map(self._word, keys)) + ":", body, sign, indent + 2)
        yield from self._guarded("default:", case.default, sign, indent + 2)
        yield " " * indent + "endcase"

    def _guarded(self, head: str, body: Sequence[Statement], sign: str, indent: int) -> Iterator[str]:
        if len(body) == 1 and isinstance(only := body[0], Assign):
            yield wrap(f"{head} {self._word(only.target)} {sign} {self._word(only.word)};", indent)
        elif not body:
            yield wrap(f"{head} begin end", indent)
        else:
            yield from [wrap(f"{head} begin", indent), *self._statements(body, indent + 2, sign)]
            yield " " * indent + "end"

    def _word(self, word: Word) -> str:
        return self._names.get(word) or self._expression(word)

    def _operand(self, word: Word) -> str:
        is_compound = isinstance(word, Mux) or (isinstance(word, Operator) and word.operator != "~")
        return self._names.get(word) or (
            f"({self._expression(word)})" if is_compound else self._expression(word)
        )

    def _expression(self, word: Word) -> str:
        match word:
            case Slice():
                return self._names[word.whole] + _select(word.start, word.width)
            case Operator():
                return self._operation(word)
            case Constant():
                return _constant(word.value, word.width)
            case Concat():
                return "{" + ", ".join(map(self._word, self._module.parts_of(word))) + "}"
            case Repeat():
                return f"{{{word.width}{{{self._word(word.bit)}}}}}"
            case Mux():
                condition, then = self._operand(word.condition), self._operand(word.then)
                return f"{condition} ? {then} : {self._word(word.otherwise)}"
            case MemoryRead():
                return f"{self._module.memories[word.memory]}[{self._word(word.address)}]"
        raise TypeError(word)

    def _operation(self, word: Operator) -> str:
        operator, a, b = word.operator, word.operands[0], word.operands[-1]
        if operator in ("~", "parity"):
            is_simple = a in self._names or not isinstance(a, Operator | Mux)
            return ("~" if operator == "~" else "^") + (self._word(a) if is_simple else f"({self._word(a)})")
        if operator == "signed>>":
            return f"$unsigned($signed({self._word(a)}) >>> {self._operand(b)})"
        if operator.startswith("signed"):
            return f"$signed({self._word(a)}) {operator.removeprefix('signed')} $signed({self._word(b)})"
        continues = isinstance(a, Operator) and a.operator == operator and operator in "&|^+-"
        return f"{self._word(a) if continues else self._operand(a)} {operator} {self._operand(b)}"


def _would_be_a_rom(case: Case) -> bool:
    bodies = [*(body for _, body in case.arms), case.default]
    return sum(len(keys) for keys, _ in case.arms) + 1 >= _SMALLEST_ROM and all(
        isinstance(each, Assign) and isinstance(each.word, Constant) for body in bodies for each in body
    )


def _table_apart(assignment: str) -> str:
    """A key that puts each table in a section of its own."""
    return assignment if assignment.startswith("  always") else ""


def _under(comment: str, lines: Iterable[str]) -> list[str]:
    section = list(lines)
    return [f"  // {comment}", *section] if section else []


def _memory(memory: Memory, name: str) -> str:
    return (
        f"{_attributes(memory.attributes)}  reg {_range(memory.width)}{name} [0:{len(memory.contents) - 1}];"
    )


def _is_large(memory: Memory) -> bool:
    return len(memory.contents) * memory.width > _LARGE_MEMORY_BITS


def _contents(memory: Memory, name: str, index: str) -> Iterator[str]:
    depth = len(memory.contents)
    is_large_and_sparse = _is_large(memory) and sum(map(bool, memory.contents)) <= _WORDS_IN_A_BLOCK
    size = _WORDS_IN_A_SPARSE_BLOCK if is_large_and_sparse else _WORDS_IN_A_BLOCK
    for first in range(0, depth, size):
        contents = memory.contents[first : first + size]
        cleared = is_large_and_sparse or not any(contents)
        yield from _initial(name, memory.width, first, contents, cleared, index)


def _initial(
    name: str, width: int, first: int, contents: Sequence[int], cleared: bool, index: str
) -> Iterator[str]:
    """If `cleared`, a loop over `index` writes the zeros."""
    if cleared:
        # No signal's name has two underscores in a row.
        yield f"  initial begin : {name}__from_{first}"
        yield f"    integer {index};"
        loop = f"{index} = {first}; {index} < {first + len(contents)}; {index} = {index} + 1"
        yield f"    for ({loop}) {name}[{index}] = {_constant(0, width)};"
    else:
        yield "  initial begin"
    for at, value in enumerate(contents, first):
        if value or not cleared:
            yield f"    {name}[{at}] = {_constant(value, width)};"
    yield "  end"


def _attributes(attributes: Attributes) -> str:
    values = {
        key: int(value) if isinstance(value, int) else f'"{value}"' for key, value in attributes.items()
    }
    return "".join(f"  (* {key} = {value} *)\n" for key, value in values.items())


def _constant(value: int, width: int) -> str:
    value &= (1 << width) - 1
    return f"1'b{value}" if width == 1 else f"{width}'d{value}" if value < 256 else f"{width}'h{value:x}"


def _range(width: int) -> str:
    return f"[{width - 1}:0] " if width > 1 else ""


def _select(start: int, width: int) -> str:
    return f"[{start + width - 1}:{start}]" if width > 1 else f"[{start}]"
