"""`check kzg` and the point evaluation precompile, on an opening by arkworks under Ethereum's setup."""

import json
from hashlib import sha256

import pytest
from py_arkworks_bls12381 import G1Point, Scalar

from pairsmith.curves import load_curve
from pairsmith.curves.ethereum_setup import TAU_G1
from pairsmith.curves.verifier_keys import VerifierKeys

R = load_curve("bls12-381").r
Z, Y = 1000, 5 * 1000 + 3
"""The polynomial is 5x + 3."""
COMMITMENT = G1Point.from_compressed_bytes(bytes.fromhex(TAU_G1)) * Scalar(5) + G1Point() * Scalar(3)
OPENING = {
    "z": f"0x{Z:064x}",
    "y": f"0x{Y:064x}",
    "commitment": bytes(COMMITMENT.to_compressed_bytes()).hex(),
    "proof": bytes((G1Point() * Scalar(5)).to_compressed_bytes()).hex(),
}
ADDRESS = ["--address", "0x0a"]


def call_data(version="01", **changes):
    digest = sha256(bytes.fromhex(OPENING["commitment"])).hexdigest()
    return " ".join([version + digest[2:], *(OPENING | changes).values()])


def test_an_opening_holds_for_its_value_alone(operating, run_check):
    core = operating("bls12-381")
    assert run_check("kzg", core, json.dumps(OPENING)) == (0, "valid\n", "")
    assert run_check("kzg", core, json.dumps(OPENING | {"y": Y + 1})) == (1, "invalid\n", "")
    assert core.asked == ["kzg-verify"] * 2


def test_scalars_in_decimal_or_bare_hex(core_for, run_check):
    file = json.dumps(OPENING | {"z": str(Z), "y": f"{Y:064X}"})
    assert run_check("kzg", core_for("bls12-381", ops=["all"]), file)[0] == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"z": R}, "status 2: z is not below r"),
        ({"y": -1}, "y is not between 0 and r - 1"),
        ({"y": "00" * 31}, "y has 31 bytes, not 32"),
        ({"z": "1" * 64}, "z could be decimal or hex"),
        ({"z": [1]}, "z must be an integer"),
        ({"proof": "80" + "00" * 46 + "04"}, "status 4: the proof is outside its subgroup"),
        ({"commitment": "c0"}, "the commitment has 1 byte, not 48"),
    ],
)
def test_refusals(operating, run_check, change, cause):
    status, printed, complaint = run_check("kzg", operating("bls12-381"), json.dumps(OPENING | change))
    assert (status, printed, complaint.count("\n")) == (2, "", 1)
    assert cause in complaint


def test_point_evaluation(operating, run_check):
    core = operating("bls12-381")
    assert run_check("ethereum", core, call_data(), options=ADDRESS) == (0, f"{4096:064x}{R:064x}\n", "")
    assert run_check("ethereum", core, call_data(y=f"{Y + 1:064x}"), options=ADDRESS) == (1, "", "")
    for data, cause in (
        (call_data("02"), "the versioned hash is not the commitment's"),
        (call_data() + "00", "193 bytes, and EIP-4844's 0x0a takes 192"),
        (call_data(z=f"{R + Z:064x}"), "z is not below r"),
    ):
        status, _, complaint = run_check("ethereum", core, data, options=ADDRESS)
        assert (status, cause in complaint) == (2, True)


def test_point_evaluation_needs_ethereums_setup(core_for, run_check):
    other = VerifierKeys(kzg_setup=tuple(core_for("bls12-381").multiple(1, 7)))
    core = core_for("bls12-381", ops=["kzg-verify"], keys=other)
    assert "needs Ethereum's KZG setup" in run_check("ethereum", core, call_data(), options=ADDRESS)[2]


@pytest.mark.parametrize(("curve", "setup"), [("bls12-381", ""), ("bls12-377", " --kzg-setup FILE")])
def test_a_core_without_the_operation_is_told_its_options(core_for, run_check, curve, setup):
    complaint = run_check("kzg", core_for(curve), json.dumps(OPENING))[2]
    assert complaint.endswith(f"build it with --ops kzg-verify{setup}\n")
