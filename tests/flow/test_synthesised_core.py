"""What synthesis makes of a core still computes. It packs registers into DSPs, which no other test sees."""

import re

import pytest

import pairsmith
from pairsmith.flow.synthesis import FAMILIES
from pairsmith.flow.tools import run_tool

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def synthesised(curve_file, tmp_path_factory):
    """A folder, with the netlist of `report`'s script and Yosys's own models of its cells.

    Those models have no block RAM, so the memories are left as arrays.
    """
    folder = tmp_path_factory.mktemp("synthesised")
    manifest = pairsmith.build(curve_file("bn-toy"), folder, arch="small", name="toy")
    synthesise = f"{FAMILIES['xc7']} -top toy"
    script = [
        f"read_verilog {' '.join(manifest.files)}",
        f"{synthesise} -run :map_memory",
        f"{synthesise} -run fine:",
        "splitnets",  # or Verilator takes each long wire for a loop
        "opt_clean -purge",
        "write_verilog -noattr netlist.v",
        "write_file cells.v +/xilinx/cells_sim.v",
    ]
    run_tool(["yosys", "-q", "-p", "; ".join(script)], folder)
    return folder


def run_bench(folder, netlist):
    (folder / "tried.v").write_text(netlist)
    options = ["--binary", "-O1", "-Wno-fatal", "-Wno-lint", "-Wno-style", "--top-module", "toy_bench"]
    options += ["-MAKEFLAGS", "OPT_FAST=-O0"]  # compiling takes far longer than running
    run_tool(["verilator", *options, "bench/toy_bench.v", "tried.v", "cells.v", "-o", "bench"], folder)
    return run_tool([str(folder / "obj_dir" / "bench")], folder)


def test_the_netlist_passes_the_folders_bench(synthesised):
    netlist = (synthesised / "netlist.v").read_text()
    assert netlist.count("DSP48E1 #(") >= 4
    assert re.search(r"\.MREG\(\w+'s?[dh]1\)", netlist), "no register was packed into a DSP"
    assert " * " not in netlist
    assert "PASS" in run_bench(synthesised, netlist)


def test_the_bench_notices_a_dsp_that_lacks_a_register(synthesised):
    netlist = re.sub(r"\.PREG\(\w+'s?[dh]1\)", ".PREG(0)", (synthesised / "netlist.v").read_text(), count=1)
    with pytest.raises(pairsmith.Fault, match="bench failed"):
        run_bench(synthesised, netlist)
