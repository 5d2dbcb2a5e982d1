"""A cocotb test that records every signal that a request leaves in a core on a clock of its own."""

import json
import os
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge, Timer
from signal_values import signal_values
from wiping_bench import PERIOD_NS, send


@cocotb.test()
async def record(dut):
    job, left = json.loads(os.environ["JOB"]), []
    dut.s_axis_tvalid.value = dut.rst.value = dut.core_rst.value = 0
    Clock(dut.clk, PERIOD_NS, "ns").start(start_high=False)
    Clock(dut.core_clk, job["core_period"], "ps").start(start_high=False)
    for clock, reset in ((dut.clk, None), (dut.clk, dut.rst), (dut.core_clk, dut.core_rst)):
        dut.m_axis_tready.value = reset is None
        await RisingEdge(dut.clk)
        await send(dut, job["request"])
        if reset is None:
            await RisingEdge(dut.m_axis_tlast)
        else:  # with both directions full
            await RisingEdge(dut.m_axis_tvalid)
            await send(dut, job["request"][:2], ends=False)
            await RisingEdge(clock)
            reset.value = 1
        await RisingEdge(clock)
        dut.rst.value = dut.core_rst.value = 0
        await ClockCycles(dut.core_clk, job["wipe_cycles"])
        dut.s_axis_tdata.value = 0
        await Timer(1, "ps")
        left.append(signal_values(dut))
    Path("left.json").write_text(json.dumps(left))
