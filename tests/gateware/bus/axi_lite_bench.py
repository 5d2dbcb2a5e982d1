"""cocotb tests of the AXI-Lite slave around test_axi_lite.Digest, with every channel stalling at random."""

import functools
import operator
import random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp
from cocotbext.axi.axil_channels import AxiLiteAWTransaction, AxiLiteWTransaction

BYTES = 10
ID, VERSION, CONFIG, WIDTH, COMMAND, STATUS, IRQ_ENABLE = range(0, 28, 4)
OPERAND, RESULT = 0x400, 0x800
PUSH, LAST, POP, RESET = 1, 2, 4, 8
READY, VALID, ENDS = 1, 2, 4

test = cocotb.test(timeout_time=200, timeout_unit="us")


class Host:
    def __init__(self, dut):
        self.dut, self.dice = dut, random.Random(1)
        self.master = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi"), dut.clk, dut.rst)
        writer, reader = self.master.write_if, self.master.read_if
        writer.log.setLevel("WARNING")
        self.channels = [writer.aw_channel, writer.w_channel, writer.b_channel]
        self.channels += [reader.ar_channel, reader.r_channel]

    @classmethod
    async def start(cls, dut, stalls=True):
        dut.rst.value = 1
        Clock(dut.clk, 2, "ns").start(start_high=False)
        host = cls(dut)
        for channel in host.channels if stalls else ():
            channel.set_pause_generator(iter(lambda: host.dice.random() < 0.5, None))
        await host.hard_reset()
        cocotb.start_soon(host.watch_responses())
        return host

    async def hard_reset(self):
        self.dut.rst.value = 1
        await RisingEdge(self.dut.clk)
        self.dut.rst.value = 0
        await RisingEdge(self.dut.clk)

    async def watch_responses(self):
        """A response that is not taken stays, none lingers, and nothing is taken during reset."""
        dut, held = self.dut, {}
        channels = {"b": (dut.s_axi_bresp,), "r": (dut.s_axi_rresp, dut.s_axi_rdata)}
        while True:
            await RisingEdge(dut.clk)
            assert dut.s_axi_rvalid.value or dut.s_axi_rdata.value == 0
            readies = (dut.s_axi_awready, dut.s_axi_wready, dut.s_axi_arready)
            assert not (dut.rst.value and any(ready.value for ready in readies))
            for name, payload in channels.items():
                valid, ready = (int(getattr(dut, f"s_axi_{name}{flag}").value) for flag in ("valid", "ready"))
                offer = [valid, *(int(signal.value) for signal in payload)]
                assert held.pop(name, offer) == offer
                if valid and not ready and not dut.rst.value:
                    held[name] = offer

    async def write(self, address, value, size=4, response=AxiResp.OKAY):
        assert (await self.master.write(address, value.to_bytes(size, "little"))).resp == response

    async def read(self, address, size=4, response=AxiResp.OKAY):
        answer = await self.master.read(address, size)
        assert answer.resp == response
        return int.from_bytes(answer.data, "little")

    async def write_lanes(self, address, word, strobes):
        """A write with data in the lanes that are off too."""
        address_channel, data_channel, response_channel = self.channels[:3]
        await address_channel.send(AxiLiteAWTransaction(awaddr=address))
        await data_channel.send(AxiLiteWTransaction(wdata=word, wstrb=strobes))
        assert int((await response_channel.recv()).bresp) == AxiResp.OKAY

    async def poll(self, flag):
        while not (status := await self.read(STATUS)) & flag:
            pass
        return status

    async def send(self, elements, ends=True):
        for count, element in enumerate(elements, 1):
            await self.poll(READY)
            await self.write(OPERAND, element, BYTES)
            await self.write(COMMAND, PUSH | LAST * (ends and count == len(elements)))

    async def expect(self, elements):
        """Take the reply to a request of these elements."""
        for ends, element in enumerate([functools.reduce(operator.xor, elements), len(elements)]):
            status = await self.poll(VALID)
            assert (status >> 4, status & ENDS) == (len(elements) % 8, ENDS * ends)
            assert await self.read(RESULT, 12) == element
            await self.write(COMMAND, POP)

    async def round_trip(self, count=2):
        elements = [self.dice.getrandbits(8 * BYTES) for _ in range(count)]
        await self.send(elements)
        await self.expect(elements)
        assert await self.read(STATUS) == READY


@test
async def identity(dut):
    host = await Host.start(dut)
    assert [await host.read(at) for at in (ID, VERSION, CONFIG, WIDTH)] == [0x50414952, 1, 0xC0FFEE, BYTES]
    assert [await host.read(at) for at in (COMMAND, STATUS, IRQ_ENABLE, OPERAND)] == [0, READY, 0, 0]


@test
@cocotb.parametrize(stalls=[False, True])
async def requests_of_any_length(dut, stalls):
    host = await Host.start(dut, stalls)
    for count in (1, 6, 4, 27):
        await host.round_trip(count)


@test
@cocotb.parametrize(late=[0, 1])
async def address_and_data_in_either_order(dut, late):
    host = await Host.start(dut, stalls=False)
    host.channels[late].pause = True
    writing = cocotb.start_soon(host.write(IRQ_ENABLE, VALID))
    await ClockCycles(dut.clk, 10)
    assert [dut.s_axi_awvalid.value, dut.s_axi_wvalid.value] == [late, 1 - late]
    assert await host.read(IRQ_ENABLE) == 0
    host.channels[late].pause = False
    await writing
    assert await host.read(IRQ_ENABLE) == VALID


