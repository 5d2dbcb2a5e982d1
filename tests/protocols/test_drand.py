"""The beacons here are signed with py_ecc, which shares no code with the library that reads them."""

import functools
import json
from hashlib import sha256

import pytest
from py_ecc.bls.hash_to_curve import hash_to_G1, hash_to_G2
from py_ecc.bls.point_compression import compress_G1, compress_G2
from py_ecc.optimized_bls12_381 import G1, G2, multiply

from pairsmith.errors import InputError
from pairsmith.protocols import check_drand

SECRET, ROUND = 123456789, 1000
CHAINED, UNCHAINED = "pedersen-bls-chained", "pedersen-bls-unchained"
QUICKNET, FASTNET = "bls-unchained-g1-rfc9380", "bls-unchained-on-g1"
SCHEMES = [CHAINED, UNCHAINED, QUICKNET, FASTNET]
INFINITY = "c0" + "00" * 47
VALID, INVALID = (0, "valid\n", ""), (1, "invalid\n", "")


@functools.cache
def network(scheme, previous=bytes(range(96))):
    """A chain's info and one beacon."""
    tag = f"BLS_SIG_BLS12381G{1 if scheme == QUICKNET else 2}_XMD:SHA-256_SSWU_RO_NUL_".encode()
    message = sha256((previous if scheme == CHAINED else b"") + ROUND.to_bytes(8)).digest()
    if scheme in (CHAINED, UNCHAINED):
        key, signature = in_g1(G1), in_g2(hash_to_G2(message, tag, sha256))
    else:
        key, signature = in_g2(G2), in_g1(hash_to_G1(message, tag, sha256))
    beacon = {"round": ROUND, "signature": signature.hex(), "randomness": sha256(signature).hexdigest()}
    link = {"previous_signature": previous.hex()} if scheme == CHAINED else {}
    return {"public_key": key.hex(), "schemeID": scheme}, beacon | link


def in_g1(point):
    return compress_G1(multiply(point, SECRET)).to_bytes(48)


def in_g2(point):
    return b"".join(half.to_bytes(48) for half in compress_G2(multiply(point, SECRET)))


def texts(scheme, info=(), beacon=()):
    """The two files with some values changed. None removes a key."""
    return [
        json.dumps({key: value for key, value in (document | dict(change)).items() if value is not None})
        for document, change in zip(network(scheme), (info, beacon), strict=True)
    ]


@pytest.fixture
def core(core_for):
    return core_for("bls12-381")


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_beacon_holds_for_its_round_alone(core, run_check, scheme):
    assert run_check("drand", core, *texts(scheme)) == VALID
    assert run_check("drand", core, *texts(scheme, beacon={"round": ROUND + 1})) == INVALID


@pytest.mark.parametrize("scheme", SCHEMES)
def test_with_no_scheme_named_each_that_fits_the_key_is_tried(core, run_check, scheme):
    unnamed = {"schemeID": None}
    assert run_check("drand", core, *texts(scheme, unnamed)) == VALID
    assert run_check("drand", core, *texts(scheme, unnamed, {"round": ROUND + 1}))[:2] == INVALID[:2]


@pytest.mark.parametrize(
    ("signed", "named"), [(FASTNET, QUICKNET), (QUICKNET, FASTNET), (CHAINED, UNCHAINED)]
)
@pytest.mark.parametrize("key", ["schemeID", "scheme"])
def test_a_named_scheme_is_the_only_one_tried(core, signed, named, key):
    assert not check_drand(core, *texts(signed, {"schemeID": None} | {key: named}))


def test_a_chained_beacon_signs_the_one_before_or_the_genesis_seed(core):
    assert not check_drand(core, *texts(CHAINED, beacon={"previous_signature": "00" * 96}))
    assert check_drand(core, *map(json.dumps, network(CHAINED, previous=bytes(32))))


def test_a_verdict_without_drands_default_scheme_says_so(core, run_check):
    files = texts(CHAINED, {"schemeID": None}, {"previous_signature": None})
    warning = "warning: the beacon has no previous_signature, so it was tried only as unchained\n"
    assert run_check("drand", core, *files) == (1, "invalid\n", warning)


@pytest.mark.parametrize("key", ["randomness", "Randomness", "RANDOMNESS"])
def test_wrong_randomness_is_invalid_under_any_spelling(core, key):
    assert not check_drand(core, *texts(QUICKNET, beacon={"randomness": None} | {key: "00" * 32}))


