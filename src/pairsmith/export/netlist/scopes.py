"""A component's hierarchy as scopes, each with the nets that it drives."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from amaranth.hdl import ClockSignal, DriverConflict, Fragment, Instance, MemoryInstance, ResetSignal, Signal
from amaranth.lib import wiring
from amaranth.lib.cdc import FFSynchronizer

from pairsmith.export.netlist.assignments import Assignments, Stretches, nets_in, note_values, widen
from pairsmith.export.netlist.fields import Field, fields_of
from pairsmith.export.netlist.module import HdlModule
from pairsmith.export.netlist.values import Values
from pairsmith.export.netlist.words import (
    Attributes,
    Memory,
    MemoryRead,
    MemoryWrite,
    Net,
    State,
    Word,
    combine,
    concat,
    cut,
    equal,
    mux,
    resize,
)
from pairsmith.gateware.description import Description, description_of
from pairsmith.gateware.shared import flat_ports

# Vivado places such flip-flops side by side. Without `keep`, Yosys would make a shift register of them.
_SYNCHRONISER: Attributes = {"ASYNC_REG": "TRUE", "keep": 1}
_SYNCHRONISING = Description(
    "Brings a signal from another clock into this one through flip-flops in a row, where it can settle.",
    "A cycle for each flip-flop, and up to one more.",
    {"d": "The signal, from the other clock.", "q": "The same, safe to use on this clock."},
)


class Domain(NamedTuple):
    clock: Net
    reset: Net | None


@dataclass(eq=False)
class SharedInstance:
    """An instance of a shared component."""

    name: str
    module: HdlModule
    inputs: dict[tuple[str, str], Net]
    outputs: dict[tuple[str, str], Net]


@dataclass(eq=False)
class Scope:
    name: str
    parent: "Scope | None"
    kind: str
    """What to call its module: its described kind, its component's class, or its name without a number."""
    is_component: bool = False
    description: Description = field(default_factory=Description)
    port_names: dict[Net, str] = field(default_factory=dict)
    wires: dict[Net, Word] = field(default_factory=dict)
    registers: dict[Net, Stretches] = field(default_factory=dict)
    uses: list[SharedInstance] = field(default_factory=list)
    children: list["Scope"] = field(default_factory=list)

    def lineage(self) -> list["Scope"]:
        return [self, *(self.parent.lineage() if self.parent else ())]

    def family(self) -> Iterator["Scope"]:
        yield self
        for child in self.children:
            yield from child.family()


