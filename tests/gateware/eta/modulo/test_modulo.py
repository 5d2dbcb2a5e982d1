import random
from collections import defaultdict

import pytest

from pairsmith.curves import load_curve
from pairsmith.formulas.eta import miller_loop
from pairsmith.formulas.evaluate import Evaluated
from pairsmith.gateware.eta.modulo import plan_datapath
from pairsmith.gateware.eta.modulo.body import Role, When

TOYS = [f"eta3-{m}{b}" for m in (5, 7, 11, 13) for b in "pm"] + [
    f"eta2-{m}{b}" for m in (7, 9, 11, 13) for b in "ab"
]


def run_plan(plan, latency, request, junk):
    """Step a plan cycle by cycle, from registers full of junk. Returns what the output unit reads."""
    registers = defaultdict(junk, zip(plan.inputs, request, strict=True))
    arriving, outputs, period = defaultdict(dict), {}, plan.period

    def is_on(cycles, cycle):
        periodic = sum(when is not When.FIRST and (cycle - time) % period == 0 for time, when in cycles)
        return (periodic + sum(when is not When.ALWAYS and cycle == time for time, when in cycles)) % 2

    def read(port, cycle):
        total = request[0] * 0 + sum(value * is_on(cycles, cycle) for value, cycles in port.constants.items())
        for feed in port.feeds:
            if feed.cycles is None or is_on(feed.cycles, cycle - feed.early):
                total += (before if feed.early else registers)[feed.register] * feed.sign
        return total

    operations = {
        Role.PRODUCT: lambda a, b: a * b,
        Role.POWER: lambda a: a.frobenius(1),
        Role.ROOT: lambda a: a.frobenius(-1),
    }
    last = (plan.iterations - 1) * period
    before = registers.copy()
    for cycle in range(last + max(plan.output_times) + 1):
        for unit in plan.units:
            if any((cycle - time) % period == 0 for time in unit.times):
                operate = operations.get(unit.role, lambda a, b=0: a + b)
                outputs[unit.role, cycle] = value = operate(*(read(port, cycle) for port in unit.ports))
                arriving[cycle + latency.get(unit.role, 1)][unit.name] = value
        loaded = {delay.name: registers[delay.source] for delay in plan.delays if is_on(delay.loads, cycle)}
        before = registers.copy()
        registers |= {"multiplier": junk(), **loaded, **arriving.pop(cycle + 1, {})}
        if cycle == plan.last_input_read:
            registers |= {name: junk() for name in plan.inputs}
    return [outputs[Role.OUTPUT, last + time] for time in plan.output_times]


@pytest.mark.parametrize("published", [False, True])
@pytest.mark.parametrize("pairing", ["eta", "tate"])
@pytest.mark.parametrize("name", TOYS)
def test_a_plan_computes_its_loop(name, pairing, published, curve_file):
    curve, dice = load_curve(curve_file(name)), random.Random(f"{name} {pairing} {published}")
    loop = miller_loop(curve, pairing, published)

    def junk():
        return curve.field.context([dice.randrange(curve.characteristic) for _ in range(curve.m)])

    latency = {
        Role.PRODUCT: dice.randint(2, 12),
        Role.ROOT: dice.randint(1, 3),
        Role.POWER: dice.randint(1, 2),
    }
    plan = plan_datapath(loop, 4, curve.characteristic, latency, effort=dice.choice([0, 300, 1500]))
    request = [junk() for _ in range(4)]
    expected = [element.value for element in loop.run(tuple(map(Evaluated, request)))]
    assert run_plan(plan, latency, request, junk) == expected


@pytest.mark.parametrize(
    ("name", "published", "periods"),
    [
        ("eta3-97", False, [13] * 7 + [14]),
        ("eta3-97", True, [17] * 7 + [18]),
        ("eta2-239", False, [7] * 5 + [8, 9, 10]),
    ],
)
def test_the_period_is_the_number_of_products_until_a_recurrence_binds(name, published, periods):
    curve = load_curve(name)
    loop = miller_loop(curve, "eta", published)
    plans = [
        plan_datapath(loop, 4, curve.characteristic, {Role.PRODUCT: 1 + stages}, 0) for stages in range(1, 9)
    ]
    assert [plan.period for plan in plans] == periods
    assert {plan.products for plan in plans} == {periods[0]}


def test_the_published_iteration_has_the_papers_sums():
    """Algorithm 2 has 29, and one more forms t."""
    loop = miller_loop(load_curve("eta3-97"), "eta", published=True)
    plan = plan_datapath(loop, 4, 3, {Role.PRODUCT: 8}, effort=0)
    assert sum(unit.role is Role.SUM and len(unit.ports) == 2 for unit in plan.units) == 29 + 1


def test_the_search_shares_adders():
    loop = miller_loop(load_curve("eta3-97"), "eta")
    plain, searched = (plan_datapath(loop, 4, 3, {Role.PRODUCT: 5}, effort) for effort in (0, 5000))
    assert len(searched.units) < len(plain.units) / 2
