"""cocotb tests of a DMA wrapper, around any core of which job.json has some requests and replies."""

import json
import random
from itertools import chain, count
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge, Timer, with_timeout
from cocotbext.axi import AxiStreamBus, AxiStreamFrame, AxiStreamSink, AxiStreamSource
from signal_values import signal_values

from pairsmith.gateware.bus.dma_layout import MOST_IN_FLIGHT, DmaLayout, DmaRequest, PacketFault

JOB = json.loads(Path("job.json").read_text())
LAYOUT = DmaLayout(JOB["fingerprint"], JOB["data_bits"], dict(JOB["reply_elements"]))
MALFORMED, ABANDONED = PacketFault.MALFORMED.packed(), PacketFault.ABANDONED.packed()
PERIOD_PS = 10_000
ROUNDS = JOB["rounds"]


def random_exchange(plain=False):
    """A request, and its reply as bytes. Unless `plain`, it may have a flag, a bad code or bad padding."""
    code, elements, status, reply = random.choice(JOB["cases"])
    elements, dice = list(elements), 1 if plain else random.random()
    if dice < 0.1:
        code, status = random.choice([c for c in range(256) if c not in LAYOUT.reply_elements]), 5
    if 0.05 < dice < 0.3 and (spare := range(LAYOUT.data_bits, 8 * LAYOUT.element_bytes)):
        elements[random.randrange(len(elements))] |= 1 << random.choice(spare)
        status = status if status in (1, 5) else 2
    request = DmaRequest(elements, code, random.getrandbits(16), not plain and random.random() < 0.4)
    return request, LAYOUT.pack_reply(request, status, reply)


def good_packet(length, plain=False):
    exchanges = [random_exchange(plain) for _ in range(length)]
    replies = b"".join(reply for _, reply in exchanges)
    assert len(replies) + 4 <= LAYOUT.most_reply_bytes(request for request, _ in exchanges)
    return b"".join(LAYOUT.pack_request(request) for request, _ in exchanges), replies


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def malformed_requests():
    """One of each kind, with its TKEEP. Whole requests follow wherever they can, and must get no reply."""
    good, more = good_packet(1, plain=True)[0], good_packet(2)[0]
    kinds = [flipped(good, random.randrange(32)) + more, flipped(good, random.randrange(57, 64)) + more]
    kinds += [good[:8] + bytes(4) + more, flipped(good, 95), bytes(40), b"\xff" * 40]
    ends = {1, 4, 8, 11, 12, 13, 16, 12 + LAYOUT.element_bytes, len(good) - 4, len(good) - 1}
    kinds += [good[:end] for end in sorted(ends) if end < len(good)]
    yield from ((data, [1] * len(data)) for data in kinds)
    for hole in (2, 5, 8, 12, len(good) - 1):
        yield good + more, [int(place != hole) for place in range(len(good + more))]


def with_null_words(data):
    """They hold noise, and may fill whole beats: first, last or between."""
    noisy, keep = b"", []
    for start in range(0, len(data) + 4, 4):
        nulls = 4 * random.choice([0, 0, 0, 1, 2, 17] if start < len(data) else [1, 17])
        word = data[start : start + 4]
        noisy, keep = noisy + random.randbytes(nulls) + word, keep + [0] * nulls + [1] * len(word)
    return AxiStreamFrame(noisy, keep)


def stalls():
    while True:
        share = random.choice([0, 0, 0.3, 0.9])
        yield from (random.random() < share for _ in range(random.randrange(1, 60)))


