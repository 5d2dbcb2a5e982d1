"""Modulo scheduling: a start time for each operation, such that iterations can follow at a fixed period."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from pairsmith.gateware.eta.modulo.body import Body, Role


@dataclass(frozen=True)
class ModuloSchedule:
    period: int
    latencies: tuple[int, ...]
    """For each operation, the cycles until its result can be read."""
    times: tuple[int, ...]
    """For each operation, the cycle on which it reads its operands. Only their differences matter."""


def schedule_body(body: Body, latency: Mapping[Role, int]) -> ModuloSchedule:
    """The shortest period at which the products can start in their order, with every operation at its latest.

    It equals the number of products, unless a recurrence through the multiplier takes longer.
    """
    latencies = tuple(latency.get(op.role, 1) for op in body)
    products = [index for index, op in enumerate(body) if op.role is Role.PRODUCT]
    periods = count(max(len(products), sum(op.role is Role.OUTPUT for op in body)))
    while True:
        period = next(periods)
        if times := _latest_times(body, latencies, period, products):
            return ModuloSchedule(period, latencies, times)


def _latest_times(
    body: Body, latencies: tuple[int, ...], period: int, products: list[int]
) -> tuple[int, ...]:
    """Bellman and Ford's relaxation, with products kept to their slots. Empty if it does not settle."""
    slots = {index: slot for slot, index in enumerate(products)}
    outputs = [index for index, op in enumerate(body) if op.role is Role.OUTPUT]
    never = (len(body) + 1) * period
    times = [never] * len(body)
    for order, index in enumerate(outputs):
        times[index] = order
    for _ in body:
        before = list(times)
        for index in reversed(range(len(body))):
            if index in slots:
                times[index] -= (times[index] - slots[index]) % period
            for read in body[index].reads:
                if read.value is not None:
                    latest = times[index] + read.distance * period - latencies[read.value]
                    times[read.value] = min(times[read.value], latest)
        if times == before:
            return tuple(times)
    return ()
