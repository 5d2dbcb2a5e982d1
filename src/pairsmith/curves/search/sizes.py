"""Which sizes a search tries, and when it gives up."""

import time
from collections.abc import Callable, Mapping
from typing import Protocol

from pairsmith.curves.loading import Curve
from pairsmith.errors import InputError
from pairsmith.text import counted

TIME_LIMIT_SECONDS = 60
NEAR = 0.1
"""A field is near enough if its bits differ by this share of those asked for."""

OnCandidate = Callable[[], None]
"""Called for each candidate. It raises once the time is up."""


class CurveSearch(Protocol):
    @property
    def title(self) -> str:
        """What it looks for, such as "bn curve"."""

    @property
    def limit(self) -> int:
        """The most bits that a curve file of the family may have."""

    def sizes(self) -> Mapping[int, int]:
        """The bits of each field that it can try, with the parameter that `find` takes for that."""

    def find(self, parameter: int, on_candidate: OnCandidate) -> Curve | None: ...


def find_near(search: CurveSearch, bits: int) -> Curve:
    """The curve whose field is nearest to this size, and of two the larger."""
    sizes, deadline = search.sizes(), time.monotonic() + TIME_LIMIT_SECONDS
    refusal = f"find has no {search.title} near {counted(bits, 'bit')}"

    def on_candidate() -> None:
        if time.monotonic() > deadline:
            raise InputError(f"{refusal} within its limit of {TIME_LIMIT_SECONDS} s; try another size")

    if bits > search.limit:
        raise InputError(
            f"{refusal}, which is past its limit; the nearest that has one is --bits {max(sizes)}"
        )
    for size in sorted(sizes, key=lambda size: (abs(size - bits), -size)):
        if curve := search.find(sizes[size], on_candidate):
            if abs(size - bits) > NEAR * bits:
                raise InputError(f"{refusal}; the nearest that has one is --bits {size}")
            return curve
    raise InputError(f"{refusal}, nor at any other size")
