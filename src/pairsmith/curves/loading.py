"""Curves and fields from presets, TOML files and mappings of keys."""

import json
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from pairsmith.curves.families import MODULI, unsupported_family
from pairsmith.curves.fields import Field, PolynomialFieldKeys, PrimeFieldKeys, polynomial_field, prime_field
from pairsmith.curves.keys import KEY_SYNONYMS, read_keys
from pairsmith.curves.prime import PrimeCurve
from pairsmith.curves.prime_keys import PrimeKeys, prime_curve
from pairsmith.curves.supersingular import SupersingularCurve, SupersingularKeys, supersingular_curve
from pairsmith.curves.syntax import parse_keys
from pairsmith.errors import InputError, unknown
from pairsmith.text import file_label, read_text

Curve = SupersingularCurve | PrimeCurve
T = TypeVar("T")

MAX_FILE_BYTES = 64 * 1024
_FAMILIES = (SupersingularCurve.family, *MODULI)
_PRESETS = files("pairsmith.curves") / "presets"
_PRESET_SYNONYMS = dict.fromkeys(("alt-bn128", "altbn128", "bn128"), "bn254")


def presets() -> tuple[str, ...]:
    """The names of the preset curves."""
    return _preset_names("curves")


def field_presets() -> tuple[str, ...]:
    """The names of the preset fields that belong to no preset curve."""
    return _preset_names("fields")


def load_curve(source: str | Path | Curve) -> Curve:
    """The curve of a preset's name, a TOML file's path, or `-` for standard input; or the curve itself."""
    if isinstance(source, Curve):
        return source
    if isinstance(source, Field) or (source in field_presets() and not Path(source).exists()):
        name = source.name if isinstance(source, Field) else source
        raise InputError(f"{name} is a field, not a curve: it serves only for a multiplier")
    return _load(source, "curve", ("curves",), curve_from_keys)


def is_preset(curve: Curve, name: str) -> bool:
    """Whether a curve is a preset in all but its name."""
    preset = _preset(name)
    return replace(preset, name=curve.name) == curve


@cache
def _preset(name: str) -> Curve:
    return load_curve(name)


def load_field(source: str | Path | Curve | Field) -> Field:
    """The same for a field. A curve stands for its base field."""
    if isinstance(source, Field):
        return source
    if isinstance(source, Curve):
        return source.field
    return _load(source, "field", ("curves", "fields"), field_from_keys)


def curve_from_keys(keys: Mapping[str, Any]) -> Curve:
    """Validate the keys of a curve file, and derive those that it leaves out."""
    given = {"name": "curve"} | _lower_case(keys)
    if "family" not in given:
        known = SupersingularKeys.model_fields | PrimeKeys.model_fields
        for key in sorted(given.keys() - known):
            raise unknown("key", key, known, KEY_SYNONYMS)
        raise InputError(f"the key 'family' is missing; choose from {', '.join(_FAMILIES)}")
    if not isinstance(given["family"], str):
        raise InputError(f"family must be one of {', '.join(map(repr, _FAMILIES))}")
    family = given["family"].strip().lower()
    if family not in _FAMILIES:
        _check_supported(family)
        raise unknown("family", family, _FAMILIES)
    if family == SupersingularCurve.family:
        return supersingular_curve(read_keys(SupersingularKeys, given))
    return prime_curve(read_keys(PrimeKeys, given | {"family": family}))


def field_from_keys(keys: Mapping[str, Any]) -> Field:
    """Validate the keys of a field file or a curve file."""
    given = {"name": "field"} | _lower_case(keys)
    if "family" in given:
        return curve_from_keys(given).field
    if given.keys() & {"p", "z", "modulus"} and "characteristic" not in given:
        return prime_field(read_keys(PrimeFieldKeys, given))
    return polynomial_field(read_keys(PolynomialFieldKeys, given))


def _check_supported(name: str) -> None:
    """Refuse another family as such: the nearest of our names would be a different curve."""
    if family := unsupported_family(name):
        raise InputError(f"the family {family} is not supported; the families are {', '.join(_FAMILIES)}")


def _lower_case(keys: Mapping[str, Any]) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in keys.items():
        if key.lower() in lowered:
            raise InputError(f"the key {key.lower()[:60]!r} is given twice")
        lowered[key.lower()] = value
    return lowered


def _preset_names(folder: str) -> tuple[str, ...]:
    names = (entry.name.removesuffix(".toml") for entry in (_PRESETS / folder).iterdir())
    return tuple(sorted(names, key=lambda name: (name.split("-")[0], len(name), name)))


def _load(source: str | Path, kind: str, folders: tuple[str, ...], build: Callable[[dict[str, Any]], T]) -> T:
    folder_of = {name: folder for folder in folders for name in _preset_names(folder)}
    if isinstance(source, str) and (name := source.strip().lower()) in folder_of:
        return build(tomllib.loads((_PRESETS / folder_of[name] / f"{name}.toml").read_text("utf-8")))
    path = Path(source)
    try:
        text = read_text(path, MAX_FILE_BYTES)
    except InputError as error:
        # A bare word is more likely a mistyped preset than a file.
        if source == path.stem and isinstance(error.__cause__, FileNotFoundError | IsADirectoryError):
            _check_supported(path.stem)
            raise unknown(kind, path.stem, folder_of, _PRESET_SYNONYMS) from None
        raise
    try:
        return build(parse_keys(text))
    except InputError as error:
        raise InputError(f"{file_label(path)}: {error}") from None


def file_text(subject: Curve | Field) -> str:
    """A file that loads as this curve or field."""
    keys = subject.keys()
    # A table takes every line after it, so tables come last.
    tables = {key: value for key, value in keys.items() if isinstance(value, dict)}
    plain = _assignments({key: value for key, value in keys.items() if key not in tables})
    return plain + "".join(f"\n[{key}]\n{_assignments(table)}" for key, table in tables.items())


def _assignments(keys: Mapping[str, Any]) -> str:
    """JSON's strings, numbers and lists are TOML's too."""
    return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in keys.items())
