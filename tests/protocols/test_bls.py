"""`check bls`, on signatures by arkworks."""

import json

import pytest
from py_arkworks_bls12381 import G1Point, G2Point, Scalar

from pairsmith.errors import Fault, InputError
from pairsmith.protocols import check_bls

ETHEREUM = "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_"
BASIC = ETHEREUM.replace("POP", "NUL")
IN_G1, IN_G2 = (G1Point, G2Point), (G2Point, G1Point)
"""The groups of the keys and of the signatures."""
INFINITY, OUTSIDE_G1 = "c0" + "00" * 47, "80" + "00" * 46 + "04"
VALID, INVALID = (0, "valid\n", ""), (1, "invalid\n", "")


def in_hex(point):
    return "0x" + bytes(point.to_compressed_bytes()).hex()


def signed(messages, groups=IN_G1, tag=ETHEREUM):
    """The keys of the secrets 11, 12, …, and the sum of their signatures on a message each."""
    keys, total = [], groups[1].identity()
    for secret, message in enumerate(messages, 11):
        keys.append(in_hex(groups[0]() * Scalar(secret)))
        total += groups[1].hash_to_curve(message, tag.encode()) * Scalar(secret)
    return keys, in_hex(total)


def single(message=b"block", **suite):
    (key,), signature = signed([message], **suite)
    return {"pubkey": key, "message": message.hex(), "signature": signature}


def fast(**suite):
    keys, signature = signed([b"block"] * 2, **suite)
    return {"pubkeys": keys, "message": b"block".hex(), "signature": signature}


def aggregate(messages=(b"one", b""), **suite):
    keys, signature = signed(messages, **suite)
    return {"pubkeys": keys, "messages": [each.hex() for each in messages], "signature": signature}


@pytest.fixture
def core(core_for):
    return core_for("bls12-381", ops=["all"])


@pytest.mark.parametrize(("groups", "verifier"), [(IN_G1, "bls-verify"), (IN_G2, "bls-verify-g1")])
@pytest.mark.parametrize("make", [single, fast, aggregate])
def test_a_signature_holds_for_its_messages_alone(operating, run_check, make, groups, verifier):
    core, file, options = operating("bls12-381"), make(groups=groups, tag="MINE"), ["--dst", "MINE"]
    assert run_check("bls", core, json.dumps(file), options=options) == VALID
    assert core.asked[-1] == ("pairing" if make is aggregate else verifier)
    other = {"messages": file["messages"][::-1]} if make is aggregate else {"message": "00"}
    assert run_check("bls", core, json.dumps(file | other), options=options) == INVALID


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"pubkeys": [], "signature": INFINITY + "00" * 48}, "the list of keys is empty"),
        ({"pubkeys": [*fast()["pubkeys"], INFINITY]}, "public key 3 is the point at infinity"),
        ({"pubkeys": [fast()["pubkeys"][0], OUTSIDE_G1]}, "public key 2 is outside its subgroup"),
        ({"pubkeys": [fast()["pubkeys"][0], "c0"]}, "public key 2 has 1 byte, and a point of G1 has 48"),
        ({"signature": "00" * 96}, "the signature lacks the flag of a compressed point"),
        ({"signature": "9104e74bffffffff"}, "the signature has 8 bytes, and a point of G2 has 96"),
    ],
)
def test_a_bad_point_is_invalid_and_named(operating, run_check, change, cause):
    status, printed, warning = run_check("bls", operating("bls12-381"), json.dumps(fast() | change))
    assert (status, printed, warning.count("\n")) == (1, "invalid\n", 1)
    assert cause in warning


def test_keys_that_cancel_sign_nothing(operating):
    keys = [in_hex(G1Point()), in_hex(-G1Point())]
    file = {"pubkeys": keys, "message": "", "signature": INFINITY + "00" * 48}
    assert not check_bls(operating("bls12-381"), json.dumps(file))


def test_only_the_basic_scheme_needs_distinct_messages(core, run_check):
    twice = [b"same", b"same"]
    assert run_check("bls", core, json.dumps(aggregate(twice))) == VALID
    status, _, warning = run_check(
        "bls", core, json.dumps(aggregate(twice, tag=BASIC)), options=["--dst", BASIC]
    )
    assert (status, "two messages are the same" in warning) == (1, True)


def test_a_long_message_and_tag(operating):
    tag = "Ü" * 150
    assert check_bls(operating("bls12-381"), json.dumps(single(bytes(70_000), tag=tag)), tag.encode())


def test_keys_in_g2_under_the_default_tag_get_a_hint(core, run_check):
    status, _, warning = run_check("bls", core, json.dumps(single(groups=IN_G2, tag="MINE")))
    assert (status, "--dst gives another" in warning) == (1, True)


def test_a_file_as_people_save_it(core, run_check):
    assert (
        run_check("bls", core, "\ufeff" + json.dumps(single(), indent=2).upper().replace("\n", "\r\n"))
        == VALID
    )


@pytest.mark.parametrize(
    ("file", "tag", "cause"),
    [
        (fast(), BASIC, "_NUL_ has no FastAggregateVerify"),
        (single(), ETHEREUM.replace("POP", "AUG"), "_AUG_"),
        (fast(), "MINE_NUL:version=2_", "_NUL_ has no FastAggregateVerify"),
        (single(), "_AUG:_", "_AUG_"),
        (single(), "", "the tag is empty"),
        (single() | {"pubkeys": []}, ETHEREUM, "both pubkey and pubkeys"),
        (single() | {"message": None}, ETHEREUM, "no message or messages"),
        (single() | {"message": None, "messages": ["00"]}, ETHEREUM, "messages, which need pubkeys"),
        (aggregate() | {"messages": ["00"]}, ETHEREUM, "2 pubkeys and 1 message"),
        (single() | {"message": "hello"}, ETHEREUM, "the message is not hex"),
        (fast() | {"pubkeys": INFINITY}, ETHEREUM, "pubkeys must be a JSON array"),
        ([], ETHEREUM, "must be a JSON object"),
    ],
)
def test_refusals(core, run_check, file, tag, cause):
    status, printed, complaint = run_check("bls", core, json.dumps(file), options=["--dst", tag])
    assert (status, printed, complaint.count("\n")) == (2, "", 1)
    assert cause in complaint


@pytest.mark.parametrize(
    ("curve", "ops", "file", "cause"),
    [
        ("bls12-381", [], single(), "no bls-verify; build it with --ops bls-verify$"),
        ("bls12-381", ["bls-verify"], fast(), "--ops g1-sum,g1-decompress,bls-verify$"),
        ("bls12-381", ["bls-verify"], single(groups=IN_G2), "--ops bls-verify,bls-verify-g1$"),
        ("bn254", [], single(), "none for bn254 can"),
    ],
)
def test_a_core_is_told_the_operations_that_it_lacks(core_for, curve, ops, file, cause):
    with pytest.raises(InputError, match=cause):
        check_bls(core_for(curve, ops=ops), json.dumps(file))


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("toy_driver.c", "!error && difference == 0", "!error", "differs from the reference"),
        ("toy_driver.h", "CONFIG_VALUE 0x0", "CONFIG_VALUE 0x1", "is not the core"),
        (
            "toy_bls.c",
            "(key, keys->size)",
            "(key, 1)",
            "the library reports: the request has the wrong length",
        ),
    ],
)
def test_an_edited_library_must_prove_right(library_core, name, old, new, complaint):
    core = library_core("bls12-381", ops=["bls-verify"])
    path, core.is_edited = core.folder / "driver" / name, True
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(Fault, match=complaint):
        check_bls(core, json.dumps(single() | {"message": "00"}))
