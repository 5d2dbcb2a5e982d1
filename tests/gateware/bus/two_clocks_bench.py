"""cocotb tests of the AXI-Lite slave around test_axi_lite.Digest on a clock of its own."""

import functools
import operator

import cocotb
from axi_lite_bench import (
    BYTES,
    COMMAND,
    ENDS,
    IRQ_ENABLE,
    LAST,
    OPERAND,
    POP,
    PUSH,
    READY,
    RESET,
    RESULT,
    STATUS,
    VALID,
    Host,
)
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge, Timer

LOST = 7 << 4 | ENDS | VALID | READY
CORE_PERIODS_PS = [314, 1366, 2000, 2718, 9002]
"""The bus's is 2000."""

test = cocotb.test(timeout_time=2, timeout_unit="ms")


async def start(dut, period, stalls=True):
    dut.core_rst.value = 0
    clock = Clock(dut.core_clk, period, "ps")
    clock.start(start_high=False)
    return await Host.start(dut, stalls), clock


async def reset_core(dut, cycles=1, after=0):
    await Timer(after + 1, "ps")
    await RisingEdge(dut.core_clk)
    dut.core_rst.value = 1
    await ClockCycles(dut.core_clk, cycles)
    dut.core_rst.value = 0


async def recover(dut):
    await ClockCycles(dut.core_clk, 16)
    await ClockCycles(dut.clk, 16)


async def call(host, elements):
    """The driver's accesses, of which none may be refused. Returns the reply, or None for its error."""
    await host.write(COMMAND, RESET)
    await host.send(elements)
    reply = []
    for _ in range(2):
        if await host.poll(VALID) >> 4 == 7:
            return None
        reply.append(await host.read(RESULT, 12))
        await host.write(COMMAND, POP)
    return reply


@test
@cocotb.parametrize(period=CORE_PERIODS_PS)
async def a_reset_of_the_core_gives_an_error_or_the_right_reply(dut, period):
    host, _ = await start(dut, period)
    outcomes, span = set(), 300 * 2000 + 200 * period
    for share in range(7):
        elements = [host.dice.getrandbits(8 * BYTES) for _ in range(3)]
        moment = span * share // 6 + host.dice.randrange(span // 6)
        resetting = cocotb.start_soon(reset_core(dut, host.dice.choice([1, 1, 20]), moment))
        reply = await call(host, elements)
        assert reply in (None, [functools.reduce(operator.xor, elements), 3])
        outcomes.add(reply is None)
        await resetting
    assert outcomes == {False, True}
    await host.write(COMMAND, RESET)
    await host.round_trip()


@test
@cocotb.parametrize(period=CORE_PERIODS_PS)
async def resets_of_the_bus_leave_both_sides_idle(dut, period):
    host, _ = await start(dut, period)
    for soft, ends in ((False, False), (True, False), (False, True), (True, True)):
        await host.send([1, 2], ends)
        await Timer(host.dice.randrange(1, (160 if ends else 8) * period), "ps")
        await RisingEdge(dut.clk)
        await (host.write(COMMAND, RESET) if soft else host.hard_reset())
        assert await host.read(STATUS) == READY
        await host.round_trip()


@test
async def a_push_straight_after_reset_waits_for_a_stopped_clock(dut):
    host, clock = await start(dut, 700, stalls=False)
    await host.send([1], ends=False)
    clock.stop()
    await host.write(COMMAND, RESET)
    await host.write(OPERAND, 5, BYTES)
    await host.write(COMMAND, PUSH | LAST)
    await ClockCycles(dut.clk, 100)
    assert await host.read(STATUS) == 0
    clock.start()
    await host.expect([5])


@test
async def a_reset_of_an_idle_core_costs_nothing(dut):
    host, _ = await start(dut, 700)
    await host.round_trip()
    await host.write(OPERAND, 5, BYTES)
    await reset_core(dut)
    await recover(dut)
    assert await host.read(STATUS) == READY
    await host.write(COMMAND, PUSH | LAST)
    await host.expect([5])


@test
@cocotb.parametrize(ends=[False, True])
async def a_loss_wakes_the_driver_and_no_later_request_hides_it(dut, ends):
    host, _ = await start(dut, 700)
    await host.write(IRQ_ENABLE, VALID)
    await host.send([1], ends)
    await recover(dut)
    await reset_core(dut)
    await RisingEdge(dut.irq)
    await host.send([2, 3])
    await ClockCycles(dut.core_clk, 200)
    for _ in range(3):
        assert (await host.poll(VALID), await host.read(RESULT, 12)) == (LOST, 0)
        await host.write(COMMAND, POP)
    await host.write(COMMAND, RESET)
    await host.round_trip()


@test
@cocotb.parametrize(is_last=[False, True])
async def an_element_that_is_half_read_stays(dut, is_last):
    host, _ = await start(dut, 700)
    await host.send([1 << 40])
    await host.poll(VALID)
    if is_last:
        await host.write(COMMAND, POP)
        await host.poll(VALID)
    await reset_core(dut)
    await recover(dut)
    assert await host.read(RESULT, 12) == (1 if is_last else 1 << 40)
    await host.write(COMMAND, POP)
    await recover(dut)
    assert await host.read(STATUS) == (READY if is_last else LOST)
