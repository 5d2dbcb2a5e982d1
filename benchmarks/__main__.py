"""`python -m benchmarks [ROW ...] [--skip STEP ...]`; `make bench` runs it."""

import argparse
import fcntl
import fnmatch
import functools
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import pairsmith
from benchmarks import engines, markdown, measure, tables
from benchmarks.rows import BEUCHAT, OPERATION_SIZES, ROWS

ROOT = Path(__file__).parent.parent
RESULTS = ROOT / "benchmarks" / "results.json"
OTHERS = {
    "blst": measure.measure_blst,
    "find": measure.measure_find,
    "frobenius": measure.measure_frobenius,
    "groth16": measure.measure_groth16,
    "cost-model": measure.measure_cost_model,
    "fields": functools.partial(
        measure.measure_explore, ROOT / "docs" / "fields.png", *BEUCHAT, "--as-published"
    ),
    "explore": functools.partial(
        measure.measure_explore, ROOT / "docs" / "pareto.png", "eta2-239", "--checks", "none"
    ),
}


def record(figures: dict[str, Any]) -> None:
    """Add to the results and rewrite the pages. Several runs may do so at once, each with its own rows."""
    with RESULTS.open("r+", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        results = json.load(file) | figures
        file.seek(0)
        file.write(json.dumps(results, indent=1, sort_keys=True) + "\n")
        file.truncate()
        for (page, name), text in tables.blocks(ROWS, results).items():
            markdown.replace_block(ROOT / page, name, text)


def main() -> int:
    rows = {row.name: functools.partial(measure.measure_row, row) for row in ROWS}
    rows |= {f"ops:{arch}": functools.partial(measure.measure_operations, arch) for arch in OPERATION_SIZES}
    rows |= {name: functools.partial(engines.measure_bank, name) for name in engines.BANKS}
    rows |= {name: functools.partial(engines.measure_card, name) for name in engines.CARDS}
    names = [*rows, *OTHERS]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", epilog=f"Rows: {' '.join(names)}")
    parser.add_argument(
        "rows", nargs="*", metavar="ROW", help="a name or a pattern such as 'bn254:*'; default: all"
    )
    parser.add_argument("--skip", nargs="+", choices=measure.STEPS, default=[], help="steps to leave out")
    parser.add_argument("--tables", action="store_true", help="measure nothing; rewrite the pages")
    options = parser.parse_args()
    if options.tables:
        record({})
        return 0
    for pattern in options.rows:
        if not fnmatch.filter(names, pattern):
            parser.error(f"no row matches {pattern!r}; see --help")
    steps = set(measure.STEPS) - set(options.skip)

    failures = 0
    for name in dict.fromkeys(
        name for pattern in options.rows or "*" for name in fnmatch.filter(names, pattern)
    ):
        earlier = json.loads(RESULTS.read_text("utf-8")).get(name, {})
        try:
            figures = OTHERS[name]() if name in OTHERS else rows[name](steps, earlier)
        except (pairsmith.InputError, pairsmith.Fault, subprocess.CalledProcessError) as error:
            print(f"{name}: failed, and keeps its earlier figures: {error}", file=sys.stderr)
            failures += 1
            continue
        record({name: figures, "machine": measure.machine()})
        print(f"{name}: {json.dumps(figures)}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
