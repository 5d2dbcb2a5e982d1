"""The designs that a sweep tries. Each is plain data, so that another process or machine can evaluate it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pairsmith import curves
from pairsmith.api.commands import build_command, multiplier_command
from pairsmith.api.generation import build, multiplier
from pairsmith.api.reporting import report
from pairsmith.cores import catalog
from pairsmith.cores.core import Architecture, Core, Multiplier, MultiplierArchitecture, Options
from pairsmith.flow.cells import RESOURCES
from pairsmith.flow.journal import Figures
from pairsmith.flow.scratch import scratch_folder

Grid = Sequence[Mapping[str, str]]


@dataclass(frozen=True)
class Candidate:
    """A pairing core or, if it has no `options`, a multiplier."""

    keys: Mapping[str, Any]
    """Of its curve or field."""
    arch: str
    settings: Mapping[str, str]
    command: str
    options: Options | None = None

    def estimate(self) -> Figures:
        """Its exact cycles, and its area by the cost model. No HDL is written."""
        design: Core | Multiplier
        if self.options:
            design = catalog.design_core(curves.curve_from_keys(self.keys), self.options)
        else:
            field = curves.field_from_keys(self.keys)
            design = catalog.multiplier_architectures()[self.arch].design(field, self.settings)
        settings = " ".join(f"{key}={value}" for key, value in design.settings.items())
        return {
            "settings": settings,
            "latency": design.latency,
            "interval": design.interval,
            "area": "estimated",
            "luts": design.area.luts,
            "estimated_luts": design.area.luts,
            "dsps": design.area.dsps,
        }

    def measure(self, family: str) -> Figures:
        """Its area and depth by synthesis."""
        with scratch_folder() as folder:
            if self.options:
                build(curves.curve_from_keys(self.keys), folder, **vars(self.options))
            else:
                multiplier(curves.field_from_keys(self.keys), folder, arch=self.arch, settings=self.settings)
            return report(folder, family=family).model_dump(include={*RESOURCES, "depth"}) | {
                "area": "measured"
            }


def core_candidates(
    curve: curves.Curve,
    source: str,
    archs: Sequence[str],
    pairing: str | None,
    checks: str | None,
    grid: Grid = (),
    as_published: bool = False,
) -> list[Candidate]:
    """For each architecture the cores of the grid, or else its default and, unless as published, its offers.

    Without `archs`, all that suit the curve and the options.
    """
    known = catalog.architectures()
    suited = [each for each in known.values() if each.objection(curve) is None]
    suited = [each for each in suited if each.published or not as_published] or suited
    found = []
    for arch in archs or _with_keys(suited, grid):
        default = catalog.core_options(curve, arch, pairing, checks, as_published=as_published)
        for settings in grid or ({}, *(() if as_published else known[default.arch].candidates(curve))):
            options = catalog.core_options(curve, arch, pairing, checks, False, settings, as_published)
            command = build_command(source, options)
            found.append(Candidate(curve.keys(), options.arch, options.settings, command, options))
    return found


def multiplier_candidates(
    field: curves.Field, source: str, archs: Sequence[str], grid: Grid = ()
) -> list[Candidate]:
    """The same for the multipliers of a field."""
    suited = [each for each in catalog.multiplier_architectures().values() if each.objection(field) is None]
    found = []
    for arch in archs or _with_keys(suited, grid):
        architecture = catalog.multiplier_architecture(field, arch)
        for offered in grid or ({}, *architecture.candidates(field)):
            settings = catalog.known_settings(architecture, offered)
            command = multiplier_command(source, architecture.name, settings)
            found.append(Candidate(field.keys(), architecture.name, settings, command))
    return found


def _with_keys(suited: Sequence[Architecture | MultiplierArchitecture], grid: Grid) -> list[str]:
    """Those that have every key of the grid. If none has, the nearest, which will name the key it lacks."""
    keys = {key for settings in grid for key in settings}
    if having := [each.name for each in suited if keys <= each.settings.keys()]:
        return having
    return [min(suited, key=lambda each: (len(keys - each.settings.keys()), -len(each.settings))).name]
