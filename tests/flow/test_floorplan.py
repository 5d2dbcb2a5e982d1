import itertools
import json
import re
from collections import Counter, defaultdict

import pytest

from pairsmith.devices import PARTS
from pairsmith.flow.floorplan import with_floorplan
from pairsmith.flow.floorplan.bodies import Bodies
from pairsmith.flow.floorplan.grids import GRIDS, LUTS_IN_A_TILE
from pairsmith.flow.netlist import Netlist

CLOCK = 2


def cell(kind, inputs, outputs):
    directions = dict.fromkeys(inputs, "input") | dict.fromkeys(outputs, "output")
    connections = {"connections": inputs | outputs, "port_directions": directions}
    return {"type": kind, "parameters": {}, "attributes": {}} | connections


def flip_flop(source, net):
    return cell("TRELLIS_FF", {"CLK": [CLOCK], "DI": [source]}, {"Q": [net]})


def module(cells):
    return {"ports": {}, "netnames": {}, "cells": cells}


def pipeline(stages, width=36):
    """A block RAM, and then multipliers with a register before each."""
    nets = itertools.count(CLOCK + 1)
    word = [next(nets) for _ in range(width)]
    cells = {"ram": cell("DP16KD", {}, {"DOA": word})}
    for stage in range(stages):
        held, product = ([next(nets) for _ in word] for _ in range(2))
        cells |= {f"register_{stage}_{bit}": flip_flop(word[bit], held[bit]) for bit in range(width)}
        cells[f"dsp_{stage}"] = cell("MULT18X18D", {"A": held}, {"P": product})
        word = product
    return cells


def tile(placed):
    return tuple(map(int, re.match(r"X(\d+)/Y(\d+)/", placed["attributes"]["BEL"]).groups()))


def distance(one, other):
    return sum(abs(a - b) for a, b in zip(tile(one), tile(other), strict=True))


def plan(cells):
    text = json.dumps({"modules": {"core": module(cells)}})
    return json.loads(with_floorplan(text, "core", PARTS["LFE5U-25F"]))["modules"]["core"]["cells"]


@pytest.fixture(scope="module")
def planned():
    return plan(pipeline(12))


@pytest.mark.parametrize("name", [name for name, part in PARTS.items() if part.family.name == "ecp5"])
def test_a_grid_has_the_capacity_of_its_part(name):
    grid, capacity = GRIDS[name], PARTS[name].capacity
    sites = {resource: len(set(each)) for resource, each in grid.block_sites.items()}
    assert LUTS_IN_A_TILE * len(grid.columns) * len(grid.logic_rows) == capacity.luts
    assert (sites["dsps"], 18 * sites["bram_kbits"]) == (capacity.dsps, capacity.bram_kbits)


@pytest.mark.parametrize("name", GRIDS)
def test_closed_rows_leave_room_for_the_design(name):
    grid, capacity = GRIDS[name], PARTS[name].capacity.luts
    for luts in range(0, capacity + 1, 500):
        closed = grid.closed_rows(luts)
        assert len(set(closed) & set(grid.logic_rows)) == len(closed) <= len(grid.logic_rows) / 2
        assert not closed or luts <= 0.6 * capacity * (1 - len(closed) / len(grid.logic_rows))
    assert {row + side for row in grid.dsp_rows for side in (-1, 1)} <= set(grid.closed_rows(capacity // 2))


def test_a_carry_chain_and_its_register_are_one_body():
    cells = {
        f"adder_{n}": cell("CCU2C", {"CIN": [10 + n]}, {"COUT": [11 + n], "S0": [20 + n]}) for n in range(5)
    }
    cells |= {"sum": flip_flop(24, 30), "copy": flip_flop(30, 31)}
    bodies = Bodies(Netlist(module(cells), "ecp5"))
    assert bodies.body.tolist() == [0, 0, 0, 0, 0, 0, 1]
    assert bodies.offset.tolist() == [0, 0.25, 0.5, 0.75, 1, 1, 0]


def test_blocks_are_pinned_beside_those_that_they_feed(planned):
    dsps = [planned[f"dsp_{stage}"] for stage in range(12)]
    # Twelve neighbouring sites span 23 columns; in a random order the path is about four times that.
    assert sum(itertools.starmap(distance, itertools.pairwise(dsps))) <= 2 * 23
    assert planned["ram"]["attributes"]["BEL"].rpartition("/")[2].startswith("EBR")


def test_each_register_has_anchors_near_its_dsp(planned):
    for stage in range(12):
        register = (planned[f"register_{stage}_{bit}"] for bit in range(36))
        distances = [distance(each, planned[f"dsp_{stage}"]) for each in register if each["attributes"]]
        assert distances and max(distances) < 20


def test_each_site_of_a_closed_row_holds_one_cell(planned):
    grid = GRIDS["LFE5U-25F"]
    pinned = [each for each in planned.values() if each["attributes"] and each["type"].startswith("TRELLIS")]
    tiles = itertools.product(grid.columns, grid.closed_rows(12 * 36))
    assert Counter(map(tile, pinned)) == dict.fromkeys(tiles, 16)
    assert len({each["attributes"]["BEL"] for each in pinned}) == len(pinned)


def test_a_floorplan_changes_no_wire_but_the_clock(planned):
    design = pipeline(12)
    assert {name: planned[name] | {"attributes": {}} for name in design} == design
    added = [each["connections"] for name, each in planned.items() if name not in design]
    assert added and all(connections in ({}, {"CLK": [CLOCK]}) for connections in added)


@pytest.mark.parametrize("change", [{"parameters": {"CLKMUX": "INV"}}, {"connections": {"CLK": [1]}}])
def test_the_flip_flops_of_a_tile_share_their_clock(change):
    cells = pipeline(2)
    for name in [name for name in cells if name.startswith("register")][::2]:
        cells[name] |= {key: cells[name][key] | value for key, value in change.items()}
    clocks = defaultdict(set)
    for each in plan(cells).values():
        if each["type"] == "TRELLIS_FF" and each["attributes"] and each["connections"]:
            clocks[tile(each)].add(json.dumps([each["parameters"], each["connections"]["CLK"]]))
    assert {len(each) for each in clocks.values()} == {1}


@pytest.mark.parametrize("cells", [{}, pipeline(0)])
def test_a_design_without_logic_needs_no_floorplan(cells):
    assert plan(cells) == cells
