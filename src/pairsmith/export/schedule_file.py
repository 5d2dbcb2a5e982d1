"""NAME.schedule.json: what each unit of a core does on each cycle, as the compiler of its day decided."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator

from pairsmith.compiler.activity import Activity, Calls, Track
from pairsmith.documents import Document, validate
from pairsmith.export.headers import GENERATOR
from pairsmith.export.manifest import Cycles
from pairsmith.export.record import damaged, read_json
from pairsmith.formulas.stage import Label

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


def schedule_name(top: str) -> str:
    return f"{top}.schedule.json"


def schedule_text(activity: Activity, latency: int) -> str:
    tracks = {"routines": _packed(activity.routines), "units": list(map(_packed, activity.units))}
    calls = [{**label._asdict(), "times": times, "cycles": cycles} for label, times, cycles in activity.calls]
    document = {"generator": GENERATOR, "latency": latency, "calls": calls, **tracks}
    return json.dumps(document, separators=(",", ": ")) + "\n"


def read_schedule(path: Path) -> tuple[Activity, int]:
    """The activity, and the core's latency."""
    schedule = validate(_Schedule, read_json(path, LARGEST_FILE), damaged(path))
    units = [unit.unpacked() for unit in schedule.units]
    calls = [Calls(Label(each.stage, each.routine), each.times, each.cycles) for each in schedule.calls]
    return Activity(schedule.routines.unpacked(), units, calls), schedule.latency


def _packed(track: Track) -> dict[str, Sequence[object]]:
    places = {state: place for place, state in enumerate(track.totals())}
    return {
        "name": track.name,
        "states": list(places),
        "cycles": [span.stop - span.start for span in track.spans],
        "state": [places[span.state] for span in track.spans],
    }
