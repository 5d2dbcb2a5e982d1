import random

from amaranth.sim import Simulator

from pairsmith.gateware.eta.residues import ResidueTest


def test_any_bit_of_either_residue_refuses_its_own_reply_alone():
    test, dice = ResidueTest(residues=2, data_bits=8), random.Random(1)
    flawed = [(pair, 0, 3) for bit in range(8) for pair in ((1 << bit, 0), (0, 1 << bit))]
    replies = [*flawed, *[((0, 0), 0, 0)] * 16, ((5, 0), 2, 2), ((0, 5), 1, 1), ((0, 0), 2, 2)]
    dice.shuffle(replies)
    beats = [
        {"data": word, "last": word == 9, "status": status}
        for residues, status, _ in replies
        for word in (*residues, 7, 9)
    ]

    async def bench(sim):
        received = []
        while beats:
            sim.set(test.input.valid, offered := dice.random() < 0.7)
            sim.set(test.input.payload, beats[0])
            sim.set(test.output.ready, wanted := dice.random() < 0.5)
            *_, taken, valid, beat = await sim.tick().sample(
                test.input.ready, test.output.valid, test.output.payload
            )
            del beats[: offered and taken]
            received += [(beat.data, beat.last, beat.status)] * (wanted and valid)
        assert received == [(word, word == 9, status) for *_, status in replies for word in (7, 9)]

    simulator = Simulator(test)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
