"""Folders that a release wrote, kept byte for byte beside this file. Never write them again.

0.1.0 is commit 15f12a1. Of `preset-driver`, a bn254 core, only the manifest and the driver are kept.
"""

import csv
import json
import shlex
import shutil
from pathlib import Path

import pytest

import pairsmith
from pairsmith import reference
from pairsmith.gateware.bus.registers import core_fingerprint

RELEASE = Path(__file__).parent / "0.1.0"
CORES = {"stream": "eta2-7a", "vhdl": "eta3-5m", "axi-lite": "bn-toy"}
DESIGNS = [*CORES, "hybrid-multiplier", "ternary-multiplier"]


@pytest.fixture
def released(tmp_path):
    return lambda name: shutil.copytree(RELEASE / name, tmp_path / name)


def simulator(folder):
    manifest = pairsmith.read_manifest(folder)
    is_long = manifest.latency > 1000
    return "--sim", "ghdl" if manifest.language == "vhdl" else "verilator" if is_long else "icarus"


def run_recorded(command, recorded, folder):
    status, _, err = command(*shlex.split(recorded)[1:-1], folder)
    assert status == 0, err
    return [line for line in err.splitlines() if "is broken" not in line]


@pytest.mark.parametrize("name", DESIGNS)
def test_the_manifest_opens_whole_and_the_files_verify(command, name):
    folder = RELEASE / name
    keys = json.loads((folder / "manifest.json").read_text())
    later = {"as_published": False, "cores": 1} if "pairing" in keys else {}
    assert pairsmith.read_manifest(folder).model_dump(mode="json", exclude_none=True) == keys | later
    status, _, err = command("verify", folder, "--seed", 1, "--count", 1, *simulator(folder))
    assert (status, "edited" in err) == (0, False), err


def test_verify_tells_of_the_ports_that_a_rebuild_mends(command):
    err = command("verify", RELEASE / "stream", "--quick", "--sim", "icarus").err
    assert all(part in err for part in ("ready during reset", "tdata is not zero", "build it again"))


@pytest.mark.parametrize(("name", "curve"), CORES.items())
def test_pair_gives_the_known_answer(command, known_answers, name, curve):
    folder, case = RELEASE / name, known_answers(curve)["cases"][0]
    manifest = pairsmith.read_manifest(folder)
    request = [int(element, 16) for element in case["input"]]
    status, out, err = command("pair", folder, *simulator(folder), stdin=" ".join(case["input"]).encode())
    assert (status, err) == (0, "")
    _, reply = reference.expected_reply(
        pairsmith.load_curve(folder / f"{manifest.top}.toml"),
        request,
        manifest.pairing,
        gt_power=int(manifest.gt_power or 1),
    )
    assert [int(line, 16) for line in out.split()] == list(reply)


def test_check_reads_the_curve_of_the_core(command):
    assert "not for bn-toy" in command("check", "ethereum", RELEASE / "axi-lite", "-", stdin=b"0x").refusal()


@pytest.mark.parametrize("name", CORES)
def test_schedule_shows_todays_and_says_so(command, name, tmp_path):
    status, out, err = command("schedule", RELEASE / name, "--json", "-o", tmp_path / "picture.svg")
    assert (status, "today's" in err, err.count("\n")) == (0, True, 1)
    assert all(unit["busy"] for unit in json.loads(out).values())


@pytest.mark.slow
@pytest.mark.parametrize("name", ["stream", "axi-lite", "hybrid-multiplier"])
def test_report(command, name):
    status, out, err = command("report", RELEASE / name, "--json")
    assert (status, err, json.loads(out)["luts"] > 100) == (0, "", True)


@pytest.mark.parametrize("name", DESIGNS)
def test_the_recorded_command_builds_over_the_folder_and_leaves_nothing_of_it(
    command, released, name, tmp_path, monkeypatch
):
    folder = released(name)
    monkeypatch.chdir(folder)
    before = pairsmith.read_manifest(folder)
    notices = run_recorded(command, before.command, folder)
    after = pairsmith.read_manifest(folder)
    assert (after.top, after.arch, after.language) == (before.top, before.arch, before.language)
    found = {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}
    kept = [] if after.repeats(before) else ["manifest.json.edited-1"]  # as when the cycles have changed
    assert (found, len(notices)) == ({*after.written, "manifest.json", *kept}, len(kept))


