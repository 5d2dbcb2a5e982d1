"""A scope as a module: what is declared, what it is called, and which expressions get a wire."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from pairsmith.export.netlist.module import Declaration, Module, Namer, Port, Process, Submodule, top_units
from pairsmith.export.netlist.routing import Routing
from pairsmith.export.netlist.scopes import Design, Scope
from pairsmith.export.netlist.words import (
    PRODUCTS,
    Constant,
    Mux,
    Net,
    Operation,
    Read,
    Slice,
    Word,
    cut,
    same,
)

_DEEPEST_EXPRESSION = 24


class Layout:
    """Lays out `scope`, a part of the module `top`. `ports` say of each net whether it enters.

    The result is `module`.
    """

    def __init__(
        self, top: str, design: Design, routing: Routing, scope: Scope, ports: dict[Net, bool]
    ) -> None:
        self.module = Module(scope.name if scope.parent is None else scope.kind)
        self._scope = scope
        self._wires = {net: word for net, word in scope.wires.items() if net in routing.live}
        self._registers = {net: parts for net, parts in scope.registers.items() if net in routing.live}
        self._wishes = design.clocking | scope.port_names
        self._namer = Namer(top_units(top))
        self._read: dict[str, int] = defaultdict(int)
        self._declared: list[Word] = []
        self.port_nets = [net for net in self._wishes if net in ports]
        self.port_nets += [net for net in ports if net not in self._wishes]
        parts = list(self._parts(top, design, routing))
        for name, module, nets in parts:
            for port, net in zip(module.ports, nets, strict=True):
                if net not in self._registers:
                    self._wishes.setdefault(net, f"{name}_{port.name}")
        for net in self.port_nets:
            member = self._wishes.get(net, net.name)
            self.module.ports.append(
                Port(**vars(self._declare(net, member)), member=member, is_input=ports[net])
            )
            self._read[self.module.names[net]] = 0 if ports[net] else -1
        for net in [*self._registers, *self._wires, *(net for _, _, nets in parts for net in nets)]:
            if net not in self.module.names:
                self.module.signals.append(self._declare(net, self._wishes.get(net, net.name)))
        for name, module, nets in parts:
            connections = [self.module.names[net] for net in nets]
            self.module.submodules.append(Submodule(self._namer(f"u_{name}"), module, connections))
            self._read |= {n: -1 for n, port in zip(connections, module.ports, strict=True) if port.is_input}
        self._place_expressions(design.clocks)
        self._read |= dict.fromkeys(self.module.processes, -1)
        self.module.unread = [part for word in self._declared for part in self._unread(word)]

    def _parts(self, top: str, design: Design, routing: Routing) -> Iterator[tuple[str, Module, list[Net]]]:
        for child in self._scope.children:
            if routing.ports[child]:
                layout = Layout(top, design, routing, child, routing.ports[child])
                yield child.name, layout.module, layout.port_nets
        for use in self._scope.uses:
            if use in routing.live:
                nets = use.inputs | use.outputs
                yield use.name, use.module, [nets[port.member] for port in use.module.ports]

    def _declare(self, word: Word, wish: str) -> Declaration:
        name = self.module.names[word] = self._namer(wish)
        self._declared.append(word)
        if not isinstance(word, Net):
            return Declaration(name, word.width, None, {})
        attributes = word.attributes if word in self._registers or word in self._wires else {}
        for_synthesis = {
            key: value for key, value in attributes.items() if not key.startswith(("enum_", "amaranth"))
        }
        return Declaration(name, word.width, word.initial if word in self._registers else None, for_synthesis)

    def _process(self, clock: Net) -> Process:
        return self.module.processes.setdefault(self.module.names[clock], Process())

    def _place_expressions(self, clocks: Mapping[Net, Net]) -> None:
        names = self.module.names
        for net, parts in self._registers.items():
            self._process(clocks[net]).updates += [(cut(net, at, word.width), word) for at, word in parts]
        updates = [update for process in self.module.processes.values() for update in process.updates]
        self._references: Counter[Word] = Counter()
        self._count([*self._wires.values(), *(word for _, word in updates)])
        for net, word in self._wires.items():
            if word.operands and not isinstance(word, Slice):
                names.setdefault(word, names[net])
        for net, word in self._wires.items():
            if names.get(word) == names[net] and word is not net:
                self._place_operands(word, names[net])
            else:
                self._place(word, names[net])
            self.module.assignments.append((names[net], word))
        for target, word in updates:
            self._place_update(target, word, names[target.whole if isinstance(target, Slice) else target])
        for memory, name in self.module.memories.items():
            for write in memory.writes:
                self._process(write.clock).writes.append((memory, write))
                for word in (write.enable, write.address, write.data):
                    self._place(word, name)

    def _place_update(self, target: Word, word: Word, owner: str) -> None:
        """Multiplexers are printed as `if`, in which a register that holds its value does not read it."""
        if isinstance(word, Mux) and self._references[word] == 1:
            self._place(word.condition, owner)
            self._place_update(target, word.then, owner)
            self._place_update(target, word.otherwise, owner)
        elif not same(word, target):
            self._place(word, owner)

    def _count(self, words: Iterable[Word]) -> None:
        """Count references, and twice those to a word that must have a name."""
        pending = list(words)
        while pending:
            word = pending.pop()
            self._references[word] += 1
            if self._references[word] > 1:
                continue
            pending += word.operands
            if isinstance(word, Slice):
                pending.append(word.whole)
            elif _is_product(word):
                # Verilog would compute a product, and its factors too, at the width of what surrounds it.
                self._references[word] += 1
                pending += [factor for factor in word.operands if isinstance(factor, Operation | Mux)]
            if isinstance(word, Read) and word.memory not in self.module.memories:
                self.module.memories[word.memory] = self._namer(word.memory.name, "_type")
                pending += [part for w in word.memory.writes for part in (w.enable, w.address, w.data)]

    def _place(self, word: Word, owner: str) -> int:
        """Note what a word reads, and give it a wire if it needs one. Returns its depth in print."""
        if isinstance(word, Constant):
            return 0
        whole, start = (word.whole, word.start) if isinstance(word, Slice) else (word, 0)
        if whole not in self.module.names:
            depth = self._place_operands(whole, owner)
            if self._references[whole] == 1 and depth < _DEEPEST_EXPRESSION:
                return depth
            self.module.signals.append(
                self._declare(whole, f"{owner}_{'product' if _is_product(whole) else 'term'}")
            )
            self.module.assignments.append((self.module.names[whole], whole))
        self._read[self.module.names[whole]] |= ((1 << word.width) - 1) << start
        return 0

    def _place_operands(self, word: Word, owner: str) -> int:
        return 1 + max([self._place(operand, owner) for operand in word.operands])

    def _unread(self, word: Word) -> Iterator[Word]:
        unread = ~self._read[self.module.names[word]] & ((1 << word.width) - 1)
        for run in re.finditer("1+", f"{unread:b}"[::-1]):
            yield word if len(run[0]) == word.width else Slice(word, run.start(), len(run[0]))


def _is_product(word: Word) -> bool:
    return isinstance(word, Operation) and word.operator in PRODUCTS
