"""A module as both languages print it: legal names, and nothing that is never read."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from pairsmith.export.names import RESERVED_VERILOG, RESERVED_VHDL
from pairsmith.export.netlist.words import Attributes, Constant, Memory, MemoryWrite, Word

# What else the printed text itself calls, which a signal of the same name would hide.
_LIBRARY_NAMES = """
    rtl std_logic_1164 numeric_std word_index unused keep
    ram_style rom_style ramstyle romstyle use_dsp no_rw_check async_reg
"""
_TAKEN = RESERVED_VERILOG | RESERVED_VHDL | frozenset(_LIBRARY_NAMES.split())
_NAMELESS = "\0"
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
    member: str
    """What the component calls it."""
    is_input: bool


@dataclass(frozen=True)
class Submodule:
    label: str
    module: "Module"
    connections: list[str]
    """The signal on each of the module's ports."""


@dataclass
class Process:
    """What happens on one clock's edge."""

    updates: list[tuple[Word, Word]] = field(default_factory=list)
    """A register or a slice of one, and what it takes."""
    writes: list[tuple[Memory, MemoryWrite]] = field(default_factory=list)


@dataclass(eq=False)
class Module:
    name: str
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

    def declared_names(self) -> list[str]:
        signals = [signal.name for signal in (*self.ports, *self.signals)]
        memories = [name + suffix for name in self.memories.values() for suffix in ("", "_type")]
        return [*signals, *memories, *(part.label for part in self.submodules)]


def top_units(top: str) -> list[str]:
    """The design units whose names follow from the top's alone. A signal of such a name would hide one."""
    return [top, f"{top}_bench", f"{top}_support", f"{top}_wrapper"]


def print_hierarchy(top: Module, print_module: Callable[[Module], str]) -> dict[str, str]:
    """Each distinct module's name and text, children first. Modules with the same text become one."""
    below: dict[Module, None] = {}

    def list_children(parent: Module) -> None:
        for module in (submodule.module for submodule in parent.submodules):
            if module not in below:
                list_children(module)
                below[module] = None

    list_children(top)
    declared = [name for module in (top, *below) for name in module.declared_names()]
    namer = Namer([*top_units(top.name), *declared])
    names: dict[str, str] = {}
    for module in below:
        wish, module.name = module.name, _NAMELESS
        text = print_module(module)
        module.name = names[text] = names.get(text) or namer(f"{top.name}_{wish}")
    texts = {name: text.replace(_NAMELESS, name) for text, name in names.items()}
    return texts | {top.name: print_module(top)}


def wrap(line: str, indent: int) -> str:
    """A statement, indented, and broken at spaces if it is long."""
    rows = re.findall(rf"\S.{{0,{max(_LINE_LENGTH - indent, 40)}}}(?= |$)|\S+", line)
    return " " * indent + ("\n" + " " * (indent + 4)).join(rows)
