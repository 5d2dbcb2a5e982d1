"""A scope as a module: what is declared, what it is called, and which expressions get a wire."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pairsmith.export.netlist.connectivity import Connectivity
from pairsmith.export.netlist.module import Declaration, HdlModule, Namer, Port, Process, Submodule, top_units
from pairsmith.export.netlist.scopes import Elaboration, Scope
from pairsmith.export.netlist.statements import Assign, branch, words_read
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
    State,
    Table,
    Word,
    cut,
)

_DEEPEST_EXPRESSION = 24
_LONGEST_REPEATED = 3
"""Gates and wiring on this many signals read better in each place than under a name that says nothing."""
_GATES = frozenset("&|^~") | {"==", "!="}
_NOUNS = {
    **{"+": "sum", "-": "difference", "/": "quotient", "%": "remainder", "parity": "parity"},
    **{"&": "and", "|": "or", "^": "xor", "~": "not"},
    **dict.fromkeys(("<<", ">>", "signed>>"), "shifted"),
    **dict.fromkeys(PRODUCTS, "product"),
    **dict.fromkeys(COMPARISONS, "test"),
}


class _Child(NamedTuple):
    name: str
    module: HdlModule
    nets: list[Net]
    """The net on each of the module's ports."""
    members: Collection[Net]
    """Those of a component's own ports. The others only cross its border, and have names of their own."""


