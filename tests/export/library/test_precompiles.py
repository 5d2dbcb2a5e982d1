"""Ethereum's precompiles, against py_ecc."""

import ctypes
from hashlib import sha256

import pytest
from py_ecc import optimized_bls12_381, optimized_bn128
from py_ecc.bls import hash_to_curve
from py_ecc.bls.g2_primitives import G1_to_pubkey

from tests.export.library.binding import Bytes
from tests.export.library.signing import Points

TRUE, FALSE = (1).to_bytes(32), bytes(32)
GREATEST = 2**256 - 1


class Format:
    """Multiples of the generators, as call data."""

    def __init__(self, ecc, size, order):
        self.ecc, self._size, self._order = ecc, size, order

    def numbers(self, *numbers):
        return b"".join(int(number).to_bytes(self._size) for number in numbers)

    def point(self, point):
        degree = len(getattr(point[0], "coeffs", [0]))
        if self.ecc.is_inf(point):
            return bytes(2 * degree * self._size)
        affine = self.ecc.normalize(point)
        return self.numbers(*(n for each in affine for n in getattr(each, "coeffs", [each])[:: self._order]))

    def g1(self, scalar):
        return self.point(self.ecc.multiply(self.ecc.G1, scalar % self.ecc.curve_order))

    def g2(self, scalar):
        return self.point(self.ecc.multiply(self.ecc.G2, scalar % self.ecc.curve_order))

    def outsider(self, curve, side):
        group = Points(curve, side).group
        beats = group.beats(Points(curve, side).outsider())
        half = len(beats) // 2
        return self.numbers(*beats[:half][:: self._order], *beats[half:][:: self._order])


BN, BLS = Format(optimized_bn128, 32, -1), Format(optimized_bls12_381, 64, 1)
RECORD_BYTES = {0x0A: 192, 0x0B: 256, 0x0C: 160, 0x0D: 512, 0x0E: 288, 0x0F: 384, 0x10: 64, 0x11: 128}


@pytest.fixture
def bn(library_of):
    return library_of("bn254")


@pytest.fixture
def bls(library_of):
    return library_of("bls12-381")


def word(number):
    return number.to_bytes(32)


@pytest.mark.parametrize(("left", "right"), [(2, 3), (2, 2), (2, -2), (0, 3), (0, 0)])
def test_additions(bn, bls, left, right):
    for core, address, point in ((bn, 0x06, BN.g1), (bls, 0x0B, BLS.g1), (bls, 0x0D, BLS.g2)):
        assert core.ethereum_call(address, point(left) + point(right)) == point(left + right)


@pytest.mark.parametrize(("base", "scalar"), [(2, 0), (0, 5), (2, GREATEST)])
def test_multiplications_take_any_word(bn, bls, base, scalar):
    for core, address, point in ((bn, 0x07, BN.g1), (bls, 0x0C, BLS.g1), (bls, 0x0E, BLS.g2)):
        assert core.ethereum_call(address, point(base) + word(scalar)) == point(base * scalar)


@pytest.mark.parametrize(("address", "point"), [(0x0C, BLS.g1), (0x0E, BLS.g2)])
def test_a_sum_of_products(bls, address, point):
    data = b"".join(point(base) + word(scalar) for base, scalar in ((2, 3), (0, 4), (5, 7)))
    assert bls.ethereum_call(address, data) == point(41)


def test_bn254_pads_short_call_data_and_ignores_a_surplus(bn):
    assert bn.ethereum_call(0x06, b"") == bn.ethereum_call(0x07, b"") == BN.g1(0)
    assert bn.ethereum_call(0x06, BN.g1(2)) == BN.g1(2)
    assert bn.ethereum_call(0x06, BN.g1(2)[:-1]) == "OFF_CURVE"
    assert bn.ethereum_call(0x06, BN.g1(2) + BN.g1(3) + b"\xff" * 128) == BN.g1(5)
    assert bn.ethereum_call(0x07, BN.g1(2)) == BN.g1(0)
    assert bn.ethereum_call(0x07, BN.g1(2) + b"\1") == BN.g1(2 << 248)
    assert bn.ethereum_call(0x07, BN.g1(2) + word(3) + b"\xff" * 96) == BN.g1(6)


def test_bn254s_pairing_takes_whole_pairs_or_none(bn):
    assert bn.ethereum_call(0x08, b"") == TRUE
    assert {bn.ethereum_call(0x08, bytes(size)) for size in (1, 128, 191, 193, 383)} == {"LENGTH"}


