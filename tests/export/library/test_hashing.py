"""SHA-256, expand_message and hash_to_curve, and a hash of the user's own."""

import ctypes
from hashlib import sha256
from pathlib import Path
from random import Random

import pytest
from modelled_cores import write_modelled_folder
from py_arkworks_bls12381 import G1Point, G2Point
from py_ecc.bls.hash import expand_message_xmd

from tests.export.library.binding import KEYS_IN_G1, BoundLibrary, Bytes, Suite
from tests.export.library.signing import Points

TAG = b"TEST-V01"
DATA = Random(0).randbytes(70_000)


def test_sha256_of_each_length_up_to_four_blocks(toy):
    for size in (*range(258), len(DATA)):
        assert toy.sha256([DATA[:size]]) == sha256(DATA[:size]).digest(), size
    assert toy.sha256([]) == sha256().digest()


def test_sha256_of_parts_is_that_of_the_whole(toy):
    for first in range(131):
        for second in (0, 1, 3, 55, 63, 64, 65, 128):
            parts = [DATA[:first], b"", DATA[first : first + second], DATA[first + second : 300]]
            assert toy.sha256(parts) == sha256(DATA[:300]).digest(), (first, second)


@pytest.mark.parametrize("size", [0, 1, 31, 32, 33, 255, 256, 257, 8159, 8160])
def test_expand_message_gives_any_size(toy, size):
    for message in (b"", DATA[:1000]):
        assert toy.expand_message(message, TAG, size) == expand_message_xmd(message, TAG, size, sha256)


@pytest.mark.parametrize("size", [1, 21, 22, 254, 255, 256, 257, 70_000])
def test_expand_message_hashes_a_tag_of_more_than_255_bytes(toy, size):
    tag = DATA[:size]
    used = tag if size <= 255 else sha256(b"H2C-OVERSIZE-DST-" + tag).digest()
    assert toy.expand_message(b"abc", tag, 96) == expand_message_xmd(b"abc", used, 96, sha256)


def test_expand_message_refuses_what_the_rfc_does(toy):
    assert toy.expand_message(b"abc", b"", 32) == "LENGTH"
    assert toy.expand_message(b"abc", TAG, 8161) == "LENGTH"
    assert toy.expand_message(b"abc", TAG, 65536 + 32) == "LENGTH"
    assert toy.expand_message(Bytes(None, 3), TAG, 32) == "ARGUMENT"
    assert toy.expand_message(b"abc", Bytes(None, 3), 32) == "ARGUMENT"
    assert toy.host_call("expand_message", b"abc", TAG, None, 32) == "ARGUMENT"


@pytest.mark.parametrize(("degree", "group"), [(1, G1Point), (2, G2Point)])
def test_hash_to_curve_agrees_with_arkworks(library_of, degree, group):
    expected = group.hash_to_curve(b"abc", TAG).to_xy_bytes_be()
    assert library_of("bls12-381").hash_to_curve(degree, b"abc", TAG) == expected


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("curve", ["bls12-toy", "bn254", pytest.param("bn258", id="odd L")])
def test_hash_to_curve_splits_each_uniform_as_the_core_joins_it(library_of, curve, degree):
    library = library_of(curve)
    points = Points(library.curve, degree - 1)
    assert library.hash_to_curve(degree, b"abc", TAG) == points.coordinates(points.hash(b"abc", TAG))
    assert library.hash_to_curve(degree, b"abc", b"") == "LENGTH"
    assert library.call(f"hash_to_g{degree}", b"abc", TAG, None) == "ARGUMENT"


@pytest.fixture(scope="module")
def own_hash(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own_hash")
    manifest = write_modelled_folder(folder, "bls12-381")
    return BoundLibrary(folder, manifest, Path(__file__).with_name("own_hash.c"), without="toy_sha256.c")


class Engine:
    """A hardware hash that fails once, after so many digests."""

    def __init__(self, library, digests=None):
        self.calls, self._digests = 0, digests
        kind = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p)
        self._callback = kind(self._hash)
        library.shared.use_engine(self._callback)

    def _hash(self, data, size, digest):
        ctypes.memmove(digest, sha256(ctypes.string_at(data, size)).digest(), 32)
        self.calls += 1
        return self.calls - 1 != self._digests


def test_the_users_hash_replaces_the_librarys(own_hash):
    engine = Engine(own_hash)
    assert own_hash.expand_message(b"abc", TAG, 64) == expand_message_xmd(b"abc", TAG, 64, sha256)
    assert engine.calls == 3


@pytest.mark.parametrize("digests", range(6))
def test_a_failure_of_any_digest_is_an_error(own_hash, digests):
    suite, infinity = Suite(KEYS_IN_G1, DATA[:256]), b"\xc0" + bytes(95)
    key = G1Point().to_compressed_bytes()
    for call in (
        lambda: own_hash.expand_message(b"abc", suite.tag, 128),
        lambda: own_hash.hash_to_curve(1, b"abc", suite.tag),
        lambda: own_hash.verdict("bls_verify", suite, key, b"abc", infinity),
        lambda: own_hash.output("bls_sign", suite, (1).to_bytes(32), b"abc", size=96),
        lambda: own_hash.aggregate_verify(suite, key, [b"abc"], infinity),
    ):
        engine = Engine(own_hash, digests)
        assert (call(), engine.calls) == ("HASH", digests + 1)


def test_a_failed_hash_is_not_point_evaluations_own_failure(own_hash):
    engine = Engine(own_hash, 0)
    assert (own_hash.ethereum_call(0x0A, bytes(192)), engine.calls) == ("HASH", 1)
