"""The equation, and the keys and points that it must not be given."""

from random import Random

import pytest

from pairsmith.curves.verifier_keys import Groth16Key, VerifierKeys
from pairsmith.errors import InputError, Notice
from pairsmith.protocols import check_groth16
from tests.protocols.groth16_files import claim, gnark, snarkjs, texts, zokrates

FORMATS = [snarkjs, gnark, zokrates]


@pytest.mark.parametrize("curve", ["bn254", "bls12-381"])
@pytest.mark.parametrize("write", FORMATS)
def test_a_proof_holds_until_one_value_changes(core_for, run_check, curve, write):
    core = core_for(curve)
    good = claim(core, (7, 0))
    assert run_check("groth16", core, *texts(write(good))) == (0, "valid\n", "")
    a, b, _ = good.proof
    for bad in (good._replace(inputs=(7, 1)), good._replace(proof=[a, b, a])):
        assert run_check("groth16", core, *texts(write(bad))) == (1, "invalid\n", "")


@pytest.mark.parametrize("write", FORMATS)
def test_no_public_inputs(core_for, write):
    core = core_for("bn254")
    assert check_groth16(core, *texts(write(claim(core, ()))))


@pytest.mark.parametrize("write", FORMATS)
@pytest.mark.parametrize(("name", "symbol"), {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ"}.items())
def test_a_key_with_a_point_at_infinity_is_refused(core_for, write, name, symbol):
    core = core_for("bn254")
    with pytest.raises(InputError, match=f"(?i)the key's {symbol}, .*{name}.*, is the point at infinity"):
        check_groth16(core, *texts(write(claim(core, **{name: 0}))))


@pytest.mark.parametrize(
    ("logarithms", "relation"),
    [
        ({"gamma": 7, "delta": 7}, "γ = δ"),
        ({"gamma": 7, "delta": -7}, "γ = −δ"),
        ({"gamma": 3, "beta": 3}, "γ = β"),
        ({"delta": 3, "beta": -3}, "δ = −β"),
    ],
)
def test_a_forgeable_key_gets_its_verdict_and_a_notice(core_for, logarithms, relation):
    core = core_for("bn254")
    with pytest.warns(Notice, match=f"the key has {relation}, which lets anyone forge"):
        assert check_groth16(core, *texts(snarkjs(claim(core, **logarithms))))


def test_the_command_prints_the_notice_with_either_verdict(core_for, run_check):
    core, warning = core_for("bn254"), "warning: the key has γ = δ, which lets anyone forge a proof\n"
    good = claim(core, (7, 0), gamma=7, delta=7)
    assert run_check("groth16", core, *texts(snarkjs(good))) == (0, "valid\n", warning)
    bad = good._replace(inputs=(8, 0))
    assert run_check("groth16", core, *texts(snarkjs(bad))) == (1, "invalid\n", warning)


@pytest.mark.parametrize("ops", [[], ["g1-msm"]])
def test_an_ic_point_outside_g1_is_refused_though_its_input_is_zero(operating, ops):
    core = operating("bls12-381", ops)
    files, g1 = snarkjs(claim(core, (7, 0))), core.groups[0]
    files["key"]["IC"][2] = [*g1.beats(g1.outsider(Random(1))), 1]
    with pytest.raises(InputError, match=r"IC\[2\] is outside its subgroup"):
        check_groth16(core, *texts(files))


@pytest.fixture
def own_key(core_for):
    points = claim(core_for("bn254"), constant=17)
    return VerifierKeys(groth16=Groth16Key(*points.key, tuple(points.bases)))


@pytest.mark.parametrize(("alpha", "asked"), [(2, ["groth16-verify"]), (4, ["g1-msm", "pairing"])])
def test_a_core_with_the_operations_does_all_the_arithmetic(operating, own_key, alpha, asked):
    core = operating("bn254", keys=own_key)
    good = claim(core, constant=17, alpha=alpha)
    assert check_groth16(core, *texts(snarkjs(good)))
    assert not check_groth16(core, *texts(snarkjs(good._replace(inputs=(7, 1)))))
    assert core.asked == 2 * asked


def test_only_the_cores_own_key_serves_without_full_checks(core_for, own_key):
    core = core_for("bn254", "curve", ["all"], own_key)
    assert check_groth16(core, *texts(snarkjs(claim(core, constant=17))))
    with pytest.raises(InputError, match="another key than the core's needs a core built with --checks full"):
        check_groth16(core, *texts(snarkjs(claim(core))))
