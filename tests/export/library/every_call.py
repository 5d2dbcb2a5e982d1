"""A valid call of each function that takes a device, with what it gives, by the function's name."""

from functools import partial

from tests.export.library.proofs import groth16_cases, groth16_key, kzg_cases
from tests.export.library.signing import Points, Signer

_MESSAGE = b"a message"


def signature_calls(core, suite, given):
    """The inputs are right for `suite`, and the functions get `given`."""
    signer = Signer(core.curve, suite)
    secret, key, proof = signer.secret(5), signer.public(5), signer.prove(5)
    keys, points = signer.public(2, 3), signer.decompressed(2, 3)
    signature, parts = signer.sign(5, _MESSAGE), signer.sign(2, _MESSAGE) + signer.sign(3, _MESSAGE)
    verdicts = {
        "bls_verify": (key, _MESSAGE, signature),
        "bls_verify_possession": (key, proof),
        "bls_fast_aggregate_verify": (keys, _MESSAGE, signature),
        "bls_fast_aggregate_verify_decompressed": (points, _MESSAGE, signature),
        "bls_verify_committee": (keys, b"\3", 2, _MESSAGE, signature),
        "bls_verify_committee_decompressed": (points, b"\3", 2, _MESSAGE, signature),
    }
    outputs = {
        "bls_decompress_keys": (keys, points),
        "bls_aggregate": (parts, signature),
        "bls_aggregate_keys": (keys, key),
        "bls_public_key": (secret, key),
        "bls_sign": (secret, _MESSAGE, signature),
        "bls_prove_possession": (secret, proof),
    }
    calls = {name: (partial(core.verdict, name, given, *inputs), True) for name, inputs in verdicts.items()}
    for name, (*inputs, output) in outputs.items():
        calls[name] = partial(core.output, name, given, *inputs, size=len(output)), output
    for name, point in (("bls_validate_key", key), ("bls_validate_signature", signature)):
        calls[name] = partial(core.call, name, given, point), "OK"
    messages = [b"a", b"b"]
    of_both = partial(core.aggregate_verify, given, keys, messages, signer.sign_each([2, 3], messages))
    return calls | {"bls_aggregate_verify": (of_both, True)}


def other_calls(core):
    """For bls12-toy, with its known keys."""
    opening, (proof, inputs) = kzg_cases()["true"][0], groth16_cases("bls12-toy")["true"][0]
    verdicts = {
        "kzg_verify_proof": opening,
        "groth16_verify": (proof, inputs),
        "groth16_verify_with_key": (groth16_key("bls12-toy"), proof, inputs),
    }
    calls = {name: (partial(core.verdict, name, *inputs), True) for name, inputs in verdicts.items()}
    for degree in (1, 2):
        points = Points(core.curve, degree - 1)
        expected = points.coordinates(points.hash(_MESSAGE, b"tag"))
        calls[f"hash_to_g{degree}"] = partial(core.hash_to_curve, degree, _MESSAGE, b"tag"), expected
    return calls
