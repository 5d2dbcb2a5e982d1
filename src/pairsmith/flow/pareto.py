"""The points of a sweep: how they rank, and their table."""

import csv
import io
from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel, computed_field

MODEL_ERROR = 1.2
"""A point whose estimate is this far over the budget may still fit once it is measured."""


class Budget(NamedTuple):
    """None is no limit."""

    luts: float | None = None
    dsps: int | None = None
    bram_kbits: int | None = None

    def scaled(self, factor: float) -> "Budget":
        """Of these, only the LUTs are uncertain."""
        return self._replace(luts=self.luts and self.luts * factor)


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
    """No other point is as good in time between results, LUTs, DSPs and block RAM, and better in one."""
    error: str | None = None
    command: str
    curve: str = ""
    """The name of its curve or field. It is compared only with the other points of that."""
    period_ps: int | None = None
    """Always an estimate for the 7-series: the cost model's, or after synthesis for xc7 the netlist's."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def interval_us(self) -> float | None:
        return self._microseconds(self.interval)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def latency_us(self) -> float | None:
        return self._microseconds(self.latency)

    @property
    def area_time(self) -> float:
        return (self.luts or 0) * (self.interval_us or 0)

    def fits(self, budget: Budget) -> bool:
        limits = zip((self.luts, self.dsps, self.bram_kbits), budget, strict=True)
        within = all(most is None or (used is not None and used <= most) for used, most in limits)
        return within and not self.error

    def _microseconds(self, cycles: int | None) -> float | None:
        return cycles * self.period_ps / 1e6 if cycles and self.period_ps else None


def by_speed(point: Point) -> tuple[float, ...]:
    """A sort key: the fastest first, and of those the smallest."""
    return tuple(float("inf") if x is None else x for x in (point.interval_us, point.luts, point.latency_us))


def front(points: Sequence[Point]) -> list[Point]:
    """The points that no other beats."""
    costs = [
        (point, (point.interval_us, point.luts, point.dsps or 0, point.bram_kbits or 0))
        for point in points
        if point.interval_us and point.luts is not None and not point.error
    ]
    return [
        point
        for point, cost in costs
        if not any(
            other != cost and all(a <= b for a, b in zip(other, cost, strict=True)) for _, other in costs
        )
    ]


def most_promising(points: Sequence[Point], budget: Budget) -> list[Point]:
    """The points in the order in which they deserve synthesis: the front, then the next front behind it.

    Under a budget the fastest of a front come first; otherwise those with the least LUTs × time.
    """
    left = [point for point in points if point.fits(budget.scaled(MODEL_ERROR))]
    order: list[Point] = []
    while best := front(left):
        order += sorted(best, key=lambda p: (p.area_time,) if budget == Budget() else by_speed(p))
        left = [point for point in left if point not in best]
    return order


def table(points: Sequence[Point]) -> str:
    """The points as CSV."""
    text = io.StringIO()
    writer = csv.DictWriter(text, [*Point.model_fields, *Point.model_computed_fields], lineterminator="\n")
    writer.writeheader()
    writer.writerows(point.model_dump() for point in points)
    return text.getvalue()
