"""No rebuild destroys content that is not provably ours, even one that races another or follows a kill."""

import json
import multiprocessing
import os
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import filelock
import pytest
from folders import MANIFEST, contents

import pairsmith
from pairsmith.errors import InputError, Notice
from pairsmith.export import folder as folders
from pairsmith.export.folder import check_destination, notice_edits, write_folder

pytestmark = pytest.mark.filterwarnings("error::pairsmith.Notice")
OLD = {"x.v": "1", "x.f": "2", "old/y.v": "3"}
NEW = {"x.v": "4", "x.f": "5", "new/z.v": "6"}


@pytest.fixture
def build(curve_file, tmp_path):
    return lambda name="toy", curve="eta2-7a", **options: pairsmith.multiplier(
        curve_file(curve), tmp_path, arch="serial", name=name, **options
    )


def append(path):
    path.write_text(path.read_text() + "// mine\n")
    return path.read_text()


def test_each_edit_is_kept_under_a_name_of_its_own(build, tmp_path):
    build()
    fresh, edits = contents(tmp_path), {}
    for number in (1, 2):
        (tmp_path / "toy.v").write_text(edits.setdefault(f"toy.v.edited-{number}", f"edit {number}"))
        with pytest.warns(Notice, match=f"toy.v as toy.v.edited-{number}$"):
            build()
    build()
    assert contents(tmp_path) == fresh | edits


def test_an_edit_outlives_builds_in_the_other_language(build, tmp_path):
    build()
    mine = append(tmp_path / "toy.v")
    with pytest.warns(Notice, match="no longer needed, but left.*: toy.v$"):
        build(hdl="vhdl")
    with pytest.warns(Notice, match="toy.v as toy.v.edited-1$"):
        build()
    assert (tmp_path / "toy.v.edited-1").read_text() == mine
    assert not list(tmp_path.rglob("*.vhd"))


def test_an_edit_outlives_the_manifest(build, tmp_path):
    build()
    mine = append(tmp_path / "bench/toy_bench.v")
    (tmp_path / "manifest.json").unlink()
    with pytest.warns(Notice, match=": bench/toy_bench.v as bench/toy_bench.v.edited-1$"):
        build()
    assert (tmp_path / "bench/toy_bench.v.edited-1").read_text() == mine


def test_without_a_manifest_a_build_in_the_other_language_loses_nothing(build, tmp_path):
    build()
    (tmp_path / "manifest.json").unlink()
    before = set(contents(tmp_path).values())
    with pytest.warns(Notice, match="toy.f as toy.f.edited-1") as notices:
        build(hdl="vhdl")
    assert before <= set(contents(tmp_path).values())
    assert [notice.filename for notice in notices] == [__file__]


def test_an_edited_manifest_is_kept_and_its_digests_prove_nothing(tmp_path):
    write_folder(tmp_path / "other", MANIFEST, {"x.v": "mine"})
    write_folder(tmp_path, MANIFEST, {"x.v": "1"})
    mine = (tmp_path / "other/x.v").read_text()
    (tmp_path / "x.v").write_text(mine)
    keys = json.loads((tmp_path / "manifest.json").read_text())
    keys["written"] = pairsmith.read_manifest(tmp_path / "other").written
    (tmp_path / "manifest.json").write_text(json.dumps(keys, indent=2) + "\n")
    with pytest.warns(Notice, match="manifest.json as manifest.json.edited-1, x.v as x.v.edited-1$"):
        write_folder(tmp_path, MANIFEST, {"x.v": "2"})
    assert (tmp_path / "x.v.edited-1").read_text() == mine
    assert json.loads((tmp_path / "manifest.json.edited-1").read_text()) == keys


def test_a_manifest_that_was_only_saved_again_is_not_edited(tmp_path):
    manifest = write_folder(tmp_path, MANIFEST, OLD)
    text = json.dumps(json.loads(manifest.to_json()), indent="\t", sort_keys=True)
    (tmp_path / "manifest.json").write_text(text, "utf-8-sig", newline="\r\n")
    assert not notice_edits(tmp_path, pairsmith.read_manifest(tmp_path))
    write_folder(tmp_path, MANIFEST, NEW)
    assert contents(tmp_path).keys() == {*NEW, "new", "manifest.json"}


