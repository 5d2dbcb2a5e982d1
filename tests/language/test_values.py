"""Users' operations, in Python and on two kinds of machine, against plain arithmetic."""

from pathlib import Path
from random import Random
from typing import Annotated

import pytest
from operation_cores import design

from pairsmith import reference
from pairsmith.compiler import interpret
from pairsmith.curves import curve_from_keys
from pairsmith.language import (
    G1,
    G2,
    GT,
    CompressedG1,
    CompressedG2,
    CurvePoint,
    Flag,
    Fp,
    Fp2,
    Repeated,
    Scalar,
    Status,
    current_curve,
    linear_combination,
    operation,
    pairing_product,
    repeat,
    require,
    routine,
    select,
)
from pairsmith.language.programs import load_program

TOY = curve_from_keys({"family": "bls12", "z": -56})
EXAMPLES = Path(__file__).parents[2] / "examples" / "programs"


@operation
def fields(a: Fp2, b: Fp) -> tuple[Fp2, Fp2, Fp, Flag, Flag]:
    return (3 * a - b) / (a + 1), 2 - a**5 * b, (b**-2 + a.parts()[1]) / 7, a.sign(), a.equals(b)


@operation
def roots(a: Fp2, b: Fp) -> tuple[Flag, Fp2, Flag, Fp]:
    (has_a, root_a), (has_b, root_b) = a.sqrt(), b.sqrt()
    return has_a, select(has_a, root_a * root_a, a), has_b, select(has_b, root_b * root_b, b)


@routine
def square_and_multiply(total, base, exponent):
    bit, exponent = exponent.shifted()
    return select(bit, total * total * base, total * total), exponent


