"""Guide nextpnr's placer on an ECP5.

Left alone it gives a core of wide words long wires, and packs it at a density that no option changes on this
family. Its router then does not finish. It does respect pinned cells, so the floorplan is given as those.
"""

import itertools
import json
from collections import defaultdict
from typing import Any

from pairsmith.devices import ECP5, Part
from pairsmith.flow.cells import Cell
from pairsmith.flow.floorplan.bodies import Bodies
from pairsmith.flow.floorplan.grids import FLIP_FLOP_SITES, GRIDS, LUT_SITES, LUTS_IN_A_TILE, Site
from pairsmith.flow.floorplan.placer import Blocks, place
from pairsmith.flow.netlist import Netlist

_LOCAL_FILL = 0.66
"""Of an open row's sites, where the design lies: less than nextpnr's 0.75, so that it need not move cells."""
_ANCHOR_REACH = 2
"""In rows. A flip-flop is pinned no further than this from where it belongs."""

Json = dict[str, Any]


def with_floorplan(text: str, top: str, part: Part) -> str:
    """Yosys's JSON, with its DSPs and block RAMs pinned, and some rows closed to the placer.

    Those rows lend their wires to the rest. They hold only flip-flops, as anchors for the logic around them.
    """
    design = json.loads(text)
    module, grid = design["modules"][top], GRIDS[part.name]
    netlist = Netlist(module, ECP5.name)
    demand = max(sum(cell.cost[resource] for cell in netlist.cells) for resource in ("luts", "ffs"))
    if not demand:
        return text
    bodies = Bodies(netlist)
    closed = grid.closed_rows(demand)
    sites_in_a_tile = LUTS_IN_A_TILE * (len(grid.logic_rows) - len(closed)) / len(grid.rows)
    blocks = [
        Blocks([index for index, cell in enumerate(netlist.cells) if cell.cost[resource]], sites)
        for resource, sites in grid.block_sites.items()
    ]
    places, sites = place(bodies, blocks, grid, _LOCAL_FILL * sites_in_a_tile * bodies.area.sum() / demand)

    cells: dict[str, Json] = module["cells"]
    for index, site in sites.items():
        cells[netlist.cells[index].name]["attributes"]["BEL"] = site.bel
    anchors: dict[tuple[int, int], list[Json]] = defaultdict(list)
    for cell, (column, row) in zip(netlist.cells, places.tolist(), strict=True):
        if _can_anchor(cell, netlist) and (
            near := [each for each in closed if abs(each - row) <= _ANCHOR_REACH]
        ):
            anchors[int(column), min(near, key=lambda each: abs(each - row))].append(cells[cell.name])
    for tile in itertools.product(grid.columns, closed):
        cells |= _close_tile(*tile, anchors[tile])
    return json.dumps(design)


def _can_anchor(cell: Cell, netlist: Netlist) -> bool:
    """A flip-flop that nextpnr will not pair with a LUT, with no enable or reset for its tile to share."""
    if (
        not cell.cost["ffs"]
        or cell.inputs.get("CE", ["1"]) != ["1"]
        or cell.inputs.get("LSR", ["0"]) != ["0"]
    ):
        return False
    driver = netlist.drivers.get(cell.inputs["DI"][0])
    return driver is not None and any(driver.cost[resource] for resource in ("ffs", "dsps", "bram_kbits"))


def _close_tile(column: int, row: int, anchors: list[Json]) -> dict[str, Json]:
    """Pin as many anchors as fit. Return a placeholder for each other site: it has no wire to route."""
    lut = {"type": "TRELLIS_COMB", "connections": {}}
    flip_flop: Json = {"type": "TRELLIS_FF", "connections": {}}
    if anchors:
        # A tile's flip-flops must agree on their clock, which is not routed out of context.
        parameters, clock = _clocking(anchors[0])
        anchors = [anchor for anchor in anchors if _clocking(anchor) == (parameters, clock)]
        flip_flop |= {
            "parameters": parameters,
            "connections": {"CLK": clock},
            "port_directions": {"CLK": "input"},
        }
    for anchor, name in zip(anchors, FLIP_FLOP_SITES, strict=False):
        anchor["attributes"]["BEL"] = Site(column, row, name).bel
    spare = dict.fromkeys(LUT_SITES, lut) | dict.fromkeys(FLIP_FLOP_SITES[len(anchors) :], flip_flop)
    bels = {Site(column, row, name).bel: cell for name, cell in spare.items()}
    return {f"$placeholder${bel}": cell | {"attributes": {"BEL": bel}} for bel, cell in bels.items()}


def _clocking(flip_flop: Json) -> tuple[Json, list[int]]:
    return flip_flop["parameters"], flip_flop["connections"]["CLK"]
