import pytest

from pairsmith.errors import Fault, InputError
from pairsmith.flow.netlist import Netlist, Usage, analyse
from pairsmith.flow.routing import check_fit, graded, parse_part
from pairsmith.flow.timing import estimate_timing


def cell(kind, inputs, outputs, file="top.v", **parameters):
    directions = dict.fromkeys(inputs, "input") | dict.fromkeys(outputs, "output")
    return {
        "type": kind,
        "connections": inputs | outputs,
        "port_directions": directions,
        "parameters": parameters,
        "attributes": {"src": f"{file}:1.1-2.2"},
    }


def netlist(*cells, wires=(), family="xc7"):
    module = {
        "ports": {"a": {"bits": [2]}, "product": {"bits": [9]}},
        "cells": {f"$cell{index}": each for index, each in enumerate(cells)},
        "netnames": {
            name: {"bits": [net], "attributes": {"src": f"{file}:3.1"}} for name, net, file in wires
        },
    }
    return Netlist(module, family)


def test_logic_counts_towards_the_register_that_it_feeds():
    found = analyse(
        netlist(
            cell("FDRE", {"D": [2]}, {"Q": [3]}, "left.v"),
            cell("LUT2", {"I0": [3], "I1": ["0"]}, {"O": [4]}),
            cell("MUXF7", {"I0": [4], "I1": [2], "S": [2]}, {"O": [5]}),
            cell("INV", {"I": [5]}, {"O": [6]}),
            cell("FDRE", {"D": [6]}, {"Q": [7]}, "right.v"),
            cell("LUT1", {"I0": [7]}, {"O": [9]}),
            wires=[
                ("link", 3, "top.v"),
                ("right.x", 3, "right.v"),
                ("left.held", 3, "left.v"),
                ("right.sum", 7, "right.v"),
            ],
        )
    )
    assert (found.luts, found.ffs, found.depth) == (3, 2, 2.5)
    assert (found.path_start, found.path_end) == ("left.held", "right.sum")
    assert {name: (unit.luts, unit.ffs) for name, unit in found.units.items()} == {
        "top": (1, 0),
        "left": (0, 1),
        "right": (2, 1),
    }


@pytest.mark.parametrize(
    ("middle", "family", "luts", "depth"),
    [
        (cell("DSP48E1", {"A": [3]}, {"P": [4]}, MREG="00", PREG="00"), "xc7", 2, 6),
        (cell("DSP48E1", {"A": [3]}, {"P": [4]}, MREG="01", PREG="00"), "xc7", 2, 1),
        (cell("CARRY4", {"S": [3, "0"]}, {"O": [8, 4]}), "xc7", 2, 2.1),
        (cell("CARRY4", {"S": ["0", 3]}, {"O": [4, 8]}), "xc7", 2, 1.1),
        (cell("RAM32M", {"ADDRA": [3], "DIA": [2]}, {"DOA": [4]}), "xc7", 6, 3),
        (cell("RAM32M", {"ADDRA": [2], "DIA": [3]}, {"DOA": [4]}), "xc7", 6, 2),
        (cell("RAM32X1D", {"DPRA0": [3]}, {"DPO": [4]}), "xc4v", 6, 3),
        (cell("CCU2C", {"CIN": [3], "A0": ["0"]}, {"S0": [4]}), "ecp5", 4, 2.05),
    ],
)
def test_a_path_crosses_a_primitive_only_where_it_can(middle, family, luts, depth):
    found = analyse(
        netlist(
            cell("INV", {"I": [2]}, {"O": [3]}), middle, cell("INV", {"I": [4]}, {"O": [9]}), family=family
        )
    )
    assert (found.luts, found.depth) == (luts, depth)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [(cell("LDCE", {"D": [2]}, {"Q": [9]}), "latch"), (cell("INV", {"I": [9]}, {"O": [9]}), "loop")],
)
def test_latches_and_loops_are_faults(wrong, cause):
    with pytest.raises(Fault, match=cause):
        analyse(netlist(wrong))


@pytest.mark.parametrize(
    ("pin", "readers", "period"),
    [
        ("D", 1, 456 + 600 + 124 + 60),
        ("R", 1, 456 + 600 + 124 + 600 + 430),
        ("D", 100, 456 + 1500 + 124 + 60),
    ],
)
def test_a_period_counts_fan_out_and_the_pin_that_a_path_ends_on(pin, readers, period):
    luts = [cell("LUT1", {"I0": [3]}, {"O": [10 + index]}) for index in range(readers)]
    ends = cell("FDRE", {"D": [2]}, {"Q": [3]}), cell("FDRE", {pin: [10]}, {"Q": [9]})
    timing = estimate_timing(netlist(*ends, *luts, wires=[("source", 3, "top.v")]))
    assert (timing.period_ps, timing.slowest[0].start) == (period, "source")


def test_parts_are_read_as_people_name_them():
    assert {graded(parse_part(text)) for text in ("85k", "ECP5-85F", "lfe5u-85f", "LFE5U-85F-6BG381C")} == {
        "LFE5U-85F-6"
    }
    assert graded(parse_part("LFE5U-25F-8")) == "LFE5U-25F-8"
    with pytest.raises(InputError, match="choose from LFE5U-25F"):
        parse_part("xc7a35t")


def test_a_core_that_does_not_fit_is_told_the_resource():
    usage = Usage(luts=1000, ffs=1000, dsps=29, bram_kbits=0)
    check_fit("core", usage, parse_part("45k"))
    with pytest.raises(InputError, match=r"does not fit LFE5U-25F-6: it needs 29 DSPs of 28$"):
        check_fit("core", usage, parse_part("25k"))
