"""What is left of a layer for the model checker, once its arithmetic and its memories are cut away.

Each signal that is cut becomes an input, which may be anything on any cycle. So the model can do all that
the layer can, and what is proved of it holds of the layer.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, count
from typing import Any

from pairsmith.errors import Fault
from pairsmith.flow.cells import Bit
from pairsmith.flow.proof.contracts import Contract
from pairsmith.flow.proof.dependence import Dependence, Node, holds_state
from pairsmith.flow.proof.layers import Cell, Layer, pins
from pairsmith.flow.proof.paths import Separation

_TIMERS = ("wipe_countdown", "remaining")
"""Registers that only count time off, after a reset or in a loop. They are cut too, or the model checker
would go through their values one by one."""


class Model:
    """It has the layer's ports, the outputs `watched`, and the input `cut`. Of the registers that hold data,
    it keeps only those that drive its outputs.

    If there are `shared` bits, the output `taken` is all that control takes from them on this cycle, and
    `other_taken` is what it would take if they were the input `other_word`. If there is a `readout`, then
    `next_readout` is its next value, and `other_readout` is what that would be if all data were different.
    """

    def __init__(self, layer: Layer, graph: Dependence, separation: Separation, contract: Contract) -> None:
        shared = contract.shared
        self._layer, self._graph, self._separation = layer, graph, separation
        self._fresh_bits = count(1 + max(_wires(net["bits"] for net in layer.module["netnames"].values())))
        self.inputs = layer.ports("input")
        self.outputs: dict[str, Sequence[Bit]] = {**layer.ports("output"), **contract.watched}
        taken = self._taken_by_control(shared)
        self._cells = {
            name: _rewired(layer.cells[name], {"x": next(self._fresh_bits), "z": next(self._fresh_bits)})
            for name in self._needed_cells([*chain(*self.outputs.values()), *taken])
        }
        if shared:
            twins = self._duplicate(shared)
            self.inputs["other_word"] = [twins[bit] for bit in shared]
            # Control may take nothing, and no port may be empty.
            self.outputs |= {"taken": ["0", *taken], "other_taken": ["0", *(twins[bit] for bit in taken)]}
        if contract.readout:
            self._compare_readout(contract.readout, shared)
        undriven = _wires([*self._pins("input"), *self.outputs.values()]) - self._driven()
        # With one bit to spare, since no port may be empty.
        self.inputs["cut"] = [*sorted(undriven), next(self._fresh_bits)]

    def as_json(self) -> dict[str, Any]:
        """As Yosys reads a design. Its nets give registers their initial values, and a trace its names."""
        ports = {name: {"direction": "input", "bits": bits} for name, bits in self.inputs.items()}
        ports |= {name: {"direction": "output", "bits": bits} for name, bits in self.outputs.items()}
        driven, kept = self._driven(), _wires(self._pins("output"))
        nets = {
            name: _without_initial_values(net, kept)
            for name, net in self._layer.module["netnames"].items()
            if not driven.isdisjoint(net["bits"])
        }
        return {"modules": {"model": {"ports": ports, "cells": self._cells, "netnames": nets}}}

    def _needed_cells(self, outputs: Sequence[Bit]) -> list[str]:
        layer, graph = self._layer, self._graph
        timers = {bit for name in layer.nets_called(*_TIMERS) for bit in layer.net(name)}
        last_registers = graph.causes(outputs, stops=self._is_state)

        def is_cut(node: Node) -> bool:
            if not self._is_state(node):
                return False
            is_inner_data = (
                isinstance(node, int) and node in self._separation.data and node not in last_registers
            )
            return is_inner_data or node in timers or not self._is_clocked_register(node)

        reached = graph.causes(outputs, stops=is_cut)
        drivers = (graph.drivers[node] for node in reached if node in graph.drivers and not is_cut(node))
        return list(dict.fromkeys(drivers))

    def _taken_by_control(self, shared: Sequence[Bit]) -> list[int]:
        """Of the bits that follow from `shared` within a cycle, those that control takes.

        Such a bit is itself guarded, or else an input of one of control's registers.
        """
        logic, state = self._within_the_cycle(shared)
        control = {node for node in state if node in self._separation.control}
        feeding = self._graph.causes(control, stops=lambda node: node not in control)
        return [bit for bit in logic if bit in feeding or bit in self._separation.guarded]

    def _compare_readout(self, readout: Sequence[Bit], shared: Sequence[Bit]) -> None:
        following = [self._next_value(bit) for bit in readout]
        causes = self._graph.causes(following, stops=self._is_state)
        data = [n for n in causes if isinstance(n, int) and self._is_state(n) and n in self._separation.data]
        twins = self._duplicate([*data, *shared])
        self.outputs |= {"next_readout": following, "other_readout": [twins.get(b, b) for b in following]}

    def _next_value(self, bit: Bit) -> Bit:
        cell = self._layer.cells.get(self._graph.drivers.get(bit, ""))
        if cell is None or cell["type"] != "$dff":
            raise Fault(f"in {self._layer.name}, {self._layer.name_of(bit)} comes from no plain register")
        following: Bit = cell["connections"]["D"][cell["connections"]["Q"].index(bit)]
        return following

    def _within_the_cycle(self, bits: Sequence[Bit]) -> tuple[list[int], set[Node]]:
        """These bits and all that they drive through gates alone; and the state that takes any of those."""
        reached = self._graph.effects(bits, stops=lambda node: node not in bits and self._is_state(node))
        state = {node for node in reached if node not in bits and self._is_state(node)}
        return [node for node in reached if isinstance(node, int) and node not in state], state

    def _duplicate(self, given: Sequence[Bit]) -> dict[Bit, Bit]:
        """Copy the gates that follow from `given`, and return each bit's twin. Those of `given` are free."""
        logic, _ = self._within_the_cycle(given)
        twins: dict[Bit, Bit] = {bit: next(self._fresh_bits) for bit in logic}
        for name, cell in [(name, cell) for name, cell in self._cells.items() if name in self._layer.cells]:
            if any(bit in twins for _, pin in pins(cell, "input") for bit in pin) and not holds_state(cell):
                copy = self._cells[f"{name}$copy{len(self._cells)}"] = _rewired(cell, twins)
                copy["connections"]["Y"] = [
                    twins[bit] if bit in twins and bit not in given else next(self._fresh_bits)
                    for bit in cell["connections"]["Y"]
                ]
        return twins

    def _is_state(self, node: Node) -> bool:
        is_memory_column = isinstance(node, tuple)
        driver = self._graph.drivers.get(node)
        return is_memory_column or (driver is not None and holds_state(self._layer.cells[driver]))

    def _is_clocked_register(self, node: Node) -> bool:
        """A plain one, on the rising edge of `clk`."""
        cell = self._layer.cells.get(self._graph.drivers.get(node, ""))
        if cell is None or cell["type"] not in ("$dff", "$dffe"):
            return False
        is_rising = bool(int(cell["parameters"]["CLK_POLARITY"], 2))
        return is_rising and cell["connections"]["CLK"] == self._layer.net("clk")

    def _pins(self, direction: str) -> list[list[Bit]]:
        return [bits for cell in self._cells.values() for _, bits in pins(cell, direction)]

    def _driven(self) -> set[int]:
        return _wires([*self._pins("output"), *self.inputs.values()])


def _rewired(cell: Cell, changes: Mapping[Bit, Bit]) -> Cell:
    connections = {name: [changes.get(b, b) for b in bits] for name, bits in cell["connections"].items()}
    return cell | {"connections": connections}


def _without_initial_values(net: Mapping[str, Any], but_for: Collection[Bit]) -> dict[str, Any]:
    """A register that has been cut is an input, and as free on the first cycle as on any."""
    digits = zip(net["attributes"].get("init", ""), reversed(net["bits"]), strict=False)
    initial = "".join(digit if bit in but_for else "x" for digit, bit in digits)
    return {**net, "attributes": {"init": initial} if initial else {}}


def _wires(words: Iterable[Sequence[Bit]]) -> set[int]:
    """Their bits, without the constants."""
    return {bit for bits in words for bit in bits if isinstance(bit, int)}
