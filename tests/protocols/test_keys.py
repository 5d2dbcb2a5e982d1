"""The files of a KZG setup and of a Groth16 key."""

import json
from pathlib import Path
from random import Random

import pytest

from pairsmith.curves import curve_from_keys, load_curve
from pairsmith.curves.ethereum_setup import TAU_G2
from pairsmith.curves.verifier_keys import Groth16Key
from pairsmith.errors import InputError, Notice
from pairsmith.packets import Wire
from pairsmith.protocols.groth16.snarkjs import key_document
from pairsmith.protocols.keys import MOST_PUBLIC_INPUTS, load_verifier_keys
from pairsmith.reference.requests import groups
from pairsmith.reference.wires import decode, encode_point

TOY = json.loads((Path(__file__).parents[1] / "vectors/operations/bls12-toy.json").read_text())
CURVE = curve_from_keys({key: TOY[key] for key in ("name", "family", "z", "generators")})
SETUP, KEY = TOY["kzg_setup"], TOY["groth16_key"]
OUTSIDER = groups(CURVE)[1].outsider(Random(1))


@pytest.fixture
def load(tmp_path):
    def run(curve=CURVE, **texts):
        for name, text in texts.items():
            (tmp_path / name).write_bytes((text if isinstance(text, str) else json.dumps(text)).encode())
        paths = (tmp_path / name if name in texts else None for name in ("kzg_setup", "groth16_key"))
        return load_verifier_keys(curve, *paths)

    return run


def compressed(point):
    return "".join(f"{beat:010x}" for beat in encode_point(CURVE, Wire.COMPRESSED_G2, point))


def test_the_copies_are_clean_and_load_as_themselves(load):
    untidy = f"\ufeff 0X{SETUP[:10].upper()}\r\n{SETUP[10:]}\r\n"
    keys, texts = load(kzg_setup=untidy, groth16_key="\ufeff" + json.dumps(KEY | {"vk_alphabeta_12": []}))
    assert (texts["kzg_setup"], json.loads(texts["groth16_key"])) == (SETUP + "\n", KEY)
    assert keys.groth16.beta == tuple(int(part) for pair in KEY["vk_beta_2"][:2] for part in pair)
    assert load(**texts) == (keys, texts)


def test_ethereums_setup_goes_by_parameters_and_generators(load):
    preset = load_curve("bls12-381")
    keys, _ = load(preset, kzg_setup=TAU_G2)
    assert load(curve_from_keys(preset.keys() | {"name": "mine"})) == (keys, {})
    x, y, *g2 = preset.generators
    for other in (
        preset.keys() | {"generators": [x, preset.p - y, *g2]},
        CURVE.keys() | {"name": "bls12-381"},
    ):
        assert load(curve_from_keys(other)) == ((None, None), {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has 0 bytes; .* on bls12-toy is 10 bytes"),
        (TAU_G2, "has 96 bytes"),
        (SETUP[1:], "odd number"),
        (json.dumps({"tau": SETUP}), "not hex"),
        ("0" + SETUP[1:], "lacks the flag"),
        ("c0" + "00" * 9, "point at infinity"),
        ("9f" + "ff" * 9, "not below p"),
        (compressed(OUTSIDER), "outside its subgroup"),
        (compressed(decode(CURVE, Wire.G2, CURVE.generators[2:])), "G2's generator"),
    ],
)
def test_a_bad_setup_is_refused(load, text, message):
    with pytest.raises(InputError, match=f"^'.*kzg_setup': the KZG setup .*{message}"):
        load(kzg_setup=text)


def test_a_curve_without_compression_takes_no_setup(load):
    with pytest.raises(InputError, match="bn254 takes no KZG setup"):
        load(load_curve("bn254"), kzg_setup=SETUP)


def with_inputs(count):
    return {"nPublic": count, "IC": KEY["IC"][:1] * (count + 1)}


@pytest.mark.parametrize("count", [0, MOST_PUBLIC_INPUTS])
def test_the_fewest_and_the_most_public_inputs(load, count):
    assert len(load(groth16_key=KEY | with_inputs(count))[0].groth16.bases) == count + 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"curve": "bn128"}, "is for bn254, but the core is for bls12-toy"),
        ({"curve": "bn-toy"}, "is for the curve 'bn-toy', but the core is for bls12-toy"),
        ({"protocol": "plonk"}, "not groth16"),
        ({"nPublic": 3}, "nPublic disagrees"),
        (with_inputs(MOST_PUBLIC_INPUTS + 1), "65 public inputs"),
        ({"vk_alpha_1": [0, 1, 0]}, "vk_alpha_1 is the point at infinity"),
        ({"vk_alpha_1": [1, 1, 1]}, "vk_alpha_1 is not on its curve"),
        ({"vk_alpha_1": [CURVE.p, 2, 1]}, "vk_alpha_1 has a coordinate that is not below"),
        ({"IC": [*KEY["IC"][:2], [0, 2, 1]]}, r"IC\[2\] is outside its subgroup"),
        (
            {"vk_delta_2": [*([*map(int, each.to_list())] for each in OUTSIDER), [1, 0]]},
            "vk_delta_2 is outside its subgroup",
        ),
    ],
)
def test_a_bad_key_is_refused(load, change, message):
    with pytest.raises(InputError, match=f"^'.*groth16_key': .*{message}"):
        load(groth16_key=KEY | change)


def test_a_proof_is_no_key(load):
    with pytest.raises(InputError, match="holds a proof"):
        load(groth16_key={"pi_a": [], "pi_b": []})


def test_a_key_that_anyone_can_forge_for_gets_a_notice(load):
    with pytest.warns(Notice, match="γ = δ"):
        load(groth16_key=KEY | {"vk_delta_2": KEY["vk_gamma_2"]})


def test_snarkjs_name_holds_for_a_renamed_preset(load):
    curve, rng = curve_from_keys(load_curve("bn254").keys() | {"name": "mine"}), Random(1)
    g1, *g2 = (groups(curve)[side].beats(groups(curve)[side].member(rng)) for side in (0, 1, 1, 1))
    key = Groth16Key(g1, *g2, (g1,))
    keys, texts = load(curve, groth16_key=key_document("bn128", key))
    assert (keys.groth16, json.loads(texts["groth16_key"])["curve"]) == (key, "bn128")


def test_standard_input_holds_one_key_at_most():
    with pytest.raises(InputError, match="only one"):
        load_verifier_keys(CURVE, Path("-"), Path("-"))
