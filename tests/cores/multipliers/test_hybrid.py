"""The hybrid multipliers as users get them: written, then simulated from their files."""

import pytest

import pairsmith
from pairsmith.curves import field_from_keys
from pairsmith.errors import InputError

KINDS = ["hmm", "hmm-serial", "mipmm", "mipmm-serial"]


@pytest.mark.parametrize("kind", KINDS)
def test_small_field(kind, curve_file, tmp_path):
    manifest = pairsmith.multiplier(curve_file("bn-small"), tmp_path, arch=kind)
    assert (manifest.radix, manifest.signed) == (str(2**30 + 63), True)
    assert sum(manifest.digits) == manifest.operand_bits
    pairsmith.verify(tmp_path, simulator="icarus", seed=1, count=1, quick=True)


@pytest.mark.parametrize(
    ("modulus", "z", "kind"),
    [
        *(("36z^4 + 36z^3 + 24z^2 + 6z - 1", 2**30 + 16, kind) for kind in KINDS),
        ("2z^2 - 1", 2**30 + 17, "hmm"),
        ("2z^2 - 1", -(2**30 + 17), "hmm-serial"),
        ("-z^3 + 5z - 1", -(2**30 + 9), "hmm"),
    ],
)
def test_a_constant_term_of_minus_one(modulus, z, kind, tmp_path):
    field = field_from_keys({"name": "lemma", "z": z, "modulus": modulus})
    manifest = pairsmith.multiplier(field, tmp_path, arch=kind)
    assert int(manifest.factor, 16) * abs(z) ** len(manifest.digits) % field.p == 1
    pairsmith.verify(tmp_path, simulator="icarus", seed=1, count=1, quick=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("field", "kind"),
    [
        *((field, kind) for field in ("bn258", "bn258n") for kind in KINDS),
        *((field, kind) for field in ("k8-239", "k24-639") for kind in KINDS[:2]),
    ],
)
def test_published_fields(field, kind, tmp_path):
    manifest = pairsmith.multiplier(field, tmp_path, arch=kind)
    assert int(manifest.radix) > 0
    pairsmith.verify(tmp_path, simulator="icarus", seed=1, count=1)


@pytest.mark.parametrize(
    ("field", "kind", "reason"),
    [("eta3-97", "hmm", "prime field"), ("bn254", "hmm", "s has 59 bits"), ("k8-239", "mipmm", "five terms")],
)
def test_refusals(field, kind, reason, tmp_path):
    with pytest.raises(InputError, match=reason):
        pairsmith.multiplier(field, tmp_path, arch=kind)
