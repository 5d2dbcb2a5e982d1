"""The time that `pairsmith prove` takes on full-size cores."""

import tempfile
from typing import Any

from benchmarks.markdown import table
from benchmarks.stopwatch import run_command
from pairsmith.flow.synthesis import yosys_version

CORES = {
    "prove:medium": "bls12-381 --arch medium --bus axi-lite",
    "prove:large": "bls12-381 --arch large --ops bls-verify --cores 2 --bus dma",
    "prove:eta": "eta3-97",
}


def measure_proof(name: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as core:
        run_command("build", *CORES[name].split(), "-o", core)
        return run_command("prove", core) | {"tool": yosys_version()}


def blocks(results: dict[str, Any]) -> dict[tuple[str, str], str]:
    rows = [
        {
            "`pairsmith build`": f"`{arguments}`",
            "Seconds to prove": f"{results[name]['seconds']:,.0f}",
            "Peak memory, MiB": f"{results[name]['mib']:,}",
            "Tool": results[name]["tool"],
        }
        for name, arguments in CORES.items()
        if name in results
    ]
    if not rows:
        return {}
    method = "These are from `make bench ROWS=\"'prove:*'\"`, on [the benchmarks' machine](performance.md)."
    return {("docs/security.md", "proofs"): f"{table(rows, rows[0])}\n\n{method}"}
