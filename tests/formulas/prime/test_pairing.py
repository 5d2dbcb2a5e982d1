import json
from itertools import product
from pathlib import Path
from random import Random

import pytest
from flint import fmpz_mpoly_ctx

from pairsmith.curves import curve_from_keys
from pairsmith.formulas.evaluate import Evaluated
from pairsmith.formulas.prime import Style, checks, gt_power, pairing_task
from pairsmith.formulas.prime.ladder import Ladder
from pairsmith.formulas.prime.tower import Tower
from pairsmith.formulas.prime.twist import Affine
from pairsmith.reference import edge_requests, expected_reply, random_pair
from pairsmith.reference.requests import groups

VECTORS = Path(__file__).parents[2] / "vectors"
STYLES = [Style(), Style(True, True, squarings=3), Style(True, squarings=8)]
# Both families, signs of z and twists; odd and even cofactors; small, zero and large parts in b, β and ξ.
TOYS = [
    {"family": "bn", "z": -133},
    {"family": "bn", "z": -52},
    {"family": "bn", "z": 6},
    {"family": "bn", "z": 5},
    {"family": "bn", "z": 82},
    {"family": "bn", "z": -133, "b": 2 * 11**6, "beta": -(12345**2), "xi": [54321 * 12345, 54321]},
    {"family": "bls12", "z": -56},
    {"family": "bls12", "z": -185, "twist": "D"},
    {"family": "bls12", "z": 100},
    {"family": "bls12", "z": 118},
    {"family": "bls12", "z": -5},
    {"family": "bls12", "z": 4},
]


def evaluate(curve, task, request):
    elements = [Evaluated(curve.field.decode(beat)) for beat in request]
    reply = task.run(elements)
    status = int(reply.status.value) if reply.status is not None else 0
    return status, tuple(0 if status else int(element.value) for element in reply.elements)


def label(keys):
    return f"{keys['family']}:{keys['z']}"


@pytest.mark.parametrize("keys", TOYS, ids=label)
def test_every_pairing_in_every_style(keys):
    curve, rng = curve_from_keys(keys), Random(1)
    for pairing in curve.pairings:
        for style, exact in zip(STYLES, (False, True, False), strict=True):
            request = random_pair(curve, rng)
            expected = expected_reply(curve, request, pairing, "full", gt_power(curve, exact))
            assert evaluate(curve, pairing_task(curve, pairing, "full", exact, style), request) == expected


@pytest.mark.parametrize("keys", TOYS, ids=label)
def test_edge_requests_on_elements_of_fp2(keys):
    curve = curve_from_keys(keys)
    task = pairing_task(curve, "optimal-ate", "full", True, Style(inverter=True, quadratic=True, batch=8))
    for name, request in edge_requests(curve, "full", Random(5)).items():
        status, reply = expected_reply(curve, request, "optimal-ate", "full")
        if status not in (1, 2):
            elements = [Evaluated(curve.fp2(beat)) for beat in request]
            found = task.run(elements)
            assert found.status.value == status, name
            assert status or [each.value for each in found.elements] == list(map(curve.fp2, reply)), name


@pytest.mark.parametrize("keys", TOYS, ids=label)
def test_edge_requests(keys):
    check_edges(keys, "full")


@pytest.mark.parametrize("keys", [TOYS[0], TOYS[6]], ids=label)
@pytest.mark.parametrize("level", ["none", "curve"])
def test_edge_requests_with_fewer_checks(keys, level):
    check_edges(keys, level)


@pytest.mark.parametrize("pairing", ["optimal-ate", "ate", "r-ate"])
@pytest.mark.parametrize("keys", TOYS[:6], ids=label)
def test_edge_requests_on_the_published_loops(keys, pairing):
    check_edges(keys, "full", pairing, published=True)


