"""cocotb tests of the register OPERATION, around test_axi_lite.CodedDigest."""

import cocotb
from axi_lite_bench import COMMAND, READY, RESET, STATUS, VERSION, Host
from cocotbext.axi import AxiResp

OPERATION = 0x01C

test = cocotb.test(timeout_time=200, timeout_unit="us")


@test
async def a_code_holds_for_one_request(dut):
    host = await Host.start(dut)
    assert (await host.read(VERSION), await host.read(OPERATION)) == (2, 0)
    await host.write(OPERATION, 0x1A5)
    await host.write_lanes(OPERATION, 0xFFFF_FFFF, 0b1110)
    assert await host.read(OPERATION) == 0xA5
    await host.send([0x100, 0x200, 0x400])
    await host.expect([0x1A5, 0x2A5, 0x4A5])
    assert await host.read(OPERATION) == 0
    await host.round_trip(3)


@test
async def the_code_cannot_change_under_a_request(dut):
    host = await Host.start(dut)
    await host.write(OPERATION, 7)
    await host.send([0x100], ends=False)
    await host.poll(READY)
    await host.write(OPERATION, 9, response=AxiResp.SLVERR)
    await host.send([0x200])
    await host.poll(READY)
    await host.write(OPERATION, 9)
    await host.send([0x400])  # which waits in OPERAND while the core works
    await host.write(OPERATION, 3, response=AxiResp.SLVERR)
    await host.expect([0x107, 0x207])
    await host.expect([0x409])


@test
@cocotb.parametrize(soft=[False, True])
async def a_reset_clears_and_frees_it(dut, soft):
    host = await Host.start(dut)
    await host.write(OPERATION, 7)
    await host.send([1], ends=False)
    await (host.write(COMMAND, RESET) if soft else host.hard_reset())
    assert (await host.read(STATUS), await host.read(OPERATION)) == (READY, 0)
    await host.write(OPERATION, 9)
    await host.send([0x100])
    await host.expect([0x109])
