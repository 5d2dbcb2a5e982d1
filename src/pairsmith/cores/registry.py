"""Every architecture by name, and the one that suits a curve or a field."""

import functools
import importlib
import pkgutil
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from pairsmith.cores.core import Architecture, MultiplierArchitecture
from pairsmith.curves import Curve, Field, PolynomialField
from pairsmith.devices import Part, find_part
from pairsmith.errors import InputError, one_of, plain

AnyArchitecture = TypeVar("AnyArchitecture", Architecture, MultiplierArchitecture)


def architectures() -> dict[str, Architecture]:
    """The ways to build a pairing core."""
    return _discover("pairsmith.cores.architectures")


def multiplier_architectures() -> dict[str, MultiplierArchitecture]:
    """The ways to build a multiplier alone."""
    return _discover("pairsmith.cores.multipliers")


def core_architecture(curve: Curve, arch: str | None = None, device: str | None = None) -> Architecture:
    """The named architecture, or the default for the curve and the part, if it suits the curve."""
    if arch is None and curve.family == "supersingular":
        arch = "karatsuba"
    elif arch is None:
        arch = "medium" if device is None else _size_for(find_part(device))
    elsewhere = dict.fromkeys(multiplier_architectures(), "a multiplier, for `pairsmith multiplier`")
    return _suited(architectures(), arch, curve.name, lambda each: each.objection(curve), elsewhere)


def multiplier_architecture(field: Field, arch: str | None = None) -> MultiplierArchitecture:
    """The named architecture, or the field's default, if it suits the field."""
    if arch is None:
        arch = "karatsuba" if isinstance(field, PolynomialField) else "montgomery"
    elsewhere = dict.fromkeys(architectures(), "a pairing core, for `pairsmith build`")
    return _suited(
        multiplier_architectures(), arch, field.name, lambda each: each.objection(field), elsewhere
    )


def _size_for(part: Part) -> str:
    """The largest size of which the part holds at least half, or else the smallest."""
    sizes = sorted(
        (each.budget.luts, each.name, each.budget) for each in architectures().values() if each.budget
    )
    twice = part.capacity + part.capacity
    return [sizes[0][1], *(name for _, name, budget in sizes if not budget.excess(twice))][-1]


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
