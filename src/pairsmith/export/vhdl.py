"""VHDL-2008 from a component, one entity a file, cycle for cycle the Verilog.

A word of one bit is a `std_logic`, and any other a `std_logic_vector`.
"""

from collections.abc import Iterable, Iterator, Sequence

from amaranth.lib import wiring

from pairsmith.export.netlist import convert
from pairsmith.export.netlist.hierarchy import HEADING, print_hierarchy
from pairsmith.export.netlist.module import Declaration, HdlModule, Process, wrap, wrap_choices
from pairsmith.export.netlist.statements import Assign, Case, If, Statement, branch
from pairsmith.export.netlist.variables import process_variables
from pairsmith.export.netlist.words import (
    COMPARISONS,
    PRODUCTS,
    Attributes,
    Concat,
    Constant,
    Memory,
    MemoryRead,
    Mux,
    Net,
    Operator,
    Repeat,
    Slice,
    Table,
    Word,
)
from pairsmith.export.templates import render

_INFIX = {"&": "and", "|": "or", "^": "xor", "+": "+", "-": "-"}
_SHIFTS = {"<<": "shift_left", ">>": "shift_right"}
_SYMBOLS = {"==": "=", "!=": "/=", "%": "rem"}


def emit(top: wiring.Component, name: str) -> dict[str, str]:
    """The text of each file, in compile order. Every design unit's name begins with `name`."""
    support = f"{name}_support"
    texts = print_hierarchy(convert(top, name), lambda module: _Printer(module, support).text(), "--")
    texts = {support: render("support.vhd", package=support)} | texts
    return {f"{unit}.vhd": text for unit, text in texts.items()}


