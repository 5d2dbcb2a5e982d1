"""Cores with operations, from `build --ops` to `run`, `verify` and `schedule`, on a toy curve."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from folders import contents
from listings import assert_holds, listed_words

import pairsmith

PROGRAM = Path(__file__).parents[1] / "support/toy_operations.py"
VECTORS = json.loads((Path(__file__).parents[1] / "vectors/operations/bls12-toy.json").read_text())
QUICK = {"arch": "small", "settings": {"effort": 0}, "checks": "none", "name": "toy"}
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """The curve, keys and program."""
    folder = tmp_path_factory.mktemp("inputs")
    keys = ("name", "family", "z", "b", "beta", "xi", "twist", "generators")
    (folder / "curve.toml").write_text("".join(f"{key} = {json.dumps(VECTORS[key])}\n" for key in keys))
    (folder / "setup.txt").write_text(f"0x{VECTORS['kzg_setup']}\r\n")
    (folder / "key.json").write_text(json.dumps(VECTORS["groth16_key"]))
    shutil.copy(PROGRAM, folder / "my program.py")
    return folder


def build(inputs, folder, **options):
    usual = {"ops": ["g1-sum", "G1_decompress"], "programs": [inputs / "my program.py"]}
    return pairsmith.build(inputs / "curve.toml", folder, **QUICK | usual | options)


@pytest.fixture(scope="module")
def core(inputs, tmp_path_factory):
    build(inputs, folder := tmp_path_factory.mktemp("stream"))
    return folder


@pytest.fixture(scope="module")
def bus_core(inputs, tmp_path_factory):
    build(inputs, folder := tmp_path_factory.mktemp("axi-lite"), bus="axi-lite")
    return folder


@pytest.fixture
def copy(core, tmp_path):
    return shutil.copytree(core, tmp_path / "core")


def edit_json(path, change):
    keys = json.loads(path.read_text())
    change(keys)
    path.write_text(json.dumps(keys))


def run_bench(folder):
    commands = re.search("(?s)```sh\n(.*?)```", (folder / "datasheet.md").read_text())[1]
    done = subprocess.run(["sh", "-ec", commands], cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_the_listing_has_the_words_of_the_hdl_and_a_programs_own_formulas(core, inputs):
    listing = (core / "toy.listing.txt").read_text()
    words = listed_words(listing)
    assert_holds(core / "toy_lane_0_memory.v", "constants", words.pop("data"))
    for name, listed in words.items():
        assert_holds(core / "toy_sequencer.v", name, listed)
    assert "# Operation horner, code 128\n" in listing
    assert "#   Formula: horner\n" in listing
    assert "#     Source: Granger and Scott (PKC 2010).\n" in listing
    assert not re.search(r"Formula: .*\n#(?!     \S)", listing), "a formula has no docstring"
    assert "my program" not in listing and str(inputs) not in listing


def test_the_manifest_lists_each_operation(core):
    keys = json.loads((core / "manifest.json").read_text())
    found = {name: (each["code"], each["beats"]) for name, each in keys["operations"].items()}
    assert found == {
        "pairing": (0, 6),
        "g1-sum": (1, 2),
        "g1-decompress": (5, 1),
        "horner": (128, 2),
        "is-square-of": (129, 2),
    }
    pairing = keys["operations"]["pairing"]
    assert (keys["format"], keys["latency"], keys["interval"]) == (1, pairing["latency"], pairing["interval"])


def test_the_recorded_command_builds_the_same_bytes_over_its_own_copies(command, core, copy, monkeypatch):
    monkeypatch.chdir(copy)
    status, out, err = command(*shlex.split(pairsmith.read_manifest(copy).command)[1:-1], ".")
    assert (status, err) == (0, "")
    assert re.search(r"\n *is-square-of +129 +2 ", out)
    assert contents(copy) == contents(core)
    assert (copy / "toy.program_1.py").read_text() == PROGRAM.read_text()


@pytest.mark.parametrize("folder", ["core", "bus_core"])
def test_run_gives_the_known_answers(command, folder, request):
    folder = request.getfixturevalue(folder)
    case = VECTORS["operations"]["g1-sum"][0]
    status, out, err = command("run", folder, "G1_sum", stdin=", ".join(case["input"]).encode())
    assert (status, out.split(), err) == (0, case["output"], "")
    assert pairsmith.run(folder, "horner", [10, 1, 2, 3]) == [123, 0]
    assert json.loads(command("run", folder, "is-square-of", "--json", stdin=b"9 4").out) == {
        "reply": ["0x0"]
    }
    assert (
        "the core refused the request with status 3"
        in command("run", folder, "is-square-of", stdin=b"0 0").refusal()
    )


def test_pair_is_run_pairing(core, known_answers):
    elements = [int(each, 16) for each in known_answers("bls12-toy")["cases"][0]["input"]]
    assert pairsmith.run(core, "pairing", elements) == pairsmith.pair(core, elements)


@pytest.mark.parametrize(
    ("operation", "text", "cause"),
    [
        ("g2-sum", "", "no g2-sum; build it with --ops g1-sum,g2-sum,g1-decompress"),
        ("hornr", "", "did you mean 'horner'"),
        ("g1-sum", "", "status 1: the request has 0 elements"),
        ("g1-sum", "1 2 3", "status 1: the request has 3 elements, and needs 2 for each point"),
        ("g1-sum", "1 1", "status 3"),
        ("g1-sum", "1 y", "element 2 of the request is not a hex number"),
        ("g1-decompress", "1", "status 2: point lacks the flag"),
        ("horner", "1 " + "f" * 5000, "status 2"),
    ],
    ids=lambda text: text[:12],
)
def test_run_refuses(command, core, operation, text, cause):
    assert cause in command("run", core, operation, stdin=text.encode()).refusal()


def test_a_released_core_is_told_what_it_lacks(command):
    released = Path(__file__).parents[1] / "released/0.1.0"
    assert "build it with --ops g1-msm" in command("run", released / "axi-lite", "g1-msm").refusal()
    assert "none for eta2-7a can" in command("run", released / "stream", "g1-msm").refusal()
    assert "holds a multiplier" in command("run", released / "hybrid-multiplier", "g1-msm").refusal()


@pytest.mark.parametrize("folder", ["core", "bus_core"])
def test_verify_covers_every_operation(folder, request):
    passed = pairsmith.verify(request.getfixturevalue(folder), seed=1, count=1)
    assert list(passed.operations) == ["pairing", "g1-sum", "g1-decompress", "horner", "is-square-of"]
    assert min(passed.operations.values()) > 5
    if folder == "core":
        assert (passed.answers["mixed, with stalls"], passed.answers["mixed, after a reset"]) == (10, 2)


def later(key, *place):
    def change(keys):
        listed = keys["operations"]["g1-sum"]
        if place:
            listed[key][place[0]] += 1
        else:
            listed[key] += 1

    return change


@pytest.mark.parametrize(
    ("file", "change", "complaint"),
    [
        ("manifest.json", later("latency"), "g1-sum, random: the latency is"),
        ("manifest.json", later("latencies", 1), "g1-sum, random, 2 groups: the latency is"),
        ("manifest.json", later("code"), "g1-sum, random.*: the status is 5, not 0"),
        (
            "toy.answers.json",
            lambda keys: keys["operations"]["horner"][0].update(reply=["0x0", "0x0"]),
            "horner, example 1: the reply differs from the saved answer",
        ),
        ("toy.answers.json", lambda keys: keys["operations"].pop("horner"), "no saved answer for horner"),
    ],
)
@pytest.mark.filterwarnings("ignore:edited since the build")
def test_verify_finds_a_difference(copy, file, change, complaint):
    edit_json(copy / file, change)
    with pytest.raises(pairsmith.Fault, match=complaint):
        pairsmith.verify(copy, seed=1, count=1, quick=True)


@pytest.mark.filterwarnings("ignore:edited since the build")
def test_verify_finds_a_wrong_interval(copy):
    edit_json(copy / "manifest.json", later("interval"))
    with pytest.raises(pairsmith.Fault, match=r"g1-sum, random: the interval is"):
        pairsmith.verify(copy, seed=1, count=4)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (
            "return toy_end_verdict(&transfer, holds);\n}\n\nsize_t",
            "toy_error error = toy_end_verdict(&transfer, holds); *holds ^= 1; return error;\n}\n\nsize_t",
            "disagrees with the operation's own",
        ),
        (
            "device, TOY_OP_G1_SUM,",
            "device, TOY_OP_G1_DECOMPRESS,",
            "g1-sum, random: the status",
        ),
        (
            "toy_begin(&transfer, device, code, reply ? count : 0);",
            "toy_begin(&transfer, device, code, ++count);",
            "any code",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:edited since the build")
def test_verify_calls_each_function_of_the_driver(bus_core, old, new, complaint, tmp_path):
    driver = shutil.copytree(bus_core, tmp_path / "core") / "driver/toy_driver.c"
    assert old in driver.read_text()
    driver.write_text(driver.read_text().replace(old, new))
    with pytest.raises(pairsmith.Fault, match=complaint):
        pairsmith.verify(tmp_path / "core", seed=1, count=1, quick=True)


def test_no_command_runs_the_folders_program(command, copy, tmp_path):
    (copy / "toy.program_1.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert command("verify", copy, "--quick", "--count", 1).status == 0
    status, out, err = command("run", copy, "is-square-of", stdin=b"9 3")
    assert (status, out, "reply is unchecked" in err) == (0, "0x1\n", True)
    assert command("schedule", copy, "--operation", "horner").status == 0
    (copy / "toy.schedule.json").unlink()
    assert "toy.schedule.json is missing" in command("schedule", copy).refusal()
    (copy / "toy.answers.json").unlink()
    status, _, err = command("verify", copy, "--quick")
    assert (status, "toy.answers.json is missing" in err) == (1, True)
    assert not (tmp_path / "ran").exists()


def test_schedule_shows_each_operation(command, core, copy, tmp_path):
    for name, entry in pairsmith.read_manifest(core).operations.items():
        found = pairsmith.schedule(core, operation=name)
        assert sum(routine.cycles for routine in found.routines) == entry.latency
        assert min(routine.cycles for routine in found.routines) > 0
        assert {sum(unit.values()) for unit in found.values()} == {entry.latency}
    assert command("schedule", core, "--operation", "g1-sum", "-o", tmp_path / "sum.svg").status == 0
    assert "--ops" in command("schedule", core, "--operation", "g2-sum").refusal()
    edit_json(copy / "toy.schedule.json", lambda keys: keys["operations"].update(horner="AAAA"))
    assert "has no schedule of horner" in command("schedule", copy, "--operation", "horner").refusal()


def test_list_shows_which_presets_can_have_each(command):
    listed = json.loads(command("list", "--json").out)["operations"]
    assert {"bn254", "bls12-381"} <= set(listed["g1-msm"]["curves"])
    assert not {"bn254", "eta3-97"} & set(listed["bls-verify"]["curves"])
    assert re.search(r"\n *kzg-verify +13 +Whether .* bls12-381", command("list").out)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("curve.toml --ops g1-summ", "did you mean 'g1-sum'"),
        ("curve.toml --ops ,", "--ops needs names"),
        ("bn254 --ops bls-verify", "three spare bits"),
        ("eta3-97 --ops all", "--ops does not apply to eta3-97"),
        ("eta3-97 --groth16-key key.json", "--groth16-key does not apply"),
        ("bn258 --arch hmm --ops g1-sum", "hmm"),
        ("curve.toml --ops kzg-verify", "needs --kzg-setup"),
        ("curve.toml --ops g1-sum --kzg-setup setup.txt", "--kzg-setup is for kzg-verify"),
        ("curve.toml --groth16-key key.json", "--groth16-key is for groth16-verify"),
        ("bn254 --ops all --groth16-key key.json", "'key.json'"),
        ("curve.toml --program absent.py", "cannot read 'absent.py'"),
        ("curve.toml --program large.py", "'large.py' is larger than 1 MiB"),
        ("curve.toml --program - --kzg-setup -", "only one file can be standard input"),
        ("curve.toml --program 'my program.py' --program 'my program.py'", "horner is taken"),
        ("curve.toml --program branch.py", "branch.py:5: "),
    ],
)
def test_build_refuses_before_it_designs(command, inputs, copy, core, arguments, cause, monkeypatch):
    monkeypatch.chdir(inputs)
    monkeypatch.setattr("pairsmith.cores.catalog.design_core", None)
    Path("large.py").write_text("#" * (1 << 20) + "\n")
    Path("branch.py").write_text(
        "from pairsmith.language import Fp, operation\n\n"
        "@operation\ndef f(x: Fp) -> Fp:\n    return x if x.is_zero() else -x\n"
    )
    assert cause in command("build", *shlex.split(arguments), "-o", copy).refusal()
    assert contents(copy) == contents(core)


@slow
def test_keys_are_saved_and_outlive_a_build_without_them(inputs, tmp_path):
    keys = {"kzg_setup": inputs / "setup.txt", "groth16_key": str(inputs / "key.json")}
    manifest = build(inputs, tmp_path, ops="kzg-verify, groth16-verify", bus="axi-lite", **keys)
    first = contents(tmp_path)
    for name in ("kzg-verify", "groth16-verify"):
        case = VECTORS["operations"][name][0]
        assert pairsmith.run(tmp_path, name, [int(each, 16) for each in case["input"]]) == [1]
    assert build(inputs, tmp_path, ops=[], programs=[]).operations is None
    assert not (tmp_path / "toy.answers.json").exists()
    words = [sys.executable, "-m", *shlex.split(manifest.command)[:-1], "."]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert contents(tmp_path) == first


@slow
def test_what_a_program_prints_stays_out_of_the_json(command, inputs, tmp_path):
    text = PROGRAM.read_bytes() + b"print('hello')"
    options = ["--arch", "small", "--set", "effort=0", "--program", "-", "--json", "-o", tmp_path]
    status, out, err = command("build", inputs / "curve.toml", *options, stdin=text)
    assert (status, list(json.loads(out)["operations"]), err) == (
        0,
        ["pairing", "horner", "is-square-of"],
        "hello\n",
    )


@slow
@pytest.mark.parametrize("hdl", ["verilog", "vhdl"])
@pytest.mark.parametrize("bus", ["stream", "axi-lite"])
def test_the_bench_has_a_case_for_each_operation(inputs, hdl, bus, tmp_path):
    manifest = build(inputs, tmp_path, hdl=hdl, bus=bus)
    (bench,) = (tmp_path / "bench").iterdir()
    text = bench.read_text()
    assert set(re.findall(r"choose\((\d+)\)", text)) == {"0", "1", "2", "5", "128", "129"}
    status, output = run_bench(tmp_path)
    assert (status, "PASS" in output, "arning" in output) == (0, True, False), output
    if hdl == "vhdl":
        assert ("s_axis_tuser" in (tmp_path / "vivado/toy_wrapper.vhd").read_text()) == (bus == "stream")
        assert set(pairsmith.verify(tmp_path, seed=1, count=1, quick=True).operations) == set(
            manifest.operations
        )
    bench.write_text(text.replace("choose(2)", "choose(1)"))
    status, output = run_bench(tmp_path)
    assert (status != 0, "is wrong" in output) == (True, True)


@slow
@pytest.mark.parametrize("arch", ["small", "large"])
def test_verify_of_all_operations(inputs, arch, tmp_path):
    keys = {"kzg_setup": inputs / "setup.txt", "groth16_key": inputs / "key.json"}
    build(inputs, tmp_path, ops="all", arch=arch, checks="full", **keys)
    assert len(pairsmith.verify(tmp_path, seed=1, count=16).operations) == 17


@slow
def test_report_times_each_operation(command, core):
    status, out, _ = command("report", core)
    assert status == 0
    assert re.search(r"\n *horner +[\d,]+ +[\d.]+ µs", out)
