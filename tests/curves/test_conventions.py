"""Generators and isogenies: inherited, derived or given."""

import json
import tomllib
from dataclasses import replace
from importlib.resources import files

import pytest
from py_ecc import optimized_bls12_381, optimized_bn128

from pairsmith.curves import curve_from_keys, load_curve
from pairsmith.curves.generators import check_generators
from pairsmith.curves.loading import file_text
from pairsmith.curves.maps import check_isogeny, svdw_z, uniform_bytes
from pairsmith.errors import InputError

TOY = {"family": "bls12", "z": -56}
BLS = {"name": "mine", "family": "bls12", "z": "-0xd201000000010000"}
PRIME_PRESETS = ["bls12-381", "bls12-377", "bn254", "bn258", "bn258n", "bn462", "sm9"]


@pytest.mark.parametrize("name", PRIME_PRESETS)
def test_a_presets_generators_are_its_files_and_lie_in_their_groups(name):
    """Loading trusts a preset, so only this checks them."""
    curve = load_curve(name)
    check_generators(curve, curve.generators)
    written = tomllib.loads((files("pairsmith.curves") / f"presets/curves/{name}.toml").read_text("utf-8"))
    assert ("generators" in written) == (name not in ("bn258", "bn258n"))
    assert not any(curve.own)


@pytest.mark.parametrize(
    ("name", "library"), [("bls12-381", optimized_bls12_381), ("bn254", optimized_bn128)]
)
def test_generators_are_py_eccs(name, library):
    g1, g2 = library.G1, library.G2
    assert load_curve(name).generators == (g1[0].n, g1[1].n, *g2[0].coeffs, *g2[1].coeffs)


def test_the_presets_isogenies_lead_to_its_curves():
    curve = load_curve("bls12-381")
    check_isogeny(curve.g1_isogeny, curve.equation, curve.field.context)
    check_isogeny(curve.g2_isogeny, curve.twist_equation, curve.fp2)
    assert [len(each.x_denominator) for each in (curve.g1_isogeny, curve.g2_isogeny)] == [11, 3]


def test_parameters_inherit_and_a_name_does_not():
    preset, mine = load_curve("bls12-381"), curve_from_keys(BLS)
    assert (mine.generators, mine.g2_isogeny) == (preset.generators, preset.g2_isogeny)
    other_tower = curve_from_keys(BLS | {"name": "bls12-381", "xi": [1, -1]})
    assert (other_tower.g1_isogeny, other_tower.g2_isogeny) == (None, None)
    check_generators(other_tower, other_tower.generators)


def test_the_rule_for_generators_does_not_change():
    """Signatures and keys made for a built core rest on it."""
    expected = (0x433EB21B, 0x12D35674A, 0xF2C9BB30, 0x203CB22F, 0x8B45F9F5, 0x505095D9)
    assert curve_from_keys(TOY).generators == expected


@pytest.mark.parametrize("keys", [TOY, BLS])
def test_keys_grow_only_for_other_generators(keys):
    curve = curve_from_keys(keys)
    assert curve_from_keys(keys | {"generators": curve.generators}).keys() == curve.keys()
    x, y, *g2 = curve.generators
    other = curve_from_keys(keys | {"generators": [x, curve.p - y, *g2]})
    assert other.generators == (x, curve.p - y, *g2)
    assert other.g1_isogeny == curve.g1_isogeny
    assert len({curve, other, curve_from_keys(json.loads(json.dumps(other.keys())))}) == 2


def test_another_isogeny_survives_a_manifest_and_a_file(tmp_path):
    usual = curve_from_keys(BLS)
    assert curve_from_keys(BLS | {"g2_isogeny": usual.g2_isogeny.keys()}).keys() == usual.keys()

    def negated(isogeny):
        y_numerator = tuple(tuple(-part % usual.p for part in each) for each in isogeny.y_numerator)
        return replace(isogeny, y_numerator=y_numerator)

    g1, g2 = negated(usual.g1_isogeny), negated(usual.g2_isogeny)
    shouted = {key.upper(): value for key, value in g1.keys().items()}
    curve = curve_from_keys(BLS | {"G1_isogeny": shouted, "g2_isogeny": g2.keys()})
    assert (curve.g1_isogeny, curve.g2_isogeny) == (g1, g2)
    assert curve_from_keys(json.loads(json.dumps(curve.keys()))) == curve
    (tmp_path / "mine.toml").write_text(file_text(curve))
    assert load_curve(tmp_path / "mine.toml") == curve


def test_bad_generators_are_refused():
    curve = curve_from_keys(TOY)
    x, y, x0, x1, y0, y1 = good = curve.generators
    for generators, message in [
        (good[:5], "must be six numbers"),
        ([*good[:5], 1.5], "must be an integer"),
        ([x + curve.p, *good[1:]], "number 1 is not from 0 to p - 1"),
        ([x, y, 0, 0, 0, 0], "G2's is the point at infinity"),
        ([x, y + 1, *good[2:]], "G1's is not on its curve$"),
        ([x, y, x1, x0, y1, y0], "write c0 first"),
        ([0, 2, *good[2:]], "G1's is outside its subgroup"),
    ]:
        with pytest.raises(InputError, match=f"^generators.*{message}"):
            curve_from_keys(TOY | {"generators": generators})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"a": 0}, "needs a and b other than 0"),
        ({"a": -3, "b": 2}, "singular"),
        ({"b": 5}, "does not map"),
        ({"a": [1, 2]}, "a must be a number"),
        ({"a": "twelve"}, "a must be"),
        ({"z": 4}, "z must not be a square"),
        ({"z": 0}, "z must not be a square"),
        ({"z": -1}, "z must not be -1"),
        ({"z": 2}, "z must make"),
        ({"Z": 11}, "given twice"),
        ({"z": None}, "'z' is missing"),
        ({"x_numerater": []}, "did you mean 'x_numerator'"),
        ({"x_numerator": []}, "list of 1 to 128"),
        ({"x_numerator": [1, 0]}, "must not end with 0"),
        ({"y_denominator": [1, 2]}, "leading 1"),
    ],
)
def test_a_bad_isogeny_is_refused(change, message):
    table = load_curve("bls12-381").g1_isogeny.keys() | change
    with pytest.raises(InputError, match=f"^g1_isogeny: .*{message}"):
        curve_from_keys(BLS | {"g1_isogeny": {key: each for key, each in table.items() if each is not None}})


def test_an_isogeny_must_be_a_table_in_lowest_terms():
    with pytest.raises(InputError, match="g2_isogeny must be a table"):
        curve_from_keys(BLS | {"g2_isogeny": 3})
    table = load_curve("bls12-381").g1_isogeny.keys()
    times_x = {key: [0, *table[key]] for key in ("x_numerator", "x_denominator")}
    with pytest.raises(InputError, match="common factor"):
        curve_from_keys(BLS | {"g1_isogeny": table | times_x})


def test_svdw_z_is_the_published_one():
    """gnark's on BN254, and on BLS12-381 that of the RFC's drafts."""
    bn, bls = load_curve("bn254"), load_curve("bls12-381")
    assert svdw_z(bn.equation, bn.field.context) == 1
    assert svdw_z(bn.twist_equation, bn.fp2) == 1
    assert svdw_z(bls.equation, bls.field.context) == -3


def test_the_sizes_of_uniforms_and_the_room_for_flags():
    curves = [load_curve("bls12-381"), load_curve("bn254"), load_curve("sm9"), curve_from_keys(TOY)]
    assert [uniform_bytes(curve) for curve in curves] == [32, 24, 24, 4]
    assert [curve.has_compression for curve in curves] == [True, False, False, True]
