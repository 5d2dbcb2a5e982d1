"""Count a flat netlist's resources by unit, and find its longest path."""

import graphlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from pairsmith.devices.parts import RESOURCES
from pairsmith.errors import Fault
from pairsmith.flow.cells import Bit, Cell

LARGEST_UNIT = 0.3
"""A unit with more than this share of the LUTs and flip-flops is shown as its parts."""
DEEPEST_UNIT = 4

Place = tuple[str, ...]
"""The instance names from the top module down."""


class Usage(BaseModel):
    luts: int
    """Those used as inverters, memory and shift registers too."""
    ffs: int
    dsps: int
    bram_kbits: int


class Synthesis(Usage):
    depth: float
    """The longest path between registers or ports, in LUT levels."""
    path_start: str
    path_end: str
    units: dict[str, Usage]
    """Logic counts towards the unit whose register it feeds."""


class Netlist:
    """One flattened module of Yosys's JSON."""

    def __init__(self, module: Mapping[str, Any], family: str) -> None:
        self.cells = [Cell(name, entry, family) for name, entry in module["cells"].items()]
        self.drivers = {net: cell for cell in self.cells for nets in cell.outputs.values() for net in nets}
        self.ports: dict[Bit, str] = {
            net: name for name, port in module["ports"].items() for net in port["bits"]
        }
        self.aliases: dict[Bit, list[tuple[str, str]]] = defaultdict(list)
        for name, wire in module["netnames"].items():
            for net in () if wire.get("hide_name") else wire["bits"]:
                if (cell := self.drivers.get(net)) and cell.holds_state:
                    self.aliases[net].append((name, _file(wire.get("attributes", {}).get("src", ""))))

    def name(self, cell: Cell) -> str:
        """The dotted name that a register, memory or DSP has in the source."""
        if not cell.name.startswith("$") and f"_{cell.kind}_" not in cell.name:  # not one of Yosys's own
            return re.sub(r"(\.\d+)+$", "", cell.name)
        # A register's output has a name in each module that it passes; its own is in the file that made it.
        aliases = [alias for nets in cell.outputs.values() for net in nets for alias in self.aliases[net]]
        own = [name for name, file in aliases if file == _file(cell.source)]
        instance = re.match(r"\$flatten((?:\\\w+\.)+)", cell.name)
        if instance and not own:
            return instance[1].replace("\\", "") + cell.kind
        return min(own or [name for name, _ in aliases], key=_by_depth, default="")

    def places(self) -> dict[Cell, Place]:
        """Where each cell belongs: state where it was declared, and logic with the state that it feeds."""
        named = {cell: name for cell in self.cells if cell.holds_state and (name := self.name(cell))}
        places = {cell: tuple(name.split(".")[:-1]) for cell, name in named.items()}
        reached = list(places)
        for cell in reached:
            for net in (net for nets in cell.inputs.values() for net in nets):
                if (driver := self.drivers.get(net)) and driver not in places:
                    places[driver] = places[cell]
                    reached.append(driver)
        return {cell: places.get(cell, ()) for cell in self.cells}

    def longest_path(self) -> tuple[float, str, str]:
        """Its length, and the registers or ports at its two ends."""
        arcs = {net: sources for cell in self.cells for net, sources in cell.arcs()}
        graph = {net: [source for source, _ in sources] for net, sources in arcs.items()}
        arrivals: dict[Bit, tuple[float, Bit]] = {}
        try:
            for net in graphlib.TopologicalSorter(graph).static_order():
                paths = [
                    (arrivals[source][0] + delay, arrivals[source][1]) for source, delay in arcs.get(net, ())
                ]
                # Of equal paths, take one that does not start at a constant.
                arrivals[net] = max(
                    paths, key=lambda path: (path[0], isinstance(path[1], int)), default=(0, net)
                )
        except graphlib.CycleError:
            raise Fault("the design has a combinational loop") from None
        ends: list[tuple[Bit, Cell | None]] = [(net, None) for net in self.ports]
        for cell in self.cells:
            if cell.holds_state:
                ends += [(net, cell) for nets in cell.inputs.values() for net in nets]
        last, sink = max(ends, key=lambda end: arrivals.get(end[0], (0,))[0])
        depth, first = arrivals.get(last, (0, last))
        return round(depth, 2), self.label(first, self.drivers.get(first)), self.label(last, sink)

    def label(self, net: Bit, cell: Cell | None) -> str:
        return self.name(cell) or f"a {cell.kind}" if cell else self.ports.get(net, "a constant")


def analyse(netlist: Netlist) -> Synthesis:
    by_place: dict[Place, Counter[str]] = defaultdict(Counter)
    for cell, place in netlist.places().items():
        by_place[place].update(cell.cost)
    total = sum(by_place.values(), Counter())
    depth, start, end = netlist.longest_path()
    return Synthesis(
        **_usage(total).model_dump(), depth=depth, path_start=start, path_end=end, units=_units(by_place)
    )


def _units(by_place: Mapping[Place, Counter[str]]) -> dict[str, Usage]:
    sizes: Counter[Place] = Counter()
    for place, cost in by_place.items():
        for length in range(len(place) + 1):
            sizes[place[:length]] += cost["luts"] + cost["ffs"]
    units: dict[Place, Counter[str]] = defaultdict(Counter)
    for place, cost in by_place.items():
        small = (n for n in range(1, DEEPEST_UNIT) if sizes[place[:n]] <= LARGEST_UNIT * sizes[()])
        units[place[: next(small, DEEPEST_UNIT)]].update(cost)
    return {
        ".".join(name.removeprefix("u_") for name in place) or "top": _usage(cost)
        for place, cost in sorted(units.items())
        if cost
    }


def _usage(cost: Counter[str]) -> Usage:
    return Usage(**{resource: cost[resource] for resource in RESOURCES})


def _file(source: str) -> str:
    return source.partition(":")[0]


def _by_depth(name: str) -> tuple[int, int, str]:
    return name.count("."), len(name), name
