"""Which parts of a design its outputs depend on, and the ports that carry nets between its scopes."""

from collections import defaultdict

from pairsmith.export.netlist.scopes import Elaboration, Scope, SharedInstance
from pairsmith.export.netlist.words import Memory, MemoryRead, Net, Word


class Connectivity:
    def __init__(self, design: Elaboration) -> None:
        self.live: set[Word | SharedInstance | Memory] = set()
        self.ports: dict[Scope, dict[Net, bool]] = defaultdict(dict)
        """The nets that cross each scope's border, and whether they enter."""
        self._design = design
        self._readers: dict[Net, dict[Scope, None]] = defaultdict(dict)
        self._homes = dict.fromkeys([design.clk, design.rst, *design.inputs], design.root)
        self._uses: dict[Net, SharedInstance] = {}
        for scope in design.root.family():
            outputs = {net: use for use in scope.uses for net in use.outputs.values()}
            self._uses |= outputs
            self._homes |= dict.fromkeys([*scope.wires, *scope.registers, *outputs], scope)
        self._pending: list[tuple[Word, Scope]] = [(net, design.root) for net in design.outputs]
        self._pending += [(net, home) for net, home in self._homes.items() if "keep" in net.attributes]
        seen = set()
        while self._pending:
            if (item := self._pending.pop()) not in seen:
                seen.add(item)
                self._need(*item)

    def far_ends(self, scope: Scope, net: Net) -> list[str]:
        """The instance that drives a port, or those that read it. A declared port needs no such note."""
        if net in scope.port_names or net in self._design.clocking:
            return []
        if self.ports[scope][net]:
            ends = [self._homes[net]]
        else:
            ends = [reader for reader in self._readers[net] if scope not in reader.lineage()]
        around = scope.lineage()
        names = [[each.name for each in reversed(end.lineage()) if each not in around] for end in ends]
        return sorted(".".join(f"u_{name}" for name in path) or "the module around it" for path in names)

    def _need(self, word: Word, scope: Scope) -> None:
        self._pending += [(operand, scope) for operand in word.operands]
        if isinstance(word, MemoryRead) and word.memory not in self.live:
            self.live.add(word.memory)
            for write in word.memory.writes:
                self._pending += [(w, scope) for w in (write.clock, write.enable, write.address, write.data)]
        if not isinstance(word, Net):
            return
        if word not in self._homes:
            self._homes[word] = scope
            scope.wires[word] = word.initial
        home = self._homes[word]
        if home is not scope:
            self._readers[word][scope] = None
            sources, sinks = home.lineage(), scope.lineage()
            for crossed in {*sources} ^ {*sinks}:
                self.ports[crossed][word] = crossed in sinks
        if word not in self.live:
            self.live.add(word)
            self._pending += [(source, home) for source in self._sources(word, home)]

    def _sources(self, net: Net, home: Scope) -> list[Word]:
        if net in home.wires:
            return [home.wires[net]]
        if net in home.registers:
            return [self._design.clocks[net], *(word for _, word in home.registers[net])]
        if net in self._uses:
            self.live.add(self._uses[net])
            return list(self._uses[net].inputs.values())
        return []
