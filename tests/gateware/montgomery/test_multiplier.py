import random
from itertools import product

import pytest

from pairsmith.compiler.machine import within
from pairsmith.curves import load_curve
from pairsmith.devices import ECP5, XC7, XCUP, Clock
from pairsmith.errors import InputError
from pairsmith.gateware.montgomery import least_dsps, plan, plans

BLS12_381, BN254 = (load_curve(name).p for name in ("bls12-381", "bn254"))
FAST, SLOW = Clock.fastest(XC7), Clock(XC7, 100)


def odd(bits):
    return random.Random(bits).getrandbits(bits) | 1 | 1 << bits - 1


def extremes(multiplier):
    """The ends of a word's range, and words whose limbs are all ones and all zeros in turn."""
    bits, p = multiplier.format.word_bits, multiplier.modulus
    most = 2 ** (bits - 1)
    stripes = [
        sum(2**size - 1 << place for place in range(first, bits, 2 * size)) % (2 * most) - most
        for size in (17, multiplier.split.limb_bits)
        for first in (0, size)
    ]
    return [-most, most - 1, -1, 0, 1, p, -p, *stripes, *(~stripe for stripe in stripes)]


def check_products(exercise, multiplier, count):
    dice, form, edges = random.Random(2), multiplier.format, extremes(multiplier)
    operations = multiplier.unit.description.operations
    jobs = [(op, [a, b, a, b][: op.operands]) for op in operations for a, b in product(edges[:2], repeat=2)]
    for operation in dice.choices(operations, k=count):
        values = [dice.choice((dice.choice(edges), dice.randrange(*edges[:2]))) for _ in range(4)]
        jobs.append((operation, values[: operation.operands]))
    results = exercise(multiplier.unit, jobs, modulus=form.modulus)
    for (operation, values), result in zip(jobs, results, strict=True):
        terms = zip(operation.parameters, values[::2], values[1::2], strict=True)
        assert (result - sum(k * a * b for k, a, b in terms) * form.factor) % form.modulus == 0
        assert -5 * form.modulus <= result <= 6 * form.modulus


SHAPES = {  # modulus, DSPs, terms, beta, clock; then the interval and the Karatsuba ways that they lead to
    "one row of tiles": (odd(30), 2, 1, -1, FAST, 4, 1),
    "unfolded": (odd(34), 48, 2, -1, FAST, 1, 1),
    "folded, with beta": (2**61 - 1, 14, 2, -5, FAST, 3, 1),
    "with beta, at a middling clock": (2**64 + 1, 100, 2, 3, Clock(XC7, 170), 1, 1),
    "a sparse modulus": (2**34 + 1, 2, 1, -1, SLOW, 4, 1),
    "slow": (odd(126), 18, 1, -1, SLOW, 3, 1),
    "two ways": (odd(123), 72, 2, -2, FAST, 1, 2),
    "two ways, folded": (odd(250), 144, 2, -1, FAST, 2, 2),
    "square tiles": (odd(126), 36, 1, -1, Clock.fastest(ECP5), 3, 1),
    "wider tiles": (odd(126), 20, 1, -1, Clock.fastest(XCUP), 3, 1),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_products_of_any_words(exercise, shape):
    modulus, dsps, terms, beta, clock, interval, ways = SHAPES[shape]
    multiplier = plan(modulus, clock, dsps, terms, beta=beta)
    check_products(exercise, multiplier, 40)
    assert (multiplier.interval, multiplier.split.ways) == (interval, ways)
    assert multiplier.unit.period <= clock.period


@pytest.mark.slow
@pytest.mark.parametrize(
    ("modulus", "dsps", "terms"),
    [*product((BN254, BLS12_381), (48, 220, 790), (1, 2)), (odd(1024), 100, 1)],
    ids=lambda value: str(value.bit_length() if value > 1000 else value),
)
def test_products_at_full_size(exercise, modulus, dsps, terms):
    check_products(exercise, plan(modulus, FAST, dsps, terms), 40)


@pytest.mark.parametrize(
    ("modulus", "dsps", "terms", "interval"),
    [
        (BLS12_381, 48, 1, 9),
        (BLS12_381, 220, 2, 3),
        (BLS12_381, 504, 2, 1),
        (BN254, 48, 1, 4),
        (BN254, 220, 2, 2),
    ],
    ids=lambda value: str(value.bit_length() if value > 1000 else value),
)
def test_intervals_within_a_budget(modulus, dsps, terms, interval):
    multiplier = plan(modulus, FAST, dsps, terms)
    assert multiplier.interval == interval
    assert multiplier.unit.area.dsps == multiplier.dsps <= dsps


def test_a_refusal_names_the_least_budget_that_works():
    least = least_dsps(BN254, FAST, 2)
    assert plan(BN254, FAST, least, 2).dsps == least
    with pytest.raises(InputError, match=f"at least {least} DSPs, not {least - 1}"):
        plan(BN254, FAST, least - 1, 2)


def test_a_budget_of_luts_slows_the_multiplier():
    fastest, *_, slowest = plans(odd(60), FAST, 100)
    assert plan(odd(60), FAST, 100, luts=fastest.unit.area.luts - 1).interval > fastest.interval
    with pytest.raises(InputError, match=f"at least {slowest.unit.area.luts} LUTs, not 10"):
        plan(odd(60), FAST, 100, luts=10)


def test_bounds():
    multiplier = plan(odd(34), FAST, 48, 2)
    p, ((low, high),) = multiplier.modulus, multiplier.format.stored
    sums, too_wide = ((8 * low, 8 * high),), ((0, 2 ** (multiplier.format.word_bits - 1)),)
    for operation in multiplier.unit.description.operations:
        assert within(operation.bound(*[sums] * operation.operands), ((-3 * p, 3 * p),))
        assert operation.bound(too_wide, *[sums] * (operation.operands - 1)) is None
