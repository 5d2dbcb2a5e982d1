"""Synthesise a folder with Yosys: flat, and without pads or clock buffers."""

import json
from collections.abc import Iterable
from pathlib import Path

from pairsmith.devices import XC7
from pairsmith.errors import InputError
from pairsmith.export.headers import GENERATOR
from pairsmith.export.manifest import Manifest
from pairsmith.flow.blame import Probe, no_probe, probing
from pairsmith.flow.cache import cached, read_sources
from pairsmith.flow.netlist import Netlist, Synthesis, analyse
from pairsmith.flow.scratch import scratch_folder
from pairsmith.flow.templates import render
from pairsmith.flow.timing import Timing, estimate_timing
from pairsmith.flow.tools import run_tool, tool_version

_XILINX = "-flatten -noiopad -noclkbuf"
FAMILIES = {
    # A Virtex-4 slice has two LUT4s; wider functions, built with its multiplexers, would waste them.
    "xc4v": f"synth_xilinx -family xc4v {_XILINX} -nowidelut",
    "xc6v": f"synth_xilinx -family xc6v {_XILINX}",
    "xc7": f"synth_xilinx -family xc7 {_XILINX}",
    "xcup": f"synth_xilinx -family xcup {_XILINX}",
    "ecp5": "synth_ecp5",
}
NETLIST = "netlist.json"


def yosys_version() -> str:
    return " ".join(tool_version(("yosys", "-V")).split()[:2])


def require_verilog(manifest: Manifest) -> None:
    if manifest.language != "verilog":
        raise InputError(f"Yosys cannot read {manifest.language}; build the same design with --hdl verilog")


def synthesise(folder: Path, manifest: Manifest, family: str) -> tuple[Synthesis, Timing | None]:
    """The size and depth of the files on disk, and for xc7 their clock. All are cached by content."""
    entry = synthesised(folder, manifest, family)
    timing = Timing.model_validate_json((entry / "clock.json").read_text()) if family == XC7.name else None
    return Synthesis.model_validate_json((entry / "figures.json").read_text()), timing


def synthesised(folder: Path, manifest: Manifest, family: str) -> Path:
    """The cache entry with the figures and, for ECP5, the netlist that nextpnr takes."""
    require_verilog(manifest)
    sources = read_sources(folder, manifest.files)
    script = _script(sources, manifest.top, family)

    def run(work: Path) -> None:
        run_yosys(script, work, lambda: _probe(family))
        netlist = Netlist(json.loads((work / NETLIST).read_text())["modules"][manifest.top], family)
        (work / "figures.json").write_text(analyse(netlist).model_dump_json())
        if family == XC7.name:
            (work / "clock.json").write_text(estimate_timing(netlist).model_dump_json())
        if family != "ecp5":
            (work / NETLIST).unlink()

    return cached(f"{GENERATOR} {yosys_version()} {XC7.delays} {script}", sources, run)


def synthesise_probe(work: Path, family: str) -> None:
    """Put the netlist of a small design that is known to be good into a folder."""
    (work / "counter.v").write_text(render("counter.v"))
    run_yosys(_script(["counter.v"], "counter", family), work, no_probe)


def _probe(family: str) -> None:
    with scratch_folder() as work, probing("yosys"):
        synthesise_probe(work, family)


def _script(sources: Iterable[str], top: str, family: str) -> str:
    return (
        f"read_verilog {' '.join(sources)}; {FAMILIES[family]} -top {top};"
        f" delete t:$scopeinfo; write_json {NETLIST}"
    )


def run_yosys(script: str, work: Path, probe: Probe) -> None:
    (work / "synthesis.ys").write_text(script)
    run_tool(["yosys", "-q", "-s", "synthesis.ys"], work, probe)
