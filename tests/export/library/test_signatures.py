"""Single signatures and proofs of possession, with keys in either group."""

import ctypes

import pytest
from chia_rs import AugSchemeMPL, G1Element
from py_arkworks_bls12381 import G1Point, G2Point, Scalar
from py_ecc.bls import G2ProofOfPossession

from tests.export.library.binding import KEYS_IN_G1, KEYS_IN_G2, Bytes, Suite
from tests.export.library.signing import Signer

MESSAGE = b"a message"
SECRET = 0x1234567890ABCDEF << 190 | 0xFEDCBA

either_group = pytest.mark.parametrize("suite", [Suite(KEYS_IN_G1), Suite(KEYS_IN_G2)], ids=["g1", "g2"])


def test_ethereums_suite_agrees_with_py_ecc(library_of):
    core, secret = library_of("bls12-381"), SECRET.to_bytes(32)
    suite = ctypes.byref(ctypes.c_char.in_dll(core.shared, "toy_ethereum_suite"))
    key, proof = G2ProofOfPossession.SkToPk(SECRET), G2ProofOfPossession.PopProve(SECRET)
    signature = G2ProofOfPossession.Sign(SECRET, MESSAGE)
    assert core.output("bls_public_key", suite, secret, size=48) == key
    assert core.output("bls_sign", suite, secret, MESSAGE, size=96) == signature
    assert core.output("bls_prove_possession", suite, secret, size=96) == proof
    assert core.verdict("bls_verify", suite, key, MESSAGE, signature) is True
    assert core.verdict("bls_verify_possession", suite, key, proof) is True


def test_keys_in_g2_agree_with_arkworks(library_of):
    core, suite, secret = library_of("bls12-381"), Suite(KEYS_IN_G2), SECRET.to_bytes(32)
    key = (G2Point() * Scalar(SECRET)).to_compressed_bytes()
    signature, proof = (
        (G1Point.hash_to_curve(message, tag) * Scalar(SECRET)).to_compressed_bytes()
        for message, tag in ((MESSAGE, suite.tag), (key, suite.proof_tag))
    )
    assert core.output("bls_public_key", suite, secret, size=96) == key
    assert core.output("bls_sign", suite, secret, MESSAGE, size=48) == signature
    assert core.output("bls_prove_possession", suite, secret, size=48) == proof
    assert core.verdict("bls_verify", suite, key, MESSAGE, signature) is True


def test_the_sum_of_keys_and_of_signatures_agrees_with_blst(library_of):
    core, suite = library_of("bls12-381"), Suite(KEYS_IN_G1)
    secrets = [AugSchemeMPL.key_gen(bytes([seed]) * 32) for seed in range(3)]
    keys, signatures = [each.get_g1() for each in secrets], [each.sign(MESSAGE) for each in secrets]
    assert core.output("bls_public_key", suite, bytes(secrets[0]), size=48) == bytes(keys[0])
    total = core.output("bls_aggregate_keys", suite, b"".join(map(bytes, keys)), size=48)
    assert total == bytes(sum(keys, G1Element()))
    total = core.output("bls_aggregate", suite, b"".join(map(bytes, signatures)), size=96)
    assert total == bytes(AugSchemeMPL.aggregate(signatures))


@either_group
@pytest.mark.parametrize("curve", ["bls12-toy", "bn-toy", "bn258"])
def test_the_greatest_secret_signs(library_of, curve, suite):
    core = library_of(curve)
    signer, greatest = Signer(core.curve, suite), core.curve.r - 1
    secret, key, signature = signer.secret(greatest), signer.public(greatest), signer.sign(greatest, MESSAGE)
    assert core.output("bls_public_key", suite, secret, size=len(key)) == key
    assert core.output("bls_sign", suite, secret, MESSAGE, size=len(signature)) == signature
    assert core.verdict("bls_verify", suite, key, MESSAGE, signature) is True


