"""The reference for operations, against known answers and py_ecc, and the requests made for `verify`."""

import json
from hashlib import sha256
from pathlib import Path
from random import Random

import pytest
from py_ecc.bls import G2ProofOfPossession, hash_to_curve
from py_ecc.bls.hash import expand_message_xmd
from py_ecc.optimized_bls12_381 import FQ, FQ2, is_inf, normalize

from pairsmith.curves import curve_from_keys, load_curve
from pairsmith.curves.verifier_keys import VerifierKeys
from pairsmith.errors import InputError
from pairsmith.packets import Packets, Part, Wire
from pairsmith.protocols.keys import load_verifier_keys
from pairsmith.reference import (
    OPERATIONS,
    expected_operation,
    operation_packets,
    operation_requests,
    packet_edges,
    packet_refusal,
    random_request,
)
from pairsmith.reference.logarithms import g2_logarithm
from pairsmith.reference.maps import curve_map, map_to_group
from pairsmith.reference.requests import groups
from pairsmith.status import Status

VECTORS = Path(__file__).parents[1] / "vectors" / "operations"
NO_KEYS = VerifierKeys()


def numbers(texts):
    return tuple(int(text, 16) for text in texts)


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    """The curve, the keys and the cases of a file of known answers, by name."""

    def load(name):
        header, folder = json.loads((VECTORS / f"{name}.json").read_text()), tmp_path_factory.mktemp("keys")
        cases, setup = header.pop("operations"), header.pop("kzg_setup", None)
        (folder / "key").write_text(json.dumps(header.pop("groth16_key")))
        (folder / "setup").write_text(setup or "")
        curve = curve_from_keys(header)
        return curve, load_verifier_keys(curve, setup and folder / "setup", folder / "key")[0], cases

    return load


@pytest.mark.parametrize("name", ["bls12-toy", "bn-toy"])
def test_known_answers(name, toy):
    curve, keys, operations = toy(name)
    for operation, cases in operations.items():
        for case in cases:
            status, reply = expected_operation(curve, operation, numbers(case["input"]), keys)
            assert status == Status[case.get("status", "ok").upper()], (operation, case["name"])
            assert not any(reply) if status else reply == numbers(case["output"]), (operation, case["name"])


@pytest.mark.parametrize("side", [0, 1])
def test_the_maps_of_bls12_381_are_py_eccs(side):
    curve, name = load_curve("bls12-381"), f"g{side + 1}-map"
    requests = operation_requests(curve, name, NO_KEYS, Random(1), edges=True)
    for label in [
        "random",
        "u is 0",
        *([] if side else ["Z·u² + 1 vanishes", "u maps to the isogeny's kernel"]),
    ]:
        u = requests[label]
        if side:
            point = hash_to_curve.clear_cofactor_G2(hash_to_curve.map_to_curve_G2(FQ2(u)))
            beats = tuple(part for coordinate in normalize(point) for part in coordinate.coeffs)
        else:
            point = hash_to_curve.clear_cofactor_G1(hash_to_curve.map_to_curve_G1(FQ(u[0])))
            beats = (0, 0) if is_inf(point) else tuple(coordinate.n for coordinate in normalize(point))
        assert expected_operation(curve, name, u, NO_KEYS) == (0, beats), label


@pytest.mark.slow
def test_a_signature_of_py_eccs_holds_for_its_message_alone():
    scheme, curve = G2ProofOfPossession, load_curve("bls12-381")

    def beats(content, size):
        return [int.from_bytes(content[start : start + size]) for start in range(0, len(content), size)]

    points = beats(scheme.SkToPk(5) + scheme.Sign(5, b"yes"), 48)
    for message, verdict in ((b"yes", 1), (b"no", 0)):
        uniforms = beats(expand_message_xmd(message, scheme.DST, 256, sha256), 32)
        assert expected_operation(curve, "bls-verify", points + uniforms, NO_KEYS) == (0, (verdict,))


@pytest.mark.slow
def test_ethereums_setup_opens_a_line():
    curve = load_curve("bls12-381")
    keys, _ = load_verifier_keys(curve, None, None)
    true, false = operation_requests(curve, "kzg-verify", keys, Random(1), edges=False).values()
    assert true[3] != 0b110 << 381
    assert [expected_operation(curve, "kzg-verify", each, keys)[1] for each in (true, false)] == [(1,), (0,)]


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(
    "keys",
    [
        {"family": "bn", "z": -133},
        {"family": "bn", "z": -133, "twist": "M"},
        {"family": "bls12", "z": -56},
        {"family": "bls12", "z": -5},
        VECTORS / "bls12-toy-sswu.toml",
    ],
    ids=["bn-d", "bn-m", "bls12", "bls12-even-cofactor", "sswu"],
)
def test_a_map_lands_in_its_group_even_at_its_exceptions(keys, side):
    curve = load_curve(keys) if isinstance(keys, Path) else curve_from_keys(keys)
    group, to_curve = groups(curve)[side], curve_map(curve, side)
    inputs = [*(group.field([k, k * k][: side + 1]) for k in range(20)), *to_curve.exceptions().values()]
    assert all(group.equation.contains(to_curve(u)) for u in inputs)
    images = [map_to_group(curve, side, [u]) for u in inputs]
    assert sum(map(bool, images)) > 15
    assert not any(group.equation.multiply(point, curve.r) for point in images)


