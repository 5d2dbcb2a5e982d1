"""Multipliers for F(2^m), F(3^m) and their extensions, and the `--set` keys that shape them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import StrEnum
from math import prod
from typing import TypeVar

from pairsmith.cores.core import Multiplier, MultiplierArchitecture
from pairsmith.cores.polynomial_timing import estimate
from pairsmith.cores.settings import choice, integer
from pairsmith.cores.target import Target
from pairsmith.curves import Field, PolynomialField
from pairsmith.devices import Area
from pairsmith.errors import InputError, plain
from pairsmith.gateware.eta.polynomial import KaratsubaPlan, SerialMultiplier, best_plan
from pairsmith.gateware.eta.polynomial.base_products import ExtensionMethod
from pairsmith.gateware.eta.polynomial.extension import ExtensionMultiplier
from pairsmith.gateware.eta.polynomial.karatsuba import KaratsubaUnit, ProductForm, promising_plans
from pairsmith.gateware.eta.polynomial.leaves import Leaves
from pairsmith.gateware.eta.polynomial.serial import least_digits
from pairsmith.gateware.eta.polynomial.splits import MAX_WAYS, SPLITS, SplitLevel, format_splits
from pairsmith.gateware.multiplier_ports import MultiplierPorts
from pairsmith.text import counted

Member = TypeVar("Member", bound=StrEnum)

MAX_STAGES = 64
MAX_LEAF = 128
"""The longest leaf or digit. One that is longer takes minutes to build, and is never the better design."""
DEFAULT_DIGIT = 4
SWEPT_DIGITS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)

KARATSUBA_SETTINGS = {
    "splits": "the multiplier's parts at each level from the top, such as 4,2,3i (i is interleaved), or none",
    "leaves": "how leaves multiply coefficients: products, or in characteristic 3 comparisons",
    "form": "what the multiplier splits: polynomial, or toeplitz for a matrix times a vector",
    "stages": "the multiplier's pipeline stages, with the registers placed for the least depth",
    "registers": "the multiplier's LUT levels that registers follow, such as 4,8,12, to place them yourself",
}
_EXTENSION_SETTINGS = {"extension": "on an extension field: schoolbook, or karatsuba for fewer base products"}


def plan_karatsuba(
    field: PolynomialField, settings: Mapping[str, str], stages: int | None = None
) -> KaratsubaPlan:
    """The plan that the settings ask for, with the cost model's choice for whatever they leave open.

    `stages` is the latency if they give none.
    """
    leaves = _member(settings, "leaves", Leaves)
    if leaves == Leaves.COMPARISONS and field.characteristic == 2:
        raise InputError("--set leaves=comparisons needs characteristic 3")
    splits = _splits(settings["splits"], field.degree) if "splits" in settings else None
    registers = _registers(settings["registers"]) if "registers" in settings else None
    stages = integer(settings, "stages", len(registers) if registers else stages, 1, MAX_STAGES)
    if registers and stages and len(registers) != stages:
        listed, wanted = counted(len(registers), "level"), counted(stages, "stage")
        raise InputError(f"--set registers lists {listed}, for a multiplier of {wanted}")
    plan = best_plan(field, stages, splits, leaves, _member(settings, "form", ProductForm))
    last = plan.registers[-1]
    return replace(plan, registers=tuple(min(level, last) for level in registers)) if registers else plan


def _member(settings: Mapping[str, str], key: str, kind: type[Member]) -> Member | None:
    name = choice(settings, key, None, map(str, kind))
    return kind(name) if name else None


def _items(text: str) -> list[str]:
    return re.split(r"[\s,]+", text.strip().strip(","))


def _splits(text: str, degree: int) -> tuple[SplitLevel, ...]:
    items = [] if plain(text) == "none" else _items(text)
    for item in items:
        if plain(item) not in SPLITS:
            advice = f"give 2 to {MAX_WAYS} parts, with i to interleave them"
            raise InputError(f"unknown level in --set splits {item[:40]!r}; {advice}")
    splits = tuple(SPLITS[plain(item)] for item in items)
    if prod(split.ways for split in splits[:-1]) >= degree:
        raise InputError(f"--set splits has more levels than {degree} coefficients can be split into")
    leaf = -(-degree // prod(split.ways for split in splits))
    if leaf > MAX_LEAF:
        raise InputError(f"--set splits leaves {leaf} coefficients in a leaf, above the limit of {MAX_LEAF}")
    return splits


def _registers(text: str) -> tuple[int, ...]:
    levels = [int(item) if re.fullmatch("[0-9]{1,3}", item) else -1 for item in _items(text)]
    if min(levels) < 0 or levels != sorted(levels) or len(levels) > MAX_STAGES:
        raise InputError(f"--set registers must be up to {MAX_STAGES} rising LUT levels, not {text[:40]!r}")
    return tuple(levels)


def _karatsuba(field: Field, target: Target) -> Multiplier:
    assert isinstance(field, PolynomialField)
    settings = target.settings
    base, method = replace(field, extension=None), _method(field, settings)
    plan = plan_karatsuba(base, settings)
    return _multiplier(field, target, KaratsubaUnit(base, plan), method, plan.settings)


def _serial(field: Field, target: Target) -> Multiplier:
    assert isinstance(field, PolynomialField)
    settings = target.settings
    base, method = replace(field, extension=None), _method(field, settings)
    digit = integer(settings, "digit", min(DEFAULT_DIGIT, field.degree), 1, min(MAX_LEAF, field.degree))
    return _multiplier(field, target, SerialMultiplier(base, digit), method, {"digit": str(digit)})


def _method(field: PolynomialField, settings: Mapping[str, str]) -> ExtensionMethod | None:
    if field.extension:
        return _member(settings, "extension", ExtensionMethod) or ExtensionMethod.KARATSUBA
    if "extension" in settings:
        raise InputError("--set extension needs a field that has an extension, such as f3-97-ext6")
    return None


def _multiplier(
    field: PolynomialField,
    target: Target,
    base: KaratsubaUnit | SerialMultiplier,
    method: ExtensionMethod | None,
    settings: dict[str, str],
) -> Multiplier:
    layout = {key: value for key, value in field.keys().items() if key != "name"}
    if method:
        unit = ExtensionMultiplier(field, base, method)
        top, area = MultiplierPorts(unit), Area(base.luts + unit.luts, base.flip_flops + unit.flip_flops)
        settings = settings | {"extension": method.value}
    else:
        top, area = MultiplierPorts(base), Area(base.luts, base.flip_flops)
    return Multiplier(
        top,
        top.operand_bits,
        top.latency,
        top.interval,
        settings,
        layout,
        estimate(target, area, base.depth, in_core=False),
    )


def karatsuba_candidates(field: Field) -> Iterator[dict[str, str]]:
    """Shapes around the best, and the best with other numbers of stages."""
    assert isinstance(field, PolynomialField)
    for form in ProductForm:
        for plan in promising_plans(field, form=form):
            yield {key: plan.settings[key] for key in ("splits", "leaves", "form")}
            if len(plan.splits) > 1:
                yield {"splits": format_splits(plan.splits[1:]), "form": form.value}
    for stages in (2, 3, 5, 7):
        yield {"stages": str(stages)}


def _serial_candidates(field: Field) -> list[dict[str, str]]:
    assert isinstance(field, PolynomialField)
    return [{"digit": str(digit)} for digit in least_digits(field.degree, SWEPT_DIGITS)]


def _objection(field: Field) -> str | None:
    return None if isinstance(field, PolynomialField) else "it needs a field of characteristic 2 or 3"


ARCHITECTURES = (
    MultiplierArchitecture(
        "karatsuba",
        "pipelined Karatsuba multiplier, one product a cycle (Beuchat et al.)",
        KARATSUBA_SETTINGS | _EXTENSION_SETTINGS,
        _objection,
        _karatsuba,
        karatsuba_candidates,
    ),
    MultiplierArchitecture(
        "serial",
        "digit-serial multiplier (Page and Smart)",
        {"digit": "coefficients of b taken each cycle; 1 is bit-serial"} | _EXTENSION_SETTINGS,
        _objection,
        _serial,
        _serial_candidates,
    ),
)
