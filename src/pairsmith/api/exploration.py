"""Sweep the design points of curves or fields."""

import importlib.util
import os
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from pairsmith import curves
from pairsmith.api.candidates import Candidate, core_candidates, multiplier_candidates
from pairsmith.api.sweep_folder import JOURNAL, TABLE, SweepFolder
from pairsmith.api.sweep_grid import Lists, grid, refuse_useless_values
from pairsmith.api.sweep_pictures import pictures, title_of
from pairsmith.api.sweep_subjects import Source, load_subjects, modelled_family
from pairsmith.api.sweeping import Sweep
from pairsmith.errors import InputError, one_of
from pairsmith.export.figures import FORMATS
from pairsmith.flow import pareto
from pairsmith.flow.journal import Journal, open_executor
from pairsmith.flow.pareto import Point
from pairsmith.flow.progress import Progress, silent
from pairsmith.flow.synthesis import FAMILIES
from pairsmith.flow.tools import find_tool


class Exploration(BaseModel):
    """What a sweep found, and the files that it wrote."""

    family: str
    points: list[Point]
    """Curve by curve, the fastest first."""
    best: Point | None
    """The fastest within the budget, if any is."""
    best_by_curve: dict[str, Point | None]
    table: Path
    plot: Path | None
    """None without the extra `plots`."""
    fields_plot: Path | None
    """The comparison of several curves. None for one, too."""


def explore(
    curve: Source | Sequence[Source],
    folder: str | Path,
    *,
    archs: Sequence[str] = (),
    settings: Lists | None = None,
    pairing: str | None = None,
    checks: str | None = None,
    as_published: bool = False,
    multipliers: bool = False,
    max_luts: int | None = None,
    max_dsps: int | None = None,
    max_bram: int | None = None,
    synthesise: int = 4,
    family: str | None = None,
    plot: str = "png",
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Exploration:
    """Estimate every design point, synthesise the most promising, and write a table and plots.

    `curve` may be a list. `settings` has a list of values for each `--set` key, and the points are then all
    their combinations. Designs that take a budget are given the three limits. `synthesise` is how many of
    each curve's; 0 only estimates. With `multipliers`, or a loaded field, the points are field multipliers.
    A second call on the same folder goes on from where the first stopped. The work runs in new processes,
    so a script must call this under `if __name__ == "__main__":`.
    """
    limits = {
        "max-luts": (max_luts, 1),
        "max-dsps": (max_dsps, 0),
        "max-bram": (max_bram, 0),
        "synthesise": (synthesise, 0),
        "jobs": (jobs, 1),
    }
    for option, (given, least) in limits.items():
        if given is not None and given < least:
            raise InputError(f"--{option} must be at least {least}, not {given}")
    # A string is a sequence too, of letters.
    subjects = load_subjects([curve] if isinstance(curve, Source) else curve, multipliers)
    archs = [archs] if isinstance(archs, str) else archs
    image_format, modelled = one_of("--plot", plot, FORMATS), modelled_family(subjects)
    output, chosen = SweepFolder(Path(folder), subjects, image_format), grid(settings or {})
    budget = pareto.Budget(max_luts, max_dsps, max_bram)
    candidates: list[Candidate] = []
    for subject, source in zip(subjects, output.sources, strict=True):
        if not isinstance(subject, curves.Field):
            candidates += core_candidates(
                subject, source, archs, pairing, checks, chosen, as_published, budget
            )
        elif pairing or checks or as_published:
            raise InputError("--pairing, --checks and --as-published do not apply to multipliers")
        else:
            candidates += multiplier_candidates(subject, source, archs, chosen, budget)
    family = one_of("--family", family or modelled, FAMILIES)
    if family != modelled and not synthesise:
        raise InputError(
            f"the estimates for {subjects[0].name} are for {modelled}; --family {family} needs synthesis"
        )
    if synthesise and cluster is None:
        find_tool("yosys")
    output.check()

    processes = min(jobs or os.cpu_count() or 1, len(candidates))
    with open_executor(processes, cluster) as executor, output.locked():
        sweep = Sweep(Journal(output.path / JOURNAL), executor, candidates, family, progress)
        sweep.estimate()
        if chosen:
            refuse_useless_values(sweep.tried())
        sweep.measure_within(synthesise, budget, trusts_estimates=family == modelled)
        points = [point for name in sweep.curves for point in sweep.ranked(name, family == modelled)]
        drawn = {}
        if importlib.util.find_spec("matplotlib"):
            title = title_of(subjects, candidates[0].options)
            drawn = dict(
                zip(output.plots, pictures(subjects, points, title, family, image_format), strict=True)
            )
        table = pareto.table(points).encode("utf-8", "surrogateescape")  # a path need not be UTF-8
        output.write({TABLE: table, **drawn})

    fitting = [point for point in points if point.fits(budget)]
    paths = (output.path / name for name in drawn)
    return Exploration(
        family=family,
        points=points,
        best=min(fitting, key=pareto.by_speed, default=None),
        best_by_curve={name: next((p for p in fitting if p.curve == name), None) for name in sweep.curves},
        table=output.path / TABLE,
        plot=next(paths, None),
        fields_plot=next(paths, None),
    )
