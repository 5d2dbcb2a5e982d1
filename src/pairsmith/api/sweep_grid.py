"""The lists of `--set` values that a sweep crosses with each other."""

import math
from collections.abc import Mapping, Sequence
from itertools import product

from pairsmith.cores.settings import LIST_KEYS
from pairsmith.errors import InputError, plain
from pairsmith.flow.pareto import Point

Value = str | int
Lists = Mapping[str, Value | Sequence[Value]]

MAX_GRID = 500


def grid(lists: Lists) -> list[dict[str, str]]:
    """Every choice of one value for each key, or none without a key. Commas part values too."""
    values: dict[str, dict[str, None]] = {}
    for key, given in lists.items():
        texts = [str(each) for each in ([given] if isinstance(given, Value) else given)]
        items = texts if plain(key) in LIST_KEYS else [item for text in texts for item in text.split(",")]
        if not (items := [" ".join(item.split()) for item in items if item.strip()]):
            raise InputError(f"--set {key[:60]} has no value")
        values.setdefault(plain(key), {}).update(dict.fromkeys(items))
    if (size := math.prod(map(len, values.values()))) > MAX_GRID:
        raise InputError(f"the --set lists make {size:,} points, above the limit of {MAX_GRID}")
    return [dict(zip(values, choice, strict=True)) for choice in product(*values.values()) if choice]


def refuse_useless_values(tried: Sequence[tuple[Mapping[str, str], Point]]) -> None:
    """A value that gives no design at all is a mistake. One that suits only some curves is not."""
    working = {pair for settings, point in tried if not point.error for pair in settings.items()}
    for settings, point in tried:
        if not working.issuperset(settings.items()):
            raise InputError(str(point.error))
