import random

from amaranth.sim import Simulator

from pairsmith.gateware.eta.miller.queue import ShiftQueue


def test_a_queue_keeps_order_and_fills_to_its_depth():
    queue, dice = ShiftQueue(8, depth=4), random.Random(1)

    async def bench(sim):
        sent, received, most = 0, [], 0
        for _ in range(200):
            sim.set(queue.input.valid, offered := dice.random() < 0.7)
            sim.set(queue.input.payload, sent)
            sim.set(queue.output.ready, wanted := dice.random() < 0.5)
            *_, holds_any, room, valid, word = await sim.tick().sample(
                queue.holds_any, queue.input.ready, queue.output.valid, queue.output.payload
            )
            assert holds_any == (sent > len(received))
            assert room == (sent - len(received) < 4)
            sent += offered and room
            received += [word] * (wanted and valid)
            most = max(most, sent - len(received))
        assert (received, most) == (list(range(len(received))), 4)

    simulator = Simulator(queue)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