@pytest.mark.parametrize("name", DESIGNS)
def test_the_recorded_settings_build(name, tmp_path):
    before = pairsmith.read_manifest(RELEASE / name)
    options = {"arch": before.arch, "settings": before.settings}
    if name in CORES:
        options |= {"pairing": before.pairing, "checks": before.checks, "exact": before.exact}
        after = pairsmith.build(before.load_curve(), tmp_path, **options)
        assert (after.data_bits, after.gt_power) == (before.data_bits, before.gt_power)
    else:
        after = pairsmith.multiplier(before.load_field(), tmp_path, **options)
        assert (after.operand_bits, after.digits) == (before.operand_bits, before.digits)
    assert after.settings.items() >= before.settings.items()


def test_an_edit_to_a_released_folder_is_kept(command, released, monkeypatch):
    folder = released("hybrid-multiplier")
    monkeypatch.chdir(folder)
    manifest = pairsmith.read_manifest(folder)
    top = f"{manifest.top}.v"
    (folder / top).write_text("mine")
    (notice,) = run_recorded(command, manifest.command, folder)
    assert f" {top} as {top}.edited-1" in notice
    assert (folder / f"{top}.edited-1").read_text() == "mine"


@pytest.mark.parametrize(
    ("old", "new"), [('"top"', '"note": "mine",\n  "top"'), ('"latency": ', '"latency": 1')]
)
def test_an_edit_to_a_released_manifest_is_kept(command, released, monkeypatch, old, new):
    folder = released("ternary-multiplier")
    monkeypatch.chdir(folder)
    mine = (folder / "manifest.json").read_text().replace(old, new)
    (folder / "manifest.json").write_text(mine)
    run_recorded(command, pairsmith.read_manifest(folder).command, folder)
    assert (folder / "manifest.json.edited-1").read_text() == mine


@pytest.mark.parametrize("name", ["axi-lite", "preset-driver"])
def test_the_released_driver_runs_a_new_core_of_the_same_command(command, name, tmp_path, monkeypatch):
    monkeypatch.chdir(RELEASE / name)
    run_recorded(command, pairsmith.read_manifest(".").command, tmp_path)
    shutil.copytree("driver", tmp_path / "driver", dirs_exist_ok=True)
    with pytest.warns(pairsmith.Notice, match=r"edited since the build: driver/\w+\.c, driver/\w+\.h$"):
        assert pairsmith.verify(tmp_path, seed=1, count=1, quick=True).answers == {"through the C driver": 1}


CONFIG = {
    "bls12-377": 0x58B4FAAD,
    "bls12-381": 0xE618563C,
    "bn254": 0x35AFF53A,
    "bn258": 0x3C1234CF,
    "bn258n": 0x9BAA4C45,
    "bn462": 0x72C4048D,
    "eta2-239": 0x9D208E72,
    "eta2-241": 0xD11D61F3,
    "eta2-313": 0xC1D1B345,
    "eta2-457": 0x1743EA94,
    "eta2-557": 0xEEAE3457,
    "eta2-613": 0xE7D3D2C8,
    "eta2-691": 0x4388EFE5,
    "eta3-97": 0xEB6E02E6,
    "eta3-167": 0x3DCD3C8D,
    "eta3-193": 0x04E1D3A9,
    "eta3-239": 0x748AB266,
    "eta3-313": 0x50D99FF2,
}


@pytest.mark.parametrize(("preset", "config"), CONFIG.items())
def test_config_is_what_released_drivers_expect_even_when_a_curve_gains_a_key(preset, config, monkeypatch):
    curve = pairsmith.load_curve(preset)
    options = ("eta", "none") if curve.family == "supersingular" else ("optimal-ate", "full")
    assert core_fingerprint(curve, *options, exact=False) == config
    keys = curve.keys() | {"generator": [1, 2]}
    monkeypatch.setattr(type(curve), "keys", lambda _: keys)
    assert core_fingerprint(curve, *options, exact=False) == config


def test_a_released_sweep_runs_again_and_its_commands_build(command, released, curve_file, tmp_path):
    folder = released("sweep")
    table = (folder / "points.csv").read_text()
    arguments = ["--estimate", "--arch", "serial", "-j", 1, "-o", folder]
    for other in ("eta2-239", curve_file("eta2-7b")):
        assert "holds a sweep of eta2-7a" in command("explore", other, *arguments).refusal()
    assert command("explore", curve_file("eta2-7a"), *arguments).status == 0
    assert (folder / "points.csv.edited-1").read_text() == table  # no digest proves that it was not edited
    recorded = next(csv.DictReader(table.splitlines()))["command"]
    run_recorded(command, recorded.replace("/tmp/sweep", shlex.quote(str(folder))), tmp_path / "core")
