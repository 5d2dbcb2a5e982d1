"""Which bit of a netlist depends on which, on this cycle or a later one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from pairsmith.flow.cells import Bit
from pairsmith.flow.proof.layers import Cell, Layer, is_layer, pins

Node = Hashable
"""A bit; a column of a memory; or a cell's name, for the pins that reach all of its outputs."""

_BITWISE_PINS = {
    **dict.fromkeys(("$not", "$pos", "$buf", "$and", "$or", "$xor", "$xnor"), ("A", "B")),
    **dict.fromkeys(("$mux", "$pmux"), ("A", "B")),
    **dict.fromkeys(("$dff", "$dffe"), ("D",)),
}
"""Bit i of these reaches only bit i of the output. Any other pin is taken to reach every bit."""


def is_memory_port(cell: Cell) -> bool:
    return "MEMID" in cell["parameters"]


def holds_state(cell: Cell) -> bool:
    return is_layer(cell) or is_memory_port(cell) or "Q" in cell["connections"]


class Dependence:
    """It errs only by seeing too much: a path need not be one that any input can take.

    Nothing passes through an inner layer, which is proved apart.
    """

    def __init__(self, layer: Layer) -> None:
        self.drivers: dict[Node, str] = {}
        """The name of the cell that drives each."""
        self._before: dict[Node, list[Node]] = defaultdict(list)
        self._after: dict[Node, list[Node]] = defaultdict(list)
        for name, cell in layer.cells.items():
            self.drivers[name] = name
            self.drivers |= {bit: name for _, bits in pins(cell, "output") for bit in bits}
            for cause, effect in () if is_layer(cell) else _edges(name, cell):
                if cause not in ("0", "1", "x", "z"):
                    self._before[effect].append(cause)
                    self._after[cause].append(effect)

    def causes(self, nodes: Iterable[Node], stops: Callable[[Node], bool]) -> dict[Node, Node | None]:
        """All that `nodes` depend on, nearest first, each with the next on its way to them.

        A node at which it `stops` is included, and what lies behind it is not.
        """
        return _search(self._before, nodes, stops)

    def effects(self, nodes: Iterable[Node], stops: Callable[[Node], bool]) -> dict[Node, Node | None]:
        """The same for all that depends on `nodes`."""
        return _search(self._after, nodes, stops)


def _search(
    neighbours: dict[Node, list[Node]], starts: Iterable[Node], stops: Callable[[Node], bool]
) -> dict[Node, Node | None]:
    found: dict[Node, Node | None] = dict.fromkeys(starts)
    queue = list(found)
    for node in queue:
        for neighbour in () if stops(node) else neighbours.get(node, ()):
            if neighbour not in found:
                found[neighbour] = node
                queue.append(neighbour)
    return found


def _edges(name: str, cell: Cell) -> Iterator[tuple[Node, Node]]:
    outputs: Sequence[Node] = [bit for _, bits in pins(cell, "output") for bit in bits]
    inputs: dict[str, list[Bit]] = dict(pins(cell, "input"))
    if is_memory_port(cell):
        columns = [(cell["parameters"]["MEMID"], place) for place in range(len(cell["connections"]["DATA"]))]
        if "DATA" in inputs:
            yield from zip(inputs.pop("DATA"), columns, strict=True)
            outputs = columns
        else:
            yield from zip(columns, outputs, strict=True)
    for pin in _BITWISE_PINS.get(cell["type"], ()):
        bits = inputs.pop(pin, [])
        if int(cell["parameters"].get(f"{pin}_SIGNED", "0"), 2):
            bits = bits + bits[-1:] * (len(outputs) - len(bits))
        # The cases of a $pmux stand side by side.
        yield from ((bit, outputs[place % len(outputs)]) for place, bit in enumerate(bits))
    yield from ((bit, name) for bits in inputs.values() for bit in bits)
    yield from ((name, output) for output in outputs)
