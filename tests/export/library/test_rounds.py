"""The library's functions behind a DMA stream: their rounds, and what each misuse of a call gives."""

import ctypes

import pytest

from pairsmith.gateware.bus.dma_layout import DmaRequest
from tests.export.library.binding import KEYS_IN_G1, Suite
from tests.export.library.dma_binding import Batch, Call
from tests.export.library.every_call import other_calls, signature_calls
from tests.export.library.signing import Signer

SUITE, MESSAGE = Suite(KEYS_IN_G1), b"a message"
ROUNDS = {
    **dict.fromkeys(["bls_aggregate", "bls_aggregate_keys", "bls_aggregate_verify", "bls_sign"], 2),
    **dict.fromkeys(["bls_fast_aggregate_verify_decompressed", "bls_verify_committee_decompressed"], 2),
    **dict.fromkeys(["bls_fast_aggregate_verify", "bls_verify_committee", "bls_prove_possession"], 3),
    "groth16_verify_with_key": 2,
}
"""The others take one."""


@pytest.fixture(scope="module")
def bus():
    return "dma"


@pytest.fixture
def signer(toy):
    return Signer(toy.curve, SUITE)


@pytest.fixture
def verify(toy, signer):
    """Of the one signature, which is on MESSAGE, with the library's present device."""
    key, signature = signer.public(5), signer.sign(5, MESSAGE)
    return lambda message=MESSAGE: toy.verdict("bls_verify", SUITE, key, message, signature)


@pytest.fixture
def verify_all(toy, signer):
    """Of that many keys, on one message."""

    def verdict(count=3):
        keys, signature = signer.public(*range(1, count + 1)), signer.sign(sum(range(count + 1)), MESSAGE)
        return toy.verdict("bls_fast_aggregate_verify", SUITE, keys, MESSAGE, signature)

    return verdict


def requests_in(library):
    """For each round of the last function, without the stamps."""
    return [len(batch.answers()) for batch in library.rounds]


def test_every_function_takes_its_least_rounds(toy):
    for name, (call, expected) in (signature_calls(toy, SUITE, SUITE) | other_calls(toy)).items():
        assert (call(), len(toy.rounds)) == (expected, ROUNDS.get(name, 1)), name


def test_the_keys_and_messages_of_an_aggregate_are_in_flight_together(toy, signer, verify_all):
    assert (verify_all(20), requests_in(toy)) == (True, [20, 1, 1])
    secrets, messages = range(1, 7), [bytes([n]) for n in range(6)]
    keys, signature = signer.public(*secrets), signer.sign_each(secrets, messages)
    assert (toy.aggregate_verify(SUITE, keys, messages, signature), requests_in(toy)) == (True, [13, 1])
    toy.packet_size = 256
    assert toy.aggregate_verify(SUITE, keys, messages, signature) == "TOO_LONG"


def test_a_sum_that_is_longer_than_a_packet_is_a_tree(toy, signer):
    toy.packet_size, secrets = 116, range(1, 22)  # four points
    total = toy.output("bls_aggregate_keys", SUITE, signer.public(*secrets), size=signer.keys.size)
    assert (total, requests_in(toy)) == (signer.public(sum(secrets)), [21, 6, 2, 1])
    toy.packet_size, signers = 180, [n for n in range(24) if n % 5]  # eight
    points, bits = signer.decompressed(*range(24)), sum(1 << n for n in signers).to_bytes(3, "little")
    arguments = (points, bits, 1, MESSAGE, signer.sign(sum(signers), MESSAGE))
    assert toy.verdict("bls_verify_committee_decompressed", SUITE, *arguments) is True
    assert requests_in(toy) == [3, 1, 1]


@pytest.mark.parametrize("count", [2, 3, 6])
def test_the_basic_scheme_finds_any_two_messages_that_are_the_same(toy, count):
    signer, secrets = Signer(toy.curve, Suite(KEYS_IN_G1, b"TEST_NUL_")), range(1, count + 1)
    keys, messages = signer.public(*secrets), [bytes([n]) for n in secrets]
    signature = signer.sign_each(secrets, messages)
    assert toy.aggregate_verify(signer.suite, keys, messages, signature) is True
    for at in range(count):
        repeating = [*messages[: at - 1 if at else -1], messages[at], *messages[at or count :]]
        assert toy.aggregate_verify(signer.suite, keys, repeating, signature) == "REPEATED_MESSAGE"


def test_calls_share_a_batch_and_give_their_verdicts_in_three_ways(toy, verify):
    batch, calls, messages = Batch(toy), [Call(toy) for _ in range(3)], [MESSAGE, b"another", MESSAGE]
    for tag, (call, message) in enumerate(zip(calls, messages, strict=True)):
        call.start(batch, tag)
        assert (verify(message), call.verdict()) == ("PENDING", "PENDING")
    batch.transfer()
    assert [(tag, holds) for tag, _, holds, _ in batch.answers()] == [(0, True), (1, False), (2, True)]
    assert [call.verdict() for call in calls] == [True, False, True]
    assert [calls[at].resume() and verify(messages[at]) for at in (2, 1, 0)] == [True, False, True]


