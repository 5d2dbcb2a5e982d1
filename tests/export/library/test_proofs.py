"""KZG openings and Groth16 proofs."""

import pytest
from operation_cores import known_operations
from py_arkworks_bls12381 import G1Point, G2Point, Scalar

from pairsmith.reference.wires import beats_to_bytes, compress
from tests.export.library.binding import Bytes
from tests.export.library.proofs import groth16_cases, groth16_key, kzg_cases
from tests.export.library.signing import Points

ELEMENT = 5
G1, G2 = 2 * ELEMENT, 4 * ELEMENT
KEY_POINTS = {
    **{"alpha": (0, 0), "beta": (G1, 1), "gamma": (G1 + G2, 1), "delta": (G1 + 2 * G2, 1)},
    **{f"ic{number}": (G1 + 3 * G2 + number * G1, 0) for number in range(3)},
}
"""Where each begins in a toy key, and its group."""


def spliced(data, start, part):
    return data[:start] + part + data[start + len(part) :]


def c1_first(point, size):
    parts = [point[at : at + size] for at in range(0, len(point), size)]
    return point if len(parts) == 2 else b"".join(parts[at] for at in (1, 0, 3, 2))


def test_kzg_gives_the_known_answers(toy):
    for label, (opening, outcome) in kzg_cases().items():
        assert toy.verdict("kzg_verify_proof", *opening) == outcome, label


@pytest.mark.parametrize("place", range(4))
def test_each_value_of_an_opening_has_one_length(toy, place):
    opening, _ = kzg_cases()["true"]
    good = opening[place]
    cases = [(bad, "LENGTH") for bad in (b"", good[1:], b"\0" + good)] + [
        (Bytes(None, len(good)), "ARGUMENT")
    ]
    for bad, error in cases:
        assert toy.verdict("kzg_verify_proof", *opening[:place], bad, *opening[place + 1 :]) == error


@pytest.mark.parametrize("curve", ["bls12-toy", "bn-toy"])
def test_groth16_gives_the_known_answers_with_the_cores_key_and_with_a_copy(library_of, curve):
    core = library_of(curve)
    for label, (claim, outcome) in groth16_cases(curve).items():
        assert core.verdict("groth16_verify", *claim) == outcome, label
        assert core.verdict("groth16_verify_with_key", groth16_key(curve), *claim) == outcome, label


def test_a_proof_may_be_compressed(toy):
    cases, key = groth16_cases("bls12-toy"), groth16_key("bls12-toy")
    for label, beats, _, _ in known_operations("bls12-toy")[2]["groth16-verify"]:
        if label in cases and cases[label][1] != "OFF_CURVE":
            (_, inputs), outcome = cases[label]
            points = (compress(toy.curve, each) for each in (beats[:2], beats[2:6], beats[6:8]))
            proof = b"".join(beats_to_bytes(toy.curve, each) for each in points)
            assert toy.verdict("groth16_verify", proof, inputs) == outcome, label
            assert toy.verdict("groth16_verify_with_key", key, proof, inputs) == outcome, label


@pytest.mark.parametrize("place", [0, 1])
def test_an_input_plus_r_does_not_pass_for_the_input(toy, place):
    (proof, inputs), _ = groth16_cases("bls12-toy")["zero inputs"]
    inputs = spliced(inputs, 3 * place, toy.curve.r.to_bytes(3))
    assert toy.verdict("groth16_verify", proof, inputs) == "NONCANONICAL"
    assert toy.verdict("groth16_verify_with_key", groth16_key("bls12-toy"), proof, inputs) == "NONCANONICAL"


def test_negating_a_does_not_reduce_it(toy):
    (proof, inputs), _ = groth16_cases("bls12-toy")["true"]
    y = int.from_bytes(proof[ELEMENT:G1])
    for bad in (toy.curve.p, y + toy.curve.p):
        claim = spliced(proof, ELEMENT, bad.to_bytes(ELEMENT)), inputs
        assert toy.verdict("groth16_verify_with_key", groth16_key("bls12-toy"), *claim) == "NONCANONICAL"


@pytest.mark.parametrize("name", KEY_POINTS)
def test_each_point_of_a_key_is_tested_even_if_its_input_is_zero(toy, name):
    (start, side), (claim, _) = KEY_POINTS[name], groth16_cases("bls12-toy")["zero inputs"]
    points = Points(toy.curve, side)
    outsider = c1_first(points.coordinates(points.outsider()), ELEMENT)
    cases = {outsider: "SUBGROUP", outsider[:-1] + bytes([outsider[-1] ^ 1]): "OFF_CURVE"}
    if not name.startswith("ic"):
        cases[points.coordinates(None)] = "INFINITY"
    for bad, error in cases.items():
        key = spliced(groth16_key("bls12-toy"), start, bad)
        assert toy.verdict("groth16_verify_with_key", key, *claim) == error


def test_a_key_a_proof_and_inputs_have_matching_lengths(toy):
    key, ((proof, inputs), _) = groth16_key("bls12-toy"), groth16_cases("bls12-toy")["true"]
    claims = [(bad, inputs) for bad in (b"", proof[:-1], proof + b"\0", proof[: 3 * G1])]
    claims += [(proof, bad) for bad in (b"", inputs[:3], inputs[:-1], inputs + bytes(3))]
    for claim in claims:
        assert toy.verdict("groth16_verify", *claim) == "LENGTH"
        assert toy.verdict("groth16_verify_with_key", key, *claim) == "LENGTH"
    for bad in (b"", key[:-1], key[:-G1], key + key[-G1:], key[: -3 * G1]):
        assert toy.verdict("groth16_verify_with_key", bad, proof, inputs) == "LENGTH"


@pytest.mark.parametrize("inputs", [[], [3, 2**254]], ids=["no inputs", "two inputs"])
def test_a_proof_from_a_trapdoor_in_arkworks(library_of, inputs):
    def points(*multiples):
        return b"".join(c1_first((group() * Scalar(n)).to_xy_bytes_be(), 48) for group, n in multiples)

    core = library_of("bls12-381")
    alpha, beta, gamma, delta, a, b, *bases = (2, 3, 5, 7, 11, 13, 17, 19, 23)[: 7 + len(inputs)]
    public = sum(base * value for base, value in zip(bases, [1, *inputs], strict=True))
    c = (a * b - alpha * beta - public * gamma) * pow(delta, -1, core.curve.r) % core.curve.r
    key = points((G1Point, alpha), *((G2Point, n) for n in (beta, gamma, delta)))
    key += points(*((G1Point, base) for base in bases))
    proof = points((G1Point, a), (G2Point, b), (G1Point, c))
    assert (
        core.verdict("groth16_verify_with_key", key, proof, b"".join(n.to_bytes(32) for n in inputs)) is True
    )
