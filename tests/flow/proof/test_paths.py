"""The tracing of data, on netlists that are small enough to write out."""

import pytest

import pairsmith
from pairsmith.flow.proof.dependence import Dependence
from pairsmith.flow.proof.layers import Layer
from pairsmith.flow.proof.paths import separate

DATA, VALID, CLOCK, READY = [2, 3], 4, 5, 6


def cell(kind, outputs, parameters=(), **inputs):
    directions = dict.fromkeys(inputs, "input") | dict.fromkeys(outputs, "output")
    connections = inputs | outputs
    return {
        "type": kind,
        "parameters": dict(parameters),
        "connections": connections,
        "port_directions": directions,
    }


def register(d, q, **pins):
    return cell("$dffe" if "EN" in pins else "$dff", {"Q": q}, D=d, **{"CLK": [CLOCK], **pins})


def memory(written, read, write_address=VALID, enable=VALID, read_address=VALID):
    name = {"MEMID": "\\rows"}
    return [
        cell("$memwr_v2", {}, name, DATA=written, ADDR=[write_address], EN=[enable] * 2, CLK=[CLOCK]),
        cell("$memrd", {"DATA": read}, name, ADDR=[read_address], EN=["1"], CLK=[CLOCK]),
    ]


def engine(valid, status):
    outputs = {"m_axis_tvalid": [20], "m_axis_tdata": [21], "m_axis_tuser": [status]}
    return cell("engine", outputs, s_axis_tdata=DATA, s_axis_tvalid=[valid])


def trace(cells, shared=(), reveals_status=False):
    inputs = {"s_axis_tdata": DATA, "s_axis_tvalid": [VALID], "clk": [CLOCK]}
    ports = {name: {"direction": "input", "bits": bits} for name, bits in inputs.items()}
    ports["s_axis_tready"] = {"direction": "output", "bits": [READY]}
    nets = {name: {"bits": port["bits"], "hide_name": 0} for name, port in ports.items()}
    nets["held"] = {"bits": [10, 11], "hide_name": 0}
    layer = Layer(
        "toy", {"ports": ports, "netnames": nets, "cells": {f"c{n}": c for n, c in enumerate(cells)}}
    )
    return separate(layer, Dependence(layer), shared, reveals_status)


@pytest.mark.parametrize(
    "cells",
    [
        [register([2, VALID], [10, READY])],
        [cell("$mux", {"Y": [10, READY]}, A=[2, VALID], B=[3, "0"], S=[VALID])],
        [cell("$pmux", {"Y": [10, READY]}, A=[2, VALID], B=[3, "0", 2, VALID], S=[VALID, CLOCK])],
        [cell("$xor", {"Y": [10, READY]}, A=[2], B=[3, VALID])],
        memory([2, VALID], [10, READY]),
        [engine(VALID, 22), register([20], [READY])],
    ],
)
def test_data_may_travel_beside_control(cells):
    separation = trace(cells)
    assert READY in separation.control
    assert {2, 3} <= set(separation.data)


@pytest.mark.parametrize(
    ("cells", "path"),
    [
        ([register(DATA, [10, 11]), register([11], [READY])], "s_axis_tdata[1] -> held[1] -> s_axis_tready"),
        ([register([VALID], [READY], EN=[2])], "s_axis_tdata[0] -> s_axis_tready"),
        ([register([VALID], [READY], CLK=[2])], "s_axis_tdata[0] -> s_axis_tready"),
        ([cell("$mux", {"Y": [10, READY]}, A=["0", "0"], B=["1", "1"], S=[3])], "[1] -> s_axis_tready"),
        (
            [cell("$pmux", {"Y": [10, READY]}, A=["0"] * 2, B=[*"000", 3], S=[VALID] * 2)],
            "[1] -> s_axis_tready",
        ),
        ([cell("$add", {"Y": [10, READY]}, A=[2, VALID], B=["1"])], "[0] -> s_axis_tready"),
        ([cell("$or", {"Y": [10, READY]}, {"A_SIGNED": "1"}, A=[2], B=["0", "0"])], "[0] -> s_axis_tready"),
        (memory([VALID, 3], [10, READY]), "s_axis_tdata[1] -> rows -> s_axis_tready"),
        (memory(DATA, [10, 11], write_address=2), "[0] -> the address of the memory rows"),
        (memory(DATA, [10, 11], read_address=10), "rows -> held[0] -> the address of the memory rows"),
        (memory(DATA, [10, 11], enable=3), "[1] -> the enable of the memory rows"),
        ([register(DATA, [10, 11]), engine(10, 22)], "s_axis_tdata[0] -> held[0] -> c1.s_axis_tvalid"),
        ([engine(VALID, 10), register([10], [READY])], "held[0] -> s_axis_tready"),
    ],
)
def test_a_path_to_control_is_shown(cells, path):
    with pytest.raises(pairsmith.Fault) as fault:
        trace(cells)
    assert str(fault.value).endswith(path)


def test_a_layer_may_reveal_the_status_and_nothing_else():
    assert 10 in trace([engine(VALID, 10), register([10], [READY])], reveals_status=True).control
    with pytest.raises(pairsmith.Fault):
        trace([engine(VALID, 10), register([21], [READY])], reveals_status=True)


def test_a_shared_word_excuses_only_the_paths_through_it():
    held = register(DATA, [10, 11])
    assert 10 in trace([held, register([10], [READY])], shared={10, 11}).control
    with pytest.raises(pairsmith.Fault):
        trace([held, cell("$and", {"Y": [READY]}, A=[10], B=[2])], shared={10, 11})
