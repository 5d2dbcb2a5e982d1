import random

import pytest
from amaranth import Module, Signal
from amaranth.sim import Simulator

from pairsmith.gateware.rom import part_depths, rom, rom_kbits


@pytest.mark.parametrize(
    ("depth", "parts", "kbits"),
    [(300, [300], 18), (1000, [1024], 36), (1100, [1024, 76], 54), (5100, [2048, 2048, 1024], 180)],
)
def test_a_rom_is_the_fewest_whole_parts_that_take_the_least_ram(depth, parts, kbits):
    assert (part_depths(depth, 36), rom_kbits(depth, 36)) == (parts, kbits)


@pytest.mark.parametrize("depth", [300, 1100, 5100])
def test_a_rom_gives_and_holds_the_word_of_its_last_read(depth):
    dice, m = random.Random(depth), Module()
    words = [dice.getrandbits(36) for _ in range(depth)]
    address, enable = Signal(range(depth)), Signal()
    word = rom(m, "words", words, 36, address, enable)

    async def script(ctx):
        for place in (0, depth - 1, *dice.sample(range(depth), 40)):
            for given, enabled in ((place, 1), (depth - 1 - place, 0)):
                ctx.set(address, given)
                ctx.set(enable, enabled)
                await ctx.tick()
                assert ctx.get(word) == words[place]

    simulator = Simulator(m)
    simulator.add_clock(1e-6)
    simulator.add_testbench(script)
    simulator.run()
