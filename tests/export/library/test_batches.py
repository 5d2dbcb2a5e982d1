"""The DMA driver's packets: what it packs, the room that it allows, and the replies that it believes."""

import ctypes
from random import Random

import pytest
from modelled_stream import ModelledStream

from pairsmith import reference
from pairsmith.gateware.bus.dma_layout import REPLY, DmaRequest, PacketFault
from tests.export.library.dma_binding import Batch

IDENTITY = (0,) * 6
"""A pair whose pairing is 1."""


@pytest.fixture(scope="module")
def bus():
    return "dma"


@pytest.fixture
def mixed(toy):
    """Requests that give elements, each verdict and refusals."""
    codes, generators = toy.manifest.operations, toy.curve.generators
    return [
        DmaRequest(generators, tag=7),
        DmaRequest(generators[:5], tag=0xFFFF),
        DmaRequest(IDENTITY, tag=1, verdict=True),
        DmaRequest(generators[:2] * 3, codes["g1-sum"].code, 2),
        DmaRequest((1, 1, *generators[2:]), tag=3, verdict=True),
        DmaRequest((1, 2), 200, 4),
        DmaRequest(generators, tag=5, verdict=True),
        DmaRequest((0,) * codes["bls-verify"].beats, codes["bls-verify"].code, 6),
    ]


def packed(library, requests, **shape):
    batch = Batch(library, **shape)
    assert [batch.pack(request) for request in requests] == ["OK"] * len(requests)
    return batch


def test_a_packet_is_a_stamp_and_then_the_layouts_bytes_for_each_request(toy, mixed):
    batch = packed(toy, mixed)
    (packet,) = batch.seal()
    layout, halves = toy.bus.layout, divmod(toy.serial.value, 1 << 16)[::-1]
    stamp = [DmaRequest((0,), toy.manifest.unused_code, half) for half in halves]
    assert packet == b"".join(map(layout.pack_request, [*stamp, *mixed]))
    assert batch.packets[0].reply_room == layout.most_reply_bytes([*stamp, *mixed])


@pytest.mark.parametrize("packet_size", [148, 200, 4096])
def test_each_answer_comes_in_order_with_its_tag(toy, mixed, packet_size):
    batch = packed(toy, mixed, packet_size=packet_size)
    assert batch.answers() == []
    batch.transfer()
    assert all(max(each.request_size, each.reply_room) <= packet_size for each in batch.packets)
    pairing = reference.expected_reply(toy.curve, toy.curve.generators, "optimal-ate", "full", 1)[1]
    triple = reference.expected_operation(toy.curve, "g1-sum", mixed[3].elements, toy.manifest.load_keys())[1]
    assert batch.answers() == [
        (7, "OK", False, pairing),
        (0xFFFF, "LENGTH", False, ()),
        (1, "OK", True, ()),
        (2, "OK", False, triple),
        (3, "OFF_CURVE", False, ()),
        (4, "UNKNOWN_OPERATION", False, ()),
        (5, "OK", False, ()),
        (6, "NONCANONICAL", False, ()),
    ]


def test_answers_stop_at_a_packet_that_has_not_come(toy):
    batch = packed(toy, [DmaRequest(IDENTITY, tag=tag, verdict=True) for tag in range(3)], packet_size=128)
    replies = list(map(toy.bus.exchange, batch.seal()))
    assert [batch.receive(at, replies[at]) for at in (2, 0)] == ["OK", "OK"]
    assert [each[0] for each in batch.answers()] == [0]
    assert batch.receive(1, replies[1]) == "OK"
    assert [each[0] for each in batch.answers()] == [1, 2]


def test_a_full_batch_refuses_and_stays_usable(toy):
    batch, short = Batch(toy, count=2, packet_size=180), DmaRequest((1,), 200, 9)
    assert batch.pack(DmaRequest(IDENTITY * 3)) == "TOO_LONG"
    assert [batch.pack(DmaRequest(IDENTITY * 2, tag=tag)) for tag in range(3)] == ["OK", "OK", "FULL"]
    assert [batch.pack(short), batch.pack(short)] == ["OK", "FULL"]
    batch.transfer()
    assert batch.pack(short) == "FULL"
    assert [each[:2] for each in batch.answers()] == [(0, "OK"), (1, "OK"), (9, "UNKNOWN_OPERATION")]
    batch.reopen()
    assert (batch.answers(), batch.pack(short), len(batch.seal())) == ([], "OK", 1)


@pytest.mark.parametrize("shape", [{"count": 0}, {"packet_size": 56}, {"packet_size": 4094}])
def test_a_batch_that_could_not_be_opened_takes_nothing(toy, shape):
    batch = Batch(toy, **shape)
    assert (batch.opened, batch.pack(DmaRequest(IDENTITY))) == ("ARGUMENT", "ARGUMENT")
    assert (batch.seal(), batch.receive_nothing(0), batch.answers()) == ([], "ARGUMENT", [])


def test_a_packet_is_received_once_and_only_after_it_is_sealed(toy):
    batch = packed(toy, [DmaRequest(IDENTITY)])
    assert batch.receive_nothing(0) == "ORDER"
    batch.transfer()
    assert (batch.receive_nothing(0), batch.receive_nothing(1)) == ("ORDER", "ARGUMENT")


