"""What a prime curve's parameters leave open: its generators and isogenies, and the keys that give them."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from pairsmith.curves.integers import parse_integer
from pairsmith.curves.keys import as_number
from pairsmith.curves.maps import CONSTANTS, POLYNOMIALS, Coefficients, Isogeny
from pairsmith.errors import InputError, unknown

MOST_COEFFICIENTS = 128
_PRESETS = files("pairsmith.curves") / "presets" / "curves"


class Conventions(NamedTuple):
    """Each is None where it is not given."""

    generators: tuple[int, ...] | None = None
    g1_isogeny: Isogeny | None = None
    g2_isogeny: Isogeny | None = None


def _generators(given: object) -> tuple[int, ...]:
    if not isinstance(given, list | tuple) or len(given) != 6:
        raise ValueError("must be six numbers: x and y in G1, then x.c0, x.c1, y.c0 and y.c1 in G2")
    return tuple(map(as_number, given))


def _table(given: object) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise ValueError(f"must be a table with the keys {', '.join(CONSTANTS + POLYNOMIALS)}")
    return dict(given)


Generators = Annotated[tuple[int, ...], BeforeValidator(_generators)]
Table = Annotated[dict[str, Any], BeforeValidator(_table)]


def read_isogeny(table: Mapping[str, Any], p: int, degree: int) -> Isogeny:
    """The isogeny that a table spells, over Fp or Fp2. It may still lead anywhere."""
    known = CONSTANTS + POLYNOMIALS
    given: dict[str, Any] = {}
    for key, value in table.items():
        if key.lower() not in known:
            raise unknown("key", key, known)
        if key.lower() in given:
            raise InputError(f"the key {key.lower()!r} is given twice")
        given[key.lower()] = value
    for key in known:
        if key not in given:
            raise InputError(f"the key {key!r} is missing")

    def element(key: str, value: object) -> Coefficients:
        parts = value if isinstance(value, list | tuple) else [value]
        if len(parts) != degree:
            raise InputError(f"{key} must be {'a number' if degree == 1 else 'two numbers, [c0, c1]'}")
        try:
            return tuple(as_number(part) % p for part in parts)
        except ValueError as error:
            raise InputError(f"{key} {error}") from None

    def polynomial(key: str) -> tuple[Coefficients, ...]:
        if not isinstance(given[key], list | tuple) or not 0 < len(given[key]) <= MOST_COEFFICIENTS:
            raise InputError(f"{key} must be a list of 1 to {MOST_COEFFICIENTS} coefficients, lowest first")
        return tuple(element(f"each coefficient of {key}", value) for value in given[key])

    a, b, z = (element(key, given[key]) for key in CONSTANTS)
    return Isogeny(a, b, z, *map(polynomial, POLYNOMIALS))


@cache
def inherited(parameters: tuple[Any, ...], p: int) -> Conventions:
    """Those of the preset with this family, z, b, β, ξ and twist, if there is one."""
    keys = _prime_presets().get(parameters, {})
    return Conventions(
        _generators(keys["generators"]) if "generators" in keys else None,
        read_isogeny(keys["g1_isogeny"], p, 1) if "g1_isogeny" in keys else None,
        read_isogeny(keys["g2_isogeny"], p, 2) if "g2_isogeny" in keys else None,
    )


@cache
def _prime_presets() -> dict[tuple[Any, ...], dict[str, Any]]:
    presets = (tomllib.loads(entry.read_text("utf-8")) for entry in _PRESETS.iterdir())
    return {
        (
            keys["family"],
            parse_integer(keys["z"]),
            keys["b"],
            keys["beta"],
            tuple(keys["xi"]),
            keys["twist"],
        ): keys
        for keys in presets
        if "z" in keys
    }
