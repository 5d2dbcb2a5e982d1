"""Sums of keys and of signatures, and the verifiers of those."""

from random import Random

import pytest

from tests.export.library.binding import KEYS_IN_G1, KEYS_IN_G2, Suite
from tests.export.library.signing import Signer

MESSAGE = b"a block's root"
SECRETS = Random(0).sample(range(1, 10**6), 24)


@pytest.fixture(params=[KEYS_IN_G1, KEYS_IN_G2], ids=["g1", "g2"])
def signer(toy, request):
    return Signer(toy.curve, Suite(request.param))


class KeyLists:
    """The verifiers of one message, for compressed keys or for decompressed ones."""

    def __init__(self, core, signer, suffix):
        self._core, self._suite, self._suffix = core, signer.suite, suffix
        self.of = signer.decompressed if suffix else signer.public

    def verify_all(self, keys, signature):
        function = f"bls_fast_aggregate_verify{self._suffix}"
        return self._core.verdict(function, self._suite, keys, MESSAGE, signature)

    def verify_committee(self, keys, bits, signature, quorum=0):
        function = f"bls_verify_committee{self._suffix}"
        return self._core.verdict(function, self._suite, keys, bits, quorum, MESSAGE, signature)


@pytest.fixture(params=["", "_decompressed"], ids=["compressed", "decompressed"])
def lists(toy, signer, request):
    return KeyLists(toy, signer, request.param)


