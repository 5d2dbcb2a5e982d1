"""Every architecture by name, and the checks that match a user's choices to a curve or a field."""

import functools
import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from pairsmith.cores.core import Architecture, Core, Multiplier, MultiplierArchitecture, Options
from pairsmith.cores.engine_count import design_engines, read_cores
from pairsmith.cores.engines import side_by_side
from pairsmith.cores.settings import means
from pairsmith.cores.spare_room import spare_room
from pairsmith.cores.target import Target
from pairsmith.curves import Curve, Field, PolynomialField
from pairsmith.devices import PARTS, Part, find_part
from pairsmith.errors import InputError, one_of, plain
from pairsmith.status import HIGHEST_STATUS

if TYPE_CHECKING:
    from pairsmith.language import Operation

PAIRINGS = ("eta", "tate", "optimal-ate", "ate", "r-ate")
CHECKS = tuple(HIGHEST_STATUS)

Settings = Mapping[str, str | int]
AnyArchitecture = TypeVar("AnyArchitecture", Architecture, MultiplierArchitecture)


def architectures() -> dict[str, Architecture]:
    """The ways to build a pairing core."""
    return _discover("pairsmith.cores.architectures")


def multiplier_architectures() -> dict[str, MultiplierArchitecture]:
    """The ways to build a multiplier alone."""
    return _discover("pairsmith.cores.multipliers")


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
    if arch is None:
        arch = "karatsuba" if supersingular else "medium" if device is None else _size_for(find_part(device))
    elsewhere = dict.fromkeys(multiplier_architectures(), "a multiplier, for `pairsmith multiplier`")
    chosen = _suited(architectures(), arch, curve.name, lambda each: each.objection(curve), elsewhere)
    given = known_settings(chosen, settings or {})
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
    return Target(settings=known_settings(architecture, settings or {}), device=_part_name(device), mhz=mhz)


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


def _size_for(part: Part) -> str:
    """The largest size of which the part holds at least half, or else the smallest."""
    sizes = sorted(
        (each.budget.luts, each.name, each.budget) for each in architectures().values() if each.budget
    )
    twice = part.capacity + part.capacity
    return [sizes[0][1], *(name for _, name, budget in sizes if not budget.excess(twice))][-1]


def multiplier_architecture(field: Field, arch: str | None = None) -> MultiplierArchitecture:
    """The named architecture, or the field's default, if it suits the field."""
    if arch is None:
        arch = "karatsuba" if isinstance(field, PolynomialField) else "montgomery"
    elsewhere = dict.fromkeys(architectures(), "a pairing core, for `pairsmith build`")
    return _suited(
        multiplier_architectures(), arch, field.name, lambda each: each.objection(field), elsewhere
    )


def known_settings(architecture: Architecture | MultiplierArchitecture, given: Settings) -> dict[str, str]:
    """The `--set` pairs as sorted text, under the architecture's own spelling of each key."""
    if given and not architecture.settings:
        raise InputError(f"--arch {architecture.name} has no --set keys")
    known = {one_of("--set key", key, architecture.settings): str(value) for key, value in given.items()}
    if len(known) < len(given):
        raise InputError(f"a --set key is given twice among {', '.join(map(plain, given))}")
    return {key: " ".join(value.split()) for key, value in sorted(known.items())}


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


@functools.cache
def _discover(package: str) -> dict[str, Any]:
    modules = pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")
    found = (getattr(importlib.import_module(module.name), "ARCHITECTURES", ()) for module in modules)
    return {architecture.name: architecture for group in found for architecture in group}


def _suited(
    known: Mapping[str, AnyArchitecture],
    name: str,
    subject: str,
    objection: Callable[[AnyArchitecture], str | None],
    elsewhere: Mapping[str, str],
) -> AnyArchitecture:
    """The named architecture, if it has no objection. `elsewhere` says what the other command's names are."""
    if plain(name) in elsewhere.keys() - known.keys():
        name, reason = plain(name), f"it is {elsewhere[plain(name)]}"
    else:
        name = one_of("--arch", name, known)
        reason = objection(known[name]) or ""
    if reason:
        others = ", ".join(each.name for each in known.values() if objection(each) is None)
        advice = f"these do: {others}" if others else "no architecture does"
        raise InputError(f"--arch {name} does not suit {subject}: {reason.rstrip('.')}; {advice}")
    return known[name]


def _applicable(
    option: str, given: str | None, values: tuple[str, ...], allowed: tuple[str, ...], curve: Curve
) -> str:
    """The value that was given, if the curve allows it. The first allowed one is the default."""
    if given is None:
        return allowed[0]
    if (value := plain(given)) in values and value not in allowed:
        raise InputError(f"{option} {value} does not apply to {curve.name}; choose from {', '.join(allowed)}")
    return one_of(option, given, allowed)
