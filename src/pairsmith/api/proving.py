"""Prove an output folder."""

from pathlib import Path

from pairsmith.export.folder import notice_edits
from pairsmith.export.manifest import read_core_manifest
from pairsmith.flow.progress import Progress, silent
from pairsmith.flow.proof import Proof, prove_core
from pairsmith.flow.synthesis import require_verilog


def prove(folder: str | Path, *, progress: Progress = silent) -> Proof:
    """Prove that a Verilog core takes constant time, and that it keeps the rules of its bus.

    Raises `Fault` with a path from data to control, or with the file of a trace that breaks a rule.
    """
    manifest = read_core_manifest(folder)
    require_verilog(manifest)
    notice_edits(Path(folder), manifest)
    return prove_core(Path(folder), manifest, progress)
