"""A component's hierarchy as scopes, each with the nets that it drives."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from amaranth.hdl import ClockSignal, DriverConflict, Fragment, Instance, MemoryInstance, ResetSignal, Signal
from amaranth.lib import wiring
from amaranth.lib.cdc import FFSynchronizer

from pairsmith.export.netlist.module import Module
from pairsmith.export.netlist.statements import Assignments, Stretches, note_values, widen
from pairsmith.export.netlist.values import Values
from pairsmith.export.netlist.words import (
    Attributes,
    Memory,
    MemoryWrite,
    Net,
    Read,
    Word,
    combine,
    concat,
    cut,
    equal,
    mux,
    resize,
)
from pairsmith.gateware.shared import flat_ports

# Vivado places such flip-flops side by side. Without `keep`, Yosys would make a shift register of them.
_SYNCHRONISER: Attributes = {"ASYNC_REG": "TRUE", "keep": 1}


class Domain(NamedTuple):
    clock: Net
    reset: Net | None


@dataclass(eq=False)
class Use:
    """An instance of a shared component."""

    name: str
    module: Module
    inputs: dict[str, Net]
    outputs: dict[str, Net]


@dataclass(eq=False)
class Scope:
    name: str
    parent: "Scope | None"
    kind: str
    """What to call its module: the component's class, or else its own name without a number."""
    port_names: dict[Net, str] = field(default_factory=dict)
    wires: dict[Net, Word] = field(default_factory=dict)
    registers: dict[Net, Stretches] = field(default_factory=dict)
    uses: list[Use] = field(default_factory=list)
    children: list["Scope"] = field(default_factory=list)

    def lineage(self) -> list["Scope"]:
        return [self, *(self.parent.lineage() if self.parent else ())]

    def family(self) -> Iterator["Scope"]:
        yield self
        for child in self.children:
            yield from child.family()