class Harness:
    def __init__(self, dut):
        self.dut = dut
        self.source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.clk, dut.rst)
        self.sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.clk, dut.rst)
        self.source.log.disabled = self.sink.log.disabled = True

    @classmethod
    async def start(cls, dut, stalling=True):
        dut.rst.value = 1
        Clock(dut.clk, PERIOD_PS, "ps", impl="gpi").start(start_high=False)
        if JOB["core_period"]:
            dut.core_rst.value = 0
            Clock(dut.core_clk, JOB["core_period"], "ps", impl="gpi").start(start_high=False)
        await ClockCycles(dut.clk, 2)
        self = cls(dut)
        await self.reset()
        cocotb.start_soon(self.watch())
        if stalling:
            self.source.set_pause_generator(stalls())
            self.sink.set_pause_generator(stalls())
        return self

    async def watch(self):
        """The rules of AXI4-Stream, and ours."""
        dut, waiting = self.dut, None
        while True:
            await RisingEdge(dut.clk)
            ports = (dut.m_axis_tvalid, dut.m_axis_tdata, dut.m_axis_tkeep, dut.m_axis_tlast)
            offer = [int(port.value) for port in ports]
            assert offer[0] or not any(offer), "an idle port shows data"
            assert waiting in (None, offer), "an offer changed"
            assert not (dut.rst.value and dut.s_axis_tready.value)
            waiting = offer if offer[0] and not dut.m_axis_tready.value and not dut.rst.value else None

    async def reset(self):
        await FallingEdge(self.dut.clk)
        self.dut.rst.value = 1
        self.source.clear()
        await FallingEdge(self.dut.clk)
        self.dut.rst.value = 0
        self.sink.clear()

    async def reset_core(self):
        await FallingEdge(self.dut.core_clk)
        self.dut.core_rst.value = 1
        await ClockCycles(self.dut.core_clk, random.choice([1, 1, 40]), rising=False)
        self.dut.core_rst.value = 0

    async def receive(self):
        frame = await with_timeout(self.sink.recv(compact=False), JOB["patience"] * PERIOD_PS, "ps")
        kept, spare = sum(frame.tkeep), frame.tkeep.count(0)
        assert frame.tkeep == [1] * kept + [0] * spare and spare < len(self.dut.m_axis_tkeep), "not packed"
        assert not any(frame.tdata[kept:])
        return bytes(frame.tdata[:kept])

    async def exchange(self, packets):
        for packet, _ in packets:
            self.source.send_nowait(packet)
        for place, (_, reply) in enumerate(packets):
            assert (await self.receive()).hex(" ", 4) == reply.hex(" ", 4), f"packet {place}"
        await with_timeout(self.source.wait(), JOB["patience"] * PERIOD_PS, "ps")
        await ClockCycles(self.dut.clk, 40)
        assert self.sink.empty() and not self.dut.m_axis_tvalid.value

    async def some_time(self):
        await ClockCycles(self.dut.clk, random.randrange(1, JOB["busy_cycles"]))


@cocotb.test()
async def packets_under_stalls(dut):
    bus = await Harness.start(dut)
    await bus.exchange([good_packet(random.choice([1, 1, 2, 7])) for _ in range(3 * ROUNDS)])


@cocotb.test()
async def null_words_are_skipped(dut):
    bus = await Harness.start(dut)
    packets = [good_packet(random.choice([1, 3])) for _ in range(ROUNDS)]
    await bus.exchange([(with_null_words(data), reply) for data, reply in packets])


@cocotb.test()
async def malformed_packets_and_the_recovery(dut):
    bus, packets = await Harness.start(dut), []
    for data, keep in malformed_requests():
        before, replies = good_packet(random.choice([0, 0, 1, 2]))
        packets.append((AxiStreamFrame(before + data, [1] * len(before) + keep), replies + MALFORMED))
        packets += [good_packet(1)] * random.randrange(2)
    cut = with_null_words(good_packet(1)[0][:-4])
    await bus.exchange([*packets, (with_null_words(b""), MALFORMED), (cut, MALFORMED), good_packet(2)])


@cocotb.test()
async def a_reset_at_any_moment(dut):
    bus = await Harness.start(dut)
    for _ in range(ROUNDS):
        for _ in range(3):
            bus.source.send_nowait(good_packet(2)[0])
        await bus.some_time()
        await bus.reset()
        await bus.exchange([good_packet(1)])


