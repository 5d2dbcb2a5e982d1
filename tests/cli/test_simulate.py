import json
import re
import shutil

import pytest

import pairsmith
from pairsmith.flow import process

pytestmark = pytest.mark.filterwarnings("ignore:edited since the build")
ICARUS = ("--sim", "icarus")


@pytest.fixture(scope="module")
def core(curve_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("core") / "with a space"
    pairsmith.build(curve_file("eta3-7p"), folder, name="toy")
    return folder


@pytest.fixture
def copy(core, tmp_path):
    return shutil.copytree(core, tmp_path / "copy")


def edit_manifest(folder, **keys):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | keys))


def wrap(folder, body="", **ports):
    """Put the core inside a module that joins `ports` to other nets, and adds `body`."""
    names = [
        "clk",
        "rst",
        "m_axis_tuser",
        *(f"{s}_axis_t{x}" for s in "sm" for x in ("data", "valid", "ready", "last")),
    ]
    connections = ", ".join(f".{name}({ports.get(name, name)})" for name in names)
    (folder / "outer.v").write_text(f"""
        module outer(input clk, rst, s_axis_tvalid, s_axis_tlast, m_axis_tready, input [15:0] s_axis_tdata,
                     output s_axis_tready, m_axis_tvalid, m_axis_tlast, output [15:0] m_axis_tdata,
                     output [2:0] m_axis_tuser);
          wire [15:0] inner;
          {body}
          toy core({connections});
        endmodule
    """)
    edit_manifest(folder, top="outer", files=[*pairsmith.read_manifest(folder).files, "outer.v"])


def test_verify_measures_the_manifests_cycles_in_verilator(command, core):
    status, out, err = command("verify", core, "--json", "--seed", 7)
    found, manifest = json.loads(out), pairsmith.read_manifest(core)
    assert (status, err, found["passed"], found["seed"], found["simulator"]) == (0, "", True, 7, "verilator")
    assert (found["latency"], found["interval"]) == (manifest.latency, manifest.interval)
    assert list(found["answers"]) == ["one at a time", "back to back", "with stalls", "after a reset"]


def test_verify_prints_a_fresh_seed_each_time(command, core):
    seeds = {re.search(r"seed (\d+)", command("verify", core, "--quick", *ICARUS).out)[1] for _ in range(2)}
    assert len(seeds) == 2


def test_a_harmless_edit_passes_with_a_warning(command, copy):
    with (copy / "toy.v").open("a") as file:
        file.write("// reviewed\n")
    wrap(copy)
    status, _, err = command("verify", copy, *ICARUS)
    assert status == 0
    assert "edited since the build" in err


def test_pair_warns_of_every_recorded_file(command, copy, known_answers):
    (copy / "toy.f").write_text("")
    (copy / "bench/toy_bench.v").unlink()
    request = " ".join(known_answers("eta3-7p")["cases"][0]["input"]).encode()
    status, _, err = command("pair", copy, "--sim", "iverilog", stdin=request)
    assert (status, err) == (0, "warning: edited since the build: bench/toy_bench.v (missing), toy.f\n")
    assert "status 1" in command("pair", copy, *ICARUS).refusal()


def test_a_failed_verify_warns_too_and_names_the_users_file(command, copy):
    with (copy / "toy.v").open("a") as file:
        file.write("module;\n")
    status, _, err = command("verify", copy, *ICARUS)
    warning, fault = err.splitlines()
    assert (status, warning) == (1, "warning: edited since the build: toy.v")
    assert f"iverilog failed: {copy / 'toy.v'}:" in fault


def test_check_takes_a_folder_and_warns_of_edits(command, core, copy, monkeypatch):
    with pytest.raises(pairsmith.InputError, match="bn254"):
        pairsmith.check_ethereum(core, "", simulator="icarus")
    (copy / "toy.f").write_text("")
    monkeypatch.setattr(
        "pairsmith.protocols.call_precompile", lambda *_: pairsmith.PrecompileResult(True, b"1")
    )
    status, _, err = command("check", "ethereum", copy, "-")
    assert (status, err) == (0, "warning: edited since the build: toy.f\n")


