"""A folder's Verilog as Yosys reads it: a flat netlist for each layer, from the bus in to the engine."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pairsmith.errors import Fault
from pairsmith.flow.blame import no_probe, probing
from pairsmith.flow.cells import Bit
from pairsmith.flow.scratch import scratch_folder
from pairsmith.flow.synthesis import run_yosys
from pairsmith.flow.templates import render

Cell = dict[str, Any]

_SCRIPT = """
read_verilog -nomem2reg {sources}
hierarchy -check -top {top}
proc -norom
# No proof needs what a memory holds.
delete t:$meminit*
# A register behind a read port is part of the memory, and so is its enable.
opt_dff -nosdff t:$memrd* %m
opt_clean t:$memrd* %m
memory_dff
setattr -mod -unset keep_hierarchy
setattr -unset keep_hierarchy
setattr -mod -set keep_hierarchy 1 i:s_axis_tdata %m o:m_axis_tuser %m %i
flatten -noscopeinfo
hierarchy -top {top}
opt_clean
# A wire with two drivers or none, or a loop without a register, has no one meaning.
check -assert
write_json layers.json
"""


@dataclass(frozen=True)
class Layer:
    """The top module, or one within it that has stream ports of its own.

    It is flat but for the layers that it holds, each of which is one cell. So a core of many engines costs
    no more to prove than one of two.
    """

    name: str
    module: Mapping[str, Any]

    @property
    def cells(self) -> Mapping[str, Cell]:
        cells: Mapping[str, Cell] = self.module["cells"]
        return cells

    def ports(self, direction: str) -> dict[str, list[Bit]]:
        ports = self.module["ports"].items()
        return {name: port["bits"] for name, port in ports if port["direction"] == direction}

    def has_net(self, name: str) -> bool:
        return name in self.module["netnames"]

    def net(self, name: str) -> list[Bit]:
        if not self.has_net(name):
            raise Fault(f"{self.name} has no signal {name}")
        bits: list[Bit] = self.module["netnames"][name]["bits"]
        return bits

    def nets_called(self, *own_names: str) -> list[str]:
        """Their full names, in whatever instance they are."""
        return [
            name
            for name in self.module["netnames"]
            if any(f".{name}".endswith(f".{own}") for own in own_names)
        ]

    def inner_layers(self) -> dict[str, Cell]:
        return {name: cell for name, cell in self.cells.items() if is_layer(cell)}

    def name_of(self, bit: Bit) -> str | None:
        """Of the names that the Verilog has for a bit, the one nearest to the top."""
        return self._names.get(bit)

    @cached_property
    def _names(self) -> dict[Bit, str]:
        nets = {name: net["bits"] for name, net in self.module["netnames"].items() if not net["hide_name"]}
        order = sorted(nets, key=lambda name: (name in self.module["ports"], -name.count("."), -len(name)))
        return {
            bit: f"{name}[{place}]" if len(nets[name]) > 1 else name
            for name in order
            for place, bit in enumerate(nets[name])
        }


def is_layer(cell: Cell) -> bool:
    return all(port in cell["connections"] for port in ("s_axis_tdata", "m_axis_tuser"))


def pins(cell: Cell, direction: str) -> Iterator[tuple[str, list[Bit]]]:
    """`direction` is "input" or "output"."""
    for name, bits in cell["connections"].items():
        if cell["port_directions"][name] == direction:
            yield name, bits


def read_layers(sources: Mapping[str, str], top: str) -> list[Layer]:
    """The top comes first."""
    with scratch_folder(sources) as work:
        run_yosys(_SCRIPT.format(sources=" ".join(sources), top=top), work, _probe)
        modules = json.loads((work / "layers.json").read_bytes())["modules"]
    layers = [Layer(top, modules.pop(top))]
    for layer in layers:
        kinds = dict.fromkeys(cell["type"] for cell in layer.inner_layers().values())
        layers += [Layer(kind, modules.pop(kind)) for kind in kinds if kind in modules]
    if modules:  # Yosys has flattened all others into the layers
        raise Fault(f"Yosys cannot see into the module {next(iter(modules))}")
    for layer in layers:
        if "blackbox" in layer.module["attributes"]:
            raise Fault(f"Yosys cannot see into the module {layer.name}")
        if inouts := list(layer.ports("inout")):
            raise Fault(f"{layer.name} has the inout port {inouts[0]}, through which data cannot be traced")
    return layers


def _probe() -> None:
    with scratch_folder({"counter.v": render("counter.v")}) as work, probing("yosys"):
        run_yosys(_SCRIPT.format(sources="counter.v", top="counter"), work, no_probe)
