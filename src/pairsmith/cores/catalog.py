"""Every architecture by name, and the checks that match a user's choices to a curve or a field."""

import contextlib
import functools
import importlib
import pkgutil
import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from pairsmith.cores.core import MOST_ENGINES, Architecture, Core, Multiplier, MultiplierArchitecture, Options
from pairsmith.cores.engines import side_by_side
from pairsmith.cores.filling import Room
from pairsmith.cores.settings import means
from pairsmith.cores.spare_room import spare_room
from pairsmith.cores.target import Target
from pairsmith.curves import Curve, Field, PolynomialField
from pairsmith.devices import PARTS, Part, find_part, in_luts_of
from pairsmith.errors import InputError, one_of, plain
from pairsmith.status import HIGHEST_STATUS

if TYPE_CHECKING:
    from pairsmith.language import Operation

PAIRINGS = ("eta", "tate", "optimal-ate", "ate", "r-ate")
CHECKS = tuple(HIGHEST_STATUS)

Settings = Mapping[str, str | int]
AnyArchitecture = TypeVar("AnyArchitecture", Architecture, MultiplierArchitecture)
AnyDesign = TypeVar("AnyDesign", Core, Multiplier)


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
        cores=_engines(cores, device),
    )


def design_core(curve: Curve, options: Options, tell: Callable[[str], None] = lambda _: None) -> Core:
    """`tell` is given a line if the user's budget has much to spare."""
    architecture = architectures()[options.arch]
    if options.as_published and architecture.published:
        options = replace(options, settings={**options.settings, **architecture.published(curve)})
    part, count = options.part, options.cores or 1
    if part and count > 1:
        engine = _one_of_several(architecture, curve, options, part, count)
    else:
        engine = _engine(architecture, curve, options)
    if part and options.cores is None:
        room = Room.for_engines_like(engine, part)
        count = max(room.holds(room.area_of(engine)), 1)
    core = _met(side_by_side(engine, count), options)
    if news := spare_room(engine, options, architecture.budget):
        tell(news)
    return core


def _engine(architecture: Architecture, curve: Curve, options: Options) -> Core:
    try:
        return architecture.design(curve, options)
    except OverflowError as error:  # from the compiler's range analysis
        raise InputError(f"--arch {options.arch} cannot hold the values of {curve.name}: {error}") from None


def _one_of_several(
    architecture: Architecture, curve: Curve, options: Options, part: Part, count: int
) -> Core:
    """An engine of which the part holds `count`. A size shrinks to its share, and no other engine does."""
    if architecture.budget is None:
        engine = _met(_engine(architecture, curve, options), options)
        room = Room.for_engines_like(engine, part, to_the_brim=True)
        if (most := max(room.holds(room.area_of(engine)), 1)) >= count:
            return engine
    else:
        with contextlib.suppress(InputError):
            return _engine(architecture, curve, options)
        most = _most_that_fit(architecture, curve, options, count)
    raise InputError(f"--cores {count} does not fit {part.name}; the most that would is --cores {most}")


def _most_that_fit(architecture: Architecture, curve: Curve, options: Options, too_many: int) -> int:
    """If a lone core is refused too, the cause is not their number, and that refusal is raised."""
    hasty = replace(options, settings={"effort": "0", **options.settings})

    def is_refused(count: int) -> bool:
        try:
            _engine(architecture, curve, replace(hasty, cores=count))
        except InputError:
            if count == 1:
                raise
            return True
        return False

    return bisect_left(range(1, too_many), True, key=is_refused)


def multiplier_target(
    architecture: MultiplierArchitecture,
    settings: Settings | None,
    device: str | None = None,
    mhz: float | None = None,
) -> Target:
    return Target(settings=known_settings(architecture, settings or {}), device=_part_name(device), mhz=mhz)


def design_multiplier(field: Field, architecture: MultiplierArchitecture, target: Target) -> Multiplier:
    return _met(architecture.design(field, target), target)


def _met(design: AnyDesign, target: Target) -> AnyDesign:
    estimate = design.estimate
    target.check_clock(estimate.period)
    target.check_fit(in_luts_of(target.family.lut_inputs, estimate.area, estimate.lut_inputs))
    return design


def _engines(cores: int | str, device: str | None) -> int | None:
    """None for `max`."""
    text = plain(str(cores))
    if text == "max":
        if device is None:
            raise InputError("--cores max needs --device, the part to fill")
        return None
    if re.fullmatch(r"\+?[0-9]{1,20}", text) and 1 <= int(text) <= MOST_ENGINES:
        return int(text)
    raise InputError(
        f"--cores must be max or a whole number from 1 to {MOST_ENGINES}, not {str(cores)[:40]!r}"
    )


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
