"""cocotb tests of a bank of the stand-in engines in test_bank.py."""

import json
import os
import random
from itertools import count

import cocotb
from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.triggers import ClockCycles, RisingEdge, with_timeout
from cocotbext.axi import AxiStreamBus, AxiStreamFrame, AxiStreamSink, AxiStreamSource
from signal_values import signal_values

from pairsmith.gateware.buffer import BUFFER_DEPTH

JOB = json.loads(os.environ["JOB"])
PERIOD_NS = 2


def random_request():
    """Its beats, each of which costs as many cycles as its low byte says, and the length of its reply."""
    beats = [random.getrandbits(48) << 8 | random.choice([0, 0, 3, 40]) for _ in range(random.randint(1, 5))]
    return beats, random.randint(1, 4)


class Ports:
    def __init__(self, dut):
        self.dut = dut
        Clock(dut.clk, PERIOD_NS, "ns").start(start_high=False)
        self.source, self.sink = (
            kind(AxiStreamBus.from_prefix(dut, side), dut.clk, dut.rst, byte_lanes=1)
            for kind, side in ((AxiStreamSource, "s_axis"), (AxiStreamSink, "m_axis"))
        )
        for port in self.source, self.sink:
            port.log.setLevel("ERROR")

    async def reset(self):
        self.dut.rst.value = 1
        await RisingEdge(self.dut.clk)
        assert not self.dut.s_axis_tready.value
        self.source.clear()
        self.sink.clear()
        self.dut.rst.value = 0

    async def open(self):
        await self.reset()
        await ClockCycles(self.dut.clk, 2 + (JOB["wipe_cycles"] or 0))
        return self

    def stall(self):
        for port in self.source, self.sink:
            port.set_pause_generator(random.random() < 0.4 for _ in count())

    def send(self, requests):
        for beats, length in requests:
            self.source.send_nowait(AxiStreamFrame(beats, tuser=length))

    async def expect(self, requests):
        for beats, length in requests:
            frame = await with_timeout(self.sink.recv(compact=False), 20_000 * PERIOD_NS, "ns")
            assert frame.tdata == [(sum(beats) + left) % 2**56 for left in range(length, 0, -1)]

    async def cycles_for(self, requests):
        start = get_sim_time("ns")
        self.send(requests)
        await self.expect(requests)
        return round(get_sim_time("ns") - start) // PERIOD_NS


@cocotb.test()
async def replies_stay_in_order_under_stalls(dut):
    ports = await Ports(dut).open()
    ports.stall()
    await ports.cycles_for([random_request() for _ in range(60)])


@cocotb.test()
async def a_reset_leaves_nothing_behind(dut):
    ports = await Ports(dut).open()
    for _ in range(JOB["resets"]):
        ports.send([random_request() for _ in range(20)])
        await ClockCycles(dut.clk, random.randrange(1, 100))
        await ports.reset()
        await ports.cycles_for([random_request() for _ in range(2 * JOB["count"])])
    await ClockCycles(dut.clk, 100)
    assert ports.sink.empty()


@cocotb.test()
async def a_long_request_holds_up_no_other_engine(dut):
    ports = await Ports(dut).open()
    long, short = ([50] * 30, 1), ([100], 2)
    alone = await ports.cycles_for([long])
    # The others just have time for these, which then only have to leave.
    behind = [short] * 12 * (JOB["count"] - 1)
    assert await ports.cycles_for([long, *behind]) <= alone + 6 * len(behind)


@cocotb.test()
async def nothing_is_lost_past_the_buffers(dut):
    ports = await Ports(dut).open()
    await ports.cycles_for([([255, 255, 255, 255, 255, *(n << 8 for n in range(BUFFER_DEPTH + 20))], 1)])
    for requests in (
        [([n << 8], 1) for n in range(BUFFER_DEPTH + 20)],
        [([n << 8], 200) for n in range(4 * JOB["count"])],
    ):
        ports.sink.pause = True
        ports.send(requests)
        await ClockCycles(dut.clk, 3000)
        ports.sink.pause = False
        await ports.expect(requests)


@cocotb.test()
async def no_trace_stays_of_what_was_asked_or_how_often(dut):
    ports = await Ports(dut).open()
    states = []
    for requests, is_cut_short in ((1, False), (7, False), (7, True)):
        queue = [random_request() for _ in range(requests)]
        ports.sink.pause = is_cut_short
        ports.send(queue)
        if is_cut_short:
            await ClockCycles(dut.clk, 25)
            await ports.reset()
        else:
            await ports.expect(queue)
        ports.sink.pause = False
        await ClockCycles(dut.clk, JOB["wipe_cycles"])
        dut.s_axis_tdata.value = dut.s_axis_tuser.value = 0
        await RisingEdge(dut.clk)
        states.append(signal_values(dut))
    assert [name for name in states[0] if len({state[name] for state in states}) > 1] == []
