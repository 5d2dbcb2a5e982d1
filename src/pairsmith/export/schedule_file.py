"""NAME.schedule.json: what each unit of a core does on each cycle, as the compiler of its day decided."""

import base64
import bz2
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator

from pairsmith.compiler.activity import Activity, Calls, Track
from pairsmith.cores.core import BuiltOperation
from pairsmith.documents import Document, parse_json, validate
from pairsmith.errors import InputError
from pairsmith.export.headers import GENERATOR
from pairsmith.export.manifest import Cycles
from pairsmith.export.record import damaged, read_json
from pairsmith.formulas.stage import Label
from pairsmith.packets import PAIRING

LARGEST_FILE = 1 << 26


class _Track(Document):
    """Runs of cycles, without gaps from cycle 0."""

    model_config = ConfigDict(strict=True)

    name: str
    states: list[str]
    cycles: list[Cycles] = Field(min_length=1, fail_fast=True)
    """The length of each run."""
    state: list[Annotated[int, Field(ge=0)]] = Field(fail_fast=True)
    """For each run, a place in `states`."""

    @model_validator(mode="after")
    def _check_runs(self) -> Self:
        if len(self.state) != len(self.cycles) or max(self.state) >= len(self.states):
            raise ValueError("has a run without a state")
        return self

    def unpacked(self) -> Track:
        track = Track(self.name)
        for cycles, state in zip(self.cycles, self.state, strict=True):
            track.extend(track.stop + cycles, self.states[state])
        return track


class _Calls(Document):
    stage: str
    routine: str
    times: Cycles
    cycles: Cycles


class _Schedule(Document):
    latency: Cycles
    routines: _Track
    units: list[_Track] = Field(min_length=1, fail_fast=True)
    calls: list[_Calls] = Field(fail_fast=True)
    operations: dict[str, str] = Field(default_factory=dict)
    """The other operations' schedules, which loops make repetitive: JSON, in bzip2, in base64."""


def schedule_name(top: str) -> str:
    return f"{top}.schedule.json"


def schedule_text(activity: Activity, latency: int, operations: Mapping[str, BuiltOperation] = {}) -> str:
    document = {"generator": GENERATOR, **_document(activity, latency)}
    if operations:
        document["operations"] = {
            name: _compressed(_document(each.activity(), each.latency))
            for name, each in operations.items()
            if name != PAIRING
        }
    return json.dumps(document, separators=(",", ": ")) + "\n"


def read_schedule(path: Path, operation: str = PAIRING) -> tuple[Activity, int]:
    """An operation's activity, and its latency."""
    schedule = validate(_Schedule, read_json(path, LARGEST_FILE), damaged(path))
    if operation != PAIRING:
        try:
            packed = base64.b64decode(schedule.operations[operation])
            text = bz2.BZ2Decompressor().decompress(packed, LARGEST_FILE)
        except (KeyError, ValueError, OSError):
            raise InputError(f"{damaged(path)} has no schedule of {operation}") from None
        schedule = validate(_Schedule, parse_json(text, damaged(path)), damaged(path))
    units = [unit.unpacked() for unit in schedule.units]
    calls = [Calls(Label(each.stage, each.routine), each.times, each.cycles) for each in schedule.calls]
    return Activity(schedule.routines.unpacked(), units, calls), schedule.latency


def _document(activity: Activity, latency: int) -> dict[str, object]:
    tracks = {"routines": _packed(activity.routines), "units": list(map(_packed, activity.units))}
    calls = [
        {"stage": label.stage, "routine": label.routine, "times": times, "cycles": cycles}
        for label, times, cycles in activity.calls
    ]
    return {"latency": latency, "calls": calls, **tracks}


def _compressed(document: Mapping[str, object]) -> str:
    # Not zlib, whose several implementations give different bytes.
    return base64.b64encode(bz2.compress(json.dumps(document, separators=(",", ":")).encode())).decode()


def _packed(track: Track) -> dict[str, Sequence[object]]:
    places = {state: place for place, state in enumerate(track.totals())}
    return {
        "name": track.name,
        "states": list(places),
        "cycles": [span.stop - span.start for span in track.spans],
        "state": [places[span.state] for span in track.spans],
    }
