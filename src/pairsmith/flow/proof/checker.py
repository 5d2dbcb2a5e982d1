"""Runs SymbiYosys on the model of a layer and its rules."""

import json
import re
import shlex
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pairsmith.flow.blame import BrokenTool, blame
from pairsmith.flow.proof import built_in_abc
from pairsmith.flow.scratch import scratch_folder
from pairsmith.flow.templates import render
from pairsmith.flow.tools import find_tool, is_installed, start_tool

PATIENCE_SECONDS = 1200
"""For one run of SymbiYosys."""

_SHALLOW_CYCLES = 60
_DEEP_CYCLES = 200_000


@dataclass(frozen=True)
class Counterexample:
    rule: str
    cycle: int
    vcd: str


class Checker:
    """The labels of the `assert` and `cover` statements in `rules` are their names.

    A `deep` layer may take hundreds of cycles to reply. The solvers are slow to get there, so random
    simulation looks for its covers, and for faults before the proof begins.
    """

    def __init__(self, model: Mapping[str, Any], rules: str, deep: bool) -> None:
        self._files = {"model.json": json.dumps(model), "rules.v": rules}
        self._files["cover_as_assert.v"] = render("rules/cover_as_assert.v")
        self._deep = deep
        self.rules, self.covers = (re.findall(rf"(\w+): {kind}\b", rules) for kind in ("assert", "cover"))

    def reach(self, cover: str) -> int | None:
        """A cycle on which the cover holds in a run from power-up, if one is found."""
        engine, depth = ("sim3 -R 1 -W 4", _DEEP_CYCLES) if self._deep else ("bmc3", _SHALLOW_CYCLES)
        # ABC refuses a model without a register, which is what is left of a cover that is plainly false.
        _, log, _ = self._run(mode="bmc", engine=f"addflop; {engine}", depth=depth, cover=cover)
        return _cycle_reached(log)

    def search(self, cycles: int) -> Counterexample | None:
        """By random simulation, which proves nothing."""
        if not self._deep:
            return None
        return _counterexample(*self._run(mode="bmc", engine="sim3 -R 1 -W 16", depth=cycles, cover=None))

    def prove(self) -> Counterexample | bool:
        """True if every rule holds on every cycle of every run, and False if that stays undecided."""
        # Induction settles the rules on counters, which PDR alone does not.
        status, log, vcd = self._run(mode="prove", engine="scorr -C 100000; pdr -t", depth=None, cover=None)
        if status == "UNKNOWN":  # as PDR says when induction has left it nothing to prove
            status, log, vcd = self._run(mode="prove", engine="pdr -t", depth=None, cover=None)
        return _counterexample(status, log, vcd) or status == "PASS"

    def _run(self, **options: object) -> tuple[str, str, str]:
        """The status, the log and any trace."""
        job = render("rules/job.sby", seconds=PATIENCE_SECONDS, **options)
        with scratch_folder(self._files | {"job.sby": job}) as work:
            with start_tool([*sby_command(), "job.sby"], work) as child:
                log = child.communicate()[0].decode(errors="replace")
            status = re.search(r"DONE \((PASS|FAIL|UNKNOWN|TIMEOUT)", log)
            if not status:
                blame("SymbiYosys failed", log, child.returncode, lambda: _blame_the_tools(log))
            trace = work / "job" / "engine_0" / "trace.vcd"
            return status[1], log, trace.read_text("utf-8") if trace.exists() else ""


def sby_command() -> list[str]:
    """SymbiYosys, told where its own tools are."""
    sby = find_tool("sby")
    find_tool("yices-smt2")
    tools = {
        name.removeprefix("yosys-"): [find_tool(name)] for name in ("yosys", "yosys-smtbmc", "yosys-witness")
    }
    tools["abc"] = [sys.executable, "-P", str(Path(built_in_abc.__file__)), *tools["yosys"]]
    if is_installed("yosys-abc"):
        tools["abc"] = [find_tool("yosys-abc")]
    return [sby, *(f"--{name}={shlex.join(words)}" for name, words in tools.items())]


def _counterexample(status: str, log: str, vcd: str) -> Counterexample | None:
    if status != "FAIL":
        return None
    failure, cycle = re.search(r"failed assertion rules\.(\w+)", log), _cycle_reached(log)
    if not failure or cycle is None:
        raise BrokenTool("SymbiYosys found a fault, and then could not replay it")
    return Counterexample(failure[1], cycle, vcd)


def _cycle_reached(log: str) -> int | None:
    found = re.search(r"was asserted in frame (\d+)", log)
    return int(found[1]) if found else None


def _blame_the_tools(log: str) -> None:
    """SymbiYosys reads only what was written for it here, so the folder is not the cause."""
    cause = next((line for line in log.splitlines() if re.search("error|not found", line, re.I)), log[-300:])
    raise BrokenTool(f"SymbiYosys does not work: {' '.join(cause.split())[:300]}")
