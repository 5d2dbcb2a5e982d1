import random

from amaranth import Module
from amaranth.lib import wiring
from amaranth.sim import Simulator

from pairsmith.gateware.beat import beat_stream
from pairsmith.gateware.canonical import IntegerForm, PolynomialForm
from pairsmith.gateware.framing import Framing


class Echo(wiring.Component):
    """Returns each beat as it comes, with the status that it came with."""

    def __init__(self, bits):
        super().__init__({"input": wiring.In(beat_stream(bits)), "output": wiring.Out(beat_stream(bits))})

    def elaborate(self, platform):
        m = Module()
        wiring.connect(m, wiring.flipped(self.input), wiring.flipped(self.output))
        return m


def replies_to(packets, form, many_groups=False):
    """The (length, status, last beat) of each packet that comes back, under random stalls."""
    top = Framing(Echo(form.data_bits), form=form, group=3, many_groups=many_groups)
    dice, replies = random.Random(1), []

    async def send(sim):
        for packet in packets:
            for index, beat in enumerate(packet):
                while dice.random() < 0.3:
                    sim.set(top.s_axis_tvalid, 0)
                    sim.set(top.s_axis_tdata, -1)
                    sim.set(top.s_axis_tlast, dice.getrandbits(1))
                    await sim.tick()
                sim.set(top.s_axis_tvalid, 1)
                sim.set(top.s_axis_tdata, beat)
                sim.set(top.s_axis_tlast, index == len(packet) - 1)
                await sim.tick().until(top.s_axis_tready)
        sim.set(top.s_axis_tvalid, 0)

    async def receive(sim):
        length = 0
        for _ in range(40 * len(packets)):
            sim.set(top.m_axis_tready, ready := dice.getrandbits(1))
            ports = top.m_axis_tvalid, top.m_axis_tlast, top.m_axis_tuser, top.m_axis_tdata
            *_, valid, last, status, data = await sim.tick().sample(*ports)
            length += valid and ready
            if valid and ready and last:
                replies.append((length, status, data))
                length = 0

    simulator = Simulator(top)
    simulator.add_clock(1e-6)
    simulator.add_testbench(send)
    simulator.add_testbench(receive)
    simulator.run()
    return replies


def test_a_packet_of_the_wrong_length_becomes_one_refused_group():
    packets = [[1], [1, 2, 4], [1, 2], [1, 2, 4, 5], [1] * 6, [4, 2, 1]]
    refused = (3, 1, 0)
    assert replies_to(packets, PolynomialForm(3, 5)) == [refused, (3, 0, 4), *[refused] * 3, (3, 0, 1)]


def test_many_groups_pass_and_a_partial_one_is_padded():
    packets = [[1] * 6, [1] * 4, [2] * 3]
    assert replies_to(packets, IntegerForm(7), many_groups=True) == [(6, 0, 1), (6, 1, 0), (3, 0, 2)]


def test_the_lowest_status_wins_and_leaves_nothing_behind():
    packets = [[3, 1, 1], [1, 1, 1 << 10], [3, 1], [1, 1, 1, 3], [1, 1, 2]]
    assert [status for _, status, _ in replies_to(packets, PolynomialForm(3, 5))] == [2, 2, 1, 1, 0]


def test_an_integer_is_canonical_exactly_below_the_modulus():
    p = 2**255 - 19
    packets = [[0, beat, 1] for beat in (p - 1, p, p + 1, 2**255)]
    assert [status for _, status, _ in replies_to(packets, IntegerForm(p))] == [0, 2, 2, 2]
