"""A module as both languages print it: legal names, and nothing that is never read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from pairsmith.export.names import RESERVED_VERILOG, RESERVED_VHDL
from pairsmith.export.netlist.statements import Statement
from pairsmith.export.netlist.words import Attributes, Concat, Constant, Memory, MemoryWrite, Word
from pairsmith.gateware.description import Latency

# What else the printed text itself calls, which a signal of the same name would hide.
_LIBRARY_NAMES = """
    rtl std_logic_1164 numeric_std word_index unused keep
    ram_style rom_style ramstyle romstyle use_dsp no_rw_check async_reg
"""
_TAKEN = RESERVED_VERILOG | RESERVED_VHDL | frozenset(_LIBRARY_NAMES.split())
_LINE_LENGTH = 105


class Namer:
    """Gives names that are legal, and distinct, in Verilog and in VHDL."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._counts = {name.lower(): 1 for name in taken}

    def __call__(self, wish: str, companion: str = "") -> str:
        """A name like `wish`. It is free with the suffix `companion` too, and both are then taken."""
        stem = "_".join(re.findall("[A-Za-z0-9]+", wish)) or "value"
        stem = stem if stem[0].isalpha() else f"n{stem}"
        name = stem = f"{stem}_s" if stem.lower() in _TAKEN else stem
        while name.lower() in self._counts or name.lower() + companion in self._counts:
            self._counts[stem.lower()] = self._counts.get(stem.lower(), 1) + 1
            name = f"{stem}_{self._counts[stem.lower()]}"
        self._counts[name.lower()] = self._counts[name.lower() + companion] = 1
        return name


@dataclass(frozen=True)
class Declaration:
    name: str
    width: int
    initial: Constant | None
    """A register's value at power-up; None for a wire."""
    attributes: Attributes


@dataclass(frozen=True)
class Port(Declaration):
    member: tuple[str, str]
    """What the component calls it, and which field of that it is."""
    is_input: bool
    meaning: str
    far_ends: Sequence[str]
    """For a port that no component declares: the instance that drives it, or those that read it."""


@dataclass(frozen=True)
class Submodule:
    label: str
    module: "HdlModule"
    connections: list[str]
    """The signal on each of the module's ports."""


@dataclass(eq=False)
class Process:
    """What happens on one clock's edge."""

    statements: list[Statement] = field(default_factory=list)
    kept: list[Statement] = field(default_factory=list)
    """Those for the registers that synthesis must keep."""
    writes: list[tuple[Memory, MemoryWrite]] = field(default_factory=list)


@dataclass(eq=False)
class HdlModule:
    name: str
    kind: str
    path: Sequence[str]
    """The names of its instance and of those around it, innermost first."""
    owner_level: int
    """How far up that path the nearest component is."""
    job: str
    latency: Latency | None
    constants: dict[str, Constant] = field(default_factory=dict)
    ports: list[Port] = field(default_factory=list)
    signals: list[Declaration] = field(default_factory=list)
    memories: dict[Memory, str] = field(default_factory=dict)
    names: dict[Word, str] = field(default_factory=dict)
    """The nets, and the expressions that have a wire of their own. The others are printed in place."""
    assignments: list[tuple[str, Word]] = field(default_factory=list)
    processes: dict[str, Process] = field(default_factory=dict)
    """By the name of the clock."""
    submodules: list[Submodule] = field(default_factory=list)
    unread: list[Word] = field(default_factory=list)
    """Bits that nothing reads, of words that are needed."""

    def parts_of(self, word: Concat) -> Iterator[Word]:
        """Highest first, and without a concatenation inside another."""
        for part in reversed(word.operands):
            yield from self.parts_of(part) if isinstance(part, Concat) and part not in self.names else [part]

    def declared_names(self) -> list[str]:
        signals = [signal.name for signal in (*self.ports, *self.signals)]
        memories = [name + suffix for name in self.memories.values() for suffix in ("", "_type")]
        return [*signals, *self.constants, *memories, *(part.label for part in self.submodules)]


def top_units(top: str) -> list[str]:
    """The design units whose names follow from the top's alone. A signal of such a name would hide one."""
    return [top, f"{top}_bench", f"{top}_support", f"{top}_wrapper"]


def wrap(line: str, indent: int) -> str:
    """A statement, indented, and broken at spaces if it is long."""
    rows = re.findall(rf"\S.{{0,{max(_LINE_LENGTH - indent, 40)}}}(?= |$)|\S+", line)
    return " " * indent + ("\n" + " " * (indent + 4)).join(rows)


def wrap_choices(head: str, choices: Sequence[str], indent: int) -> str:
    """An assignment of one of several values: on one line if that fits, or else a line for each."""
    line = " ".join([head, *choices])
    if len(choices) == 1 or len(line) + indent <= _LINE_LENGTH:
        return wrap(line, indent)
    return "\n".join([wrap(head, indent), *(wrap(choice, indent + 4) for choice in choices)])
