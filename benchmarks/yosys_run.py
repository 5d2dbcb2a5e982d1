"""One run of Yosys, in a process of its own, so that its time and memory can be measured and limited."""

import contextlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import psutil

import pairsmith
from pairsmith.export.manifest import MultiplierManifest
from pairsmith.flow.children import child_process
from pairsmith.flow.synthesis import synthesise, yosys_version

_POLL_SECONDS = 0.25
_ANSWER = "answer.json"


class Limits(NamedTuple):
    minutes: float = 60
    gib: float = 10
    """Resident memory. Two runs at once then fit a machine of 24 GiB."""


class Sources(NamedTuple):
    """Verilog files in a folder that the benchmark made, and may write in."""

    folder: Path
    top: str
    files: Sequence[str]

    @classmethod
    def of(cls, folder: Path) -> "Sources":
        manifest = pairsmith.read_manifest(folder)
        return cls(folder, manifest.top, manifest.files)

    @property
    def work(self) -> Path:
        """For Yosys's files, and a cache that begins empty, so that a run's time is its own."""
        return self.folder.with_name(f"{self.folder.name}-yosys")


def run_yosys(sources: Sources, family: str, limits: Limits) -> tuple[dict[str, Any], dict[str, Any]]:
    """What the run took, and the `area` and `period_ps` that it gave. Past a limit it gives neither."""
    work = sources.work
    work.mkdir(exist_ok=True)
    command = [sys.executable, "-P", __file__, family, str(sources.folder), sources.top, *sources.files]
    environment = {**os.environ, "PAIRSMITH_CACHE": str(work), "TMPDIR": str(work)}
    start, peak, exceeded, log = time.monotonic(), 0, None, None
    with child_process(command, work, environment) as child:
        while log is None and not exceeded:
            peak = max(peak, _resident_bytes(child.pid))
            if peak > limits.gib * 2**30:
                exceeded = f"{limits.gib:g} GiB"
            elif time.monotonic() - start > limits.minutes * 60:
                exceeded = f"{limits.minutes:g} min"
            else:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    log, _ = child.communicate(timeout=_POLL_SECONDS)
    took = {"family": family, "seconds": round(time.monotonic() - start, 1), "mib": round(peak / 2**20)}
    if log is None:
        return took | {"exceeded": exceeded}, {}
    if child.returncode:
        last_line = log.decode(errors="replace").strip().rpartition("\n")[2]
        raise pairsmith.Fault(last_line or f"the synthesis ended with status {child.returncode}")
    return took, json.loads((work / _ANSWER).read_text())


def _resident_bytes(pid: int) -> int:
    """Of a process and all that it has started, such as ABC."""
    total = 0
    with contextlib.suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
    return total


def _main(family: str, folder: str, top: str, *files: str) -> None:
    """The flow of `pairsmith report`. A wrapper alone has no manifest, so it gets the keys that are read."""
    manifest = MultiplierManifest.model_construct(language="verilog", top=top, files=list(files))
    figures, clock = synthesise(Path(folder), manifest, family)
    area = figures.model_dump(include={"luts", "ffs", "dsps", "bram_kbits"})
    answer = {"area": area | {"family": family, "tool": yosys_version()}}
    if clock:
        answer |= clock.model_dump(include={"period_ps", "bus_period_ps"}, exclude_none=True)
    Path(_ANSWER).write_text(json.dumps(answer))


if __name__ == "__main__":
    _main(*sys.argv[1:])
