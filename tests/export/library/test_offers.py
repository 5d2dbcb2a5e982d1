"""Which functions a core's library has, and that it compiles cleanly for any choice of operations."""

import re
from random import Random

import pytest
from modelled_cores import write_modelled_folder
from operation_cores import known_operations

from pairsmith.curves import load_curve
from pairsmith.curves.verifier_keys import VerifierKeys
from pairsmith.export.library import Library
from pairsmith.reference import OPERATIONS
from tests.export.library.binding import KEYS_IN_G1, KEYS_IN_G2, Suite, modelled_library
from tests.export.library.compiling import STRICT_C, headers, run, sources
from tests.export.library.every_call import signature_calls

VERIFY = "bls_verify bls_verify_possession expand_message"
DECOMPRESS = "bls_validate_key bls_validate_signature bls_decompress_keys expand_message"
AGGREGATE = f"{DECOMPRESS} bls_aggregate bls_aggregate_keys"
SUM_POINTS = f"{VERIFY} bls_fast_aggregate_verify_decompressed bls_verify_committee_decompressed"
SUM_KEYS = f"{AGGREGATE} {SUM_POINTS} bls_fast_aggregate_verify bls_verify_committee"
SIGN = "bls_public_key bls_sign expand_message"
OFFERS = {
    "": "",
    "g1-sum g2-map": "",
    "bls-verify-g1": VERIFY,
    "g2-decompress": DECOMPRESS,
    "g1-decompress g2-sum": DECOMPRESS,
    "g1-decompress g1-sum": AGGREGATE,
    "g2-sum bls-verify": VERIFY,
    "g1-sum bls-verify": SUM_POINTS,
    "g1-decompress g1-sum bls-verify": SUM_KEYS,
    "g1-decompress g2-decompress g2-hash": f"{DECOMPRESS} bls_aggregate_verify hash_to_g2",
    "g1-hash": "expand_message hash_to_g1",
    "g1-msm": "bls_public_key expand_message groth16_verify_with_key",
    "g2-msm g2-hash": f"{SIGN} hash_to_g2",
    "g1-msm g2-msm g1-hash": f"{SIGN} bls_prove_possession hash_to_g1 groth16_verify_with_key",
    "kzg-verify": "kzg_verify_proof",
    "groth16-verify": "groth16_verify",
}
COMPILERS_OWN = {"memcpy", "memmove", "memset", "memcmp"}
"""What GCC and Clang may call even in a freestanding program."""


def write_toy(folder, operations, **changes):
    curve, keys, _ = known_operations("bls12-toy")
    keys = keys if "groth16-verify" in operations else keys._replace(groth16=None)
    return write_modelled_folder(folder, curve, operations, keys, **changes)


def declared(files):
    return set(re.findall(r"^[a-z][^(\n]* \*?(toy_\w+)\(", "".join(each.read_text() for each in files), re.M))


def offered(folder):
    public = (folder / "driver").glob("toy_*.h")
    protocols = [each for each in public if each.stem[4:] in ("bls", "hash", "kzg", "groth16", "ethereum")]
    return {name.removeprefix("toy_") for name in declared(protocols)} - {"send_message", "hash_message"}


def compile_freestanding(folder, level):
    """The names that it defines, and those that it needs."""
    own_headers = run("cc", "-print-file-name=include").strip()
    bare = (
        "-ffreestanding",
        "-nostdinc",
        "-isystem",
        own_headers,
        "-nostdlib",
        "-fno-stack-protector",
        "-fno-pic",
    )
    run(*STRICT_C, level, *bare, "-r", "-o", folder / "all.o", *sources(folder))
    symbols = [line.split() for line in run("nm", "-gP", folder / "all.o").splitlines()]
    needed = {name for name, kind, *_ in symbols if kind == "U"}
    return {name for name, *_ in symbols} - needed, needed


def assert_is_whole(folder, manifest, level="-O0"):
    defined, needed = compile_freestanding(folder, level)
    assert needed <= COMPILERS_OWN
    assert declared(headers(folder)) <= defined
    assert all(name.startswith("toy_") for name in defined)
    assert offered(folder) == set(Library(manifest, manifest.load_curve()).functions)


@pytest.mark.parametrize("operations", OFFERS)
def test_a_function_is_offered_just_when_the_core_has_its_operations(operations, tmp_path):
    write_toy(tmp_path, operations.split())
    assert offered(tmp_path) == set(OFFERS[operations].split())


@pytest.mark.parametrize(
    ("curve", "operations", "checks", "addresses"),
    [
        ("bn254", [], "full", [0x08]),
        ("bn254", ["g1-msm"], "curve", [0x07]),
        ("bls12-381", [], "curve", []),
        ("bls12-381", ["kzg-verify"], "none", [0x0A]),
        ("bls12-377", ["g1-sum"], "full", []),
    ],
)
def test_a_precompile_needs_its_curve_its_operation_and_for_pairings_full_checks(
    curve, operations, checks, addresses, tmp_path
):
    manifest = write_modelled_folder(tmp_path, curve, operations, checks=checks)
    text = "".join(each.read_text() for each in headers(tmp_path))
    assert [int(each, 16) for each in re.findall(r"#define TOY_ETHEREUM_\w+ 0x(\w\w)u", text)] == addresses
    assert "groth16_verify_with_key" not in offered(tmp_path)
    assert_is_whole(tmp_path, manifest)


def test_point_evaluation_needs_ethereums_setup(tmp_path):
    curve = load_curve("bls12-381")
    write_modelled_folder(tmp_path, curve, ["kzg-verify"], VerifierKeys(curve.generators[2:]), checks="none")
    assert offered(tmp_path) == {"kzg_verify_proof"}


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(n, marks=pytest.mark.slow) for n in range(4, 60))]
)
def test_any_choice_of_operations_compiles_with_no_c_library(seed, bus, tmp_path):
    dice = Random(seed)
    operations = dice.sample(OPERATIONS, 1 + seed * 3 % 10)
    changes = {
        "bus": bus,
        "checks": dice.choice(["none", "full"]),
        "wipe_cycles": dice.choice([None, 300, 300]),
    }
    level = "-O0" if seed < 4 else dice.choice(["-Os", "-O2", "-O3"])
    assert_is_whole(tmp_path, write_toy(tmp_path, operations, **changes), level)


@pytest.mark.slow
@pytest.mark.parametrize("operations", OFFERS)
def test_each_least_choice_compiles(operations, bus, tmp_path):
    assert_is_whole(tmp_path, write_toy(tmp_path, operations.split(), bus=bus), "-O2")


def test_the_group_whose_operations_are_lacking_gets_an_error(tmp_path):
    curve, keys, _ = known_operations("bls12-toy")
    operations = ["g1-decompress", "g1-sum", "bls-verify", "g2-hash", "g2-msm"]
    core = modelled_library(tmp_path, curve, operations, keys._replace(groth16=None), checks="none")
    header = (tmp_path / "driver/toy_bls.h").read_text()
    only_for = {name: int(group) - 1 for group, name in re.findall(r"in G(\d)\. \*/\n\w+ toy_(\w+)", header)}
    assert only_for.keys() == {name for name in offered(tmp_path) if name.startswith("bls_")}
    for keys in (KEYS_IN_G1, KEYS_IN_G2):
        calls = signature_calls(core, Suite(keys), Suite(keys))
        for name, group in only_for.items():
            call, expected = calls[name]
            assert call() == (expected if keys == group else "UNKNOWN_OPERATION"), name
