import json
import shutil

import pytest

import pairsmith
from pairsmith.cores import catalog
from pairsmith.export.schedule_file import read_schedule


@pytest.fixture(scope="module")
def folder(curve_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("scheduled")
    pairsmith.build(curve_file("eta3-7p"), folder, arch="serial")
    return folder


def test_the_table_agrees_with_the_manifest_and_the_picture_is_written(folder, tmp_path):
    units = pairsmith.schedule(folder, tmp_path / "schedule.PNG", cycles=range(10, 90))
    assert (tmp_path / "schedule.PNG").read_bytes().startswith(b"\x89PNG")
    for unit, share in pairsmith.read_manifest(folder).busy.items():
        assert units[unit]["busy"] / sum(units[unit].values()) == pytest.approx(share, abs=0.02)


@pytest.mark.parametrize(
    ("name", "options", "stages"),
    [
        ("eta2-7a", {}, []),
        ("eta3-5p", {"arch": "serial"}, []),
        ("bn-toy", {"arch": "small", "pairing": "ate"}, ["power of the optimal ate pairing", "point checks"]),
        ("bls12-toy", {"arch": "large"}, ["final exponentiation, easy part", "point checks"]),
    ],
)
def test_every_cycle_belongs_to_a_named_routine(command, curve_file, tmp_path, name, options, stages):
    manifest = pairsmith.build(curve_file(name), tmp_path, **options)
    units = pairsmith.schedule(tmp_path)
    routines = units.routines
    assert {sum(states.values()) for states in units.values()} == {manifest.latency}
    assert sum(routine.cycles for routine in routines) == manifest.latency
    assert min(routine.cycles for routine in routines) > 0
    assert {"Miller loop", *stages} <= {routine.stage for routine in routines}
    listed = json.loads(command("schedule", tmp_path, "--routines", "--json").out)
    assert listed == {"routines": [routine.model_dump() for routine in routines]}
    text = command("schedule", tmp_path).out
    assert all(routine.name in text and "_" not in routine.name for routine in routines)
    assert not any(word in text for word in ("glue", "arithmetic", "computation"))


@pytest.mark.parametrize(
    ("picture", "cycles", "cause"),
    [
        ("x.gif", None, "picture format"),
        ("missing/x.svg", None, "cannot write"),
        ("x.png", range(9, 3), "cycles"),
    ],
)
def test_bad_arguments_are_refused(folder, tmp_path, picture, cycles, cause):
    with pytest.raises(pairsmith.InputError, match=cause):
        pairsmith.schedule(folder, tmp_path / picture, cycles=cycles)


def test_cycles_without_a_picture_are_refused(command, folder):
    assert "needs -o FILE" in command("schedule", folder, "--cycles", 1, 9).refusal()


def test_the_folder_carries_the_schedule_so_the_compiler_may_change(folder, monkeypatch):
    manifest = pairsmith.read_manifest(folder)
    curve = manifest.load_curve()
    activity = catalog.design_core(curve, catalog.core_options(curve, "serial")).activity()
    assert read_schedule(folder / f"{manifest.top}.schedule.json") == (activity, manifest.latency)
    monkeypatch.delattr(catalog, "design_core")
    busy = {name: states["busy"] for name, states in pairsmith.schedule(folder).items()}
    assert busy == {unit.name: unit.totals()["busy"] for unit in activity.units}


def test_without_it_todays_schedule_is_shown_though_it_differs(command, folder, tmp_path):
    manifest = json.loads((folder / "manifest.json").read_text())
    (tmp_path / "manifest.json").write_text(json.dumps(manifest | {"latency": 5}))
    status, out, err = command("schedule", tmp_path, "--json")
    assert (status, json.loads(out)) == (0, pairsmith.schedule(folder))
    assert f"today's for its options: {manifest['latency']:,} cycles, where the folder's core takes 5" in err


@pytest.mark.parametrize("damage", [{"cycles": []}, {"state": [0]}, {"states": ["busy"]}, {"cycles": [-1]}])
def test_a_damaged_schedule_is_refused(command, folder, tmp_path, damage):
    (path,) = shutil.copytree(folder, tmp_path / "copy").glob("*.schedule.json")
    schedule = json.loads(path.read_text())
    schedule["units"][0] |= damage
    path.write_text(json.dumps(schedule))
    assert f"damaged {path}: units[0]" in command("schedule", path.parent).refusal()
