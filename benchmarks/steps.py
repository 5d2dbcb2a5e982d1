"""The steps of a row, which of them a run takes, and when their earlier figures still stand."""

import hashlib
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from benchmarks.yosys_run import Limits, Sources, run_yosys

STEPS = ("simulate", "synthesise", "clock", "route")
"""`clock` is a second synthesis, for the 7-series, of a design whose area is for a Virtex-4."""

Figures = dict[str, Any]
Saves = Iterator[Figures]
"""A row's figures so far, after each step. They are recorded at once, so a later step may be cut off."""

_VERILOG_TOKEN = re.compile(r'(?P<comment>//[^\n]*|/\*.*?\*/)|"(?:\\.|[^"\\])*"|\w+|\S', re.DOTALL)
_DEFAULT_LIMITS = Limits()


@dataclass(frozen=True)
class RunOptions:
    steps: Collection[str] = STEPS
    resume: bool = False
    """Whether a step is left out if its figures still stand."""
    retry: bool = False
    """Whether Yosys runs again on a design on which it exceeded a limit."""
    limits: Limits = _DEFAULT_LIMITS

    def takes(self, step: str, *, stands: bool) -> bool:
        return step in self.steps and not (self.resume and stands)


def synthesis_steps(figures: Figures, sources: Sources, family: str, options: RunOptions) -> Saves:
    """Add the area for a family, and the period that the 7-series' netlist gives."""
    for step in ("synthesise", "clock") if family == "xc4v" else ("synthesise",):
        earlier = figures.get("yosys", {}).get(step)
        if earlier and "exceeded" in earlier:
            is_due = step in options.steps and options.retry
        else:
            is_due = options.takes(step, stands=bool(earlier))
        if is_due:
            took, found = run_yosys(sources, "xc7" if step == "clock" else family, options.limits)
            figures |= {key: value for key, value in found.items() if step != "clock" or key != "area"}
            figures["yosys"] = figures.get("yosys", {}) | {step: took}
            yield figures


def exceeded(figures: Mapping[str, Any], step: str = "synthesise") -> str:
    """What a table shows in place of a figure for which Yosys exceeded a limit, or else nothing."""
    limit = figures.get("yosys", {}).get(step, {}).get("exceeded")
    return f"over {limit}" if limit else ""


def standing(earlier: Figures, *designs: Sources) -> Figures:
    """Earlier figures stand only while the logic is the same."""
    design = digest(
        "\n".join((each.folder / name).read_text("utf-8") for each in designs for name in each.files)
    )
    return dict(earlier) if earlier.get("design") == design else {"design": design}


def digest(verilog: str) -> str:
    """Of the tokens alone, so that comments and spacing make no difference."""
    tokens = (token[0] for token in _VERILOG_TOKEN.finditer(verilog) if not token["comment"])
    return hashlib.sha256(" ".join(tokens).encode()).hexdigest()[:16]
