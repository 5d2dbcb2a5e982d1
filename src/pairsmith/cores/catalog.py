"""From a user's choices to a design: check them against the curve or the field, and build what they ask."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from pairsmith.cores.core import Architecture, Core, Multiplier, MultiplierArchitecture, Options
from pairsmith.cores.engine_count import design_engines, read_cores
from pairsmith.cores.engines import side_by_side
from pairsmith.cores.registry import architectures, core_architecture
from pairsmith.cores.settings import known_settings, means
from pairsmith.cores.spare_room import spare_room
from pairsmith.cores.target import Target
from pairsmith.curves import Curve, Field
from pairsmith.devices import PARTS, find_part
from pairsmith.errors import InputError, one_of, plain
from pairsmith.status import HIGHEST_STATUS

if TYPE_CHECKING:
    from pairsmith.language import Operation

PAIRINGS = ("eta", "tate", "optimal-ate", "ate", "r-ate")
CHECKS = tuple(HIGHEST_STATUS)

Settings = Mapping[str, str | int]


def core_options(
    curve: Curve,
    arch: str | None = None,
    pairing: str | None = None,
    checks: str | None = None,
    exact: bool = False,
    settings: Settings | None = None,
    as_published: bool = False,
    device: str | None = None,
    mhz: float | None = None,
    wipe: bool = True,
    operations: Mapping[int, "Operation"] = {},
    cores: int | str = 1,
) -> Options:
    """Check the choices of `build` against a curve, and fill in those left out."""
    supersingular = curve.family == "supersingular"
    chosen = core_architecture(curve, arch, device)
    given = known_settings(chosen.name, chosen.settings, settings or {})
    if operations and not chosen.takes_operations:
        able = ", ".join(name for name, each in architectures().items() if each.takes_operations)
        raise InputError(
            f"--arch {chosen.name} cannot have --ops or --program: its words cannot hold scalars;"
            f" these can: {able}"
        )
    if as_published:
        _check_published(curve, chosen, given)
    # The first is the default. The papers' ηT cores check nothing.
    levels = ("none", "curve") if as_published else ("curve", "none")
    allowed_checks = levels if supersingular else ("full", "curve", "none")
    if exact and supersingular:
        raise InputError(f"--exact does not apply to {curve.name}, whose final exponent is always exact")
    if supersingular and not wipe:
        raise InputError(f"--no-wipe does not apply to {curve.name}: only BN and BLS12 cores wipe")
    return Options(
        arch=chosen.name,
        pairing=_applicable("--pairing", pairing, PAIRINGS, curve.pairings, curve),
        checks=_applicable("--checks", checks, CHECKS, allowed_checks, curve),
        exact=exact,
        settings=given,
        as_published=as_published,
        device=_part_name(device),
        mhz=mhz,
        wipe=wipe,
        operations=operations,
        cores=read_cores(cores, device),
    )


def design_core(curve: Curve, options: Options, tell: Callable[[str], None] = lambda _: None) -> Core:
    """`tell` is given a line if the user's budget has much to spare."""
    architecture = architectures()[options.arch]
    if options.as_published and architecture.published:
        options = replace(options, settings={**options.settings, **architecture.published(curve)})
    engine, count = design_engines(architecture, curve, options)
    core = side_by_side(engine, count)
    core.estimate.check(options)
    if news := spare_room(engine, options, architecture.budget):
        tell(news)
    return core


def multiplier_target(
    architecture: MultiplierArchitecture,
    settings: Settings | None,
    device: str | None = None,
    mhz: float | None = None,
) -> Target:
    known = known_settings(architecture.name, architecture.settings, settings or {})
    return Target(settings=known, device=_part_name(device), mhz=mhz)


def design_multiplier(field: Field, architecture: MultiplierArchitecture, target: Target) -> Multiplier:
    multiplier = architecture.design(field, target)
    multiplier.estimate.check(target)
    return multiplier


def _part_name(device: str | None) -> str | None:
    """The shortest spelling that means the same."""
    if device is None:
        return None
    part = find_part(device)
    return part.name if part == PARTS[part.name] else part.code


def _check_published(curve: Curve, architecture: Architecture, given: Mapping[str, str]) -> None:
    if architecture.published is None:
        others = [
            name for name, each in architectures().items() if each.published and each.objection(curve) is None
        ]
        if not others:
            raise InputError(
                f"--as-published does not apply to {curve.name}: no paper's architecture suits it"
            )
        raise InputError(
            f"--as-published does not apply to --arch {architecture.name}, as no paper built such a core;"
            f" choose --arch from {', '.join(others)}"
        )
    for key, value in architecture.published(curve).items():
        if key in given and not means(given, key, value):
            raise InputError(
                f"--set {key}={given[key][:40]} contradicts --as-published, which has {key}={value}"
            )


def _applicable(
    option: str, given: str | None, values: tuple[str, ...], allowed: tuple[str, ...], curve: Curve
) -> str:
    """The value that was given, if the curve allows it. The first allowed one is the default."""
    if given is None:
        return allowed[0]
    if (value := plain(given)) in values and value not in allowed:
        raise InputError(f"{option} {value} does not apply to {curve.name}; choose from {', '.join(allowed)}")
    return one_of(option, given, allowed)