@operation
def power(base: Fp, exponent: Scalar) -> tuple[Fp, Scalar, Flag]:
    def byte(state):
        return repeat(8, lambda inner: square_and_multiply(inner[0], base, inner[1]), state)

    total, _ = repeat(exponent.bits // 8, byte, (Fp.of(1), exponent))
    return total, exponent, exponent.is_odd() ^ exponent.is_below(1000)


@operation
def fibonacci(seeds: Annotated[tuple[Fp, ...], 2], skip: Repeated[Flag]) -> tuple[Fp, Fp]:
    def step(pair, is_skipped):
        require(~pair[0].equals(13), Status.OFF_CURVE)
        return select(is_skipped, pair, (pair[1], pair[0] + pair[1]))

    return skip.fold(step, seeds)


@operation
def bilinear(p: G1, q: G2, k: Scalar) -> tuple[Flag, Flag, CompressedG1, CompressedG2]:
    left, right = (
        pairing_product([(p * k, q), (G1.generator(), G2.generator())]),
        pairing_product([(p, k * q)]),
    )
    same = left.equals(right * pairing_product([(G1.generator(), G2.generator())]))
    twice = linear_combination([(p, k), (p, Scalar.of(2)), (-p, k)])
    return same & (right * right.conjugate()).equals(GT.one()), twice.equals(2 * p), p, q


@operation
def in_group(p: CurvePoint) -> tuple[Flag, Flag]:
    return p.is_in_group(), (p * current_curve().r).is_infinite()


@operation
def rounds(x: Fp, k: Scalar) -> tuple[Fp, Fp, Scalar]:
    @routine
    def mixed(state, *, twice=False):
        return [state[1] * (1 + twice) + constant, state[0]]

    state = [x, routine(lambda: Fp.of(1))()]
    for each in (3, 5, 7):
        constant = each
        state = mixed(state)
    wide = x.integer()
    return *repeat(2, lambda pair: mixed(pair, twice=True), state), select(
        k.is_odd(), k.widened(wide.bits), wide
    )


OWN = [rounds, fields, roots, power, fibonacci, bilinear, in_group]


@pytest.fixture(scope="module", params=["python", 1, 3], ids=lambda way: f"terms={way}")
def run(request):
    """A function from an operation and a request to the status and the reply."""
    if request.param == "python":
        return lambda each, beats: each.evaluate(TOY, beats)
    machine = {"terms": request.param, "lanes": request.param, "operands": 3, "forwarding": 0, "depth": 4}
    core = design(TOY, dict(enumerate(OWN, 128)), checks="none", effort=0, batch=1, **machine)

    def interpreted(each, beats):
        status, reply = interpret(core.top.inner.program, beats, core.operations[each.name].code)
        return status, tuple(0 if status else beat for beat in reply)

    return interpreted


def beats(*elements):
    return tuple(int(part) for element in elements for part in element.to_list())


def test_field_arithmetic(run):
    rng = Random(1)
    for c0, c1, b in [(5, 0, 5), (0, 3, 1), *([rng.randrange(TOY.p) for _ in range(3)] for _ in range(4))]:
        a, k = TOY.fp2([c0, c1]), TOY.field.context(b)
        expected = beats((3 * a - b) / (a + 1), 2 - a**5 * b, (1 / (k * k) + c1) / 7)
        assert run(fields, (c0, c1, b)) == (0, (*expected, (c0 or c1) % 2, a == TOY.fp2(b)))


@pytest.mark.parametrize("z", [-56, -185, 118])
def test_square_roots_in_python(z):
    curve, rng = curve_from_keys({"family": "bls12", "z": z}), Random(2)
    check_roots(curve, rng, lambda each, request: each.evaluate(curve, request), 30)


def test_square_roots(run):
    check_roots(TOY, Random(3), run, 4)


def check_roots(curve, rng, run, count):
    special = [(0, 0, 0), (1, 0, 1), (curve.p - 1, 0, curve.p - 1), (curve.beta % curve.p, 0, 4), (0, 1, 2)]
    for c0, c1, b in [*special, *([rng.randrange(curve.p) for _ in range(3)] for _ in range(count))]:
        squares = curve.fp2([c0, c1]).is_square(), curve.field.context(b).is_square()
        assert run(roots, (c0, c1, b)) == (0, (squares[0], c0, c1, squares[1], b))


@pytest.mark.parametrize("exponent", [0, 1, 999, 1000, 0xA5C3F1, 0xFFFFFF])
def test_nested_loops_over_the_bits_of_a_scalar(run, exponent):
    assert run(power, (7, exponent)) == (
        0,
        (pow(7, exponent, TOY.p), exponent, exponent % 2 ^ (exponent < 1000)),
    )


def test_a_routine_may_take_lists_and_read_a_variable_that_changes_between_calls(run):
    assert run(rounds, (100, 9)) == (0, (29, 217, 9))
    assert run(rounds, (100, 8)) == (0, (29, 217, 100))


def test_a_head_with_groups_and_a_refusal_within_them(run):
    assert run(fibonacci, (0, 1, 0, 1, 0, 0, 0)) == (0, (3, 5))
    assert run(fibonacci, (0, 1, *[0] * 7)) == (0, (13, 21))
    assert run(fibonacci, (0, 1, *[0] * 9)) == (3, (0, 0))
    assert run(fibonacci, (0, 1, *[0] * 9, 2)) == (2, (0, 0))


def test_pairings_multiples_and_compression(run):
    rng = Random(4)
    request = reference.random_request(TOY, bilinear.packets, rng, 1)
    for given in (request, (0, 0, *request[2:]), (*request[:2], 0, 0, 0, 0, 5)):
        status, (same, twice, *compressed) = run(bilinear, given)
        assert (status, same, twice) == (0, 1, 1)
        for name, beats, point in (("g1", compressed[:1], given[:2]), ("g2", compressed[1:], given[2:6])):
            assert reference.expected_operation(TOY, f"{name}-decompress", beats, None) == (0, point)
    for label, edge in reference.packet_edges(TOY, bilinear.packets, rng).items():
        if (refusal := reference.packet_refusal(TOY, bilinear.packets, edge)) and refusal.status > 1:
            assert run(bilinear, edge)[0] == refusal.status, label


def test_a_point_of_the_curve_may_be_outside_the_group(run):
    g1, _ = reference.requests.groups(TOY)
    for point, verdict in ((g1.member(Random(5)), 1), (g1.outsider(Random(5)), 0)):
        assert run(in_group, g1.beats(point)) == (0, (verdict, verdict))


def test_the_examples_give_true_and_false():
    (bbs,), (opening, check) = (
        load_program((EXAMPLES / name).read_text("utf-8"), name) for name in ("bbs.py", "timelock.py")
    )
    for each in (bbs, check):
        assert [each.evaluate(TOY, request) for request in each.examples(TOY, Random(6))] == [
            (0, (1,)),
            (0, (0,)),
        ]
    request = reference.random_request(TOY, opening.packets, Random(7), 1)
    points = (
        reference.expected_operation(TOY, f"{name}-decompress", beats, None)[1]
        for name, beats in (("g1", request[:1]), ("g2", request[1:]))
    )
    assert opening.evaluate(TOY, request) == reference.expected_reply(
        TOY, sum(points, ()), "optimal-ate", gt_power=3
    )
