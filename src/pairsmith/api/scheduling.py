"""Where the cycles of a written core go: by routine, and by what each unit does."""

from importlib.util import find_spec
from pathlib import Path

from pydantic import BaseModel

from pairsmith.compiler.activity import STREAM, Activity
from pairsmith.cores import catalog
from pairsmith.errors import InputError, notify, one_of
from pairsmith.export import picture as pictures
from pairsmith.export.figures import FORMATS
from pairsmith.export.folder import notice_edits
from pairsmith.export.manifest import CoreManifest, read_manifest
from pairsmith.export.schedule_file import read_schedule, schedule_name
from pairsmith.extras import install_hint
from pairsmith.flow.operation_names import find_operation
from pairsmith.flow.progress import Progress, silent
from pairsmith.formulas.stage import PACKETS
from pairsmith.packets import PAIRING


class Routine(BaseModel):
    """All the calls that one stage of an operation makes of one routine."""

    stage: str
    name: str
    calls: int
    cycles: int


class Schedule(dict[str, dict[str, int]]):
    """For each unit, the cycles of one request on which it is `busy`, and those that wait, by what for."""

    routines: list[Routine]
    """Stage by stage. Their cycles add up to the latency."""


def schedule(
    folder: str | Path,
    picture: str | Path | None = None,
    *,
    cycles: range | None = None,
    operation: str = PAIRING,
    progress: Progress = silent,
) -> Schedule:
    """The cycles of an operation's shortest request, for each unit and for each routine.

    With `picture`, a .png, .svg or .pdf file, it draws them too, with `cycles` close up.
    """
    manifest = read_manifest(folder)
    if not isinstance(manifest, CoreManifest):
        raise InputError(f"{folder} holds a multiplier, which has no schedule")
    operation = find_operation(manifest, operation)
    if cycles is not None and picture is None:
        raise InputError("--cycles chooses what the picture shows, so it needs -o FILE")
    if picture is not None:
        image_format = one_of("picture format", Path(picture).suffix[1:], FORMATS)
        if find_spec("matplotlib") is None:
            raise InputError(f"the picture needs Matplotlib; {install_hint('plots')}")
    saved = Path(folder, schedule_name(manifest.top))
    notice_edits(Path(folder), manifest)
    if saved.is_file():
        activity, latency = read_schedule(saved, operation)
    elif manifest.operations:  # scheduling it again could mean running a program
        raise InputError(f"{saved} is missing; the manifest's command writes it again")
    else:
        activity, latency = _schedule_again(manifest, progress)
    for unit in activity.units:  # the reply has some registers still to pass
        unit.extend(latency, STREAM)
    if cycles is not None and not 0 <= cycles.start < min(cycles.stop, latency):
        raise InputError(f"the cycles to show must start from 0 to {latency - 1}, and end later")
    if picture is not None:
        progress("Drawing", None)
        subject = manifest.top if operation == PAIRING else f"{operation} on {manifest.top}"
        title = f"{subject}: {manifest.arch}, {latency:,} cycles"
        image = pictures.draw(activity, title, cycles or pictures.close_up(activity), image_format)
        try:
            Path(picture).write_bytes(image)
        except OSError as error:
            raise InputError(f"cannot write {picture}: {error.strerror}") from None
    result = Schedule({unit.name: unit.totals() for unit in activity.units})
    result.routines = _routines(activity, latency)
    return result


def _routines(activity: Activity, latency: int) -> list[Routine]:
    routines = [
        Routine(stage=label.stage, name=label.routine, calls=times, cycles=cycles)
        for label, times, cycles in activity.calls
    ]
    rest = latency - sum(routine.cycles for routine in routines)
    routines.append(Routine(stage=PACKETS, name="beats and pipeline registers", calls=1, cycles=rest))
    stages = [*dict.fromkeys(routine.stage for routine in routines if routine.stage != PACKETS), PACKETS]
    return sorted(routines, key=lambda routine: stages.index(routine.stage))


def _schedule_again(manifest: CoreManifest, progress: Progress) -> tuple[Activity, int]:
    progress("Scheduling the core again", None)
    curve = manifest.load_curve()
    choices = manifest.model_dump(
        include={"arch", "pairing", "checks", "exact", "settings", "as_published", "device"}
    )
    options = catalog.core_options(
        curve, **choices, mhz=None if "depth" in manifest.settings else manifest.mhz
    )
    core = catalog.design_core(curve, options)
    notify(
        f"the folder has no schedule, so this is today's for its options: {core.latency:,} cycles,"
        f" where the folder's core takes {manifest.latency:,}"
    )
    return core.activity(), core.latency
