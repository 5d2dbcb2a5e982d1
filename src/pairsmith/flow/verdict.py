"""What `verify` reports when it finds no fault."""

from pydantic import BaseModel

from pairsmith.errors import Fault, notify
from pairsmith.export.headers import FIRST_RELEASE
from pairsmith.export.manifest import Manifest


class Verification(BaseModel):
    """The record of a passed check. A failed one raises `Fault` instead."""

    top: str
    simulator: str
    seed: int
    answers: dict[str, int]
    """For each scenario, how many replies or products were compared with the reference."""
    latency: int | None = None
    """Measured, and equal to the manifest's. None behind a bus, where the driver decides the timing."""
    interval: int | None = None
    """The same, with requests back to back, unless that scenario was left out."""
    operations: dict[str, int] = {}
    """On a core with operations, how many different requests each was given."""
    left_out: int = 0
    """The operations' edge requests that would have taken too long. A higher `count` takes more."""


def judge_lapses(manifest: Manifest, lapses: set[str]) -> None:
    """Fail a design whose idle ports misbehave, unless its version never promised better."""
    if not lapses:
        return
    found = ", and ".join(sorted(lapses))
    if manifest.generator != FIRST_RELEASE:
        raise Fault(found)
    notify(f"{found}, as {FIRST_RELEASE} wrote it: build it again")