@pytest.mark.parametrize(
    ("body", "ports", "cause"),
    [
        ("assign m_axis_tdata = inner ^ 4;", {"m_axis_tdata": "inner"}, "differs from the reference"),
        ("assign m_axis_tuser = 0;", {"m_axis_tuser": ""}, "the status is 0"),
        ("assign m_axis_tvalid = 0;", {"m_axis_tvalid": ""}, "hangs"),
        ("assign m_axis_tlast = 0;", {"m_axis_tlast": ""}, "hangs"),
        ("assign m_axis_tvalid = 1;", {"m_axis_tvalid": ""}, "nothing asked for"),
        ("", {"m_axis_tlast": ""}, "undefined"),
        ("", {"m_axis_tready": "1'b1"}, "changed while it was stalled"),
        ("reg used = 0; always @(posedge clk) used <= 1;", {"rst": "rst && !used"}, "after a reset"),
        ("assign s_axis_tready = inner[0] | rst;", {"s_axis_tready": "inner[0]"}, "ready during reset"),
        ("assign m_axis_tdata = inner | !m_axis_tvalid;", {"m_axis_tdata": "inner"}, "tdata is not zero"),
        ("initial #100 $finish;", {}, "stopped early"),
        ("wire;", {}, "iverilog failed"),
    ],
)
def test_verify_finds_damage(command, copy, body, ports, cause):
    wrap(copy, body, **ports)
    status, out, err = command("verify", copy, "--seed", 1, "--json", *ICARUS)
    warning, fault = err.splitlines()
    assert (status, json.loads(out)["passed"]) == (1, False)
    assert warning == "warning: edited since the build: manifest.json, outer.v"
    assert cause in fault
    assert "(seed 1)" in fault


def test_on_an_edited_folder_pair_compares_with_the_reference(command, copy, known_answers):
    request = " ".join(known_answers("eta3-7p")["cases"][0]["input"]).encode()
    top = copy / "toy.v"
    top.write_text(top.read_text().replace("assign m_axis_tdata = ", "assign m_axis_tdata = 16'd4 ^ "))
    status, out, err = command("pair", copy, *ICARUS, stdin=request)
    assert (status, out) == (1, "")
    assert err.endswith("toy.v\nfault: the edited core's reply differs from the reference\n")


@pytest.mark.parametrize(
    ("port", "lapse", "cause"),
    [
        ("s_axis_tready", "rst or", "ready during reset"),
        ("m_axis_tdata", "x\"01\" when m_axis_tvalid = '0' else", "tdata is not zero"),
    ],
)
def test_verify_watches_the_idle_ports_in_vhdl_too(curve_file, tmp_path, port, lapse, cause):
    pairsmith.build(curve_file("eta2-7a"), tmp_path, hdl="vhdl", name="toy")
    top = tmp_path / "toy.vhd"
    top.write_text(re.sub(rf"  {port} <= (.*);", rf"  {port} <= {lapse} (\1);", top.read_text()))
    with pytest.raises(pairsmith.Fault, match=cause):
        pairsmith.verify(tmp_path, quick=True)


def test_verify_finds_a_multiplier_that_is_ready_in_reset(curve_file, tmp_path):
    pairsmith.multiplier(curve_file("eta2-7a"), tmp_path, name="toy")
    top = tmp_path / "toy.v"
    top.write_text(top.read_text().replace("assign in_ready = ", "assign in_ready = rst | "))
    with pytest.raises(pairsmith.Fault, match="ready during reset"):
        pairsmith.verify(tmp_path, simulator="icarus", quick=True)


def test_verify_stops_a_simulator_whose_time_stands_still(copy, monkeypatch):
    wrap(copy, "reg spin = 0; initial while (1) spin = !spin;")
    monkeypatch.setattr(process, "FROZEN_SECONDS", 0.3)
    with pytest.raises(pairsmith.Fault, match="stood still"):
        pairsmith.verify(copy, simulator="icarus", quick=True)


def test_verify_finds_a_wrong_latency_and_a_missing_file(copy):
    edit_manifest(copy, latency=pairsmith.read_manifest(copy).latency + 1)
    with pytest.raises(pairsmith.Fault, match="but the manifest says"):
        pairsmith.verify(copy, simulator="icarus", quick=True)
    (copy / "toy.v").unlink()
    with pytest.raises(pairsmith.Fault, match=r"cannot read .*toy\.v"):
        pairsmith.verify(copy, simulator="icarus")


def test_verify_finds_a_wrong_interval(copy):
    edit_manifest(copy, interval=pairsmith.read_manifest(copy).interval - 1)
    with pytest.raises(pairsmith.Fault, match=r"the interval is \d+ cycles, but the manifest says"):
        pairsmith.verify(copy, simulator="icarus", count=1)


@pytest.mark.parametrize("bus", ["stream", "axi-lite"])
def test_verilators_missing_helpers_are_refused(command, curve_file, tmp_path, monkeypatch, bus):
    pairsmith.build(curve_file("eta2-7a"), tmp_path, arch="serial", bus=bus, name="never_compiled")
    which = shutil.which
    for hidden, remedy in (("make", "install make"), ("++", "install g")):
        monkeypatch.setattr(
            shutil, "which", lambda name, end=hidden, **k: None if name.endswith(end) else which(name, **k)
        )
        refusal = command("verify", tmp_path).refusal()
        assert f"{hidden} is not installed" in refusal
        assert remedy in refusal


