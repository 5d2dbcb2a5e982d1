"""Every cycle count in the docs is what the compiler gives today. After a change, run `make bench`."""

import json
from pathlib import Path

import pytest

import pairsmith
from benchmarks.measure import groth16_texts
from benchmarks.rows import OPERATION_SIZES, ROWS
from pairsmith.cores import catalog
from pairsmith.operations.catalog import choose
from pairsmith.protocols.keys import load_verifier_keys

ROOT = Path(__file__).parent.parent.parent
RESULTS = json.loads((ROOT / "benchmarks/results.json").read_text())


def rows(chosen, is_quick=lambda row: False):
    return [pytest.param(row, id=row.name, marks=() if is_quick(row) else pytest.mark.slow) for row in chosen]


def design(row, checks):
    curve = pairsmith.load_curve(row.curve)
    settings = dict(pair.split("=") for pair in row.settings)
    options = catalog.core_options(
        curve, row.arch, row.pairing, checks, False, settings, row.as_published, row.device, row.mhz
    )
    return catalog.design_core(curve, options)


@pytest.mark.parametrize(
    "row", rows(ROWS, lambda row: row.arch != "large" and (row.headline or row.arch != "karatsuba"))
)
def test_cycles_without_checks(row):
    core, published = design(row, "none"), RESULTS[row.name]
    assert (core.latency, core.interval) == (published["latency"], published["interval"])
    if "further_pair" in published:
        further = core.top.inner.latency_of(0, 8) - core.top.inner.latency
        assert round(further / 7) == published["further_pair"]
    if "routines" in published:
        listed = {(r["stage"], r["name"], r["calls"], r["cycles"]) for r in published["routines"]}
        calls = core.activity().calls
        assert {(label.stage, label.routine, times, cycles) for label, times, cycles in calls} < listed


def test_the_frobenius_counts():
    for name, costs in RESULTS["frobenius"].items():
        assert [cost.model_dump() for cost in pairsmith.frobenius(name)] == costs


@pytest.mark.parametrize("row", rows(row for row in ROWS if "checked_latency" in RESULTS[row.name]))
def test_cycles_with_checks(row):
    core, published = design(row, None), RESULTS[row.name]
    assert core.latency == published["checked_latency"]
    assert core.interval == published.get("checked_interval", core.interval)


@pytest.mark.slow
@pytest.mark.parametrize("arch", OPERATION_SIZES)
def test_cycles_of_the_operations(arch, tmp_path):
    curve, key = pairsmith.load_curve("bls12-381"), tmp_path / "key.json"
    key.write_text(groth16_texts("bls12-381", inputs=2)[0])
    operations = choose(curve, ["all"], load_verifier_keys(curve, None, key)[0], [])
    core = catalog.design_core(curve, catalog.core_options(curve, arch, operations=operations))
    for name, published in RESULTS[f"ops:{arch}"]["operations"].items():
        built = core.operations[name]
        assert (built.latency, built.interval) == (published["latency"], published["interval"]), name
        assert round((built.latency_of(8) - built.latency) / 7) == published.get("further", 0), name


def test_make_run_gives_what_the_readme_shows(command, tmp_path):
    assert command("build", "bls12-381", "--arch", "medium", "--ops", "all", "-o", tmp_path).status == 0
    status, out, err = command("verify", tmp_path, "--seed", 1)
    assert (status, err) == (0, "")
    shown = "".join(
        line for line in out.splitlines(True)[1:] if not line.startswith(("  requests", "  left"))
    )
    assert shown in (ROOT / "README.md").read_text("utf-8")
    assert command("check", "bls", tmp_path, ROOT / "examples/signature.json") == (0, "valid\n", "")
    for name, built in pairsmith.read_manifest(tmp_path).operations.items():
        published = RESULTS["ops:medium"]["operations"][name]
        assert (built.latency, built.interval) == (published["latency"], published["interval"]), name


@pytest.mark.parametrize("row", rows(row for row in ROWS if row.curve.startswith("b") and not row.settings))
def test_the_prime_presets_verify_in_their_cycles(row, tmp_path):
    pairsmith.build(
        row.curve,
        tmp_path,
        arch=row.arch,
        pairing=row.pairing,
        checks="none",
        as_published=row.as_published,
        device=row.device,
        mhz=row.mhz,
    )
    measured, published = pairsmith.verify(tmp_path, seed=1, count=1), RESULTS[row.name]
    assert (measured.latency, measured.interval) == (published["latency"], published["interval"])
