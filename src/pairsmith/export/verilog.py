"""Verilog-2005 from a component, one module a file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from amaranth.lib import wiring

from pairsmith.export.interfaces import port_attributes
from pairsmith.export.netlist import convert
from pairsmith.export.netlist.module import Declaration, Module, Process, print_hierarchy, wrap
from pairsmith.export.netlist.words import (
    Attributes,
    Concat,
    Constant,
    Memory,
    Mux,
    Operation,
    Read,
    Repeat,
    Slice,
    Word,
    same,
)

# The design has no delay, but simulators object to a module without a timescale beside one that has it.
_TIMESCALE = "`timescale 1ns / 1ps"
# Yosys reads an `initial` block in time quadratic in the words that it sets.
_WORDS_IN_A_BLOCK = 64
# Verilator unrolls a loop up to 64 turns, and a large register file's copies then compile for minutes.
_WORDS_IN_A_SPARSE_BLOCK = 256
_LARGE_MEMORY_BITS = 1 << 15


def emit(top: wiring.Component, name: str) -> dict[str, str]:
    """The text of each file, in compile order. Every module's name begins with `name`."""
    design = convert(top, name)
    extra = port_attributes([port.name for port in design.ports])
    design.ports = [replace(p, attributes={**p.attributes, **extra.get(p.name, {})}) for p in design.ports]
    texts = print_hierarchy(design, lambda module: _Printer(module, name).text())
    return {f"{module}.v": text for module, text in texts.items()}


class _Printer:
    def __init__(self, module: Module, top: str) -> None:
        self._module, self._names = module, module.names
        # The printer's own variables must not hide the top module. No other name ends in an underscore.
        self._sink, self._index = (f"{own}_" if own == top else own for own in ("unused", "word_index"))

    def text(self) -> str:
        module = self._module
        ports = [_declaration(port, "input " if port.is_input else "output ") for port in module.ports]
        sections = [
            [f"{_declaration(signal)};" for signal in module.signals],
            list(self._initial_values()),
            *(list(_memory(memory, name, self._index)) for memory, name in module.memories.items()),
            [wrap(f"assign {name} = {self._value(name, word)};", 2) for name, word in module.assignments],
            *(list(self._process(clock, process)) for clock, process in module.processes.items()),
            *([text] for text in self._submodules()),
            list(self._unread()),
        ]
        body = "\n\n".join("\n".join(section) for section in sections if section)
        return f"{_TIMESCALE}\n\nmodule {module.name} (\n" + ",\n".join(ports) + f"\n);\n{body}\nendmodule\n"

    def _initial_values(self) -> Iterator[str]:
        """Apart from the declarations, where Verilator's lint would take each for a mistake."""
        for signal in (*self._module.ports, *self._module.signals):
            if signal.initial:
                yield f"  initial {signal.name} = {_constant(signal.initial.value, signal.width)};"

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

    def _process(self, clock: str, process: Process) -> Iterator[str]:
        kept = {
            signal.name
            for signal in (*self._module.ports, *self._module.signals)
            if "keep" in signal.attributes
        }
        lines: list[str] = []
        apart: list[str] = []
        for target, word in process.updates:
            name = self._names[target.whole if isinstance(target, Slice) else target]
            (apart if name in kept else lines).extend(self._update(target, word, 4))
        for memory, write in process.writes:
            lane = _select(write.start, write.data.width) if write.data.width < memory.width else ""
            row = f"{self._module.memories[memory]}[{self._word(write.address)}]{lane}"
            lines.append(wrap(f"if ({self._word(write.enable)}) {row} <= {self._word(write.data)};", 4))
        if lines:
            yield from [f"  always @(posedge {clock}) begin", *lines, "  end"]
        if apart:
            # Yosys heeds the attribute on a process, and the vendors' tools on a declaration.
            yield from ["  (* keep *)", f"  always @(posedge {clock}) begin", *apart, "  end"]

    def _update(self, target: Word, word: Word, indent: int) -> Iterator[str]:
        """A register's next value, with its multiplexers as `if` and no branch where it holds."""
        lead = ""
        while isinstance(word, Mux) and word not in self._names:
            head = f"{lead}if ({self._word(word.condition)})"
            if same(word.then, target) or (isinstance(word.then, Mux) and word.then not in self._names):
                yield wrap(f"{head} begin", indent)
                yield from self._update(target, word.then, indent + 2)
                yield " " * indent + "end"
            else:
                yield wrap(f"{head} {self._word(target)} <= {self._word(word.then)};", indent)
            lead, word = "else ", word.otherwise
        if not same(word, target):
            yield wrap(f"{lead}{self._word(target)} <= {self._word(word)};", indent)

    def _value(self, name: str, word: Word) -> str:
        return self._expression(word) if word.operands and self._names.get(word) == name else self._word(word)

    def _word(self, word: Word) -> str:
        return self._names.get(word) or self._expression(word)

    def _operand(self, word: Word) -> str:
        is_compound = isinstance(word, Mux) or (isinstance(word, Operation) and word.operator != "~")
        return self._names.get(word) or (
            f"({self._expression(word)})" if is_compound else self._expression(word)
        )

    def _expression(self, word: Word) -> str:
        match word:
            case Slice():
                return self._names[word.whole] + _select(word.start, word.width)
            case Operation():
                return self._operation(word)
            case Constant():
                return _constant(word.value, word.width)
            case Concat():
                return "{" + ", ".join(map(self._word, reversed(word.operands))) + "}"
            case Repeat():
                return f"{{{word.width}{{{self._word(word.bit)}}}}}"
            case Mux():
                condition, then = self._operand(word.condition), self._operand(word.then)
                return f"{condition} ? {then} : {self._word(word.otherwise)}"
            case Read():
                return f"{self._module.memories[word.memory]}[{self._word(word.address)}]"
        raise TypeError(word)

    def _operation(self, word: Operation) -> str:
        operator, a, b = word.operator, word.operands[0], word.operands[-1]
        if operator in ("~", "parity"):
            is_simple = a in self._names or not isinstance(a, Operation | Mux)
            return ("~" if operator == "~" else "^") + (self._word(a) if is_simple else f"({self._word(a)})")
        if operator == "signed>>":
            return f"$unsigned($signed({self._word(a)}) >>> {self._operand(b)})"
        if operator.startswith("signed"):
            return f"$signed({self._word(a)}) {operator.removeprefix('signed')} $signed({self._word(b)})"
        continues = isinstance(a, Operation) and a.operator == operator and operator in "&|^+-"
        return f"{self._word(a) if continues else self._operand(a)} {operator} {self._operand(b)}"


def _declaration(signal: Declaration, direction: str = "") -> str:
    kind = "reg" if signal.initial else "wire"
    return f"{_attributes(signal.attributes)}  {direction}{kind} {_range(signal.width)}{signal.name}"


def _memory(memory: Memory, name: str, index: str) -> Iterator[str]:
    depth = len(memory.contents)
    yield f"{_attributes(memory.attributes)}  reg {_range(memory.width)}{name} [0:{depth - 1}];"
    is_large_and_sparse = (
        depth * memory.width > _LARGE_MEMORY_BITS and sum(map(bool, memory.contents)) <= _WORDS_IN_A_BLOCK
    )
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