def test_files_as_people_type_them(core):
    signature = "0x" + network(QUICKNET)[1]["signature"]
    files = texts(QUICKNET, beacon={"signature": signature, "round": str(ROUND), "randomness": None})
    assert check_drand(core, *(text.upper() for text in files))


def test_a_signature_at_infinity_is_invalid(core):
    assert not check_drand(core, *texts(QUICKNET, beacon={"signature": INFINITY, "randomness": None}))


@pytest.mark.parametrize(
    ("scheme", "info", "beacon", "cause"),
    [
        (QUICKNET, {"schemeID": CHAINED}, {}, "96 bytes, not 48 as in pedersen-bls-chained"),
        (QUICKNET, {"schemeID": "bls-unchained-g1"}, {}, "unknown scheme 'bls-unchained-g1'"),
        (QUICKNET, {"scheme": FASTNET}, {}, f"schemeID '{QUICKNET}', but scheme '{FASTNET}'"),
        (QUICKNET, {"schemeID": None, "public_key": "00"}, {}, "1 byte, not 48, 96 or 128"),
        (QUICKNET, {"public_key": INFINITY + "00" * 48}, {"signature": INFINITY}, "point at infinity"),
        (CHAINED, {"public_key": INFINITY}, {"signature": INFINITY + "00" * 48}, "point at infinity"),
        (CHAINED, {}, {"previous_signature": None}, "no previous_signature"),
        (CHAINED, {}, {"previous_signature": "00" * 48}, "previous signature has 48 bytes, not 96 or 32"),
        (CHAINED, {}, {"signature": INFINITY}, "the signature has 48 bytes, not 96"),
        (QUICKNET, {}, {"Randomness": "00" * 32}, "duplicate key, as 'randomness' and as 'Randomness'"),
        (QUICKNET, {}, {"randomness": ""}, "the randomness has 0 bytes, not 32"),
        (QUICKNET, {}, {"round": -1}, "64 unsigned bits"),
        (QUICKNET, {}, {"round": 1 << 64}, "64 unsigned bits"),
        (QUICKNET, {}, {"signature": "00" * 48}, "not the compressed form"),
        (QUICKNET, {}, {"signature": "9f" + "ff" * 47}, "not the compressed form"),
        (QUICKNET, {}, {"signature": INFINITY[:-1] + "1"}, "not the compressed form"),
        (QUICKNET, {}, {"signature": "80" + "00" * 46 + "04"}, "status 4: the signature is outside its"),
        (CHAINED, {"public_key": "80" + "00" * 46 + "04"}, {}, "status 4: the public key is outside its"),
    ],
)
def test_refusals(core, scheme, info, beacon, cause):
    with pytest.raises(InputError, match=cause):
        check_drand(core, *texts(scheme, info, beacon))


def test_of_two_equal_keys_neither_counts(core):
    info, beacon = texts(QUICKNET)
    with pytest.raises(InputError, match='duplicate key "round"'):
        check_drand(core, info, '{"round": 1, ' + beacon[1:])


def test_swapped_files_are_called_that(core):
    with pytest.raises(InputError, match="swapped; the order is INFO BEACON"):
        check_drand(core, *reversed(texts(QUICKNET)))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_core_with_the_operation_gets_the_whole_check(operating, scheme):
    core = operating("bls12-381", checks="none")
    assert check_drand(core, *texts(scheme))
    assert core.asked == ["bls-verify" if scheme in (CHAINED, UNCHAINED) else "bls-verify-g1"]


def test_such_a_core_refuses_what_any_other_does(operating):
    core = operating("bls12-381", checks="none")
    assert not check_drand(core, *texts(QUICKNET, beacon={"round": ROUND + 1}))
    with pytest.raises(InputError, match="status 4: the signature is outside its"):
        check_drand(core, *texts(QUICKNET, beacon={"signature": "80" + "00" * 46 + "04"}))
    with pytest.raises(InputError, match="point at infinity"):
        check_drand(core, *texts(CHAINED, {"public_key": INFINITY}, {"signature": INFINITY + "00" * 48}))


def test_a_core_of_another_curve_is_refused(core_for):
    with pytest.raises(InputError, match="needs a core for bls12-381, not for bn254"):
        check_drand(core_for("bn254"), *texts(QUICKNET))