def test_a_call_that_is_resumed_too_early_stays_pending_and_packs_nothing(toy, verify_all):
    batch, other = Batch(toy), Batch(toy)
    call = Call(toy).start(batch)
    assert [verify_all(), call.resume(batch) and verify_all()] == ["PENDING"] * 2
    assert (len(batch.seal()), call.resume(other) and verify_all(), other.seal()) == (1, "PENDING", [])
    batch.transfer()
    assert (len(batch.answers()), call.verdict()) == (3, "ORDER")


def test_a_key_at_infinity_gets_no_answer_that_could_pass_for_a_good_one(toy, signer):
    key = signer.public(5)
    infinity = b"\xc0".ljust(len(key), b"\0")
    assert (
        Call(toy).start(batch := Batch(toy)) and toy.call("bls_validate_key", SUITE, infinity) == "INFINITY"
    )
    assert Call(toy).start(batch)
    assert toy.output("bls_decompress_keys", SUITE, key + infinity, size=4 * len(key)) == "INFINITY"
    assert batch.seal() == []


def test_a_verdict_goes_to_no_other_arguments(toy, signer, verify):
    call = Call(toy).start(batch := Batch(toy))
    verify()
    batch.transfer()
    assert (call.resume(Batch(toy)) and verify(b"another"), call.verdict()) == ("CHANGED", "CHANGED")
    assert call.resume() and toy.call("bls_validate_key", SUITE, signer.public(5)) == "CHANGED"
    assert call.resume() and toy.verdict("bls_verify", SUITE, b"", MESSAGE, b"") == "LENGTH"
    assert call.verdict() == "ORDER"
    assert call.resume() and verify() is True


def test_a_device_serves_one_function(toy, verify):
    call = Call(toy).start(batch := Batch(toy))
    assert [verify(), verify(b"another")] == ["PENDING", "ORDER"]
    batch.transfer()
    assert (call.verdict(), len(batch.answers())) == ("ORDER", 1)


def test_a_call_is_over_once_its_batch_is_reopened(toy, verify):
    stale = Call(toy).start(batch := Batch(toy))
    verify(b"another")
    batch.reopen()
    assert Call(toy).start(batch) and verify() == "PENDING"
    batch.transfer()
    assert (stale.verdict(), stale.resume() and verify()) == ("REOPENED", "REOPENED")


def test_a_call_that_does_not_fit_leaves_nothing_and_goes_on_in_another_batch(toy, verify_all):
    crowded = Batch(toy, count=2, packet_size=160)
    assert Call(toy).start(crowded) and verify_all(15) == "TOO_LONG"
    assert crowded.pack(DmaRequest((0,) * 6, tag=9)) == "OK"
    call = Call(toy).start(crowded)
    assert verify_all(14) == "FULL"
    crowded.transfer()
    assert [each[0] for each in crowded.answers()] == [9]
    batches = [Batch(toy) for _ in range(4)]
    for batch in batches:
        assert call.resume(crowded) and verify_all(14) == "FULL"
        assert call.resume(batch) and verify_all(14) == "PENDING"
        batch.transfer()
    assert call.verdict() is True


def test_no_verdict_is_asked_of_an_output_that_is_still_pending(toy):
    """A caller's own protocol that ignores errors would otherwise pair with infinity, and find it true."""
    size = toy.manifest.data_bits // 8
    pair = ctypes.create_string_buffer(b"".join(each.to_bytes(size) for each in toy.curve.generators))
    batches, outcomes = [Batch(toy) for _ in range(3)], []
    call = Call(toy).start(batches[0])
    for batch in batches:
        call.resume(batch)
        toy.call("hash_to_g1", MESSAGE, b"tag", pair)
        outcomes.append(toy.verdict("check", pair, 1))
        batch.transfer()
        assert not any(holds for _, _, holds, _ in batch.answers())
    assert outcomes == ["PENDING", "PENDING", False]


def test_a_packets_error_reaches_each_call_in_any_round(toy, verify_all):
    for failing in range(3):
        batches = [Batch(toy) for _ in range(failing + 1)]
        call = Call(toy).start(batches[0])
        for batch in batches:
            assert call.resume(batch) and verify_all() == "PENDING"
            if batch is not batches[-1]:
                batch.transfer()
        assert (len(batch.seal()), batch.receive_nothing(0)) == (1, "REPLY")
        assert call.resume(Batch(toy)) and verify_all() == "REPLY"
        assert call.verdict() in ("REPLY", "ORDER")


def test_a_secret_key_is_only_in_the_requests_and_a_wipe_clears_it(library_of):
    core, secret = library_of("bls12-381"), bytes(range(1, 33))
    call = Call(core).start(batch := Batch(core, count=2))
    assert core.output("bls_public_key", SUITE, secret, size=48) == "PENDING"
    batch.transfer()
    assert call.resume() and len(core.output("bls_public_key", SUITE, secret, size=48)) == 48
    assert secret in batch.requests.raw
    assert secret[:4] not in b"".join(map(bytes, (batch.handle, batch.packets, batch.replies, call.handle)))
    batch.wipe()
    assert not any(batch.requests.raw + batch.replies.raw)


def test_every_function_refuses_a_call_without_a_batch(toy):
    for name, (call, _) in (signature_calls(toy, SUITE, SUITE) | other_calls(toy)).items():
        assert (handle := Call(toy).start(None)) and call() == "ARGUMENT", name
        assert handle.verdict() == "ARGUMENT"