class ModuleBuilder:
    """Builds `module` from `scope`, a part of the design `top`. `ports` say of each net whether it enters."""

    def __init__(
        self, top: str, design: Elaboration, connectivity: Connectivity, scope: Scope, ports: dict[Net, bool]
    ) -> None:
        self._scope = scope
        self._wires = {net: word for net, word in scope.wires.items() if net in connectivity.live}
        self._registers = {net: parts for net, parts in scope.registers.items() if net in connectivity.live}
        self._wishes = design.clocking | {net: port + net.field for net, port in scope.port_names.items()}
        self._namer = Namer(top_units(top))
        self._read: dict[str, int] = defaultdict(int)
        self._declared: list[Word] = []
        self._must_name: set[Word] = set()
        self._states: dict[tuple[str, int, int], str] = {}
        self.port_nets = [net for net in self._wishes if net in ports]
        inferred = [net for net in ports if net not in self._wishes]
        self.port_nets += sorted(inferred, key=lambda net: (not ports[net], _naturally(net.signal)))
        self.module = _empty_module(top, scope, is_clocked=any(net in ports for net in design.clocking))
        for net in self.port_nets:
            declaration = self._declare(net, self._wishes.get(net, net.name))
            member = scope.port_names.get(net, net.signal), net.field
            meaning, far_ends = design.meaning(scope, net), connectivity.far_ends(scope, net)
            port = Port(
                **vars(declaration), member=member, is_input=ports[net], meaning=meaning, far_ends=far_ends
            )
            self.module.ports.append(port)
            self._read[declaration.name] = 0 if ports[net] else -1
        self._connect(list(self._children(top, design, connectivity)))
        self._place_expressions(design.clocks)
        self._read |= dict.fromkeys(self.module.processes, -1)
        states = sorted(self._states.items(), key=lambda each: (each[0][0].partition("_")[0], each[0][1]))
        self.module.constants = {name: Constant(value, width) for (_, value, width), name in states}
        self.module.unread = [part for word in self._declared for part in self._unread(word)]

    def _children(self, top: str, design: Elaboration, connectivity: Connectivity) -> Iterator[_Child]:
        for child in self._scope.children:
            if connectivity.ports[child]:
                builder = ModuleBuilder(top, design, connectivity, child, connectivity.ports[child])
                yield _Child(child.name, builder.module, builder.port_nets, child.port_names)
        for use in self._scope.uses:
            if use in connectivity.live:
                nets = use.inputs | use.outputs
                pins = [nets[port.member] for port in use.module.ports]
                yield _Child(use.name, use.module, pins, set(pins))

    def _connect(self, children: Sequence[_Child]) -> None:
        """Declare the nets, and put the children on them."""
        names = self.module.names
        pins = [
            (child, *pin) for child in children for pin in zip(child.module.ports, child.nets, strict=True)
        ]
        nets = dict.fromkeys([*self._registers, *self._wires, *(net for _, _, net in pins)])
        namesakes = Counter(net.name for net in nets)
        # A component's port is named for the component, and first for one that drives it. Any other net keeps
        # its name, with its driver's before it if that is needed to tell it apart.
        for child, port, net in sorted(pins, key=lambda pin: pin[1].is_input):
            is_ambiguous = namesakes[net.name] > 1 and not port.is_input
            if net not in self._registers and (net in child.members or is_ambiguous):
                self._wishes.setdefault(net, f"{child.name}_{port.name.removeprefix(f'{child.name}_')}")
        copies = self._drop_copies({net: port.is_input for _, port, net in pins})
        for net in nets:
            if net not in names and net not in copies:
                self.module.signals.append(self._declare(net, self._wishes.get(net, net.name)))
        for copy, original in copies.items():
            while original in copies:
                original = copies[original]
            names[copy] = names[original]
        for child in children:
            self.module.submodules.append(
                Submodule(self._namer(f"u_{child.name}"), child.module, [names[n] for n in child.nets])
            )
        self._read |= {names[net]: -1 for _, port, net in pins if port.is_input}

    def _drop_copies(self, pins: Mapping[Net, bool]) -> dict[Net, Net]:
        """Drop the wires that only pass a net to a child, or a child's output on to a port.

        `pins` say of a child's net whether it enters. Returns, for each net dropped, the one in its place.
        """
        ports, copies = set(self.port_nets), {}
        for net, word in list(self._wires.items()):
            if not isinstance(word, Net) or self._attributes(net):
                continue
            if pins.get(net) and net not in ports:
                copies[net] = word
            elif net in ports and pins.get(word) is False and word not in ports and word not in copies:
                copies[word] = net
            else:
                continue
            del self._wires[net]
        return copies

    def _attributes(self, net: Net) -> Attributes:
        attributes = net.attributes if net in self._registers or net in self._wires else {}
        return {key: value for key, value in attributes.items() if not key.startswith(("enum_", "amaranth"))}

    def _declare(self, word: Word, wish: str) -> Declaration:
        name = self.module.names[word] = self._namer(wish)
        self._declared.append(word)
        if not isinstance(word, Net):
            return Declaration(name, word.width, None, {})
        return Declaration(
            name, word.width, word.initial if word in self._registers else None, self._attributes(word)
        )

    def _process(self, clock: Net) -> Process:
        return self.module.processes.setdefault(self.module.names[clock], Process())

    def _place_expressions(self, clocks: Mapping[Net, Net]) -> None:
        names = self.module.names
        reads = self._write_processes(clocks)
        self._count([*self._wires.values(), *(word for word, _ in reads)])
        for net, word in self._wires.items():
            if word.operands and not isinstance(word, Slice):
                names.setdefault(word, names[net])
        for net, word in self._wires.items():
            if names.get(word) == names[net] and word.operands:
                self._place_operands(word, names[net])
            else:
                self._place(word, names[net])
            self.module.assignments.append((names[net], word))
        for word, target in reads:
            self._place(word, names[target.whole if isinstance(target, Slice) else target])
        for net in self._registers:
            self._place(net.initial, names[net])
        for memory, name in self.module.memories.items():
            for write in memory.writes:
                self._process(write.clock).writes.append((memory, write))
                for word in (write.enable, write.address, write.data):
                    self._place(word, name)

    def _write_processes(self, clocks: Mapping[Net, Net]) -> list[tuple[Word, Word]]:
        """Returns the words that they read, each with a register that it decides."""
        updates: dict[tuple[Process, bool], list[Assign]] = defaultdict(list)
        for net, parts in self._registers.items():
            key = self._process(clocks[net]), "keep" in net.attributes
            updates[key] += [Assign(cut(net, start, word.width), word) for start, word in parts]
        self._count([*self._wires.values(), *(each.word for group in updates.values() for each in group)])
        reads: list[tuple[Word, Word]] = []
        for (process, is_kept), group in updates.items():
            statements = branch(group, self._references.__getitem__)
            (process.kept if is_kept else process.statements).extend(statements)
            reads += words_read(statements)
        return reads

    def _count(self, words: Iterable[Word]) -> None:
        """Count the references to each word, and find those that must have a name."""
        self._references: Counter[Word] = Counter()
        memories: set[Memory] = set()
        pending = list(words)
        while pending:
            word = pending.pop()
            self._references[word] += 1
            if self._references[word] > 1:
                continue
            pending += word.operands
            if isinstance(word, Slice):
                self._must_name.add(word.whole)
            elif isinstance(word, Table):
                # VHDL must know the width of what a `case` tests, which a name tells it.
                self._must_name |= {word, word.test}
            elif isinstance(word, Operator) and word.operator in PRODUCTS:
                # Verilog would compute a product, and its factors too, at the width of what surrounds it.
                self._must_name |= {
                    word,
                    *(each for each in word.operands if isinstance(each, Operator | Mux)),
                }
            elif isinstance(word, MemoryRead) and word.memory not in memories:
                memories.add(word.memory)
                if word.memory not in self.module.memories:
                    self.module.memories[word.memory] = self._namer(word.memory.name, "_type")
                pending += [part for w in word.memory.writes for part in (w.enable, w.address, w.data)]

    def _place(self, word: Word, owner: str) -> int:
        """Note what a word reads, and give it a wire if it needs one. Returns its depth in print."""
        if isinstance(word, State):
            self._name_state(word)
        if isinstance(word, Constant):
            return 0
        whole, start = (word.whole, word.start) if isinstance(word, Slice) else (word, 0)
        if whole not in self.module.names:
            depth = self._place_operands(whole, owner)
            is_printed_once = self._references[whole] == 1 and depth < _DEEPEST_EXPRESSION
            if whole not in self._must_name and (is_printed_once or self._is_short(whole)):
                return depth
            self.module.signals.append(self._declare(whole, f"{owner}_{_noun(whole)}"))
            self.module.assignments.append((self.module.names[whole], whole))
        self._read[self.module.names[whole]] |= ((1 << word.width) - 1) << start
        return 0

    def _place_operands(self, word: Word, owner: str) -> int:
        keys = word.keys if isinstance(word, Table) else ()
        return 1 + max([self._place(operand, owner) for operand in (*word.operands, *keys)])

    def _is_short(self, word: Word) -> bool:
        signals, pending = 0, [word]
        while pending and signals <= _LONGEST_REPEATED:
            part = pending.pop()
            if isinstance(part, Slice) or part in self.module.names:
                signals += not isinstance(part, Constant)
            elif isinstance(part, Concat | Repeat) or (
                isinstance(part, Operator)
                and part.operator in _GATES
                and (part.width == 1 or part.operator == "~")
            ):
                pending += part.operands
            elif not isinstance(part, Constant):
                return False
        return signals <= _LONGEST_REPEATED

    def _name_state(self, state: State) -> None:
        key = state.name, state.value, state.width
        if key not in self._states:
            words = re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", state.name)
            self._states[key] = self._namer(words.upper())
        self.module.names[state] = self._states[key]

    def _unread(self, word: Word) -> Iterator[Word]:
        unread = ~self._read[self.module.names[word]] & ((1 << word.width) - 1)
        for run in re.finditer("1+", f"{unread:b}"[::-1]):
            yield word if len(run[0]) == word.width else Slice(word, run.start(), len(run[0]))


def _empty_module(top: str, scope: Scope, *, is_clocked: bool) -> HdlModule:
    lineage, description = scope.lineage(), scope.description
    path = [each.name for each in lineage if each.name != top or each.parent]
    owner_level = [each.is_component for each in lineage].index(True)
    latency = 0 if description.latency is None and not is_clocked else description.latency
    return HdlModule(scope.name, scope.kind, path, owner_level, description.job or "", latency)


def _noun(word: Word) -> str:
    """What a wire holds, after the name of the signal that it serves."""
    if isinstance(word, Operator):
        return "condition" if word.width == 1 and word.operator in "&|~" else _NOUNS[word.operator]
    return {Mux: "choice", Table: "table", MemoryRead: "word"}.get(type(word), "bits")


def _naturally(name: str) -> list[str | int]:
    """An order in which `c9` comes before `c10`."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", name))]
