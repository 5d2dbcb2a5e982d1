import json
import shlex
import subprocess
import sys

import pairsmith


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_build_warns_once_of_a_broken_curve_and_prints_json(command, curve_file, tmp_path):
    status, out, err = command("build", curve_file("eta2-7a"), "-o", tmp_path, "--json")
    assert (status, err.count("\n")) == (0, 1)
    assert "broken" in err
    assert "y² + y = x³ + x + " in (tmp_path / "datasheet.md").read_text()
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    del manifest["written"], manifest["seal"]
    assert json.loads(out) == manifest
    assert (manifest["format"], manifest["data_bits"], manifest["pairing"]) == (1, 8, "eta")


def test_the_recorded_command_gives_the_same_bytes_in_another_process(command, curve_file, tmp_path):
    first, second = tmp_path / "first", tmp_path / "a second"
    options = ["--arch", "Serial", "--set", "DIGIT = 2", "--pairing", "tate", "--name", "Mine"]
    assert command("build", curve_file("eta2-7a"), "-o", first, *options).status == 0
    manifest = pairsmith.read_manifest(first)
    assert manifest.settings["digit"] == "2"
    words = shlex.split(manifest.command)[:-1]
    subprocess.run([sys.executable, "-m", *words, second], cwd=first, check=True, capture_output=True)
    assert contents(first) == contents(second)
    assert not any(str(tmp_path).encode() in content for content in contents(first).values())
    for name in manifest.files:
        assert manifest.command in (first / name).read_text()[:600]


def test_a_refused_rebuild_leaves_the_folder_as_it_was(command, curve_file, tmp_path):
    arguments = ["multiplier", curve_file("eta3-7p"), "--arch", "serial", "-o", tmp_path]
    assert command(*arguments).status == 0
    before = contents(tmp_path)
    command(*arguments, "--set", "digit=1000000").refusal()
    assert contents(tmp_path) == before


def test_a_rebuild_names_the_edited_files_that_it_keeps(command, curve_file, tmp_path):
    arguments = ["multiplier", curve_file("eta2-7a"), "--arch", "serial", "--name", "toy", "-o", tmp_path]
    assert command(*arguments).err == ""
    (tmp_path / "toy.v").write_text("mine")
    (tmp_path / "toy.f").unlink()
    assert command(*arguments).err == "warning: kept, as it may hold your edits: toy.v as toy.v.edited-1\n"
    assert command(*arguments).err == ""


def test_a_budget_is_not_shown_as_area_and_a_field_needs_no_name(command, tmp_path):
    out = command("multiplier", "-", "-o", tmp_path, "--set", "dsps=9", stdin=b"p = 65521").out
    datasheet = (tmp_path / "datasheet.md").read_text()
    for text in (out, datasheet):
        (line,) = (line for line in text.splitlines() if "dsps=9" in line and "--set" not in line)
        assert "budget" in line.lower()
        assert "Estimated" in text
    assert "field field" not in datasheet


def test_a_curve_comes_from_standard_input(command, curve_file, tmp_path):
    assert command("multiplier", "-", "-o", tmp_path, stdin=curve_file("eta2-7a").read_bytes()).status == 0
    assert pairsmith.read_manifest(tmp_path).operand_bits == 7


def test_two_cores_with_different_names_compile_together(curve_file, tmp_path):
    sources = []
    for name, curve in (("left", "eta2-7a"), ("right", "eta2-7b")):
        manifest = pairsmith.build(curve_file(curve), tmp_path / name, name=name)
        sources += [tmp_path / name / file for file in manifest.files]
    done = subprocess.run(["iverilog", "-g2005", "-o", tmp_path / "both", *sources], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_an_overflow_in_the_compiler_is_one_line(command, curve_file, tmp_path, monkeypatch):
    def overflow(*_):
        raise OverflowError("a sum overflows")

    monkeypatch.setattr("pairsmith.compiler.routines.keep_in_range", overflow)
    refusal = command("build", curve_file("eta2-7a"), "--arch", "serial", "-o", tmp_path).refusal()
    assert "--arch serial cannot hold the values of eta2-7a: a sum overflows" in refusal


def test_a_whole_process_prints_nothing_but_its_own_warning(curve_file, tmp_path):
    words = [sys.executable, "-m", "pairsmith", "build", curve_file("eta2-7a"), "-o", tmp_path]
    (line,) = subprocess.run(words, check=True, capture_output=True, text=True).stderr.splitlines()
    assert line.startswith("warning: eta2-7a")
