"""drand's network on BN254. py_ecc expands the message, with Keccak-256."""

import json
from types import SimpleNamespace

import pytest
from Crypto.Hash import keccak
from py_ecc.bls.hash import expand_message_xmd

from pairsmith.errors import InputError
from pairsmith.protocols import check_drand
from pairsmith.reference.maps import map_to_group

SCHEME, TAG = "bls-bn254-unchained-on-g1", b"BLS_SIG_BN254G1_XMD:KECCAK-256_SVDW_RO_NUL_"
SECRET, ROUND = 123456789, 1000


def keccak256(data=b""):
    digest = keccak.new(data=data, digest_bits=256).digest
    return SimpleNamespace(digest=digest, digest_size=32, block_size=136)


@pytest.fixture
def core(core_for):
    return core_for("bn254", ops=["g1-hash"])


@pytest.fixture
def texts(core):
    (g1, g2), field, generators = core.groups, core.curve.field.context, core.curve.generators
    expanded = expand_message_xmd(keccak256(ROUND.to_bytes(8)).digest(), TAG, 96, keccak256)
    halves = [field(int.from_bytes(half) % core.curve.p) for half in (expanded[:48], expanded[48:])]
    hashed = g1.equation.add(*(map_to_group(core.curve, 0, [half]) for half in halves))
    signature = g1.beats(g1.equation.multiply(hashed, SECRET))
    generator = g2.field(list(generators[2:4])), g2.field(list(generators[4:]))
    key = g2.beats(g2.equation.multiply(generator, SECRET))
    info = {"public_key": "".join(f"{key[at]:064x}" for at in (1, 0, 3, 2)), "schemeID": SCHEME}
    beacon = {"round": ROUND, "signature": "".join(f"{beat:064x}" for beat in signature)}
    return lambda of_info=(), of_beacon=(): (
        json.dumps(info | dict(of_info)),
        json.dumps(beacon | dict(of_beacon)),
    )


def test_a_beacon_holds_for_its_round_alone(core, texts):
    assert check_drand(core, *texts({"schemeID": None}))
    assert core.asked == ["g1-hash", "pairing"]
    assert not check_drand(core, *texts({}, {"round": ROUND + 1}))


def test_a_key_at_infinity_signs_nothing(core, texts, run_check):
    status, printed, warning = run_check(
        "drand", core, *texts({"public_key": "00" * 128}, {"signature": "00" * 64})
    )
    assert (status, printed, "point at infinity" in warning) == (1, "invalid\n", True)


def test_a_signature_off_the_curve_is_refused(core, texts):
    with pytest.raises(InputError, match="status 3: the signature is not on its curve"):
        check_drand(core, *texts({}, {"signature": "01" * 64}))


@pytest.mark.parametrize(
    ("curve", "checks", "ops", "cause"),
    [
        ("bn254", "full", [], "build it with --ops g1-hash"),
        ("bn254", "curve", ["g1-hash"], "--checks full"),
        ("bls12-381", "full", ["all"], "needs a core for bn254, not for bls12-381"),
    ],
)
def test_a_core_that_cannot_check_it_is_refused(core_for, texts, curve, checks, ops, cause):
    with pytest.raises(InputError, match=cause):
        check_drand(core_for(curve, checks, ops), *texts())
