"""What is left of a layer for the model checker, once its arithmetic and its memories are cut away.

Each signal that is cut becomes an input, which may be anything on any cycle. So the model can do all that
the layer can, and what is proved of it holds of the layer.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from pairsmith.flow.proof.dependence import Dependence, Node, holds_state
from pairsmith.flow.proof.layers import Bit, Cell, Layer, pins
from pairsmith.flow.proof.paths import Separation

_TIMERS = ("wipe_countdown", "remaining")
"""Registers that only pass time: after a reset, and in a Miller loop. They are cut too, or the model checker
would count through them a cycle at a time."""


def model_of(
    layer: Layer,
    graph: Dependence,
    separation: Separation,
    shared: Sequence[Bit],
    watched: Mapping[str, Sequence[Bit]],
) -> dict[str, Any]:
    """A module in Yosys's JSON. It has the layer's ports, the outputs `watched`, and the input `cut`.

    Of the data, it keeps only the registers that drive the outputs. If there are `shared` bits, the output
    `taken` is all that control takes from them on this cycle, and `other_taken` is what it would take if they
    were the input `other_word`.
    """
    outputs = {**layer.ports("output"), **watched}
    taken = _taken(layer, graph, separation, shared)
    cells = _kept_cells(layer, graph, separation, [*(b for bits in outputs.values() for b in bits), *taken])
    fresh = count(1 + max(bit for net in layer.module["netnames"].values() for bit in _wires(net["bits"])))
    cells = {name: _rewired(cell, {"x": next(fresh), "z": next(fresh)}) for name, cell in cells.items()}
    inputs = layer.ports("input")
    if shared:
        inputs["other_word"] = [next(fresh) for _ in shared]
        twins = dict(zip(shared, inputs["other_word"], strict=True))
        within_the_cycle = graph.effects(
            shared, stops=lambda n: n not in twins and _is_state(layer, graph, n)
        )
        logic = [name for name in cells if not holds_state(cells[name])]
        twins |= {
            bit: next(fresh)
            for name in logic
            for bit in cells[name]["connections"]["Y"]
            if bit in within_the_cycle
        }
        for name in logic:
            if any(bit in twins for bit in cells[name]["connections"]["Y"]):
                spare = {bit: next(fresh) for bit in cells[name]["connections"]["Y"] if bit not in twins}
                twin = _rewired(cells[name], twins)
                twin["connections"]["Y"] = [spare.get(bit, bit) for bit in twin["connections"]["Y"]]
                cells[f"{name}$other"] = twin
        outputs |= {"taken": ["0", *taken], "other_taken": ["0", *(twins[bit] for bit in taken)]}

    driven = _pin_bits(cells, "output") | {bit for bits in inputs.values() for bit in bits}
    needed = _pin_bits(cells, "input") | {bit for bits in outputs.values() for bit in _wires(bits)}
    inputs["cut"] = [*sorted(needed - driven), next(fresh)]
    ports = {name: {"direction": "input", "bits": bits} for name, bits in inputs.items()}
    ports |= {name: {"direction": "output", "bits": bits} for name, bits in outputs.items()}
    nets = {name: net for name, net in layer.module["netnames"].items() if not driven.isdisjoint(net["bits"])}
    return {"ports": ports, "cells": cells, "netnames": nets}


def _kept_cells(
    layer: Layer, graph: Dependence, separation: Separation, outputs: Sequence[Bit]
) -> dict[str, Cell]:
    last_registers = graph.causes(outputs, stops=lambda node: _is_state(layer, graph, node))
    clock = layer.net("clk")
    nets = layer.module["netnames"]
    timers = {bit for name in nets if name.rpartition(".")[2] in _TIMERS for bit in layer.net(name)}

    def is_cut(node: Node) -> bool:
        if not _is_state(layer, graph, node):
            return False
        cell = layer.cells.get(graph.drivers.get(node, ""))
        if node in timers or cell is None or cell["type"] not in ("$dff", "$dffe"):
            return True
        is_on_the_clock = cell["connections"]["CLK"] == clock and int(cell["parameters"]["CLK_POLARITY"], 2)
        is_inner_data = isinstance(node, int) and node in separation.data and node not in last_registers
        return is_inner_data or not is_on_the_clock

    kept = (graph.drivers[n] for n in graph.causes(outputs, is_cut) if n in graph.drivers and not is_cut(n))
    return {name: layer.cells[name] for name in kept}


def _taken(layer: Layer, graph: Dependence, separation: Separation, shared: Sequence[Bit]) -> list[Bit]:
    """The bits at which `shared` reaches control: a guarded bit itself, or the input of a register."""
    reached = graph.effects(shared, stops=lambda node: node not in shared and _is_state(layer, graph, node))
    logic = {node for node in reached if node in shared or not _is_state(layer, graph, node)}
    stored = [node for node in reached if node not in logic and node in separation.control]
    feeding = graph.causes(stored, stops=lambda node: node not in stored)
    ends = (logic & set(feeding)) | (logic & set(separation.guarded))
    return sorted(node for node in ends if isinstance(node, int))


def _is_state(layer: Layer, graph: Dependence, node: Node) -> bool:
    return isinstance(node, tuple) or (
        node in graph.drivers and holds_state(layer.cells[graph.drivers[node]])
    )


def _rewired(cell: Cell, changes: Mapping[Bit, Bit]) -> Cell:
    connections = {name: [changes.get(b, b) for b in bits] for name, bits in cell["connections"].items()}
    return cell | {"connections": connections}


def _pin_bits(cells: Mapping[str, Cell], direction: str) -> set[int]:
    return {bit for cell in cells.values() for _, bits in pins(cell, direction) for bit in _wires(bits)}


def _wires(bits: Sequence[Bit]) -> Iterator[int]:
    return (bit for bit in bits if isinstance(bit, int))
