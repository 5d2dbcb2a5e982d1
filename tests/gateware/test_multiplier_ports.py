import pytest
from amaranth.sim import Simulator

from pairsmith.curves import field_from_keys
from pairsmith.gateware.eta.polynomial import SerialMultiplier
from pairsmith.gateware.multiplier_ports import MultiplierPorts
from pairsmith.reference import field_product


@pytest.mark.parametrize(("digit", "starts"), [(7, [0, 1, 2, 3, 9]), (4, [0, 2, 9]), (2, [0, 9])])
def test_operands_are_taken_only_when_ready(digit, starts):
    field = field_from_keys({"characteristic": 2, "polynomial": "x^7 + x + 1"})
    top = MultiplierPorts(SerialMultiplier(field, digit))
    taken, products = [], {}

    async def bench(ctx):
        for cycle in range(20):
            ctx.set(top.in_valid, cycle < 4 or cycle == 9)
            ctx.set(top.a, 100 + cycle)
            ctx.set(top.b, 77)
            if ctx.get(top.in_valid & top.in_ready):
                taken.append(cycle)
            if ctx.get(top.out_valid):
                products[cycle] = ctx.get(top.product)
            await ctx.tick()

    simulator = Simulator(top)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
    assert taken == starts
    assert products == {cycle + top.latency: field_product(field, 100 + cycle, 77) for cycle in starts}