@either_group
def test_signing_gives_points_of_either_sign(toy, suite):
    signer, flags = Signer(toy.curve, suite), set()
    for number in (1, 2, 255, 256, 65536, toy.curve.r - 2, toy.curve.r - 1):
        secret, size = signer.secret(number), signer.signatures.size
        assert toy.output("bls_public_key", suite, secret, size=signer.keys.size) == signer.public(number)
        assert toy.output("bls_sign", suite, secret, b"", size=size) == signer.sign(number, b"")
        assert toy.output("bls_prove_possession", suite, secret, size=size) == signer.prove(number)
        flags.add(signer.sign(number, b"")[0] >> 5)
    assert flags == {0b100, 0b101}


@either_group
def test_a_bad_secret_never_reaches_the_core(toy, suite):
    signer = Signer(toy.curve, suite)
    out_of_range = [signer.secret(number) for number in (0, toy.curve.r, toy.curve.r + 1, 2**24 - 1)]
    cases = [(secret, "SECRET_KEY") for secret in out_of_range]
    cases += [(b"", "LENGTH"), (b"\0\1", "LENGTH"), (b"\0\0\0\1", "LENGTH"), (Bytes(None, 3), "ARGUMENT")]
    for secret, error in cases:
        assert toy.output("bls_public_key", suite, secret, size=signer.keys.size) == error
        assert toy.output("bls_sign", suite, secret, MESSAGE, size=signer.signatures.size) == error
        assert toy.output("bls_prove_possession", suite, secret, size=signer.signatures.size) == error
    assert not any(name.endswith("msm") for name in toy.bus.operations)


@either_group
def test_a_signature_holds_only_for_its_key_message_and_tag(toy, suite):
    signer = Signer(toy.curve, suite)
    key, signature = signer.public(5), signer.sign(5, MESSAGE)
    assert toy.verdict("bls_verify", suite, key, MESSAGE, signature) is True
    assert toy.bus.operations == [("bls-verify", "bls-verify-g1")[suite.keys]]
    assert toy.verdict("bls_verify", suite, signer.public(-5), MESSAGE, signature) is False
    assert toy.verdict("bls_verify", suite, key, MESSAGE + b"\0", signature) is False
    assert toy.verdict("bls_verify", suite._replace(tag=b"another"), key, MESSAGE, signature) is False
    assert toy.verdict("bls_verify", suite, key, MESSAGE, signer.sign(0, MESSAGE)) is False


@either_group
def test_a_proof_of_possession_is_not_a_signature_on_the_key(toy, suite):
    signer = Signer(toy.curve, suite)
    key = signer.public(5)
    assert toy.verdict("bls_verify_possession", suite, key, signer.prove(5)) is True
    assert toy.verdict("bls_verify_possession", suite, key, signer.prove(6)) is False
    assert toy.verdict("bls_verify_possession", suite, key, signer.sign(5, key)) is False
    assert toy.verdict("bls_verify", suite, key, key, signer.prove(5)) is False


@either_group
def test_infinity_is_a_signature_but_no_key(toy, suite):
    signer = Signer(toy.curve, suite)
    key, signature = signer.public(0), signer.sign(0, MESSAGE)
    assert toy.verdict("bls_verify", suite, key, MESSAGE, signature) is False
    assert toy.verdict("bls_verify_possession", suite, key, signature) is False
    assert toy.call("bls_validate_key", suite, key) == "INFINITY"
    assert toy.call("bls_validate_signature", suite, signature) == "OK"


@either_group
def test_a_bad_point_is_a_named_error(toy, suite):
    signer = Signer(toy.curve, suite)
    key, signature = signer.public(5), signer.sign(5, MESSAGE)
    assert toy.call("bls_validate_key", suite, key) == "OK"
    assert toy.call("bls_validate_signature", suite, signature) == "OK"
    for bad, error in (*signer.keys.bad_encodings(), (b"", "LENGTH"), (key * 2, "LENGTH")):
        assert toy.call("bls_validate_key", suite, bad) == error
        assert toy.verdict("bls_verify", suite, bad, MESSAGE, signature) == error
        assert toy.verdict("bls_verify_possession", suite, bad, signature) == error
    for bad, error in (*signer.signatures.bad_encodings(), (b"", "LENGTH"), (signature * 2, "LENGTH")):
        assert toy.call("bls_validate_signature", suite, bad) == error
        assert toy.verdict("bls_verify", suite, key, MESSAGE, bad) == error
        assert toy.verdict("bls_verify_possession", suite, key, bad) == error
