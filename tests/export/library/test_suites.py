"""What a suite's tags allow and forbid."""

import pytest

from tests.export.library.binding import KEYS_IN_G1, KEYS_IN_G2, Bytes, Suite
from tests.export.library.every_call import signature_calls
from tests.export.library.signing import Signer

POSSESSION = {"bls_verify_possession", "bls_prove_possession"}
ONE_MESSAGE = {
    f"bls_{name}{suffix}"
    for name in ("fast_aggregate_verify", "verify_committee")
    for suffix in ("", "_decompressed")
}
BASIC_TAGS = [b"_NUL_", b"BLS_SIG_TOY_RO_NUL_", b"BLS_SIG_TOY_RO_NUL:version=2_", b"x" * 300 + b"_NUL_"]
OTHER_TAGS = [b"_", b"__", b"NUL_", b"A_NUL", b"A_NULL_", b"A_NUL_POP_", b"A_AUGUST_", b"A_POP:NUL_", b"_AU_"]

pytestmark = pytest.mark.parametrize("keys", [KEYS_IN_G1, KEYS_IN_G2], ids=["g1", "g2"])


def refusals(toy, suite, given=None):
    """By function. The inputs are right for `suite`, but the functions get `given`, if there is one."""
    calls = signature_calls(toy, suite, given or suite)
    outcomes = {name: (call(), expected) for name, (call, expected) in calls.items()}
    return {name: outcome for name, (outcome, expected) in outcomes.items() if outcome != expected}


@pytest.mark.parametrize("tag", OTHER_TAGS)
def test_a_tag_that_names_no_other_scheme_has_every_function(toy, keys, tag):
    assert refusals(toy, Suite(keys, tag)) == {}


@pytest.mark.parametrize("tag", BASIC_TAGS[:-1])
def test_the_basic_scheme_has_no_proofs_and_no_sum_of_keys_for_one_message(toy, keys, tag):
    assert refusals(toy, Suite(keys, tag)) == dict.fromkeys(POSSESSION | ONE_MESSAGE, "SCHEME")


@pytest.mark.parametrize("tag", BASIC_TAGS)
def test_the_basic_scheme_refuses_a_repeated_message(toy, keys, tag):
    signer, messages = Signer(toy.curve, Suite(keys)), [b"a", b"b", b"c"]
    public, signature = signer.public(5, 6, 7), signer.sign_each([5, 6, 7], messages)
    assert toy.aggregate_verify(Suite(keys, tag), public, messages, signature) is False
    for repeating in ([b"a", b"b", b"a"], [b"a", b"b", b"b"], [b"", b"", b"c"]):
        assert toy.aggregate_verify(Suite(keys, tag), public, repeating, signature) == "REPEATED_MESSAGE"


def test_proofs_of_possession_allow_a_repeated_message(toy, keys):
    signer = Signer(toy.curve, Suite(keys))
    assert toy.aggregate_verify(signer.suite, signer.public(5, 6), [b"a"] * 2, signer.sign(11, b"a")) is True


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"tag": b"BLS_SIG_TOY_RO_AUG_"}, "SCHEME"),
        ({"tag": b"BLS_SIG_TOY_RO_AUG:version=2_"}, "SCHEME"),
        ({"tag": b""}, "LENGTH"),
        ({"tag": Bytes(None, 9)}, "ARGUMENT"),
        ({"keys": 2}, "ARGUMENT"),
    ],
)
def test_every_function_refuses_a_bad_suite(toy, keys, change, error):
    suite = Suite(keys)
    expected = dict.fromkeys(signature_calls(toy, suite, suite), error)
    assert refusals(toy, suite, suite._replace(**change)) == expected
    assert toy.bus.operations == []


@pytest.mark.parametrize(
    ("proof_tag", "error"), [(Suite(0).tag, "SCHEME"), (b"", "LENGTH"), (Bytes(None, 13), "ARGUMENT")]
)
def test_proofs_need_a_tag_of_their_own(toy, keys, proof_tag, error):
    suite = Suite(keys)
    assert refusals(toy, suite, suite._replace(proof_tag=proof_tag)) == dict.fromkeys(POSSESSION, error)
