import json
import textwrap
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import pairsmith
from pairsmith.cli.arguments import MAX_INPUT_BYTES
from pairsmith.curves import curve_from_keys, load_curve
from pairsmith.errors import Fault, InputError
from pairsmith.protocols import call_precompile
from pairsmith.reference import edge_requests

CURVES = ["bn254", "bls12-381"]
TRUE, FALSE = "0" * 63 + "1\n", "0" * 64 + "\n"


def check_ethereum(core, call_data):
    return call_precompile(core, None, call_data).valid


def encode(core, *pairs):
    if core.curve.family == "bn":
        return "".join(f"{pair[i]:064x}" for pair in pairs for i in (0, 1, 3, 2, 5, 4))
    return "".join(f"{beat:0128x}" for pair in pairs for beat in pair)


def call(core, product):
    """e(3P, 5Q)·e(−product·P, Q)."""
    return encode(
        core, core.multiple(0, 3) + core.multiple(1, 5), core.multiple(0, -product) + core.multiple(1, 1)
    )


@pytest.mark.parametrize("curve", CURVES)
def test_true_and_false(core_for, run_check, curve):
    core = core_for(curve)
    assert run_check("ethereum", core, call(core, 15)) == (0, TRUE, "")
    assert run_check("ethereum", core, call(core, 16)) == (1, FALSE, "")


def test_hex_as_people_paste_it(core_for, run_check):
    core = core_for("bn254")
    for text in ("\ufeff0X" + "\r\n".join(textwrap.wrap(call(core, 15).upper(), 75)), " 0x\n"):
        assert run_check("ethereum", core, text) == (0, TRUE, "")
    assert check_ethereum(core, "\n".join(f"0x{word}" for word in textwrap.wrap(call(core, 15), 64)))


def test_json_output(core_for, run_check):
    _, printed, _ = run_check("ethereum", core_for("bn254"), "00" * 192, options=["--json"])
    assert json.loads(printed) == {"valid": True, "result": TRUE.strip()}


@pytest.mark.parametrize(
    ("curve", "text", "cause"),
    [
        ("bn254", "", "is empty; for a call with no data, write 0x"),
        ("bn254", "\ufeff \r\n", "is empty"),
        ("bls12-381", "0x", "0 bytes"),
        ("bls12-381", "00" * 192, "positive multiple of 384"),
        ("bls12-381", "00" * 15 + "01" + "00" * 368, "top 16 bytes"),
        ("bn254", "00" * 193, "multiple of 192"),
        ("bn254", "0" * 383, "odd number"),
        ("bn254", "00 0g", "'g' after 3 digits"),
        ("bn254", "00" * 352 + f"{load_curve('bn254').p:064x}", "G2 point of pair 2 has a coordinate"),
        ("bn254", "0" * (MAX_INPUT_BYTES + 1), "larger than 16 MiB"),
        ("bn258", "0x", "needs a core for bn254 or bls12-381, not for bn258"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(core_for, run_check, curve, text, cause):
    status, printed, complaint = run_check("ethereum", core_for(curve), text)
    assert (status, printed, complaint.count("\n")) == (2, "", 1)
    assert cause in complaint


@pytest.mark.parametrize(
    ("edge", "cause"),
    [
        ("P at infinity, Q off the curve", "status 3: the G2 point of pair 1 is not on its curve"),
        ("P of order 3", "status 4: the G1 point of pair 1 is outside its subgroup"),
    ],
)
def test_the_cores_refusal_names_the_point(core_for, edge, cause):
    core = core_for("bls12-381")
    with pytest.raises(InputError, match=cause):
        check_ethereum(core, encode(core, edge_requests(core.curve, "full", Random(1))[edge]))


def test_a_core_that_refuses_good_points_is_at_fault(core_for):
    core = core_for("bn254")
    core.run = lambda *_: (4, (0,) * 12)
    with pytest.raises(Fault, match="status 4"):
        check_ethereum(core, call(core, 15))


def test_a_core_is_judged_by_its_curve_and_checks_not_its_name(core_for):
    assert check_ethereum(core_for(replace(load_curve("bn254"), name="mine")), "0x")
    with pytest.raises(InputError, match="other parameters"):
        check_ethereum(core_for(curve_from_keys({"name": "bn254", "family": "bn", "z": -133})), "0x")
    with pytest.raises(InputError, match="--checks full"):
        check_ethereum(core_for("bn254", "curve"), "0x")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["ethereum", "-"], "needs a core for bn254 or bls12-381, not for eta"),
        (["groth16", "-", __file__, __file__], "needs a core for a BN or BLS12 curve, not for eta"),
        (["kzg", "-"], "this core has no kzg-verify, and none for eta"),
    ],
)
def test_a_supersingular_core_has_no_protocol(command, words, cause):
    folder = Path(__file__).parent.parent / "released/0.1.0/vhdl"
    assert cause in command("check", words[0], folder, *words[1:], stdin=b"0x").refusal()


@pytest.mark.slow
def test_on_a_simulated_core(core_for, run_check, tmp_path):
    folder, points = tmp_path / "core", core_for("bn254")
    pairsmith.build("bn254", folder, arch="small")
    assert run_check("ethereum", folder, call(points, 15))[:2] == (0, TRUE)
    assert run_check("ethereum", folder, call(points, 16))[:2] == (1, FALSE)
    outsider = edge_requests(points.curve, "full", Random(1))["Q outside its subgroup"]
    assert "outside its subgroup" in run_check("ethereum", folder, encode(points, outsider))[2]

    top = folder / "pairing_bn254.v"
    top.write_text(top.read_text().replace("assign m_axis_tdata = ", "assign m_axis_tdata = 256'd2 ^ "))
    status, printed, complaint = run_check("ethereum", folder, call(points, 15))
    assert (status, printed) == (1, "")
    assert complaint.endswith("fault: the edited core's reply differs from the reference\n")