TRUE = {
    "bls-verify": {"a true signature", "hash and signature are infinity"},
    "bls-verify-g1": {"a true signature", "hash and signature are infinity"},
    "kzg-verify": {
        "a true opening",
        "a true opening at 0",
        "a true opening at τ",
        "a constant polynomial",
        "the zero polynomial",
    },
    "groth16-verify": {"a true proof", "every input is 0", "every input is r − 1"},
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_requests_get_the_replies_that_their_labels_promise(name, toy):
    curve, keys, _ = toy("bls12-toy")
    requests = operation_requests(curve, name, keys, Random(2), edges=True)
    assert requests == operation_requests(curve, name, keys, Random(2), edges=True)
    replies = {label: expected_operation(curve, name, each, keys) for label, each in requests.items()}
    highest = 2 if name.endswith(("map", "hash")) else 3 if name.endswith("sum") else 4
    assert {status for status, _ in replies.values()} == set(range(highest + 1))
    if name in TRUE:
        assert {label for label, reply in replies.items() if reply == (0, (1,))} == TRUE[name]
    for label in replies.keys() & {"halves that cancel", "terms that cancel", "a point and its negative"}:
        assert replies[label][0] == 0
        assert not any(replies[label][1])

    usual = list(operation_requests(curve, name, keys, Random(2), edges=False).values())
    assert len(usual) <= 2
    assert len(usual[0]) == operation_packets(curve, name, keys).least_beats
    assert any(expected_operation(curve, name, usual[0], keys)[1])


@pytest.mark.parametrize("wire", Wire)
@pytest.mark.parametrize("repeats", [False, True])
def test_any_wire_has_valid_requests_and_refused_ones(wire, repeats):
    curve, rng = curve_from_keys({"family": "bls12", "z": -56}), Random(3)
    packets = Packets((Part("first", wire),), (Part("next", wire),) * repeats, ())
    request = random_request(curve, packets, rng, groups=2)
    assert len(request) == wire.beats * (1 + 2 * repeats)
    assert packet_refusal(curve, packets, request) is None
    edges = packet_edges(curve, packets, rng)
    assert all(each and 0 <= min(each) <= max(each) < 1 << 40 for each in edges.values())
    statuses = {label: (packet_refusal(curve, packets, each) or [0])[0] for label, each in edges.items()}
    assert {0, 1, 2} <= set(statuses.values())
    for label, status in statuses.items():
        if label.endswith(("short", "long", "no group")):
            assert status == Status.LENGTH, label
        elif label.startswith("first has order") and "," not in label:
            assert status == (0 if wire in (Wire.CURVE_POINT, Wire.TWIST_POINT) else Status.SUBGROUP), label


def test_a_refusal_is_the_lowest_and_names_its_part():
    curve = curve_from_keys({"family": "bls12", "z": -56})
    packets = Packets((Part("base", Wire.G1),), (Part("k", Wire.REDUCED_SCALAR), Part("q", Wire.G1)), ())
    good, small = curve.generators[:2], (0, 2)
    for request, refusal in [
        (good, (1, "the request has 2 elements, and needs 2, then 3 for each k and q")),
        ((*small, 1, *good), (4, "base is outside its subgroup")),
        ((*small, 1, 1, 1), (3, "q is not on its curve")),
        ((*small, 1, 1, 1, curve.r, *good), (2, "k of group 2 is not below r")),
    ]:
        assert packet_refusal(curve, packets, request) == refusal


@pytest.mark.parametrize(
    ("preset", "name", "message"),
    [
        ("bn254", "bls-verify", "three spare bits"),
        ("bls12-377", "kzg-verify", "needs a KZG setup"),
        ("bn254", "groth16-verify", "needs a Groth16 key"),
        ("bn254", "g1-smu", "did you mean"),
    ],
)
def test_an_operation_that_cannot_be_had_is_refused(preset, name, message):
    with pytest.raises(InputError, match=message):
        expected_operation(load_curve(preset), name, [0], NO_KEYS)


def test_every_logarithm_of_a_small_group_is_found():
    curve = curve_from_keys({"family": "bls12", "z": -5})
    group, base = groups(curve)[1], curve.generators[2:]
    point = (curve.fp2(list(base[:2])), curve.fp2(list(base[2:])))
    for k in range(1, curve.r):
        assert g2_logarithm(curve, base, group.beats(group.equation.multiply(point, k))) == k
