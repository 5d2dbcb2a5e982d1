"""The points of a sweep: how they rank, and their table."""

import csv
import io
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

MODEL_ERROR = 1.2
"""A point whose estimate is this far over the budget may still fit once it is measured."""


class Point(BaseModel):
    """One design. Its fields are the columns of the table."""

    arch: str
    settings: str
    latency: int | None = None
    interval: int | None = None
    area: Literal["estimated", "measured"] | None = None
    luts: int | None = None
    dsps: int | None = None
    ffs: int | None = None
    bram_kbits: int | None = None
    depth: float | None = None
    estimated_luts: int | None = None
    pareto: bool = False
    """No other point is as good in interval, LUTs and DSPs, and better in one of them."""
    error: str | None = None
    command: str
    curve: str = ""
    """The name of its curve or field. It is compared only with the other points of that."""

    @property
    def area_time(self) -> int:
        return (self.luts or 0) * (self.interval or 0)

    def fits(self, max_luts: float | None, max_dsps: int | None) -> bool:
        limits = ((self.luts, max_luts), (self.dsps, max_dsps))
        within = all(most is None or (used is not None and used <= most) for used, most in limits)
        return within and not self.error


def by_speed(point: Point) -> tuple[float, ...]:
    """A sort key: the fastest first, and of those the smallest."""
    return tuple(float("inf") if x is None else x for x in (point.interval, point.luts, point.latency))


def front(points: Sequence[Point]) -> list[Point]:
    """The points that no other beats."""
    costs = [
        (point, (point.interval, point.luts, point.dsps or 0))
        for point in points
        if point.interval and point.luts is not None and not point.error
    ]
    return [
        point
        for point, cost in costs
        if not any(
            other != cost and all(a <= b for a, b in zip(other, cost, strict=True)) for _, other in costs
        )
    ]


def most_promising(points: Sequence[Point], max_luts: int | None, max_dsps: int | None) -> list[Point]:
    """The points in the order in which they deserve synthesis: the front, then the next front behind it.

    Under a budget the fastest of a front come first; otherwise those with the least LUTs times interval.
    """
    left = [point for point in points if point.fits(max_luts and max_luts * MODEL_ERROR, max_dsps)]
    budgeted = max_luts is not None or max_dsps is not None
    order: list[Point] = []
    while best := front(left):
        order += sorted(best, key=lambda p: by_speed(p) if budgeted else (p.area_time,))
        left = [point for point in left if point not in best]
    return order


def table(points: Sequence[Point]) -> str:
    """The points as CSV."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(Point.model_fields), lineterminator="\n")
    writer.writeheader()
    writer.writerows(point.model_dump() for point in points)
    return text.getvalue()
