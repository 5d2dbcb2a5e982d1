"""A cocotb test that lists the signals in which two requests leave a core different."""

import json
import os
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.handle import ArrayObject, HierarchyObject
from cocotb.triggers import RisingEdge, Timer

PERIOD_NS = 2


def contents(handle):
    if isinstance(handle, HierarchyObject | ArrayObject):
        return {name: value for child in handle for name, value in contents(child).items()}
    return {handle._path: str(handle.value)}


async def wait(dut, cycles):
    await Timer(cycles * PERIOD_NS - 1, "ns")
    await RisingEdge(dut.clk)


async def reset(dut):
    dut.rst.value = 1
    await RisingEdge(dut.clk)
    dut.rst.value = 0


async def left_by(dut, request, working_cycles, interrupted, wipe_cycles):
    await reset(dut)
    for count, element in enumerate(request, 1):
        dut.s_axis_tvalid.value, dut.s_axis_tdata.value = 1, element
        dut.s_axis_tlast.value = int(count == len(request))
        await RisingEdge(dut.clk)
        while not dut.s_axis_tready.value:
            await RisingEdge(dut.clk)
    # The last element stays on the idle bus until the core should have forgotten it.
    dut.s_axis_tvalid.value = 0
    if interrupted:
        await wait(dut, working_cycles)
        await reset(dut)
    else:
        await RisingEdge(dut.m_axis_tlast)
        await RisingEdge(dut.clk)
    await wait(dut, wipe_cycles)
    dut.s_axis_tdata.value = 0
    await Timer(1, "ps")
    return contents(dut)


@cocotb.test()
async def compare(dut):
    job = json.loads(os.environ["JOB"])
    dut.s_axis_tvalid.value, dut.m_axis_tready.value = 0, 1
    Clock(dut.clk, PERIOD_NS, "ns").start(start_high=False)
    differences = []
    for interrupted in job["interruptions"]:
        one, other = [
            await left_by(dut, request, job["working_cycles"], interrupted, job["wipe_cycles"])
            for request in job["requests"]
        ]
        differences.append([name for name in one if one[name] != other[name]])
    Path("differences.json").write_text(json.dumps(differences))