def refusal(library, requests, damage):
    """The error that a damaged reply gives the packet and every request. `damage` takes the replies."""
    batch = packed(library, requests)
    error = batch.receive(0, b"".join(damage(list(library.bus.replies(batch.seal()[0])))))
    assert batch.answers() == [(each.tag, error, False, ()) for each in requests]
    return error


@pytest.mark.parametrize(
    ("damage", "error"),
    [
        (lambda replies: [], "REPLY"),
        (lambda replies: replies[:-1], "REPLY"),
        (lambda replies: replies[1:], "REPLY"),
        (lambda replies: [b"".join(replies)[:-1]], "REPLY"),
        (lambda replies: [*replies[:2], replies[2][:-8], *replies[3:]], "REPLY"),
        (lambda replies: [*replies, replies[4]], "REPLY"),
        (lambda replies: replies * 3, "REPLY"),
        (lambda replies: [*replies[:4], replies[8], *replies[5:8], replies[4], replies[9]], "REPLY"),
        (lambda replies: [*replies[:2], replies[2][:4] + b"\1" + replies[2][5:], *replies[3:]], "REPLY"),
        (lambda replies: [*replies[:4], PacketFault.MALFORMED.packed()], "MALFORMED"),
        (lambda replies: [*replies, PacketFault.MALFORMED.packed()], "MALFORMED"),
        (lambda replies: [*replies[:-1], PacketFault.ABANDONED.packed()], "ABANDONED"),
        (lambda replies: [*replies, PacketFault.ABANDONED.packed()], "ABANDONED"),
        (lambda replies: [PacketFault.ABANDONED.packed()], "ABANDONED"),
    ],
)
def test_a_damaged_packet_is_an_error_for_all_its_requests(toy, mixed, damage, error):
    assert refusal(toy, mixed, damage) == error


def test_no_bit_of_a_header_can_change_but_a_verdicts_own_and_a_refusals_cause(toy):
    requests = [
        DmaRequest(IDENTITY, tag=1, verdict=True),
        DmaRequest(IDENTITY, tag=2),
        DmaRequest((1,), tag=3),
    ]
    believed = set()
    for place in range(5):
        for bit in range(32):
            batch = packed(toy, requests, count=1)
            replies = [bytearray(each) for each in toy.bus.replies(batch.seal()[0])]
            replies[place][bit // 8] ^= 1 << bit % 8
            if batch.receive(0, b"".join(replies)) == "OK":
                believed.add((place, bit))
    assert believed == {(2, REPLY["TRUE"].low), (4, REPLY["STATUS"].low + 1)}


def test_another_cores_refusal_is_told_apart(toy, mixed):
    assert refusal(toy.connect(ModelledStream(toy.manifest, fingerprint=2)), mixed, list) == "DEVICE"


@pytest.mark.parametrize("numbers_between", [0, (1 << 16) - 2, (1 << 31) - 2])
def test_an_earlier_reply_does_not_pass_though_its_tags_are_the_same(toy, numbers_between):
    batch = packed(toy, [DmaRequest(IDENTITY, verdict=True)])
    earlier = toy.bus.exchange(batch.seal()[0])
    toy.serial.value += numbers_between
    batch.reopen()
    assert batch.pack(DmaRequest(toy.curve.generators, verdict=True)) == "OK"
    (packet,) = batch.seal()
    assert [batch.receive(0, earlier), batch.receive(0, earlier * 2)] == ["STALE"] * 2
    assert batch.receive(0, toy.bus.exchange(packet)) == "OK"
    assert batch.answers() == [(0, "OK", False, ())]


def test_what_a_buffer_held_before_is_no_reply(toy):
    batch = packed(toy, [DmaRequest(IDENTITY, verdict=True)])
    batch.transfer()
    batch.reopen()
    assert batch.pack(DmaRequest(IDENTITY, verdict=True)) == "OK"
    batch.seal()
    assert (batch.receive_nothing(0, 12), batch.answers()) == ("REPLY", [(0, "REPLY", False, ())])


def test_batches_in_flight_cannot_trade_replies(toy):
    batches = [packed(toy, [DmaRequest(pair, verdict=True)]) for pair in (IDENTITY, toy.curve.generators)]
    replies = [toy.bus.exchange(batch.seal()[0]) for batch in batches]
    for batch, reply in zip(batches, replies[::-1], strict=True):
        assert (batch.receive(0, reply), batch.answers()) == ("STALE", [(0, "STALE", False, ())])


def test_a_buffer_that_is_overwritten_after_its_check_gives_no_verdict(toy):
    batch = packed(toy, [DmaRequest(toy.curve.generators, verdict=True)])
    batch.transfer()
    ctypes.memset(batch.replies, 0xFF, 12)
    assert batch.answers() == [(0, "REPLY", False, ())]


def test_any_mixture_of_refusals_leaves_the_other_replies_whole(toy, mixed):
    dice, alone = Random(0), {}
    for request in mixed:
        (batch := packed(toy, [request])).transfer()
        (alone[request],) = batch.answers()
    for _ in range(8):
        requests = dice.choices(mixed, k=12)
        (batch := packed(toy, requests, packet_size=dice.randrange(37, 200) * 4)).transfer()
        assert batch.answers() == [alone[each] for each in requests]