def is_cut_short(received, replies):
    """Whether it is the first few of them, of which the last may have zeros for the end of its elements."""
    for reply in replies:
        part, received = received[: len(reply)], received[len(reply) :]
        if part != reply:
            is_filled = len(part) == len(reply) and reply.startswith(part[:4] + part[4:].rstrip(b"\0"))
            return not received and (is_filled or not part)
    return not received


@cocotb.test(skip=not JOB["core_period"])
async def a_reset_of_the_core_at_any_moment(dut):
    bus, abandoned = await Harness.start(dut), 0
    for turn in range(3 * ROUNDS):
        packets = [[random_exchange() for _ in range(random.choice([1, 3]))] for _ in range(3)]
        if turn % 3 == 0:  # a stalled sink keeps a packet's last reply under way
            packets = [[random_exchange(plain=True)] for _ in range(4)]
            bus.sink.set_pause_generator(chain([True] * 2 * JOB["busy_cycles"], stalls()))
        for packet in packets:
            bus.source.send_nowait(b"".join(LAYOUT.pack_request(request) for request, _ in packet))
        for _ in range(random.choice([1, 1, 2])):
            await bus.some_time()
            await bus.reset_core()
        for packet in packets:
            received, replies = await bus.receive(), [reply for _, reply in packet]
            if received != b"".join(replies):
                assert received.endswith(ABANDONED) and is_cut_short(received[:-4], replies)
                abandoned += 1
        await Timer(20 * (PERIOD_PS + JOB["core_period"]), "ps")
        await bus.exchange([good_packet(1)])
    assert abandoned


@cocotb.test()
async def many_requests_in_flight(dut):
    bus = await Harness.start(dut, stalling=False)
    bus.sink.pause = True
    packets = [good_packet(1, plain=True) for _ in range(MOST_IN_FLIGHT + 30)]
    for packet, _ in packets[:MOST_IN_FLIGHT]:
        bus.source.send_nowait(packet)
    await with_timeout(bus.source.wait(), 100 * MOST_IN_FLIGHT * PERIOD_PS, "ps")
    for packet, _ in packets[MOST_IN_FLIGHT:]:
        bus.source.send_nowait(packet)
    await ClockCycles(dut.clk, 1500)
    assert not bus.source.idle()
    bus.sink.pause = False
    for _, reply in packets:
        assert await bus.receive() == reply


@cocotb.test()
async def a_verdict_takes_as_long_whatever_the_reply(dut):
    bus, times = await Harness.start(dut, stalling=False), set()
    for code, elements, status, reply in JOB["cases"]:
        if (code, len(elements), status) == (0, 2, 0):
            request = DmaRequest(elements, verdict=True)
            await ClockCycles(dut.clk, 20)
            bus.source.send_nowait(LAYOUT.pack_request(request))
            for cycles in count():
                await RisingEdge(dut.clk)
                if not bus.sink.empty():
                    times.add(cycles)
                    break
            assert await bus.receive() == LAYOUT.pack_reply(request, status, reply)
    assert len(times) == 1


@cocotb.test()
async def nothing_is_left(dut):
    bus, left = await Harness.start(dut, stalling=False), []

    async def record():
        await ClockCycles(dut.clk, JOB["wipe_cycles"])
        dut.s_axis_tdata.value = dut.s_axis_tkeep.value = 0
        await Timer(1, "ps")
        left.append(signal_values(dut, without="u_core"))

    for resets_a_packet in False, True:
        for packet in (good_packet(3)[0], good_packet(1)[0][:-4], good_packet(1)[0][4:]):
            bus.source.send_nowait(packet)
            await bus.receive()
            await bus.source.wait()
            await record()
        if resets_a_packet:
            bus.source.send_nowait(good_packet(4)[0])
            await bus.some_time()
        await bus.reset()
        await record()
    for one, other in zip(left[:4], left[4:], strict=True):
        assert len(one) > MOST_IN_FLIGHT
        assert [name for name in one if one[name] != other[name]] == []
