"""A folder built with `--bus-mhz`: its constraints, and all that must give it a second clock."""

import json
import re
import shutil
import subprocess
import sys
from fnmatch import fnmatchcase

import pytest
from tool_output import without_statistics

import pairsmith
from pairsmith.flow.tools import run_tool

slow = pytest.mark.slow
LANGUAGES = ["verilog", "vhdl"]
BUSES = ["axi-lite", pytest.param("dma", marks=slow)]


@pytest.fixture(scope="module")
def build(curve_file, tmp_path_factory):
    folders = {}

    def build(hdl="verilog", bus="axi-lite", mhz=150, bus_mhz=62.5):
        if (key := (hdl, bus, mhz, bus_mhz)) not in folders:
            folders[key] = tmp_path_factory.mktemp("core")
            curve = pairsmith.load_curve(curve_file("eta2-7a"))
            pairsmith.build(curve, folders[key], hdl=hdl, bus=bus, mhz=mhz, bus_mhz=bus_mhz, name="toy")
        return folders[key]

    return build


def run(*words, cwd):
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return without_statistics(done.stdout + done.stderr)


def constraints(file):
    """The words of each command, with a search for cells as its pattern."""
    search = r"\[get_cells -hierarchical -filter \{IS_SEQUENTIAL && NAME =~ (\S+)\}\]|\[get_ports (\w+)\]"
    lines = re.sub(search, r"\1\2", file.read_text()).splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


def paths_between_clocks(folder, work):
    """From a flat netlist: each register that reads one of the other clock, as Vivado would name the two."""
    script = f"read_verilog {' '.join(pairsmith.read_manifest(folder).files)}; hierarchy -top toy; proc;"
    script += " rename -wire -suffix _reg t:$dff; flatten; opt_clean; write_json flat.json"
    run_tool(["yosys", "-q", "-p", script], shutil.copytree(folder, work, dirs_exist_ok=True))
    cells = json.loads((work / "flat.json").read_text())["modules"]["toy"]["cells"]

    def nets(name, direction):
        ports = cells[name]["connections"].items()
        return [n for port, bits in ports if cells[name]["port_directions"][port] == direction for n in bits]

    drivers = {net: name for name in cells for net in nets(name, "output")}
    clocks = {name: c["connections"]["CLK"] for name, c in cells.items() if c["type"] == "$dff"}
    paths = set()
    for end in clocks:
        seen, pending = set(), [end]
        while pending:
            sources = {drivers[net] for net in nets(pending.pop(), "input") if net in drivers} - seen
            seen |= sources
            pending += [source for source in sources if source not in clocks]
        paths |= {(start, end) for start in seen if clocks.get(start, clocks[end]) != clocks[end]}
    return {tuple(re.sub(r"\[.*?\]", "", name).replace(".", "/") for name in path) for path in paths}


@pytest.mark.parametrize("bus", BUSES)
def test_the_constraints_name_every_path_between_the_clocks_and_no_other(build, bus, tmp_path):
    folder = build(bus=bus)
    bus_clock, core_clock, *limits = constraints(folder / "toy.xdc")
    assert bus_clock == ["create_clock", "-name", "clk", "-period", "16.000", "clk"]
    assert core_clock == ["create_clock", "-name", "core_clk", "-period", "6.667", "core_clk"]
    assert limits == constraints(folder / "vivado/toy_crossing.xdc")
    paths = paths_between_clocks(folder, tmp_path)
    for *command, start, to, end, delay in limits:
        assert (*command, to, delay) == ("set_max_delay", "-datapath_only", "-from", "-to", "6.667")
        covered = {path for path in paths if fnmatchcase(path[0], start) and fnmatchcase(path[1], end)}
        assert len(covered) == 1, (start, end)
        paths -= covered
    assert not paths


def test_the_vhdl_has_the_same_names_and_marks(build):
    texts = {}
    for hdl in LANGUAGES:
        texts[hdl] = "".join((build(hdl) / f).read_text() for f in pairsmith.read_manifest(build(hdl)).files)
    for *_, start, _, end, _ in constraints(build("vhdl") / "vivado/toy_crossing.xdc"):
        for *labels, register in (name.strip("*").removesuffix("_reg").split("/") for name in (start, end)):
            assert all(f"\n  {label} : entity" in texts["vhdl"] for label in labels)
            assert f"\n  signal {register} :" in texts["vhdl"]
    stages = re.findall(r"\n  reg (stage\d);", texts["verilog"])
    assert len(stages) >= 8
    assert re.findall(r'ASYNC_REG = "TRUE" \*\)\n.*\n  reg (\w+)', texts["verilog"]) == stages
    assert re.findall(r'ASYNC_REG of (\w+) : signal is "TRUE"', texts["vhdl"]) == stages
    for top in (build() / "toy.v", build("vhdl") / "vivado/toy_wrapper.vhd"):
        assert '"ASSOCIATED_RESET core_rst"' in top.read_text()