@pytest.mark.parametrize("address", RECORD_BYTES)
def test_bls12_381_neither_pads_nor_cuts(bls, address):
    record = RECORD_BYTES[address]
    sizes = [0, 1, record - 1, record + 1, 2 * record - 32] + [2 * record] * (
        address not in (0x0C, 0x0E, 0x0F)
    )
    assert {bls.ethereum_call(address, bytes(size)) for size in sizes} == {"LENGTH"}
    assert bls.bus.operations == []


@pytest.mark.parametrize(("curve", "address", "form"), [("bn254", 0x08, BN), ("bls12-381", 0x0F, BLS)])
def test_pairings(library_of, curve, address, form):
    core, pair = library_of(curve), form.g1(2) + form.g2(3)
    assert core.ethereum_call(address, pair + form.g1(-6) + form.g2(1)) == TRUE
    assert core.ethereum_call(address, pair) == FALSE
    assert core.ethereum_call(address, form.g1(0) + form.g2(1) + form.g1(1) + form.g2(0)) == TRUE
    assert core.ethereum_call(address, form.g1(0) + form.outsider(core.curve, 1)) == "SUBGROUP"


@pytest.mark.parametrize(("side", "addition", "product"), [(0, 0x0B, 0x0C), (1, 0x0D, 0x0E)])
def test_only_additions_take_a_point_outside_the_group(bls, side, addition, product):
    outsider = BLS.outsider(bls.curve, side)
    assert bls.ethereum_call(addition, outsider + bytes(len(outsider))) == outsider
    assert bls.ethereum_call(product, outsider + word(0)) == "SUBGROUP"


def test_maps(bls):
    ecc = optimized_bls12_381
    in_g1 = hash_to_curve.clear_cofactor_G1(hash_to_curve.map_to_curve_G1(ecc.FQ(5)))
    in_g2 = hash_to_curve.clear_cofactor_G2(hash_to_curve.map_to_curve_G2(ecc.FQ2([5, 7])))
    assert bls.ethereum_call(0x10, BLS.numbers(5)) == BLS.point(in_g1)
    assert bls.ethereum_call(0x11, BLS.numbers(5, 7)) == BLS.point(in_g2)


@pytest.mark.parametrize("address", range(0x0B, 0x12))
def test_every_coordinate_is_below_p_with_zeros_above(bls, address):
    record = RECORD_BYTES[address]
    for start in range(0, record - 63, 64):
        for number in (bls.curve.p, 1 << 384, 1 << 511):
            data = (bytes(start) + BLS.numbers(number)).ljust(record, b"\0")
            assert bls.ethereum_call(address, data) == "NONCANONICAL"


def test_bn254_refuses_a_coordinate_plus_p(bn):
    for address in (0x06, 0x07, 0x08):
        assert bn.ethereum_call(address, BN.numbers(1, 2 + bn.curve.p, 0, 0, 0, 0)) == "NONCANONICAL"


def test_point_evaluation(bls):
    """A constant polynomial opens with infinity, under any setup."""
    ecc = optimized_bls12_381
    commitment, proof = G1_to_pubkey(ecc.multiply(ecc.G1, 9)), G1_to_pubkey(ecc.Z1)
    versioned = b"\1" + sha256(commitment).digest()[1:]

    def evaluate(versioned_hash=versioned, z=4, y=9, proof=proof):
        return bls.ethereum_call(0x0A, versioned_hash + word(z) + word(y) + commitment + proof)

    assert evaluate() == word(4096) + word(ecc.curve_order)
    assert evaluate(y=4, z=9) == "FALSE_PROOF"
    assert evaluate(z=ecc.curve_order) == evaluate(y=9 + ecc.curve_order) == "NONCANONICAL"
    assert evaluate(proof=bytes(48)) == "NONCANONICAL"
    for wrong in (b"\2" + versioned[1:], versioned[:-1] + bytes([versioned[-1] ^ 1])):
        assert evaluate(wrong) == "VERSIONED_HASH"


def test_a_core_serves_only_its_own_curves_addresses(bn, bls):
    for core, served in ((bn, range(0x06, 0x09)), (bls, range(0x0A, 0x12))):
        others = {*range(0x14), *(address + 256 for address in served)} - {*served}
        assert {core.ethereum_call(address, b"") for address in others} == {"ADDRESS"}


def test_null_pointers_are_refused(bn):
    assert bn.ethereum_call(0x06, Bytes(None, 128)) == "ARGUMENT"
    assert bn.call("ethereum_call", ctypes.c_uint(0x06), b"", None) == "ARGUMENT"
