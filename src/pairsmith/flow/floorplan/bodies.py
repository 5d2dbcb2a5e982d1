"""A netlist as a placer sees it: rigid bodies, and the nets between them."""

from collections import defaultdict

import numpy as np

from pairsmith.flow.cells import Bit, Cell
from pairsmith.flow.floorplan.grids import LUTS_IN_A_TILE
from pairsmith.flow.netlist import Netlist

_WIDEST_NET = 600
"""A net of more cells than this, such as the clock, reaches everywhere however they lie."""
_FLIP_FLOP_AREA = 0.5
"""In LUTs. It has a site of its own, but shares the tile's wires."""


class Bodies:
    """A carry chain is one body, along a row. A flip-flop moves with the LUT that feeds it alone."""

    def __init__(self, netlist: Netlist) -> None:
        cells = netlist.cells
        touching: dict[Bit, list[int]] = defaultdict(list)
        for index, cell in enumerate(cells):
            for net in dict.fromkeys(net for nets in (cell.inputs | cell.outputs).values() for net in nets):
                if isinstance(net, int):
                    touching[net].append(index)

        held = _chains(netlist)
        for cell in cells:
            if cell.cost["ffs"] and len(touching[net := cell.inputs["DI"][0]]) == 2:
                driver = netlist.drivers.get(net)
                if driver and driver.kind in ("LUT4", "CCU2C"):
                    held[cell] = held.get(driver, (driver, 0))
        heads, offsets = zip(*(held.get(cell, (cell, 0)) for cell in cells), strict=True)
        numbers = {head: number for number, head in enumerate(dict.fromkeys(heads))}
        nets = [
            members
            for members in touching.values()
            if len(members) <= _WIDEST_NET and len({heads[index] for index in members}) > 1
        ]

        self.count = len(numbers)
        self.body = np.array([numbers[head] for head in heads])
        """Of each cell, as are `offset` and `area`."""
        self.offset = np.array(offsets, float)
        """In tiles, from the left of its body."""
        self.area = np.array([cell.cost["luts"] + _FLIP_FLOP_AREA * cell.cost["ffs"] for cell in cells])
        self.pins = np.array([index for members in nets for index in members], int)
        """The cells of one net after another."""
        self.net_sizes = np.array([len(members) for members in nets], int)


def _chains(netlist: Netlist) -> dict[Cell, tuple[Cell, float]]:
    """The first cell of each carry cell's chain, and how far along it is."""
    adders = [cell for cell in netlist.cells if cell.kind == "CCU2C"]
    taking = {cell.inputs["CIN"][0]: cell for cell in adders}
    following = {
        cell: taking[net] for cell in adders for net in cell.outputs.get("COUT", ()) if net in taking
    }
    later = set(following.values())
    held = {}
    for head in (cell for cell in adders if cell not in later):
        link: Cell | None = head
        offset = 0.0
        while link:
            held[link] = (head, offset)
            offset += link.cost["luts"] / LUTS_IN_A_TILE
            link = following.get(link)
    return held