def test_a_simulator_that_is_missing_or_unsuited_is_refused(command, core, monkeypatch):
    assert "cannot read verilog" in command("verify", core, "--sim", "ghdl").refusal()
    monkeypatch.setenv("PATH", "")
    assert re.search("verilator is not installed.*install verilator", command("verify", core).refusal())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_pair_gives_the_known_answer(command, core, known_answers, tmp_path, encoding):
    case = known_answers("eta3-7p")["cases"][0]
    x, y, *rest = case["input"]
    text = f" {x.upper()}\r\n{y[2:]},\t{' '.join(rest)}\r\n".encode(encoding)
    (tmp_path / "request").write_bytes(text)
    for outcome in (
        command("pair", core, *ICARUS, stdin=text),
        command("pair", core, tmp_path / "request", *ICARUS),
    ):
        assert outcome.status == 0
        assert [int(line, 16) for line in outcome.out.splitlines()] == [int(x, 16) for x in case["eta"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "status 1"),
        (b"1 2 1", "status 1"),
        (b"3 0 0 0", "status 2"),
        (b"100000 0 0 0", "status 2"),
        (b"0 0 0 0", "status 3"),
        (b"1 2 -1 0", "element 3"),
        ("1 2 1 2".encode("utf-16"), "not UTF-8"),
    ],
)
def test_pair_refuses_a_bad_request(command, core, text, cause):
    assert cause in command("pair", core, *ICARUS, stdin=text).refusal()


def test_pair_refuses_a_point_that_the_core_would_not(command, curve_file, known_answers, tmp_path):
    settings = {"lanes": 2, "operands": 2, "terms": 1, "effort": 0}
    pairsmith.build(curve_file("bn-toy"), tmp_path, arch="small", checks="curve", settings=settings)
    case = next(case for case in known_answers("bn-toy")["cases"] if case.get("status") == "subgroup")
    refusal = command("pair", tmp_path, stdin=" ".join(case["input"]).encode()).refusal()
    assert "status 4: Q of pair 1 is outside its subgroup" in refusal


@pytest.mark.slow
def test_pair_names_the_status_of_the_cores_own_refusal(command, curve_file, known_answers, tmp_path):
    pairsmith.build(curve_file("bn-toy"), tmp_path, arch="small")
    case = next(case for case in known_answers("bn-toy")["cases"] if case.get("status") == "subgroup")
    refusal = command("pair", tmp_path, *ICARUS, stdin=" ".join(case["input"]).encode()).refusal()
    assert "status 4: a point is outside its subgroup" in refusal


@pytest.mark.parametrize("options", [{"hdl": "vhdl"}, {"bus": "axi-lite"}])
def test_other_languages_and_buses_verify_and_pair(curve_file, known_answers, tmp_path, options):
    pairsmith.build(curve_file("eta2-7a"), tmp_path, **options)
    simulator = "ghdl" if "hdl" in options else "icarus"
    assert sum(pairsmith.verify(tmp_path, simulator=simulator, seed=1).answers.values()) > 5
    case = known_answers("eta2-7a")["cases"][0]
    reply = pairsmith.pair(tmp_path, [int(x, 16) for x in case["input"]], simulator=simulator)
    assert reply == [int(x, 16) for x in case["eta"]]


@pytest.mark.parametrize(
    ("curve", "arch", "hdl"),
    [("eta3-7p", "karatsuba", "verilog"), ("eta2-7a", "serial", "vhdl"), ("bn-toy", "montgomery", "verilog")],
)
def test_a_multiplier_verifies_until_its_manifest_lies(command, curve_file, tmp_path, curve, arch, hdl):
    manifest = pairsmith.multiplier(curve_file(curve), tmp_path, arch=arch, hdl=hdl)
    simulator = "ghdl" if hdl == "vhdl" else "icarus"
    assert pairsmith.verify(tmp_path, simulator=simulator, seed=1).answers["products fed back"] > 100
    assert "holds a multiplier" in command("pair", tmp_path, stdin=b"1").refusal()

    lies = {"latency": manifest.latency + 1, "interval": manifest.interval + 1}
    lies |= {"factor": "0x5"} if manifest.factor else {}
    for key, value in lies.items():
        edit_manifest(tmp_path, **{key: value})
        with pytest.raises(pairsmith.Fault, match="gives" if key == "factor" else f"the {key} is"):
            pairsmith.verify(tmp_path, simulator=simulator, quick=True)
        edit_manifest(tmp_path, **{key: getattr(manifest, key)})
