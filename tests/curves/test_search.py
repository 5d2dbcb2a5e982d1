import json

import pytest

import pairsmith
from pairsmith.curves.search import sizes
from pairsmith.curves.search.prime import of_weight


def weight(number):
    """Of the non-adjacent form."""
    return (3 * abs(number) ^ abs(number)).bit_count()


@pytest.mark.parametrize(("low", "high"), [(1, 300), (700, 1400), (-90, 40)])
def test_each_number_comes_once_under_its_weight(low, high):
    found = sorted((number, size) for size in range(8) for number in of_weight(size, low, high))
    assert found == [(number, weight(number)) for number in range(low, high + 1)]


@pytest.mark.parametrize(("family", "bits"), [("bn", 256), ("bls12", 384), ("bn", 61), ("BLS12", 80)])
def test_a_prime_curve_has_the_size_and_a_light_z(command, tmp_path, family, bits):
    status, out, err = command("find", family, "--bits", bits)
    (tmp_path / "found.toml").write_text(out, "ascii")
    curve = pairsmith.load_curve(tmp_path / "found.toml")
    assert (status, err, curve.family, curve.p.bit_length()) == (0, "", family.lower(), bits)
    assert weight(curve.z) <= 6
    in_powers = out.splitlines()[0].removeprefix("# z = ")
    assert pairsmith.curves.curve_from_keys({"family": family, "z": in_powers}).z == curve.z
    assert json.loads(command("find", family, "--bits", bits, "--json").out) == curve.keys()


@pytest.mark.parametrize("arch", ["hmm", "mipmm-serial"])
def test_with_a_hybrid_architecture_that_one_builds(arch, tmp_path):
    curve = pairsmith.find("bn", 124, arch=arch)
    assert curve.p.bit_length() == 126
    assert pairsmith.build(curve, tmp_path, arch=arch, settings={"effort": 0}).arch == arch


def test_a_bls12_curve_to_fold_is_for_the_multiplier(tmp_path):
    with pytest.warns(pairsmith.Notice, match="multiplier --arch hmm"):
        curve = pairsmith.find("bls12", 190, arch="hmm")
    assert pairsmith.multiplier(curve, tmp_path, arch="hmm").radix == str(abs(curve.z))


@pytest.mark.parametrize(
    ("family", "bits", "preset"),
    [
        ("eta3", 154, "eta3-97"),
        ("eta2", 239, "eta2-239"),
        ("eta2", 313, "eta2-313"),
        pytest.param("eta3", 497, "eta3-313", marks=pytest.mark.slow),
        pytest.param("eta2", 457, "eta2-457", marks=pytest.mark.slow),
    ],
)
def test_it_finds_the_papers_curves(family, bits, preset):
    assert pairsmith.find(family, bits).keys() | {"name": preset} == pairsmith.load_curve(preset).keys()


@pytest.mark.parametrize(("family", "bits", "m"), [("eta2", 163, 163), ("eta2", 30, 31), ("eta3", 105, 71)])
def test_a_coefficient_of_a_root_is_a_short_sum(command, tmp_path, family, bits, m):
    (tmp_path / "found.toml").write_text(command("find", family, "--bits", bits).out)
    curve = pairsmith.load_curve(tmp_path / "found.toml")
    assert (curve.m, curve.group_order % curve.order) == (m, 0)
    assert pairsmith.frobenius(curve)[1].most_operands <= 4


@pytest.mark.parametrize(
    ("arguments", "nearest"),
    [
        (("bn", "--bits", 3), 15),
        (("bn", "--bits", -1), 15),
        (("bls12", "--bits", 20), 13),
        (("bn", "--bits", 40, "--arch", "hmm"), 82),
        (("eta3", "--bits", 50), 59),
        (("bls12", "--bits", 10**30), 1024),
        pytest.param(("bn", "--bits", 1025), 1024, marks=pytest.mark.slow),
        pytest.param(("eta2", "--bits", 2001), 1999, marks=pytest.mark.slow),
        pytest.param(("eta3", "--bits", 4000), 3159, marks=pytest.mark.slow),
    ],
)
def test_a_size_without_a_curve_names_the_nearest_with_one(command, monkeypatch, arguments, nearest):
    monkeypatch.setattr(sizes, "TIME_LIMIT_SECONDS", 10**6)
    assert f"the nearest that has one is --bits {nearest}\n" in command("find", *arguments).refusal()
    assert command("find", *arguments, "--bits", nearest).status == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("bls24",), "the family bls24 is not supported"),
        (("eta",), "did you mean 'eta"),
        (("bn", "--arch", "karatsuba"), "--arch karatsuba does not suit the family bn"),
        (("eta2", "--arch", "hmm"), "--arch hmm does not suit the family eta2"),
        (("eta2", "--arch", "small"), "--arch small does not suit the family eta2"),
        (("bls12", "--arch", "mipmm"), "five terms"),
        (("bn", "--arch", "hm"), "did you mean 'hmm'"),
    ],
)
def test_other_refusals(command, arguments, cause):
    assert cause in command("find", *arguments, "--bits", 100).refusal()


def test_it_stops_at_its_limit_of_time(command, monkeypatch):
    monkeypatch.setattr(sizes, "TIME_LIMIT_SECONDS", -1)
    assert "within its limit of -1 s" in command("find", "bn", "--bits", 256).refusal()