class _Printer:
    def __init__(self, module: HdlModule, support: str) -> None:
        self._module, self._names, self._support = module, module.names, support
        self._attributes_declared: set[str] = set()
        self._variables = dict.fromkeys(process_variables(module))

    def text(self) -> str:
        module = self._module
        ports = [
            f"    {port.name} : in {_type(port.width)}"
            if port.is_input
            else f"    {port.name} : out {_object(port)}"
            for port in module.ports
        ]
        sections = [
            [
                self._assignment(name, word)
                for name, word in module.assignments
                if name not in self._variables
            ],
            *(list(self._process(clock, process)) for clock, process in module.processes.items()),
            *([text] for text in self._submodules()),
        ]
        lines = [
            "library ieee;\nuse ieee.std_logic_1164.all;\nuse ieee.numeric_std.all;",
            f"use work.{self._support}.all;\n\n{HEADING}\nentity {module.name} is\n  port (",
            ";\n".join(ports),
            "  );",
            *self._signal_attributes(module.ports),
            f"end entity;\n\narchitecture rtl of {module.name} is",
            *(
                f"  constant {name} : {_type(state.width)} := {_literal(state.value, state.width)};"
                for name, state in module.constants.items()
            ),
            *self._signals("Registers", [signal for signal in module.signals if signal.initial]),
            *self._signals("Wires", [signal for signal in module.signals if not signal.initial]),
            *self._signal_attributes(module.signals),
            *(line for memory, name in module.memories.items() for line in self._memory(memory, name)),
            "begin",
            "\n\n".join("\n".join(section) for section in sections if section),
            "end architecture;\n",
        ]
        return "\n".join(lines)

    def _signals(self, comment: str, signals: Iterable[Declaration]) -> Iterator[str]:
        if signals := [signal for signal in signals if signal.name not in self._variables]:
            yield f"  -- {comment}"
        for signal in signals:
            state = self._names.get(signal.initial) if signal.initial else None
            yield f"  signal {signal.name} : {_object(signal, state)};"

    def _signal_attributes(self, signals: Iterable[Declaration]) -> Iterator[str]:
        for signal in signals:
            yield from self._attributes(signal.attributes, f"{signal.name} : signal")

    def _attributes(self, attributes: Attributes, target: str) -> Iterator[str]:
        for key, value in attributes.items():
            if key.lower() not in self._attributes_declared:
                self._attributes_declared.add(key.lower())
                yield f"  attribute {key} : string;"
            text = str(bool(value)).lower() if isinstance(value, int) and value in (0, 1) else value
            yield f'  attribute {key} of {target} is "{text}";'

    def _memory(self, memory: Memory, name: str) -> Iterator[str]:
        kind = "signal" if memory.writes else "constant"
        yield f"  type {name}_type is array (0 to {len(memory.contents) - 1}) of {_type(memory.width)};"
        yield f"  {kind} {name} : {name}_type := ("
        yield from (f"    {at} => {_literal(v, memory.width)}," for at, v in enumerate(memory.contents) if v)
        yield f"    others => {_literal(0, memory.width)});"
        yield from self._attributes(memory.attributes, f"{name} : {kind}")

    def _submodules(self) -> Iterator[str]:
        for part in self._module.submodules:
            pins = zip(part.module.ports, part.connections, strict=True)
            connections = ",\n".join(f"    {port.name} => {signal}" for port, signal in pins)
            yield f"  {part.label} : entity work.{part.module.name} port map (\n{connections}\n  );"

    def _assignment(self, name: str, word: Word) -> str:
        choices, defines = [], self._defines(name, word)
        if isinstance(word, Table) and defines:
            rows = [f"{self._word(row)} when {self._keys(keys)}," for keys, row in word.arms()]
            rows.append(f"{self._word(word.default)} when others;")
            head = wrap(f"with {self._word(word.test)} select {name} <=", 2)
            return "\n".join([head, *(wrap(row, 6) for row in rows)])
        while isinstance(word, Mux) and (defines or word not in self._names):
            choices.append(f"{self._word(word.then)} when {self._condition(word.condition)} else")
            defines, word = False, word.otherwise
        last = self._expression(word) if defines else self._word(word)
        return wrap_choices(f"{name} <=", [*choices, f"{last};"], 2)

    def _process(self, clock: str, process: Process) -> Iterator[str]:
        module = self._module
        words, widths = dict(module.assignments), {signal.name: signal.width for signal in module.signals}
        lines = [line for name in self._variables for line in self._variable(name, words[name])]
        lines += self._statements([*process.statements, *process.kept], 6)
        for memory, write in process.writes:
            lane = _select(write.start, write.data.width) if write.data.width < memory.width else ""
            row = f"{module.memories[memory]}(to_integer({self._number(write.address)})){lane}"
            lines.append(wrap(f"if {self._condition(write.enable)} then", 6))
            lines += [wrap(f"{row} <= {self._word(write.data)};", 8), "      end if;"]
        if lines:
            yield f"  process ({clock})"
            yield from (f"    variable {name} : {_type(widths[name])};" for name in self._variables)
            yield from [
                "  begin",
                f"    if rising_edge({clock}) then",
                *lines,
                "    end if;",
                "  end process;",
            ]

    def _variable(self, name: str, word: Word) -> Iterable[str]:
        if self._defines(name, word) and not isinstance(word, Mux | Table):
            return [wrap(f"{name} := {self._expression(word)};", 6)]
        update = Assign(Net(name, word.width), word)
        return self._statements(
            branch([update], lambda each: int(self._names.get(each, name) == name)), 6, name
        )

    def _statements(self, statements: Iterable[Statement], indent: int, variable: str = "") -> Iterator[str]:
        """They assign the `variable` if there is one, and else signals."""
        for statement in statements:
            if isinstance(statement, Assign):
                head = f"{variable} :=" if variable else f"{self._word(statement.target)} <="
                yield wrap(f"{head} {self._word(statement.word)};", indent)
            elif isinstance(statement, Case):
                yield from self._case(statement, indent, variable)
            else:
                yield from self._if(statement, indent, variable)

    def _if(self, statement: If, indent: int, variable: str) -> Iterator[str]:
        rest: Sequence[Statement] = [statement]
        keyword = "if"
        while len(rest) == 1 and isinstance(first := rest[0], If):
            yield wrap(f"{keyword} {self._condition(first.condition)} then", indent)
            yield from self._statements(first.then, indent + 2, variable)
            keyword, rest = "elsif", first.otherwise
        if rest:
            yield from [" " * indent + "else", *self._statements(rest, indent + 2, variable)]
        yield " " * indent + "end if;"

    def _case(self, case: Case, indent: int, variable: str) -> Iterator[str]:
        yield wrap(f"case {self._word(case.test)} is", indent)
        for keys, body in [*((self._keys(keys), body) for keys, body in case.arms), ("others", case.default)]:
            lines = list(self._statements(body, indent + 4, variable)) or ["null;"]
            if len(lines) == 1:
                yield wrap(f"when {keys} => {' '.join(lines[0].split())}", indent + 2)
            else:
                yield from [wrap(f"when {keys} =>", indent + 2), *lines]
        yield " " * indent + "end case;"

    def _keys(self, keys: Iterable[Word]) -> str:
        return " | ".join(map(self._word, keys))

    def _defines(self, name: str, word: Word) -> bool:
        """Whether `name` is the word's own name, so that its assignment must spell the word out."""
        return bool(word.operands) and self._names.get(word) == name

    def _word(self, word: Word) -> str:
        return self._names.get(word) or self._expression(word)

    def _operand(self, word: Word) -> str:
        is_compound = isinstance(word, Concat) or (
            isinstance(word, Operator) and word.operator in (*_INFIX, "~", "parity")
        )
        return f"({self._word(word)})" if is_compound and word not in self._names else self._word(word)

    def _typed(self, word: Word) -> str:
        """A word where nothing around it tells its type."""
        if word in self._names or isinstance(word, Slice):
            return self._word(word)
        return f"{'std_logic' if word.width == 1 else 'std_logic_vector'}'({self._word(word)})"

    def _number(self, word: Word, kind: str = "unsigned") -> str:
        if word.width == 1:
            return f"{kind}'(0 => {self._word(word)})"
        if isinstance(word, Constant):
            return f"{kind}'({self._word(word)})"
        return f"{kind}({self._typed(word)})"

    def _condition(self, word: Word) -> str:
        if isinstance(word, Operator) and word.operator in COMPARISONS and word not in self._names:
            return self._comparison(word)
        return f"{self._typed(word) if isinstance(word, Constant) else self._operand(word)} = '1'"

    def _comparison(self, word: Operator) -> str:
        if word.operator in ("==", "!="):
            return (
                f"{self._typed(word.operands[0])} {_SYMBOLS[word.operator]} {self._operand(word.operands[1])}"
            )
        return self._arithmetic(word)

    def _arithmetic(self, word: Operator) -> str:
        symbol = word.operator.removeprefix("signed")
        kind, (a, b) = "unsigned" if symbol == word.operator else "signed", word.operands
        if symbol in _SHIFTS:
            return f"{_SHIFTS[symbol]}({self._number(a, kind)}, to_integer({self._number(b)}))"
        return f"{self._number(a, kind)} {_SYMBOLS.get(symbol, symbol)} {self._number(b, kind)}"

    def _expression(self, word: Word) -> str:
        match word:
            case Slice():
                return self._names[word.whole] + _select(word.start, word.width)
            case Operator():
                return self._operation(word)
            case Constant():
                return _literal(word.value, word.width)
            case Concat():
                return " & ".join(map(self._operand, self._module.parts_of(word)))
            case Repeat():
                return f"fill({self._word(word.bit)}, {word.width})"
            case Mux():
                return f"mux({', '.join(map(self._word, word.operands))})"
            case MemoryRead():
                address, depth = self._number(word.address), len(word.memory.contents)
                index = (
                    f"to_integer({address})"
                    if depth == 1 << word.address.width
                    else f"word_at({address}, {depth})"
                )
                return f"{self._module.memories[word.memory]}({index})"
        raise TypeError(word)

    def _operation(self, word: Operator) -> str:
        operator, a, b = word.operator, word.operands[0], word.operands[-1]
        if operator in _INFIX:
            continues = isinstance(a, Operator) and a.operator == operator
            return f"{self._word(a) if continues else self._operand(a)} {_INFIX[operator]} {self._operand(b)}"
        if operator in ("~", "parity"):
            return f"not {self._operand(a)}" if operator == "~" else f"xor {self._typed(a)}"
        if operator in PRODUCTS:
            kind = "unsigned" if operator == "*" else "signed"
            return f"{kind}_product({self._word(a)}, {self._word(b)}, {word.width})"
        if operator in COMPARISONS:
            return f"flag({self._comparison(word)})"
        return f"std_logic_vector({self._arithmetic(word)})"


def _object(signal: Declaration, state: str | None = None) -> str:
    """Wires start at zero too, or numeric_std would warn of undefined bits before they settle."""
    initial = state or _literal(signal.initial.value if signal.initial else 0, signal.width)
    return f"{_type(signal.width)} := {initial}"


def _literal(value: int, width: int) -> str:
    value &= (1 << width) - 1
    return f"'{value}'" if width == 1 else f'"{value:0{width}b}"' if width <= 4 else f'{width}x"{value:x}"'


def _type(width: int) -> str:
    return f"std_logic_vector({width - 1} downto 0)" if width > 1 else "std_logic"


def _select(start: int, width: int) -> str:
    return f"({start + width - 1} downto {start})" if width > 1 else f"({start})"
