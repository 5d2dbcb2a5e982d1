"""How an architecture reads the values of its `--set` keys."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from pairsmith.errors import InputError, one_of, plain

Default = TypeVar("Default")

LIST_KEYS = ("splits", "registers")
"""Those of which one value has commas in it."""
BUDGET_KEYS = {"dsps": "dsps", "luts": "luts", "bram": "bram_kbits"}
"""Those that bound a design, each with its field of `Area`."""
MOST_DSPS = 20_000
MOST_LUTS = 10_000_000


def known_settings(arch: str, keys: Collection[str], given: Mapping[str, str | int]) -> dict[str, str]:
    """The `--set` pairs as sorted text, under the architecture's own spelling of each key."""
    if given and not keys:
        raise InputError(f"--arch {arch} has no --set keys")
    known = {one_of("--set key", key, keys): str(value) for key, value in given.items()}
    if len(known) < len(given):
        raise InputError(f"a --set key is given twice among {', '.join(map(plain, given))}")
    return {key: " ".join(value.split()) for key, value in sorted(known.items())}


def integer(settings: Mapping[str, str], key: str, default: Default, least: int, most: int) -> int | Default:
    """A decimal or hex number from `least` to `most`, or `default` if the key was not given."""
    if key not in settings:
        return default
    text = settings[key]
    if re.fullmatch(r"\+?([0-9]{1,20}|0[xX][0-9a-fA-F]{1,20})", text.strip()):
        value = int(text, 16 if "x" in text.lower() else 10)
        if least <= value <= most:
            return value
    raise InputError(f"--set {key} must be a whole number from {least} to {most}, not {text[:40]!r}")


def choice(settings: Mapping[str, str], key: str, default: Default, choices: Iterable[str]) -> str | Default:
    """One of the lower-case `choices`, or `default` if the key was not given."""
    return one_of(f"--set {key}", settings[key], choices) if key in settings else default


def means(settings: Mapping[str, str], key: str, value: str) -> bool:
    """Whether a key that was given has this value, a number or a word, in any spelling."""
    if value.isdigit():
        return integer(settings, key, None, 0, MOST_LUTS) == int(value)
    return plain(settings[key]) == value


def split_budget(settings: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """The settings that describe a design, and those that only bound its area."""
    budget = {key: value for key, value in settings.items() if key in BUDGET_KEYS}
    return {key: value for key, value in settings.items() if key not in budget}, budget
