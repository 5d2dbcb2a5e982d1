"""`check ethereum --address`, against py_ecc's points."""

import pytest
from py_ecc import optimized_bls12_381 as bls
from py_ecc import optimized_bn128 as bn
from py_ecc.bls import hash_to_curve as maps

from pairsmith.errors import InputError
from pairsmith.protocols import call_precompile


def encode(point, library=bls):
    digits = 128 if library is bls else 64
    parts = [part for value in library.normalize(point) for part in getattr(value, "coeffs", [value])]
    return "".join(f"{int(part):0{digits}x}" for part in parts)


def times(scalar, point=bls.G1, library=bls):
    return encode(library.multiply(point, scalar), library)


def on_bn(scalar):
    return times(scalar, bn.G1, bn)


def in_g2(scalar):
    return times(scalar, bls.G2)


def word(number, size=32):
    return f"{number:0{2 * size}x}"


ORDER_3 = word(0, 64) + word(2, 64)
CALLS = {
    "bn254": [
        (6, on_bn(2) + on_bn(3), on_bn(5)),
        (6, on_bn(2) + on_bn(3) + "ff" * 70, on_bn(5)),
        (6, on_bn(2), on_bn(2)),
        (6, "0x", "00" * 64),
        (7, on_bn(2) + word(bn.curve_order + 3), on_bn(6)),
        (7, on_bn(1) + "01", on_bn(1 << 248)),
        (8, "0x", word(1)),
    ],
    "bls12-381": [
        (0x0B, times(2) + times(3), times(5)),
        (0x0B, ORDER_3 * 2, word(0, 64) + word(bls.field_modulus - 2, 64)),
        (0x0C, times(2) + word(3) + times(5) + word((1 << 256) - 1), times(1 + 5 * (1 << 256))),
        (0x0D, in_g2(2) + in_g2(3), in_g2(5)),
        (0x0E, in_g2(2) + word(3) + in_g2(5) + word(7), in_g2(41)),
        (0x0F, times(2) + in_g2(1) + times(bls.curve_order - 1) + in_g2(2), word(1)),
        (0x10, word(9, 64), encode(maps.clear_cofactor_G1(maps.map_to_curve_G1(bls.FQ(9))))),
        (
            0x11,
            word(9, 64) + word(4, 64),
            encode(maps.clear_cofactor_G2(maps.map_to_curve_G2(bls.FQ2([9, 4])))),
        ),
    ],
}


@pytest.mark.parametrize("curve", CALLS)
def test_each_precompile_returns_its_output(operating, run_check, curve):
    core = operating(curve)
    for address, data, output in CALLS[curve]:
        assert run_check("ethereum", core, data, options=["--address", hex(address)]) == (
            0,
            f"{output}\n",
            "",
        )


def test_a_false_pairing_prints_zeros(operating, run_check):
    outcome = run_check("ethereum", operating("bls12-381"), times(2) + in_g2(1), options=["--address", "15"])
    assert outcome == (1, word(0) + "\n", "")


def test_refusals_name_the_value(operating):
    core = operating("bls12-381")
    for address, data, cause in (
        (0x0B, times(2), "128 bytes, and EIP-2537's 0x0b takes 256"),
        (0x0B, times(2) + word(1, 64) * 2, "status 3: point 2 is not on its curve"),
        (0x0C, times(2) + word(1) + ORDER_3 + word(3), "status 4: the point of term 2 is outside"),
        (0x0E, "0x", "a positive multiple of 288"),
        (0x10, word(1 << 384, 64), "top 16 bytes"),
        (0x11, word(1, 64) + word(bls.field_modulus, 64), "not below the field's modulus"),
    ):
        with pytest.raises(InputError, match=cause):
            call_precompile(core, address, data)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        (9, "no curve precompile has that address"),
        ("0b", "must be a decimal integer or 0x"),
        ("00000000000000000011", "could be decimal or hex"),
        ("0X06", "precompile 0x06 needs a core for bn254, not for bls12-381"),
        ("0x" + "00" * 19 + "0d", "no g2-sum; build it with --ops g1-sum,g2-sum"),
        ("15", "precompile 0x0f needs a core built with --checks full"),
    ],
)
def test_an_address_that_the_core_cannot_serve(core_for, address, cause):
    with pytest.raises(InputError, match=cause):
        call_precompile(core_for("bls12-381", "curve", ["g1-sum"]), address, "0x")