@test
async def byte_strobes(dut):
    host = await Host.start(dut)
    for strobes in range(16):
        element = bytearray(host.dice.randbytes(BYTES))
        await host.write(OPERAND, int.from_bytes(element, "little"), BYTES)
        offset, word = 4 * host.dice.randrange(2), host.dice.randbytes(4)
        await host.write_lanes(OPERAND + offset, int.from_bytes(word, "little"), strobes)
        for lane in range(4):
            element[offset + lane] = word[lane] if strobes >> lane & 1 else element[offset + lane]
        await host.write(COMMAND, PUSH | LAST, size=1)
        await host.expect([int.from_bytes(element, "little")])
    await host.write_lanes(COMMAND, 0xFFFF_FFF3, 0b1110)
    await host.write_lanes(IRQ_ENABLE, 0xFFFF_FFFF, 0b1110)
    assert await host.read(IRQ_ENABLE) == 0
    await host.round_trip()


@test
async def refused_accesses_change_nothing(dut):
    host = await Host.start(dut)
    await host.send([5])
    await host.poll(VALID)
    await host.write(OPERAND, 5, BYTES)
    unmapped = [
        0x01C,
        0x020,
        0x110,
        0x3FC,
        OPERAND + 12,
        OPERAND + 16,
        RESULT + 12,
        RESULT + 16,
        0xC00,
        0xFFC,
    ]
    for address in unmapped:
        assert await host.read(address, response=AxiResp.SLVERR) == 0
    for address in [*unmapped, ID, STATUS, RESULT]:
        await host.write(address, 0xFFFF_FFFF, response=AxiResp.SLVERR)
    await host.write(OPERAND + 8, 0x1_0001, response=AxiResp.SLVERR)
    await host.expect([5])
    await host.write(COMMAND, PUSH | LAST)
    await host.expect([5])


@test
async def too_early(dut):
    host = await Host.start(dut)
    await host.send([7])
    assert await host.read(RESULT, response=AxiResp.SLVERR) == 0
    await host.write(COMMAND, POP, response=AxiResp.SLVERR)
    await host.send([9])
    await host.write(OPERAND, 1, response=AxiResp.SLVERR)
    await host.write(COMMAND, PUSH, response=AxiResp.SLVERR)
    await host.expect([7])
    await host.expect([9])
    assert await host.read(RESULT, response=AxiResp.SLVERR) == 0


@test
async def level_interrupt(dut):
    host = await Host.start(dut)
    await host.write(IRQ_ENABLE, VALID)
    await host.send([3])
    assert dut.irq.value == 0
    await RisingEdge(dut.irq)
    for enable, level in ((VALID, 1), (0, 0), (READY, 1), (VALID, 1)):
        await host.write(IRQ_ENABLE, enable)
        await ClockCycles(dut.clk, 2)
        assert dut.irq.value == level
    await host.expect([3])
    await ClockCycles(dut.clk, 2)
    assert dut.irq.value == 0


@test
@cocotb.parametrize(soft=[False, True], moment=["request", "work", "reply", "queue"])
async def reset(dut, soft, moment):
    host = await Host.start(dut)
    await host.write(IRQ_ENABLE, READY | VALID)
    await host.send([1, 2], ends=moment != "request")
    if moment == "reply":
        await host.poll(VALID)
        await host.write(COMMAND, POP)
    elif moment == "queue":
        await host.send([4])
    await (host.write(COMMAND, RESET | PUSH | POP) if soft else host.hard_reset())
    assert (await host.read(STATUS), await host.read(IRQ_ENABLE), dut.irq.value) == (READY, 0, 0)
    await host.round_trip()


@test
@cocotb.parametrize(cause=["last", "soft", "hard"])
async def the_operand_is_wiped(dut, cause):
    host = await Host.start(dut, stalls=False)
    await host.send([secret := (1 << 8 * BYTES) - 1], ends=cause == "last")
    if cause == "last":
        await host.expect([secret])
    else:
        await (host.write(COMMAND, RESET) if cause == "soft" else host.hard_reset())
    await host.write(OPERAND, 7, size=1)
    await host.write(COMMAND, PUSH | LAST)
    await host.expect([7])


@test
async def reset_during_accesses(dut):
    host = await Host.start(dut)
    for cycles in range(1, 17):
        host.master.init_write(OPERAND, bytes(BYTES))
        host.master.init_read(ID, 16)
        await ClockCycles(dut.clk, cycles)
        await host.hard_reset()
        await host.round_trip(1)


@test
async def random_traffic_never_hangs(dut):
    host = await Host.start(dut)
    addresses = [COMMAND, COMMAND, STATUS, IRQ_ENABLE, OPERAND, RESULT, 0x123, 0xFF0]
    accesses = []
    for _ in range(150):
        data = bytes([host.dice.randrange(8), *host.dice.randbytes(host.dice.randrange(8))])
        accesses.append(cocotb.start_soon(host.master.write(host.dice.choice(addresses), data)))
        accesses.append(cocotb.start_soon(host.master.read(host.dice.choice(addresses), len(data))))
    assert {(await access).resp for access in accesses} == {AxiResp.OKAY, AxiResp.SLVERR}
    await host.write(COMMAND, RESET)
    await host.round_trip()