@pytest.mark.parametrize("hdl", LANGUAGES)
@pytest.mark.parametrize("bus", BUSES)
@pytest.mark.parametrize(
    "clocks", [{}, pytest.param({"mhz": 7, "bus_mhz": 250}, marks=slow)], ids=["fast", "slow"]
)
def test_the_datasheets_commands(build, hdl, bus, clocks):
    folder = build(hdl, bus, **clocks)
    commands = re.search("(?s)```sh\n(.*?)```", (folder / "datasheet.md").read_text())[1]
    assert run("sh", "-ec", commands, cwd=folder) == "PASS\n"


@pytest.mark.parametrize(
    ("hdl", "simulator"),
    [
        ("verilog", "icarus"),
        pytest.param("vhdl", "ghdl", marks=slow),
        pytest.param("verilog", "verilator", marks=slow),
    ],
)
@pytest.mark.parametrize("bus", BUSES)
@pytest.mark.parametrize(
    "clocks", [{}, pytest.param({"mhz": 2, "bus_mhz": 250}, marks=slow)], ids=["fast", "slow"]
)
def test_verify(build, hdl, simulator, bus, clocks):
    pairsmith.verify(build(hdl, bus, **clocks), simulator=simulator, count=2, quick=True, seed=1)


def test_the_driver_polls_for_as_long_as_a_slow_core_needs(build, tmp_path):
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "toy_driver.h"\nstatic unsigned long polls;\n'
        "static uint32_t get(void *c, uint32_t at) { polls++; return 0; }\n"
        "static void put(void *c, uint32_t at, uint32_t word) {}\n"
        "int main(void) { toy_device device = {get, put}; toy_pair pair = {0}; toy_reply reply;\n"
        '    toy_pairing(&device, &pair, &reply); printf("%lu", polls); }\n'
    )

    def polls(folder):
        run("cc", f"-I{folder}/driver", "main.c", folder / "driver/toy_driver.c", cwd=tmp_path)
        return int(run("./a.out", cwd=tmp_path))

    assert polls(build(bus_mhz=1000)) == 7 * polls(build())


@slow
@pytest.mark.parametrize("hdl", LANGUAGES)
def test_fusesoc(build, hdl, tmp_path):
    (tmp_path / "fusesoc.conf").write_text("[main]\ncache_root = cache\n")
    (tmp_path / "system.core").write_text(
        "CAPI=2:\nname: ::system:1\nfilesets: {rtl: {depend: ['pairsmith:generated:toy']}}\n"
        "targets: {default: {filesets: [rtl], toplevel: toy, tools: {vivado: {part: xc7a35tcsg324-1}}}}\n"
    )
    fusesoc = [sys.executable, "-m", "fusesoc.main", "--config", "fusesoc.conf"]
    fusesoc += ["--cores-root", build(hdl), "--cores-root", ".", "run"]
    assert "\nPASS\n" in run(*fusesoc, "--target", "sim", "pairsmith:generated:toy", cwd=tmp_path)
    run(*fusesoc, "--tool", "vivado", "--setup", "::system", cwd=tmp_path)
    project = next(tmp_path.rglob("system_1.tcl")).read_text()
    assert re.findall(r"read_xdc .*/(\w+\.xdc)", project) == ["toy_crossing.xdc"]


@slow
def test_report_tells_the_clocks_apart(build):
    estimated = pairsmith.report(build())
    assert all("u_crossing" in path.end for path in estimated.slowest)
    assert estimated.bus_mhz not in (None, estimated.mhz)
    routed = pairsmith.report(build(), route="LFE5U-25F").routed
    assert routed.bus_mhz not in (None, routed.mhz)


@pytest.mark.parametrize("mhz", ["0", "1001", "nan"])
def test_a_bus_clock_that_no_fpga_has_is_refused(command, mhz, tmp_path):
    outcome = command("build", "bn254", "--bus", "axi-lite", "--bus-mhz", mhz, "-o", tmp_path)
    assert "--bus-mhz must be a number from 1 to 1000" in outcome.refusal()
