"""The library against a core's own design, in Verilator."""

import pytest
from operation_cores import known_operations

import pairsmith
from pairsmith.flow.driver.bus import Bus, compile_master
from tests.export.library.binding import KEYS_IN_G1, KEYS_IN_G2, BoundLibrary, Suite
from tests.export.library.every_call import signature_calls
from tests.export.library.signing import Signer

MESSAGE = b"a block's root"
SECRETS = range(1001, 1011)
CYCLES = 50_000_000


@pytest.mark.slow
def test_a_toy_core_signs_aggregates_and_verifies(tmp_path):
    curve = known_operations("bls12-toy")[0]
    manifest = pairsmith.build(curve, tmp_path, ops="all", bus="axi-lite", name="toy")
    core = BoundLibrary(tmp_path, manifest)
    with compile_master(tmp_path, manifest, "verilator").start() as master:
        core.connect(Bus(master, lambda _: None)).bus.allow(CYCLES)
        assert core.call("init") == "OK"
        for suite in (Suite(KEYS_IN_G1), Suite(KEYS_IN_G2)):
            sign_and_verify_together(core, suite)
            for name, (call, expected) in signature_calls(core, suite, suite).items():
                assert call() == expected, name


def sign_and_verify_together(core, suite):
    signer = Signer(core.curve, suite)
    secrets, size = list(map(signer.secret, SECRETS)), signer.signatures.size
    keys = b"".join(core.output("bls_public_key", suite, each, size=signer.keys.size) for each in secrets)
    signatures = b"".join(core.output("bls_sign", suite, each, MESSAGE, size=size) for each in secrets)
    total = core.output("bls_aggregate", suite, signatures, size=size)
    assert (keys, total) == (signer.public(*SECRETS), signer.sign(sum(SECRETS), MESSAGE))
    assert core.verdict("bls_fast_aggregate_verify", suite, keys, MESSAGE, total) is True
    assert core.verdict("bls_fast_aggregate_verify", suite, keys, MESSAGE + b"!", total) is False
    assert (
        core.verdict("bls_fast_aggregate_verify", suite, keys + signer.public(0), MESSAGE, total)
        == "INFINITY"
    )
    for bad, error in signer.keys.bad_encodings():
        assert core.verdict("bls_verify", suite, bad, MESSAGE, total) == error
    # A refusal in the middle of a request resets the core, which must then serve the next.
    points = signer.decompressed(*SECRETS)
    function = "bls_fast_aggregate_verify_decompressed"
    assert core.verdict(function, suite, points + signer.decompressed(0), MESSAGE, total) == "INFINITY"
    assert core.verdict(function, suite, points, MESSAGE, total) is True
