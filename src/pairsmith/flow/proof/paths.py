"""The proof of constant time: no path leads from data to control."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from pairsmith.errors import Fault
from pairsmith.flow.cells import Bit
from pairsmith.flow.proof.dependence import Dependence, Node, is_memory_port
from pairsmith.flow.proof.layers import Layer, pins

REQUEST_DATA = ("s_axis_tdata", "s_axi_wdata")
REPLY_DATA = ("m_axis_tdata", "m_axis_tuser", "s_axi_rdata")
"""The ports that may carry data. Every other port of a layer is control."""


@dataclass(frozen=True)
class Separation:
    """A layer's control, apart from its data."""

    control: Collection[Node]
    """All that any handshake, interrupt, address or enable depends on."""
    data: Collection[Node]
    """All else that data can reach."""
    guarded: Collection[Bit]
    """The handshakes, interrupts, addresses and enables themselves."""


def separate(layer: Layer, graph: Dependence, shared: Collection[Bit], reveals_status: bool) -> Separation:
    """Raises `Fault` with a shortest path from data to control, if there is one.

    The bits of `shared` carry commands on some cycles and data on others. A path may lead through them, and
    the bus's rules then show that control takes nothing from them on a cycle of data. If the layer
    `reveals_status`, that of an inner layer's reply counts as control.
    """
    guarded = dict(_guarded(layer))
    sources = dict(_sources(layer, reveals_status))
    control = graph.causes(guarded, stops=shared.__contains__)
    for node in control:
        if node in sources and node not in shared:
            way: list[Node] = [node]
            while (following := control[way[-1]]) is not None:
                way.append(following)
            names = [sources[node], *_names(layer, way), guarded[way[-1]]]
            path = " -> ".join(name for name, _ in groupby(names))
            raise Fault(f"in {layer.name}, a path leads from data to control: {path}")
    data = graph.effects([*sources, *shared], stops=lambda node: node in control and node not in shared)
    return Separation(
        control.keys(), data.keys() - control.keys(), {b for b in guarded if isinstance(b, int)}
    )


def _sources(layer: Layer, reveals_status: bool) -> Iterator[tuple[Node, str]]:
    """Each bit by which data enters the layer, from outside or from a layer within, and its name."""
    words = {name: bits for name, bits in layer.ports("input").items() if name in REQUEST_DATA}
    for label, cell in layer.inner_layers().items():
        for name, bits in pins(cell, "output"):
            if name in REPLY_DATA and not (reveals_status and name == "m_axis_tuser"):
                words[f"{label}.{name}"] = bits
    for name, bits in words.items():
        yield from ((bit, f"{name}[{place}]") for place, bit in enumerate(bits))


def _guarded(layer: Layer) -> Iterator[tuple[Node, str]]:
    """Each bit that data must not reach, and what a message calls it."""
    for cell in layer.cells.values():
        if is_memory_port(cell):
            memory = cell["parameters"]["MEMID"].lstrip("\\")
            for name, bits in pins(cell, "input"):
                role = "address" if name == "ADDR" else "enable"
                yield from ((bit, f"the {role} of the memory {memory}") for bit in bits if name != "DATA")
    for label, cell in layer.inner_layers().items():
        for name, bits in pins(cell, "input"):
            yield from ((bit, f"{label}.{name}") for bit in bits if name != "s_axis_tdata")
    for name, bits in layer.ports("output").items():
        yield from ((bit, name) for bit in bits if name not in REPLY_DATA)


def _names(layer: Layer, way: Iterable[Node]) -> list[str]:
    """Of those nodes that have one in the Verilog."""
    names = (
        node[0].lstrip("\\") if isinstance(node, tuple) else isinstance(node, int) and layer.name_of(node)
        for node in way
    )
    return [name for name in names if name]