def bit_vector(count, members):
    return sum(1 << at for at in members).to_bytes(-(-count // 8), "little")


def test_sums_of_any_number_cross_the_batches_that_the_library_holds(toy, signer):
    signatures = [signer.sign(secret, MESSAGE) for secret in SECRETS]
    for count in (*range(1, 12), 15, 16, 17, 22, 23):
        key, signature = signer.public(sum(SECRETS[:count])), signer.sign(sum(SECRETS[:count]), MESSAGE)
        keys, joined = signer.public(*SECRETS[:count]), b"".join(signatures[:count])
        assert toy.output("bls_aggregate_keys", signer.suite, keys, size=len(key)) == key
        assert toy.output("bls_aggregate", signer.suite, joined, size=len(signature)) == signature


@pytest.mark.parametrize("secrets", [(5, 5), (5, -5), (5, -5) * 4 + (7,), (1, 2, 3, -6) * 4])
def test_a_sum_may_double_or_pass_through_infinity(toy, signer, secrets):
    total = toy.output("bls_aggregate_keys", signer.suite, signer.public(*secrets), size=signer.keys.size)
    assert total == signer.public(sum(secrets))


def test_a_signature_at_infinity_adds_nothing(toy, signer):
    infinity, signature = signer.sign(0, MESSAGE), signer.sign(5, MESSAGE)
    assert toy.output("bls_aggregate", signer.suite, infinity, size=len(infinity)) == infinity
    assert toy.output("bls_aggregate", signer.suite, infinity + signature, size=len(infinity)) == signature


def test_decompressed_keys_are_their_coordinates(toy, signer):
    keys = signer.public(*SECRETS[:5])
    points = toy.output("bls_decompress_keys", signer.suite, keys, size=2 * len(keys))
    assert points == signer.decompressed(*SECRETS[:5])


@pytest.mark.parametrize("place", [0, 8, 9])
def test_one_bad_key_anywhere_spoils_a_list(toy, signer, place):
    suite, signature = signer.suite, signer.sign(sum(SECRETS[:9]), MESSAGE)
    for bad, error in (*signer.keys.bad_encodings(), (signer.public(0), "INFINITY")):
        keys = signer.public(*SECRETS[:place]) + bad + signer.public(*SECRETS[place:9])
        assert toy.output("bls_aggregate_keys", suite, keys, size=signer.keys.size) == error
        assert toy.output("bls_decompress_keys", suite, keys, size=2 * len(keys)) == error
        assert toy.verdict("bls_fast_aggregate_verify", suite, keys, MESSAGE, signature) == error
        assert toy.aggregate_verify(suite, keys, [MESSAGE] * 10, signature) == error


def test_one_bad_signature_spoils_a_sum_and_a_verdict(toy, signer):
    suite, key, good = signer.suite, signer.public(5), signer.sign(5, MESSAGE)
    for bad, error in signer.signatures.bad_encodings():
        assert toy.output("bls_aggregate", suite, good + bad, size=len(good)) == error
        assert toy.verdict("bls_fast_aggregate_verify", suite, key, MESSAGE, bad) == error
        assert toy.aggregate_verify(suite, key, [MESSAGE], bad) == error


def test_an_empty_list_is_refused(toy, signer, lists):
    suite, infinity = signer.suite, signer.sign(0, MESSAGE)
    assert toy.output("bls_aggregate", suite, b"", size=len(infinity)) == "LENGTH"
    assert toy.output("bls_aggregate_keys", suite, b"", size=signer.keys.size) == "LENGTH"
    assert toy.output("bls_decompress_keys", suite, b"", size=0) == "LENGTH"
    assert toy.aggregate_verify(suite, b"", [], infinity) == "LENGTH"
    assert lists.verify_all(b"", infinity) == "LENGTH"


@pytest.mark.parametrize("count", [1, 2, 9, 24])
def test_fast_aggregate_verify_needs_every_signer(signer, lists, count):
    keys = lists.of(*SECRETS[:count])
    assert lists.verify_all(keys, signer.sign(sum(SECRETS[:count]), MESSAGE)) is True
    assert lists.verify_all(keys, signer.sign(sum(SECRETS[1:count]), MESSAGE)) is False
    assert lists.verify_all(keys, signer.sign(sum(SECRETS[: count - 1]), MESSAGE)) is False


def test_keys_that_cancel_verify_nothing(signer, lists):
    keys, infinity = lists.of(5, 6, -11), signer.sign(0, MESSAGE)
    assert lists.verify_all(keys, infinity) is False
    assert lists.verify_committee(keys, b"\7", infinity) is False


def test_a_key_at_infinity_is_refused_if_it_counts(signer, lists):
    keys, signature = lists.of(5, 0, 6), signer.sign(11, MESSAGE)
    assert lists.verify_all(keys, signature) == "INFINITY"
    assert lists.verify_committee(keys, b"\7", signature) == "INFINITY"
    assert lists.verify_committee(keys, b"\5", signature) is True


def test_decompressed_keys_take_one_sum_and_one_verification(toy, signer):
    lists = KeyLists(toy, signer, "_decompressed")
    assert lists.verify_all(lists.of(*SECRETS), signer.sign(sum(SECRETS), MESSAGE)) is True
    assert toy.bus.operations == [["g1-sum", "bls-verify"], ["g2-sum", "bls-verify-g1"]][signer.suite.keys]


def test_a_damaged_decompressed_key_is_refused(toy, signer):
    lists, signature = KeyLists(toy, signer, "_decompressed"), signer.sign(5, MESSAGE)
    good, outsider = lists.of(5), signer.keys.coordinates(signer.keys.outsider())
    assert lists.verify_all(good + outsider, signature) == "SUBGROUP"
    assert lists.verify_all(good[:-1] + bytes([good[-1] ^ 1]), signature) == "OFF_CURVE"
    assert lists.verify_all(b"\xff" + good[1:], signature) == "NONCANONICAL"
    assert lists.verify_all(signer.public(5), signature) == "LENGTH"


@pytest.mark.parametrize(
    ("count", "members"),
    [(1, [0]), (8, [7]), (9, [8]), (9, [0, 1, 6]), (16, range(16)), (23, [*range(1, 23, 2), 22])],
)
def test_a_committees_bits_choose_its_signers(signer, lists, count, members):
    keys, signature = lists.of(*SECRETS[:count]), signer.sign(sum(SECRETS[at] for at in members), MESSAGE)
    assert lists.verify_committee(keys, bit_vector(count, members), signature, quorum=len(members)) is True
    assert (
        lists.verify_committee(keys, bit_vector(count, members), signature, quorum=len(members) + 1) is False
    )
    for flipped in (0, count - 1):
        assert lists.verify_committee(keys, bit_vector(count, {*members} ^ {flipped}), signature) is False


@pytest.mark.parametrize("count", [0, 8, 9])
def test_a_committee_of_no_signers_signs_with_infinity(signer, lists, count):
    keys, bits, infinity = lists.of(*SECRETS[:count]), bit_vector(count, []), signer.sign(0, MESSAGE)
    assert lists.verify_committee(keys, bits, infinity) is True
    assert lists.verify_committee(keys, bits, infinity, quorum=1) is False
    for other in (
        signer.sign(5, MESSAGE),
        infinity[:-1] + b"\1",
        b"\xe0" + infinity[1:],
        bytes(len(infinity)),
    ):
        assert lists.verify_committee(keys, bits, other) is False
    assert lists.verify_committee(keys, bits, infinity[:-1]) == "LENGTH"


def test_a_committees_bit_vector_has_no_other_length_and_no_spare_bit(signer, lists):
    keys, signature = lists.of(*SECRETS[:9]), signer.sign(SECRETS[0], MESSAGE)
    for bits in (b"", b"\1", b"\1\0\0"):
        assert lists.verify_committee(keys, bits, signature) == "LENGTH"
    for bits in (b"\1\2", b"\1\x80", b"\0\2"):
        assert lists.verify_committee(keys, bits, signature) == "NONCANONICAL"


@pytest.mark.parametrize("count", [1, 2, 7])
def test_aggregate_verify_pairs_each_key_with_its_message(toy, signer, count):
    suite, messages = signer.suite, [b"m" * 40 * at for at in range(count)]
    keys, signature = signer.public(*SECRETS[:count]), signer.sign_each(SECRETS[:count], messages)
    assert toy.aggregate_verify(suite, keys, messages, signature) is True
    assert toy.aggregate_verify(suite, keys, messages[::-1], signature) is (count == 1)
    assert toy.aggregate_verify(suite, keys, [*messages[:-1], b"other"], signature) is False
    assert toy.aggregate_verify(suite, keys, messages, signer.sign(0, b"")) is False
    assert toy.aggregate_verify(suite, keys, messages[1:], signature) == "LENGTH"
    assert toy.aggregate_verify(suite, keys, [*messages, b""], signature) == "LENGTH"
