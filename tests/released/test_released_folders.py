"""Folders that a release wrote, kept byte for byte beside this file. Never write them again.

0.1.0 is commit 15f12a1. Of its `preset-driver`, a bn254 core, only the manifest and the driver are kept.
"""

import csv
import json
import shlex
import shutil
from pathlib import Path

import pytest
from operation_cores import known_operations

import pairsmith
from pairsmith import reference
from pairsmith.gateware.bus.registers import core_fingerprint

RELEASES = Path(__file__).parent
CORES = {
    "0.1.0/stream": "eta2-7a",
    "0.1.0/vhdl": "eta3-5m",
    "0.1.0/axi-lite": "bn-toy",
    "0.2.0/vhdl": "eta3-5m",
    "0.2.0/dma-engines": "eta2-7a",
    "0.2.0/operations": "bls12-toy",
}
DESIGNS = [*CORES, "0.1.0/hybrid-multiplier", "0.1.0/ternary-multiplier", "0.2.0/montgomery-multiplier"]


@pytest.fixture
def released(tmp_path):
    return lambda name: shutil.copytree(RELEASES / name, tmp_path / name)


def simulator(folder):
    manifest = pairsmith.read_manifest(folder)
    is_long = manifest.latency > 1000
    return "--sim", "ghdl" if manifest.language == "vhdl" else "verilator" if is_long else "icarus"


def run_recorded(command, recorded, folder):
    status, _, err = command(*shlex.split(recorded)[1:-1], folder)
    assert status == 0, err
    return [line for line in err.splitlines() if "is broken" not in line]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.slow if "operations" in name else ()) for name in DESIGNS]
)
def test_the_manifest_opens_whole_and_the_files_verify(command, name):
    folder = RELEASES / name
    keys = json.loads((folder / "manifest.json").read_text())
    later = {"as_published": False, "cores": 1} if "pairing" in keys else {}
    assert pairsmith.read_manifest(folder).model_dump(mode="json", exclude_none=True) == later | keys
    status, _, err = command("verify", folder, "--seed", 1, "--count", 1, *simulator(folder))
    assert (status, "edited" in err) == (0, False), err


def test_verify_tells_of_the_ports_that_a_rebuild_mends(command):
    err = command("verify", RELEASES / "0.1.0/stream", "--quick", "--sim", "icarus").err
    assert all(part in err for part in ("ready during reset", "tdata is not zero", "build it again"))


@pytest.mark.parametrize(("name", "curve"), CORES.items())
def test_pair_gives_the_known_answer(command, known_answers, name, curve):
    folder, case = RELEASES / name, known_answers(curve)["cases"][0]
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
    refusal = command("check", "ethereum", RELEASES / "0.1.0/axi-lite", "-", stdin=b"0x").refusal()
    assert "not for bn-toy" in refusal


@pytest.mark.parametrize("name", ["kzg-verify", "groth16-verify"])
def test_run_uses_the_keys_of_the_folder(command, name):
    _, request, _, reply = known_operations("bls12-toy")[2][name][0]
    beats = " ".join(map(hex, request)).encode()
    status, out, err = command("run", RELEASES / "0.2.0/operations", name, stdin=beats)
    assert (status, err, reply) == (0, "", (1,))
    assert int(out, 16) == 1


@pytest.mark.parametrize("name", CORES)
def test_schedule_shows_the_folders_own_or_says_that_it_is_todays(command, name, tmp_path):
    status, out, err = command("schedule", RELEASES / name, "--json", "-o", tmp_path / "picture.svg")
    lacks_its_own = name.startswith("0.1.0")
    assert (status, "today's" in err, err.count("\n")) == (0, lacks_its_own, lacks_its_own)
    assert all(unit["busy"] for unit in json.loads(out).values())


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["0.1.0/stream", "0.1.0/axi-lite", "0.1.0/hybrid-multiplier", "0.2.0/dma-engines"]
)
def test_report(command, name):
    status, out, err = command("report", RELEASES / name, "--json")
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


@pytest.mark.filterwarnings("ignore:.*such engines")  # the settings name a budget, which a toy leaves unused
@pytest.mark.parametrize("name", DESIGNS)
def test_the_recorded_settings_build(name, tmp_path):
    before = pairsmith.read_manifest(RELEASES / name)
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
    folder = released("0.1.0/hybrid-multiplier")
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
    folder = released("0.1.0/ternary-multiplier")
    monkeypatch.chdir(folder)
    mine = (folder / "manifest.json").read_text().replace(old, new)
    (folder / "manifest.json").write_text(mine)
    run_recorded(command, pairsmith.read_manifest(folder).command, folder)
    assert (folder / "manifest.json.edited-1").read_text() == mine


DRIVER_ALONE = r"driver/\w+\.c, driver/\w+\.h$"


@pytest.mark.parametrize(
    ("name", "edited", "requests"),
    [
        ("0.1.0/axi-lite", DRIVER_ALONE, 1),
        ("0.1.0/preset-driver", DRIVER_ALONE, 1),
        ("0.2.0/dma-engines", DRIVER_ALONE, 1),
        ("0.2.0/operations", r"driver/\w+\.[ch], driver/", 11),
    ],
)
def test_the_released_driver_runs_a_new_core(command, name, edited, requests, tmp_path, monkeypatch):
    monkeypatch.chdir(RELEASES / name)
    run_recorded(command, pairsmith.read_manifest(".").command, tmp_path)
    for source in Path("driver").iterdir():
        # The added line makes `verify` name the file, even while today's is the same.
        (tmp_path / source).write_bytes(source.read_bytes() + b"/* released */\n")
    with pytest.warns(pairsmith.Notice, match=f"edited since the build: {edited}"):
        answers = pairsmith.verify(tmp_path, seed=1, count=1, quick=True).answers
    assert answers == {"through the C driver": requests}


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


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_released_sweep_runs_again_and_its_commands_build(command, released, curve_file, release, tmp_path):
    folder = released(f"{release}/sweep")
    table = (folder / "points.csv").read_text()
    arguments = ["--estimate", "--arch", "serial", "-j", 1, "-o", folder]
    for other in ("eta2-239", curve_file("eta2-7b")):
        assert "holds a sweep of eta2-7a" in command("explore", other, *arguments).refusal()
    assert command("explore", curve_file("eta2-7a"), *arguments).status == 0
    # In 0.1.0, no digest proves that the table was not edited.
    kept = [path.read_text() for path in folder.glob("points.csv.edited-*")]
    assert kept == [table] * (release == "0.1.0")
    recorded = next(csv.DictReader(table.splitlines()))["command"]
    run_recorded(command, recorded.replace("/tmp/sweep", shlex.quote(str(folder))), tmp_path / "core")
