"""The designs that a sweep tries. Each is plain data, so that another process or machine can evaluate it."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from pairsmith import curves
from pairsmith.api.commands import build_command, multiplier_command
from pairsmith.api.generation import build, multiplier
from pairsmith.api.reporting import report
from pairsmith.cores import catalog, registry
from pairsmith.cores.core import Architecture, Core, Multiplier, MultiplierArchitecture, Options
from pairsmith.cores.settings import BUDGET_KEYS
from pairsmith.devices import Area
from pairsmith.devices.parts import RESOURCES
from pairsmith.errors import Notice
from pairsmith.flow.journal import Figures
from pairsmith.flow.pareto import Budget
from pairsmith.flow.scratch import scratch_folder

Grid = Sequence[Mapping[str, str]]
_UNLIMITED = Budget()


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
        """Its exact cycles, and its area and clock by the cost model. No HDL is written."""
        design: Core | Multiplier
        if self.options:
            design = catalog.design_core(curves.curve_from_keys(self.keys), self.options)
        else:
            field = curves.field_from_keys(self.keys)
            architecture = registry.multiplier_architectures()[self.arch]
            design = catalog.design_multiplier(
                field, architecture, catalog.multiplier_target(architecture, self.settings)
            )
        settings = " ".join(f"{key}={value}" for key, value in design.settings.items())
        return {
            "settings": settings,
            "latency": design.latency,
            "interval": design.interval,
            "area": "estimated",
            **asdict(design.estimate.area),
            "estimated_luts": design.estimate.area.luts,
            "period_ps": round(design.estimate.period),
        }

    def measure(self, family: str) -> Figures:
        """Its area and depth by synthesis, and for xc7 its clock."""
        with scratch_folder() as folder:
            if self.options:
                choices = {key: value for key, value in vars(self.options).items() if key != "operations"}
                # A point's budget is the sweep's own, so what it has to spare is no news to the user.
                with warnings.catch_warnings(action="ignore", category=Notice):
                    build(curves.curve_from_keys(self.keys), folder, **choices)
            else:
                multiplier(curves.field_from_keys(self.keys), folder, arch=self.arch, settings=self.settings)
            figures = report(folder, family=family).model_dump(
                include={*RESOURCES, "depth", "period_ps"}, exclude_none=True
            )
        return figures | {"area": "measured"}


def core_candidates(
    curve: curves.Curve,
    source: str,
    archs: Sequence[str],
    pairing: str | None,
    checks: str | None,
    grid: Grid = (),
    as_published: bool = False,
    budget: Budget = _UNLIMITED,
) -> list[Candidate]:
    """For each architecture the cores of the grid, or else its default and, unless as published, its offers.

    Without `archs`, all that suit the curve and the options.
    """
    known = registry.architectures()
    suited = [each for each in known.values() if each.objection(curve) is None]
    suited = [each for each in suited if each.published or not as_published] or suited
    found = []
    for arch in archs or _with_keys(suited, grid):
        default = catalog.core_options(curve, arch, pairing, checks, as_published=as_published)
        architecture = known[default.arch]
        for offered in grid or ({}, *(() if as_published else architecture.candidates(curve))):
            settings = _within(budget, architecture.budget, offered, is_given=bool(grid))
            options = catalog.core_options(curve, arch, pairing, checks, False, settings, as_published)
            command = build_command(source, options)
            found.append(Candidate(curve.keys(), options.arch, options.settings, command, options))
    return found


def multiplier_candidates(
    field: curves.Field, source: str, archs: Sequence[str], grid: Grid = (), budget: Budget = _UNLIMITED
) -> list[Candidate]:
    """The same for the multipliers of a field."""
    suited = [each for each in registry.multiplier_architectures().values() if each.objection(field) is None]
    found = []
    for arch in archs or _with_keys(suited, grid):
        architecture = registry.multiplier_architecture(field, arch)
        for offered in grid or ({}, *architecture.candidates(field)):
            limits = budget._replace(bram_kbits=None)
            target = catalog.multiplier_target(
                architecture, _within(limits, architecture.budget, offered, is_given=bool(grid))
            )
            command = multiplier_command(source, architecture.name, target)
            found.append(Candidate(field.keys(), architecture.name, target.settings, command))
    return found


def _within(budget: Budget, size: Area | None, settings: Mapping[str, str], is_given: bool) -> dict[str, str]:
    """The settings of a design that takes a budget, cut down to the sweep's. Those that the user gave stand.

    An offer of a share of the size's budget becomes that share of the sweep's, so that no point is wasted.
    """
    cut = dict(settings)
    for key, name in BUDGET_KEYS.items() if size else ():
        limit, own = getattr(budget, name), getattr(size, name)
        if limit is not None and limit < own and not (is_given and key in settings):
            cut[key] = str(min(limit, limit * int(settings.get(key, own)) // own))
    return cut


def _with_keys(suited: Sequence[Architecture | MultiplierArchitecture], grid: Grid) -> list[str]:
    """Those that have every key of the grid. If none has, the nearest, which will name the key it lacks."""
    keys = {key for settings in grid for key in settings}
    if having := [each.name for each in suited if keys <= each.settings.keys()]:
        return having
    return [min(suited, key=lambda each: (len(keys - each.settings.keys()), -len(each.settings))).name]
