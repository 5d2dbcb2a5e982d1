"""What a core must answer to any request."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pairsmith.curves import Curve, PrimeCurve
from pairsmith.errors import unknown
from pairsmith.reference import prime, supersingular
from pairsmith.status import HIGHEST_STATUS, Status
from pairsmith.text import counted


class Refusal(NamedTuple):
    status: Status
    reason: str


def find_refusal(curve: Curve, request: Sequence[int], checks: str = "full") -> Refusal | None:
    """That of lowest status among those that these checks find. Supersingular curves need no subgroups."""
    if checks not in HIGHEST_STATUS:
        raise unknown("checks", checks, HIGHEST_STATUS)
    return next(_refusals(curve, request, HIGHEST_STATUS[checks]), None)


def expected_reply(
    curve: Curve, request: Sequence[int], pairing: str, checks: str = "none", gt_power: int = 1
) -> tuple[int, tuple[int, ...]]:
    """The status and the beats of the reply. A bad point that `checks` lets through raises ValueError."""
    if pairing not in curve.pairings:
        raise unknown("pairing", pairing, curve.pairings)
    if refusal := find_refusal(curve, request):
        if refusal.status > HIGHEST_STATUS[checks]:
            raise ValueError(f"the reply is undefined with checks {checks!r}: {refusal.reason}")
        return int(refusal.status), (0,) * curve.reply_beats
    if isinstance(curve, PrimeCurve):
        return 0, prime.reply(curve, _pairs(curve, request), pairing, gt_power)
    return 0, supersingular.reply(curve, request, pairing)


def _pairs(curve: Curve, request: Sequence[int]) -> list[Sequence[int]]:
    return [request[i : i + curve.request_beats] for i in range(0, len(request), curve.request_beats)]


def _refusals(curve: Curve, request: Sequence[int], highest: Status) -> Iterator[Refusal]:
    """Refusals in order of status. Only the first may be taken, since each test assumes those before."""
    many = isinstance(curve, PrimeCurve)
    if not request or (len(request) % curve.request_beats if many else len(request) != curve.request_beats):
        wanted = f"{curve.request_beats}{' for each pair' if many else ''}"
        yield Refusal(
            Status.LENGTH, f"the request has {counted(len(request), 'element')}, and needs {wanted}"
        )
    for number, beat in enumerate(request, 1):
        if not curve.field.is_canonical(beat):
            yield Refusal(Status.NONCANONICAL, f"element {number} is not a canonical element of the field")

    if highest < Status.OFF_CURVE:
        return
    if not isinstance(curve, PrimeCurve):
        for name, coordinates in zip("PQ", supersingular.points(curve, request), strict=True):
            if not curve.equation.contains(coordinates):
                yield Refusal(Status.OFF_CURVE, Status.OFF_CURVE.text(name))
        return
    equations = (curve.equation, curve.twist_equation)
    points = [
        (f"{name} of pair {number}", equation, point)
        for number, pair in enumerate(_pairs(curve, request), 1)
        for name, equation, point in zip("PQ", equations, prime.points(curve, pair), strict=True)
    ]
    for name, equation, point in points:
        if not equation.contains(point):
            yield Refusal(Status.OFF_CURVE, Status.OFF_CURVE.text(name))
    if highest < Status.SUBGROUP:
        return
    for name, equation, point in points:
        if equation.multiply(point, curve.r) is not None:
            yield Refusal(Status.SUBGROUP, Status.SUBGROUP.text(name))