def test_a_build_that_removes_another_design_says_so_and_keeps_its_curve(build, tmp_path):
    first = build("first")
    saved = (tmp_path / "first.toml").read_text()
    with pytest.warns(Notice, match="removed first") as notices:
        build("second", "eta3-5m")
    assert first.command in str(notices[0].message)
    build("second", "eta3-5m", hdl="vhdl")
    assert {path.name: path.read_text() for path in tmp_path.rglob("first*")} == {"first.toml": saved}


def test_a_failure_puts_an_edited_file_back(tmp_path, monkeypatch):
    write_folder(tmp_path, MANIFEST, OLD)
    append(tmp_path / "x.v")
    before, replace = contents(tmp_path), Path.replace

    def fail_on_the_manifest(source, target):
        if source.name.startswith("new") and target.name == "manifest.json":
            raise OSError(28, "No space left on device")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", fail_on_the_manifest)
    with pytest.raises(InputError, match="No space left"):
        write_folder(tmp_path, MANIFEST, NEW)
    assert contents(tmp_path) == before


def write_and_die(folder, renames):
    replace, count = Path.replace, iter(range(renames))
    Path.replace = lambda *paths: os._exit(9) if next(count, None) is None else replace(*paths)
    write_folder(folder, MANIFEST, NEW)


def in_a_process(work, *arguments):
    with warnings.catch_warnings(action="ignore"):  # of forking beside threads
        process = multiprocessing.get_context("fork").Process(target=work, args=arguments)
        process.start()
    return process


@pytest.mark.parametrize("renames", range(8))
def test_a_killed_build_leaves_no_mixed_core_and_nothing_in_the_way(tmp_path, renames):
    folder, last = tmp_path / "killed", {"x.v": "7", "x.f": "8"}
    write_folder(folder, MANIFEST, OLD)
    process = in_a_process(write_and_die, folder, renames)
    process.join()
    assert process.exitcode == 9
    assert list(folder.glob(".pairsmith-*"))
    assert (folder / "manifest.json").exists() == (renames == 0)
    check_destination(folder)
    write_folder(folder, MANIFEST, last)
    write_folder(tmp_path / "clean", MANIFEST, last)
    assert contents(folder) == contents(tmp_path / "clean")


def test_an_edit_that_a_killed_release_moved_aside_is_recovered(tmp_path):
    write_folder(tmp_path, MANIFEST, OLD)
    (aside := tmp_path / ".pairsmith-abc").mkdir()
    mine = append(tmp_path / "x.v")
    for number, name in enumerate(("x.v", "x.f")):
        (tmp_path / name).rename(aside / f"old{number}")
    with pytest.warns(Notice, match=": .pairsmith-abc/old0 as recovered.edited-1$"):
        write_folder(tmp_path, MANIFEST, NEW)
    assert contents(tmp_path).keys() == {*NEW, "new", "manifest.json", "recovered.edited-1"}
    assert (tmp_path / "recovered.edited-1").read_text() == mine


def write_often(folder, text):
    warnings.simplefilter("error")
    for _ in range(15):
        write_folder(folder, MANIFEST, {"x.v": text, **{f"{text}{n}.v": text for n in range(10)}})


def test_builds_at_the_same_time_leave_one_whole_core(tmp_path):
    processes = [in_a_process(write_often, tmp_path, text) for text in "abc"]
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0, 0]
    manifest = pairsmith.read_manifest(tmp_path)
    assert not notice_edits(tmp_path, manifest)
    assert contents(tmp_path).keys() == {*manifest.written, "manifest.json"}


def test_a_build_gives_up_on_a_lock_that_stays_held(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "LOCK_WAIT_SECONDS", 0)
    with filelock.FileLock(tmp_path / ".pairsmith.lock"), ThreadPoolExecutor() as pool:
        with pytest.raises(InputError, match="another pairsmith command is writing"):
            pool.submit(write_folder, tmp_path, MANIFEST, NEW).result()
        assert contents(tmp_path).keys() == {".pairsmith.lock"}


def test_a_saved_program_stays_when_unneeded_and_is_kept_when_another_takes_its_name(tmp_path):
    write_folder(tmp_path, MANIFEST, OLD | {"x.program_1.py": "mine"})
    write_folder(tmp_path, MANIFEST, OLD)
    with pytest.warns(Notice, match="x.program_1.py as x.program_1.py.edited-1"):
        write_folder(tmp_path, MANIFEST, OLD | {"x.program_1.py": "another"})
    assert [path.read_text() for path in sorted(tmp_path.glob("x.program*"))] == ["another", "mine"]