class Design:
    """A component, elaborated. `module_of` gives the module that a shared component's key stands for."""

    def __init__(self, component: wiring.Component, name: str, module_of: Callable[[str], Module]) -> None:
        self.clk, self.rst = Net("clk", 1), Net("rst", 1)
        self.clocks: dict[Net, Net] = {}
        """The clock of each register."""
        self.clocking = {self.clk: "clk", self.rst: "rst"}
        """Each domain's clock and reset, with the name that it keeps in every module."""
        self._module_of = module_of
        self._nets: dict[int, Net] = {}
        self._resettable: set[Net] = set()
        self._drivers: dict[Net, list[tuple[Scope, Net | None, Stretches]]] = {}
        domains = {"sync": Domain(self.clk, self.rst)}
        self.root = self._scope(Fragment.get(component, None), name, None, domains)
        ports = [(port, is_input, self._net(value)) for port, is_input, value in flat_ports(component)]
        self.root.port_names = {self.clk: "clk", self.rst: "rst"} | {net: port for port, _, net in ports}
        self.inputs = [net for _, is_input, net in ports if is_input]
        self.outputs = [net for _, is_input, net in ports if not is_input]
        for net in self.inputs:
            if net in self._drivers:
                raise DriverConflict(f"{name} drives its own input {net.name}")
        for net, drivers in self._drivers.items():
            self._drive(net, drivers)

    def _net_in(self, domains: Mapping[str, Domain], signal: Any) -> Net:
        if isinstance(signal, ClockSignal):
            return domains[signal.domain].clock
        if isinstance(signal, ResetSignal) and (reset := domains[signal.domain].reset):
            return reset
        return self._net(signal)

    def _net(self, signal: Any) -> Net:
        if not isinstance(signal, Signal):
            raise NotImplementedError(f"{signal!r} cannot be exported")
        if signal.duid not in self._nets:
            self._nets[signal.duid] = Net(signal.name, len(signal), signal.init, signal.attrs)
            if not signal.reset_less:
                self._resettable.add(self._nets[signal.duid])
        return self._nets[signal.duid]

    def _domain(self, domain: Any) -> Domain:
        if domain.async_reset or domain.clk_edge != "pos":
            raise NotImplementedError(f"{domain.name} has an asynchronous reset or a falling edge")
        nets = Domain(self._net(domain.clk), None if domain.rst is None else self._net(domain.rst))
        self.clocking |= {net: net.name for net in nets if net}
        return nets

    def _scope(
        self, fragment: Fragment, name: str, parent: Scope | None, domains: Mapping[str, Domain]
    ) -> Scope:
        domains = {**domains, **{key: self._domain(domain) for key, domain in fragment.domains.items()}}
        net_of = partial(self._net_in, domains)
        scope, values = Scope(name, parent, re.sub(r"(_\d+)+$", "", name)), Values(net_of)
        synchronises = False
        for origin in fragment.origins or ():
            if isinstance(origin, wiring.Component):
                scope.kind = re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", type(origin).__name__).lower()
                ports = [(port, value) for port, _, value in flat_ports(origin) if isinstance(value, Signal)]
                scope.port_names |= {self._net(value): port for port, value in ports}
            elif isinstance(origin, FFSynchronizer):
                scope.kind, synchronises = "synchroniser", True
                ends = {"d": origin.i, "q": origin.o}
                scope.port_names |= {self._net(v): port for port, v in ends.items() if isinstance(v, Signal)}
        for statements in fragment.statements.values():
            note_values(statements, values)
        for domain, statements in fragment.statements.items():
            clock, reset = (None, None) if domain == "comb" else domains[domain]
            for net, stretches in Assignments(values, net_of, clock is not None).of(statements).items():
                stretches = widen(stretches)
                if reset and net in self._resettable:
                    stretches = [(s, mux(reset, cut(net.initial, s, w.width), w)) for s, w in stretches]
                if clock and synchronises:
                    net.attributes |= _SYNCHRONISER
                self._add_driver(net, scope, clock, stretches)
        for index, (child, child_name, _) in enumerate(fragment.subfragments):
            child_name = child_name or f"part_{index}"
            if isinstance(child, MemoryInstance):
                self._memory(child, child_name, scope, values, domains)
            elif isinstance(child, Instance):
                self._use(child, child_name, scope, net_of)
            else:
                scope.children.append(self._scope(child, child_name, scope, domains))
        return scope

    def _add_driver(self, net: Net, scope: Scope, clock: Net | None, stretches: Stretches) -> None:
        self._drivers.setdefault(net, []).append((scope, clock, stretches))

    def _use(self, instance: Instance, name: str, scope: Scope, net_of: Callable[[Any], Net]) -> None:
        module = self._module_of(instance.type)
        nets = {port: net_of(value) for port, (value, _) in instance.ports.items()}
        inputs, outputs = (
            {port.member: nets[port.member] for port in module.ports if port.is_input == wanted}
            for wanted in (True, False)
        )
        scope.uses.append(Use(name, module, inputs, outputs))

    def _memory(
        self, instance: Any, name: str, scope: Scope, values: Values, domains: Mapping[str, Domain]
    ) -> None:
        """A clocked read port is a register fed by a read: the shape that synthesis takes for block RAM."""

        def word(value: Any) -> Word:
            return resize(values.word(value), 1) if values.note(value)[0] == 0 else values.word(value)

        readers = [port for port in instance._read_ports if len(port._data)]
        if not readers:
            return
        memory = Memory(name, len(readers[0]._data), instance._data._init._raw, instance._attrs)
        for role, ports in (("read", readers), ("write", instance._write_ports)):
            for number, port in enumerate(ports):
                for member in ("addr", "data", "en"):
                    if isinstance(signal := getattr(port, f"_{member}"), Signal):
                        self._net(signal).name = f"{name}_{role}{number}_{member}"
        writes = []
        for port in instance._write_ports:
            enable, address, data, step = (
                word(port._en),
                word(port._addr),
                word(port._data),
                port._granularity,
            )
            clock, lanes = domains[port._domain].clock, range(enable.width)
            writes.append(
                [
                    MemoryWrite(clock, cut(enable, i, 1), address, i * step, cut(data, i * step, step))
                    for i in lanes
                ]
            )
            memory.writes += writes[-1]
        for port in readers:
            net, address = self._net(port._data), word(port._addr)
            value: Word = Read(memory, address)
            for index in port._transparent_for:
                hit = equal(writes[index][0].address, address)
                value = concat(
                    mux(combine("&", lane.enable, hit), lane.data, cut(value, lane.start, lane.data.width))
                    for lane in writes[index]
                )
            read_clock = None if port._domain == "comb" else domains[port._domain].clock
            self._add_driver(net, scope, read_clock, [(0, mux(word(port._en), value, net))])

    def _drive(self, net: Net, drivers: list[tuple[Scope, Net | None, Stretches]]) -> None:
        home, clock, stretches = drivers[0]
        if clock and len(drivers) == 1:
            home.registers[net], self.clocks[net] = stretches, clock
            return
        if len(drivers) > 1:
            stretches = []
            for scope, clock, parts in drivers:
                for start, word in parts:
                    initial = net.initial.value >> start
                    piece = Net(f"{net.name}_from_{start}", word.width, initial, net.attributes)
                    stretches.append((start, piece))
                    if clock:
                        scope.registers[piece], self.clocks[piece] = [(0, word)], clock
                    else:
                        scope.wires[piece] = word
        words, stop = [], 0
        for start, word in sorted(stretches, key=lambda stretch: stretch[0]):
            if start < stop:
                raise DriverConflict(f"bit {start} of {net.name} has two drivers")
            words += [cut(net.initial, stop, start - stop), word]
            stop = start + word.width
        home.wires[net] = concat([*words, cut(net.initial, stop, net.width - stop)])
