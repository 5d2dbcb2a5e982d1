import pytest
from amaranth import Module, Signal
from flint import nmod_poly

from pairsmith.curves import PolynomialField, load_field
from pairsmith.gateware.eta.polynomial import FrobeniusMap, SerialMultiplier, add, best_plan, negate
from pairsmith.gateware.eta.polynomial.karatsuba import KaratsubaUnit, ProductForm
from pairsmith.gateware.eta.polynomial.words import scale, total


def dense_field(p, degree, rng):
    while True:
        modulus = (*(rng.randrange(p) for _ in range(degree)), 1)
        _, factors = nmod_poly(list(modulus), p).factor()
        if [factor.degree() for factor, _ in factors] == [degree]:
            return PolynomialField(p, modulus)


def check_map(simulate, word_of, field, power, max_depth=None):
    frobenius = FrobeniusMap(field, power, max_depth)

    async def bench(ctx, _):
        words = [word_of(field) for _ in range(frobenius.latency + 4)]
        for cycle, word in enumerate(words):
            ctx.set(frobenius.operand, word)
            if cycle >= frobenius.latency:
                operand, result = map(
                    field.decode, (words[cycle - frobenius.latency], ctx.get(frobenius.result))
                )
                root, raised = (operand, result) if power > 0 else (result, operand)
                assert root ** (field.characteristic ** abs(power)) == raised
            await ctx.tick()

    simulate(frobenius, bench)
    return frobenius


@pytest.mark.parametrize("name", ["eta3-97", "eta2-239"])
@pytest.mark.parametrize("power", [1, -1, 3])
def test_frobenius_maps(simulate, word_of, name, power):
    check_map(simulate, word_of, load_field(name), power)


@pytest.mark.parametrize(("p", "degree", "power"), [(2, 67, -1), (3, 43, -1), (3, 19, 2)])
def test_dense_maps_are_pipelined(simulate, word_of, rng, p, degree, power):
    frobenius = check_map(simulate, word_of, dense_field(p, degree, rng), power, max_depth=2)
    assert frobenius.latency > 0
    assert frobenius.depth == 2


@pytest.mark.parametrize(("name", "cubing", "root"), [("eta3-97", 106, 96), ("eta3-193", 234, 192)])
def test_no_more_additions_than_beuchat_table_2(name, cubing, root):
    maps = [FrobeniusMap(load_field(name), power) for power in (1, -1)]
    assert maps[0].luts <= 2 * cubing
    assert maps[1].luts <= 2 * root
    assert [frobenius.depth for frobenius in maps] == [2, 2]


@pytest.mark.parametrize(("p", "degree"), [(2, 2), (3, 2), (2, 9), (3, 8), (2, 31)])
def test_multipliers_on_dense_polynomials(check_unit, rng, p, degree):
    field = dense_field(p, degree, rng)
    units = [KaratsubaUnit(field, best_plan(field, form=form)) for form in ProductForm]
    for unit in [*units, SerialMultiplier(field, degree // 2, max_depth=2)]:
        check_unit(unit, field, unit.description.operations * 3)


@pytest.mark.parametrize("keys", [(2, "x^7 + x + 1"), (3, "x^5 - x + 1")])
def test_word_sums(field_of, simulate, word_of, keys):
    field, m = field_of(*keys), Module()
    a, b, c = (Signal(field.element_bits) for _ in range(3))
    sign = Signal(2)
    combination = total(m, field, [(1, a), (-1, b), (6, a), (5, c)])
    result = add(m, field, combination, negate(field, scale(field, c, *sign)))

    async def bench(ctx, _):
        for trial in range(30):
            words = [word_of(field) for _ in range(3)]
            for signal, value in zip((a, b, c, sign), (*words, trial % 3), strict=True):
                ctx.set(signal, value)
            x, y, z = map(field.decode, words)
            assert ctx.get(result) == field.encode(x - y + 5 * z - (0, 1, -1)[trial % 3] * z)

    simulate(m, bench)