def check_edges(keys, level, pairing=None, published=False):
    curve = curve_from_keys(keys)
    pairing = pairing or curve.pairings[curve.z % len(curve.pairings)]
    task = pairing_task(
        curve,
        pairing,
        level,
        True,
        Style(inverter=True, published=published, batch=2, is_multiplier_bound=True),
    )
    for name, request in edge_requests(curve, level, Random(2)).items():
        expected = expected_reply(curve, request, pairing, level)
        # Lengths and encodings are for the processor to check.
        if expected[0] not in (1, 2):
            assert evaluate(curve, task, request) == expected, name


def status_of(curve, request, pairing="optimal-ate", published=False):
    task = pairing_task(curve, pairing, "full", False, Style(inverter=True, published=published))
    return evaluate(curve, task, request)[0]


def test_the_identities_behind_the_bn_g2_test_and_the_ate_pairing():
    x, z = fmpz_mpoly_ctx.get(("x", "z")).gens()
    r = 36 * z**4 + 36 * z**3 + 18 * z**2 + 6 * z + 1
    optimal, cyclotomic = 6 * z + 2 + x - x**2 + x**3, x**4 - x**2 + 1
    assert optimal.resultant(cyclotomic, "x") == 36 * r
    assert (6 * (6 * z**2 - x) - optimal * (12 * z - optimal)) % cyclotomic == 0
    r_ate = 6 * z + 2 + x * (6 * z + 3) + x**4
    assert (r_ate, cyclotomic.resultant(1 + x, "x")) == ((1 + x) * optimal, 1)


@pytest.mark.parametrize(("z", "order"), [(82, 13), (173, 13), (7949, 97)])
def test_the_bn_g2_test_on_its_published_exceptions(z, order):
    curve, rng = curve_from_keys({"family": "bn", "z": z}), Random(3)
    g1, g2 = groups(curve)
    # Adding a member keeps the loop from infinity, so that only the comparison can refuse the point.
    impostor = g2.equation.add(g2.member(rng), g2.point_of_order(order, rng))
    request = g1.beats(g1.member(rng)) + g2.beats(impostor)
    assert status_of(curve, request) == 4
    assert [status_of(curve, request, pairing, published=True) for pairing in curve.pairings] == [4, 4, 4]


@pytest.mark.parametrize(
    ("z", "side", "order"), [(-56, 0, 3), (-56, 0, 19), (-185, 0, 2), (-5, 0, 2), (-5, 1, 13)]
)
def test_a_member_plus_a_point_of_small_order_is_refused(z, side, order):
    curve, rng = curve_from_keys({"family": "bls12", "z": z}), Random(4)
    both = groups(curve)
    points = [group.member(rng) for group in both]
    points[side] = both[side].equation.add(points[side], both[side].point_of_order(order, rng))
    assert status_of(curve, both[0].beats(points[0]) + both[1].beats(points[1])) == 4


def test_the_g1_test_on_every_point_of_a_small_curve():
    curve = curve_from_keys({"family": "bls12", "z": -5})
    tower, verdicts = Tower(curve, Style()), []
    for point in filter(None, (curve.equation.lift(curve.field.decode(x)) for x in range(curve.p))):
        p = Affine(*map(Evaluated, point))
        verdicts.append(checks.in_g1(tower, p, Ladder.at(curve.b, curve.z, p)).value == 1)
        assert verdicts[-1] == (curve.equation.multiply(point, curve.r) is None)
    assert sum(verdicts) == (curve.r - 1) // 2


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(path.stem, marks=() if path.stem == "bls12-toy" else pytest.mark.slow)
        for path in sorted(VECTORS.glob("b*.json"))
    ],
)
def test_known_answers(name):
    keys = json.loads((VECTORS / f"{name}.json").read_text())
    cases = keys.pop("cases")
    curve = curve_from_keys(keys)
    for pairing, published in product(curve.pairings, {False, curve.family == "bn"}):
        task = pairing_task(curve, pairing, "full", True, Style(published=published))
        for case in cases:
            if (status := {None: 0, "off_curve": 3, "subgroup": 4}.get(case.get("status"))) is not None:
                answer = case.get(pairing.replace("-", "_"), ["0"] * 12)
                request = [int(text, 16) for text in case["input"]]
                assert evaluate(curve, task, request) == (status, tuple(int(text, 16) for text in answer))