class Elaboration:
    """A component as scopes and nets. `module_of` gives the module that a shared component's key stands for.

    A signal with a layout is a net for each field, unless it is a port of a component that `is_top`.
    """

    def __init__(
        self, component: wiring.Component, name: str, module_of: Callable[[str], HdlModule], *, is_top: bool
    ) -> None:
        self.clk, self.rst = Net("clk", 1), Net("rst", 1)
        self.clocks: dict[Net, Net] = {}
        """The clock of each register."""
        self.clocking = {self.clk: "clk", self.rst: "rst"}
        """Each domain's clock and reset, with the name that it keeps in every module."""
        self._module_of = module_of
        self._signals: dict[int, Word] = {}
        self._whole = {id(value) for _, _, value in flat_ports(component) if is_top}
        self._meanings = {self.clk: "The clock.", self.rst: "Synchronous reset, active high."}
        self._resettable: set[Net] = set()
        self._drivers: dict[Net, list[tuple[Scope, Net | None, Stretches]]] = {}
        domains = {"sync": Domain(self.clk, self.rst)}
        self.root = self._scope(Fragment.get(component, None), name, None, domains)
        ports = [
            (port, is_input, net)
            for port, is_input, value in flat_ports(component)
            for net in self._nets(value)
        ]
        self.root.port_names = {self.clk: "clk", self.rst: "rst"} | {net: port for port, _, net in ports}
        self.inputs = [net for _, is_input, net in ports if is_input]
        self.outputs = [net for _, is_input, net in ports if not is_input]
        for net in self.inputs:
            if net in self._drivers:
                raise DriverConflict(f"{name} drives its own input {net.name}")
        for net, drivers in self._drivers.items():
            self._drive(net, drivers)

    def meaning(self, scope: Scope, net: Net) -> str:
        """What a scope says of a port or, if it says nothing, what is said of that net elsewhere."""
        if net in scope.port_names and (declared := scope.description.meaning(scope.port_names[net])):
            return declared
        return scope.description.ports.get(net.signal) or self._meanings.get(net, "")

    def _word_in(self, domains: Mapping[str, Domain], signal: Any) -> Word:
        if isinstance(signal, ClockSignal):
            return domains[signal.domain].clock
        if isinstance(signal, ResetSignal) and (reset := domains[signal.domain].reset):
            return reset
        return self._word(signal)

    def _word(self, signal: Any) -> Word:
        """A signal's net, or those of its fields side by side."""
        if not isinstance(signal, Signal):
            raise NotImplementedError(f"{signal!r} cannot be exported")
        if signal.duid not in self._signals:
            fields = [Field("", 0, len(signal), {})] if id(signal) in self._whole else fields_of(signal)
            nets = [
                Net(signal.name, width, signal.init >> start, signal.attrs, suffix, states)
                for suffix, start, width, states in fields
            ]
            self._signals[signal.duid] = concat(nets) if nets[1:] else nets[0]
            if not signal.reset_less:
                self._resettable.update(nets)
        return self._signals[signal.duid]

    def _nets(self, signal: Any) -> list[Net]:
        return [net for _, net in nets_in(self._word(signal))]

    def _domain(self, domain: Any) -> Domain:
        if domain.async_reset or domain.clk_edge != "pos":
            raise NotImplementedError(f"{domain.name} has an asynchronous reset or a falling edge")
        nets = Domain(self._nets(domain.clk)[0], None if domain.rst is None else self._nets(domain.rst)[0])
        self._meanings[nets.clock] = f"The clock of the {domain.name} domain."
        if nets.reset:
            self._meanings[nets.reset] = f"Synchronous reset of the {domain.name} domain, active high."
        self.clocking |= {net: net.name for net in nets if net}
        return nets

    def _scope(
        self, fragment: Fragment, name: str, parent: Scope | None, domains: Mapping[str, Domain]
    ) -> Scope:
        domains = {**domains, **{key: self._domain(domain) for key, domain in fragment.domains.items()}}
        net_of = partial(self._word_in, domains)
        scope, values = Scope(name, parent, re.sub(r"(_\d+)+$", "", name)), Values(net_of)
        origins = fragment.origins or ()
        self._describe(scope, origins, domains)
        synchronises = any(isinstance(origin, FFSynchronizer) for origin in origins)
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

    def _describe(self, scope: Scope, origins: Sequence[object], domains: Mapping[str, Domain]) -> None:
        """`origins` run from what was added as a submodule to the `Module` that it elaborated to."""
        ports: list[tuple[str, Any]] = []
        for origin in origins:
            if isinstance(origin, wiring.Component):
                scope.kind = re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", type(origin).__name__).lower().strip("_")
                scope.is_component = True
                scope.description = description_of(origin) | scope.description
                ports += [(port, value) for port, _, value in flat_ports(origin)]
            elif isinstance(origin, FFSynchronizer):
                scope.kind = f"{domains[origin._o_domain].clock.name}_synchroniser_of_{origin._stages}_stages"
                scope.is_component, scope.description = True, _SYNCHRONISING
                ports += [("d", origin.i), ("q", origin.o)]
        for origin in reversed(origins):
            if not isinstance(origin, wiring.Component):
                scope.description |= description_of(origin)
        scope.kind = scope.description.kind or scope.kind
        for port, value in ports:
            for net in self._nets(value) if isinstance(value, Signal) else ():
                scope.port_names[net] = port
                if meaning := scope.description.meaning(port):
                    self._meanings.setdefault(net, meaning)

    def _add_driver(self, net: Net, scope: Scope, clock: Net | None, stretches: Stretches) -> None:
        self._drivers.setdefault(net, []).append((scope, clock, stretches))
        if meaning := scope.description.ports.get(net.signal):
            self._meanings.setdefault(net, meaning)

    def _use(self, instance: Instance, name: str, scope: Scope, net_of: Callable[[Any], Word]) -> None:
        module = self._module_of(instance.type)
        nets = {
            (port, net.field): net
            for port, (value, _) in instance.ports.items()
            for _, net in nets_in(net_of(value))
        }
        inputs, outputs = (
            {port.member: nets[port.member] for port in module.ports if port.is_input == wanted}
            for wanted in (True, False)
        )
        scope.uses.append(SharedInstance(name, module, inputs, outputs))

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
                        for net in self._nets(signal):
                            net.signal = f"{name}_{role}{number}_{member}"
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
            net, address = self._read_register(port._data, scope), word(port._addr)
            value: Word = MemoryRead(memory, address)
            for index in port._transparent_for:
                hit = equal(writes[index][0].address, address)
                value = concat(
                    mux(combine("&", lane.enable, hit), lane.data, cut(value, lane.start, lane.data.width))
                    for lane in writes[index]
                )
            read_clock = None if port._domain == "comb" else domains[port._domain].clock
            self._add_driver(net, scope, read_clock, [(0, mux(word(port._en), value, net))])

    def _read_register(self, signal: Any, scope: Scope) -> Net:
        """It stays in one piece, or synthesis would not find it. The fields are wires from it."""
        fields = self._word(signal)
        if isinstance(fields, Net):
            return fields
        whole = Net(self._nets(signal)[0].signal, fields.width, signal.init)
        for start, net in nets_in(fields):
            self._add_driver(net, scope, None, [(0, cut(whole, start, net.width))])
        return whole

    def _drive(self, net: Net, drivers: list[tuple[Scope, Net | None, Stretches]]) -> None:
        home, clock, stretches = drivers[0]
        if clock and len(drivers) == 1:
            home.registers[net], self.clocks[net] = stretches, clock
            return
        if not net.name and isinstance(state := (stretches[0][1].operands or [None])[-1], State):
            net.signal = f"in_{state.name.lower()}"  # Amaranth gives no name to an FSM's `ongoing`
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
