"""A cocotb test that records every signal that a request leaves in a core."""

import json
import os
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import RisingEdge, Timer
from signal_values import signal_values

PERIOD_NS = 2


async def wait(dut, cycles):
    await Timer(cycles * PERIOD_NS - 1, "ns")
    await RisingEdge(dut.clk)


async def reset(dut):
    dut.rst.value = 1
    await RisingEdge(dut.clk)
    dut.rst.value = 0


async def send(dut, elements, ends=True):
    """The last element stays on the idle bus."""
    for count, element in enumerate(elements, 1):
        dut.s_axis_tvalid.value, dut.s_axis_tdata.value = 1, element
        dut.s_axis_tlast.value = int(ends and count == len(elements))
        await RisingEdge(dut.clk)
        while not dut.s_axis_tready.value:
            await RisingEdge(dut.clk)
    dut.s_axis_tvalid.value = 0


async def left_by(dut, request, ending, working_cycles, wipe_cycles):
    await reset(dut)
    await send(dut, request)
    if ending == "reply":
        await RisingEdge(dut.m_axis_tlast)
        await RisingEdge(dut.clk)
    else:
        await wait(dut, working_cycles)
        await reset(dut)
    if ending == "reset and beat":
        cocotb.start_soon(send(dut, [0], ends=False))
    await wait(dut, wipe_cycles)
    assert not dut.s_axis_tvalid.value or dut.s_axis_tready.value, "the core stays closed for too long"
    dut.s_axis_tdata.value = 0
    await Timer(1, "ps")
    return signal_values(dut)


@cocotb.test()
async def record(dut):
    job = json.loads(os.environ["JOB"])
    dut.s_axis_tvalid.value, dut.m_axis_tready.value = 0, 1
    if job["code"]:
        dut.s_axis_tuser.value = job["code"]
    Clock(dut.clk, PERIOD_NS, "ns").start(start_high=False)
    left = [
        await left_by(dut, job["request"], ending, job["working_cycles"], job["wipe_cycles"])
        for ending in job["endings"]
    ]
    Path("left.json").write_text(json.dumps(left))
