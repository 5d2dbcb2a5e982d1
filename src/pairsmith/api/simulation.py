"""Simulate an output folder."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from pairsmith.errors import Fault, InputError
from pairsmith.export.folder import notice_edits
from pairsmith.export.manifest import CoreManifest, read_manifest
from pairsmith.flow.operation_names import find_operation
from pairsmith.flow.progress import Progress, silent
from pairsmith.flow.requests import SimulatedCore, open_core
from pairsmith.flow.simulators import choose_simulator
from pairsmith.flow.verdict import Verification
from pairsmith.flow.verify_core import verify_core
from pairsmith.flow.verify_multiplier import verify_multiplier

MOST_RANDOM_REQUESTS = 10_000


def verify(
    folder: str | Path,
    *,
    simulator: str | None = None,
    seed: int | None = None,
    count: int = 3,
    quick: bool = False,
    progress: Progress = silent,
) -> Verification:
    """Simulate the files of a core or a multiplier, and compare their answers with the reference.

    `count` is the number of random pairings, and scales the cycles that each other operation's edge requests
    may take. `quick` checks valid requests and their latency, and leaves out bad ones, stalls and resets.
    Raises `Fault`, whose message ends with the seed, if the files are wrong.
    """
    manifest = read_manifest(folder)
    simulator = choose_simulator(manifest, simulator)
    if not 1 <= count <= MOST_RANDOM_REQUESTS:
        raise InputError(f"--count must be from 1 to {MOST_RANDOM_REQUESTS}, not {count}")
    seed = secrets.randbits(32) if seed is None else seed
    notice_edits(Path(folder), manifest)
    try:
        if isinstance(manifest, CoreManifest):
            return verify_core(SimulatedCore(Path(folder), manifest, simulator, progress), seed, count, quick)
        return verify_multiplier(Path(folder), manifest, simulator, seed, count, quick, progress)
    except Fault as fault:
        raise Fault(f"{fault} (seed {seed})") from None


def pair(
    folder: str | Path, elements: Sequence[int], *, simulator: str | None = None, progress: Progress = silent
) -> list[int]:
    """Compute one request on the simulated core, and return the elements of its reply.

    Raises `InputError`, naming the status, if the request is malformed or its points are invalid. On an
    edited folder the reply is compared with the reference, and a difference raises `Fault`.
    """
    return open_core(folder, simulator, progress).pair(elements)


def run(
    folder: str | Path,
    operation: str,
    elements: Sequence[int],
    *,
    simulator: str | None = None,
    progress: Progress = silent,
) -> list[int]:
    """The same for any operation of the core. One that it lacks is refused with the `--ops` that it needs."""
    core = open_core(folder, simulator, progress)
    return core.operate(find_operation(core.manifest, operation), elements)
