"""Place and route a folder on a Lattice ECP5 with nextpnr, out of context."""

import json
import re
from pathlib import Path

from pydantic import BaseModel

from pairsmith.devices import ECP5, PARTS, Area, Part, find_part
from pairsmith.devices.parts import RESOURCES
from pairsmith.errors import Fault, InputError
from pairsmith.export.clocks import two_clocks
from pairsmith.export.manifest import Manifest
from pairsmith.flow.blame import probing
from pairsmith.flow.cache import cached
from pairsmith.flow.netlist import Usage
from pairsmith.flow.scratch import scratch_folder
from pairsmith.flow.synthesis import NETLIST, synthesise_probe, synthesised
from pairsmith.flow.tools import run_tool, tool_version

_TARGET_MHZ = 200
"""What the placer aims for. Missing it is no failure: the clock that it reaches is the result."""


class Routing(BaseModel):
    part: str
    tool: str
    mhz: float
    latency_us: float
    interval_us: float
    bus_mhz: float | None = None
    """If the core has a clock of its own, which is then `mhz`."""


def parse_part(text: str) -> Part:
    """A part that nextpnr can route."""
    if (part := find_part(text)).family is not ECP5:
        parts = ", ".join(name for name, each in PARTS.items() if each.family is ECP5)
        raise InputError(
            f"no open router serves {part.name}; choose from {parts}, with -6, -7 or -8 for the speed grade"
        )
    return part


def graded(part: Part) -> str:
    """Its name and speed grade, such as LFE5U-85F-6. The package is of no account out of context."""
    return f"{part.name}-{part.code.split('-')[2][0]}"


def check_fit(top: str, usage: Usage, part: Part) -> None:
    if excess := Area(**usage.model_dump(include=set(RESOURCES))).excess_text(part.capacity):
        raise InputError(f"{top} does not fit {graded(part)}: it needs {excess}")


def route(folder: Path, manifest: Manifest, part: Part) -> Routing:
    """The clock that nextpnr reaches with its first seed. The result is cached by the netlist's content."""
    from pairsmith.flow.floorplan import with_floorplan  # SciPy is slow to load, and only routing needs it

    _, size, grade = graded(part).split("-")
    command = ["nextpnr-ecp5", f"--{size.replace('F', 'k')}", "--speed", grade, "--package", "CABGA381"]
    command += ["--out-of-context", "--freq", str(_TARGET_MHZ), "--timing-allow-fail", "--seed", "1"]
    command += ["--json", NETLIST, "--report", "timing.json", "--log", "nextpnr.log"]

    def run(work: Path) -> None:
        try:
            run_tool(command, work)
        except Fault:
            _check_packed_fit(manifest.top, work / "nextpnr.log", part)
            _probe(command)
            raise
        (work / NETLIST).unlink()

    version = tool_version(("nextpnr-ecp5", "--version"))
    netlist = with_floorplan(
        (synthesised(folder, manifest, "ecp5") / NETLIST).read_text(), manifest.top, part
    )
    entry = cached(" ".join([version, *command]), {NETLIST: netlist}, run)
    timing = json.loads((entry / "timing.json").read_text())
    if not timing["fmax"]:
        raise InputError(
            f"{manifest.top} has no path from one register to another, so it has no routed clock"
        )
    reached = {name: clock["achieved"] for name, clock in timing["fmax"].items()}
    of_core = [reached.pop(name) for name in list(reached) if two_clocks(manifest) and "core_clk" in name]
    mhz = min(of_core or reached.values())
    number = re.search(r"\d+\.\d+[\w.-]*", version)
    return Routing(
        part=graded(part),
        tool=f"nextpnr {number[0]}" if number else "nextpnr",
        mhz=round(mhz, 1),
        latency_us=round(manifest.latency / mhz, 3),
        interval_us=round(manifest.interval / mhz, 3),
        bus_mhz=round(min(reached.values()), 1) if of_core else None,
    )


def _check_packed_fit(top: str, log: Path, part: Part) -> None:
    """Packing adds cells, so a design close to the limit passes `check_fit` and fails in nextpnr."""
    for cell, used, limit in re.findall(
        r"(\w+): +(\d+)/ *(\d+) +\d+%", log.read_text() if log.exists() else ""
    ):
        if int(used) > int(limit):
            needs = f"{int(used):,} {cell} of {int(limit):,}"
            raise InputError(f"{top} does not fit {graded(part)}: it needs {needs}") from None


def _probe(command: list[str]) -> None:
    with scratch_folder() as work, probing("nextpnr-ecp5"):
        synthesise_probe(work, "ecp5")
        run_tool(command, work)
