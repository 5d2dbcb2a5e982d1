import random

from amaranth.lib import stream
from amaranth.sim import Simulator

from pairsmith.gateware.buffer import BUFFER_DEPTH, Buffer


def test_it_holds_its_depth_and_no_more_and_gives_all_back_in_order():
    buffer, dice = Buffer(stream.Signature(16), wipes=True), random.Random(1)
    beats = list(range(1, BUFFER_DEPTH + 30))
    sent, received = [], []

    async def send(sim):
        for beat in beats:
            sim.set(buffer.input.payload, beat)
            sim.set(buffer.input.valid, 1)
            await sim.tick().until(buffer.input.ready)
            sent.append(beat)
            sim.set(buffer.input.valid, 0)
            await sim.tick()

    async def receive(sim):
        await sim.tick().repeat(2 * BUFFER_DEPTH + 50)
        assert len(sent) == BUFFER_DEPTH
        for _ in range(4 * len(beats)):
            sim.set(buffer.output.ready, ready := dice.random() < 0.7)
            *_, valid, beat = await sim.tick().sample(buffer.output.valid, buffer.output.payload)
            received.extend([beat] * (valid and ready))

    simulator = Simulator(buffer)
    simulator.add_clock(1e-6)
    simulator.add_testbench(send, background=True)
    simulator.add_testbench(receive)
    simulator.run()
    assert received == beats
