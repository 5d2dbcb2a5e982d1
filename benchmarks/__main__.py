"""`python -m benchmarks [ROW ...] [--skip STEP ...] [--resume]`; `make bench` runs it."""

import argparse
import fnmatch
import hashlib
import json
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pairsmith
from benchmarks import engines, measure, multipliers, proofs, wrappers
from benchmarks.results import ROOT, ResultsFile
from benchmarks.rows import BEUCHAT, OPERATION_SIZES, ROWS
from benchmarks.steps import STEPS, Figures, RunOptions, Saves
from benchmarks.yosys_run import Limits

Measure = Callable[[RunOptions, Figures], Saves]
"""Takes the row's earlier figures."""


def _in_one_step(function: Callable[..., Figures], *arguments: object, step: str | None = None) -> Measure:
    """A row that has no design to compare. If it is all one `step`, skipping that skips the row."""

    def measure_once(options: RunOptions, _: Figures) -> Saves:
        if step is None or step in options.steps:
            yield function(*arguments)

    return measure_once


MEASURES: dict[str, Measure] = {
    **{row.name: partial(measure.measure_row, row) for row in ROWS},
    **{f"ops:{arch}": partial(measure.measure_operations, arch) for arch in OPERATION_SIZES},
    **{row.name: partial(multipliers.measure_multiplier, row) for row in multipliers.ROWS},
    **{name: partial(wrappers.measure_wrapper, name) for name in wrappers.WRAPPERS},
    wrappers.TWO_CLOCKS: wrappers.measure_two_clocks,
    **{name: partial(engines.measure_bank, name) for name in engines.BANKS},
    **{name: partial(engines.measure_card, name) for name in engines.CARDS},
    **{name: _in_one_step(proofs.measure_proof, name, step="simulate") for name in proofs.CORES},
    "blst": _in_one_step(measure.measure_blst),
    "find": _in_one_step(measure.measure_find),
    "frobenius": _in_one_step(measure.measure_frobenius),
    "groth16": _in_one_step(measure.measure_groth16, step="simulate"),
    "fields": _in_one_step(measure.measure_explore, ROOT / "docs/fields.png", *BEUCHAT, "--as-published"),
    "explore": _in_one_step(
        measure.measure_explore, ROOT / "docs/pareto.png", "eta2-239", "--checks", "none"
    ),
    "cost-model": _in_one_step(measure.measure_cost_model, step="synthesise"),
}


def source_digest() -> str:
    """Of all that a design is made from. While it is the same, a finished row need not even be built."""
    package, digest = Path(pairsmith.__file__).parent, hashlib.sha256()
    for folder in package, Path(__file__).parent:
        for path in sorted(path for path in folder.rglob("*") if path.suffix in (".py", ".jinja", ".toml")):
            digest.update(path.relative_to(folder).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


def run_row(name: str, measure_row: Measure, options: RunOptions, results: ResultsFile, source: str) -> str:
    """Take the row's steps, and record each. Gives a line for the log."""
    recorded = results.read()
    finished = recorded.get("finished", {}).get(name, {})
    steps = finished["steps"] if finished.get("source") == source else None
    if options.resume and not options.retry and steps is not None and set(options.steps) <= set(steps):
        return "is up to date"
    figures = None
    for figures in measure_row(options, recorded.get(name, {})):
        results.record({name: figures, "machine": measure.machine()})
    results.mark_finished(name, {"source": source, "steps": sorted({*options.steps, *(steps or ())})})
    return "is skipped" if figures is None else json.dumps(figures)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", epilog=f"Rows: {' '.join(MEASURES)}")
    add, limits = parser.add_argument, Limits()
    add("rows", nargs="*", metavar="ROW", help="a name or a pattern such as 'bn254:*'; default: all")
    add("--skip", nargs="+", choices=STEPS, default=[], help="steps to leave out")
    add("--resume", action="store_true", help="take only the steps whose figures are missing or stale")
    add("--retry", action="store_true", help="run Yosys again where it exceeded a limit")
    add("--minutes", type=float, default=limits.minutes, help="the limit of a Yosys run: %(default)s")
    add("--gib", type=float, default=limits.gib, help="the limit of its memory: %(default)s")
    add("--tables", action="store_true", help="measure nothing; rewrite the pages")
    return parser


def main() -> int:
    parser, results = _parser(), ResultsFile()
    given = parser.parse_args()
    if given.tables:
        results.record({})
        return 0
    for pattern in given.rows:
        if not fnmatch.filter(MEASURES, pattern):
            parser.error(f"no row matches {pattern!r}; see --help")
    if not (given.minutes > 0 and given.gib > 0):
        parser.error("--minutes and --gib must be above 0")
    steps, limits = set(STEPS) - set(given.skip), Limits(given.minutes, given.gib)
    options, source = RunOptions(steps, given.resume, given.retry, limits), source_digest()

    failures = 0
    for name in dict.fromkeys(name for each in given.rows or "*" for name in fnmatch.filter(MEASURES, each)):
        try:
            print(f"{name}: {run_row(name, MEASURES[name], options, results, source)}", flush=True)
        except (pairsmith.InputError, pairsmith.Fault, subprocess.CalledProcessError) as error:
            print(f"{name}: failed, and keeps the steps that it finished: {error}", file=sys.stderr)
            failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
