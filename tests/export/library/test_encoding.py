"""The host's own arithmetic, at values that no random point has."""

import ctypes
from itertools import product

import pytest
from py_ecc.optimized_bls12_381 import curve_order, field_modulus

P, HALF = field_modulus, field_modulus // 2
EDGES = (0, 1, 255, 256, HALF - 256, HALF, HALF + 1, HALF + 256, P - 1)


@pytest.fixture
def shared(library_of):
    return library_of("bls12-381").shared


def elements(*numbers):
    return b"".join(number.to_bytes(48) for number in numbers)


def compress(shared, *coordinates):
    compressed = ctypes.create_string_buffer(24 * len(coordinates))
    shared.toy_compress(elements(*coordinates), ctypes.c_size_t(len(coordinates) // 2), compressed)
    return compressed.raw


def test_compression_in_g1_marks_the_larger_y(shared):
    for x, y in product((5, P - 1), EDGES):
        assert compress(shared, x, y) == elements(x | (0b100 | (y > -y % P)) << 381)
    assert compress(shared, 0, 2) == b"\x80" + bytes(47)


def test_compression_in_g2_compares_c1_and_then_c0(shared):
    for c0, c1 in product(EDGES, EDGES):
        is_larger = (c1, c0) > (-c1 % P, -c0 % P)
        assert compress(shared, 5, 7, c0, c1) == elements(7 | (0b100 | is_larger) << 381, 5)


def test_compression_of_infinity(shared):
    assert compress(shared, 0, 0) == b"\xc0" + bytes(47)
    assert compress(shared, 0, 0, 0, 0) == b"\xc0" + bytes(95)


def test_negation_leaves_what_is_not_below_p(shared):
    for number in (*EDGES, P, P + 1, 2**384 - 1):
        element = ctypes.create_string_buffer(elements(number), 48)
        shared.toy_negate(element)
        assert element.raw == elements(-number % P if number < P else number)


def test_each_byte_of_a_scalar_counts_in_the_comparison_with_r(shared):
    shared.toy_is_reduced.restype = ctypes.c_bool
    near = [curve_order + sign * 256**place for place in range(32) for sign in (1, -1)]
    for scalar in (0, curve_order, 2**256 - 1, *near):
        assert shared.toy_is_reduced(scalar.to_bytes(32)) == (scalar < curve_order)
