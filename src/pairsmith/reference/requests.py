"""Requests to try a core with: random ones, and those at the edges of what it must handle."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from pairsmith.curves import Curve, PrimeCurve, SupersingularCurve
from pairsmith.curves.factors import partial_factors
from pairsmith.curves.points import Point, Weierstrass
from pairsmith.status import HIGHEST_STATUS, Status

Request = tuple[int, ...]
_SMALL_ORDERS = 2


@dataclass(frozen=True)
class PointGroup:
    """The points of a curve over a field, among which a subgroup has index `cofactor`."""

    curve: Curve
    equation: Weierstrass
    field: Any
    order: int
    cofactor: int

    def any_point(self, rng: Random) -> Point:
        while True:
            x = self.field([rng.randrange(int(self.field.prime())) for _ in range(self.field.degree())])
            if point := self.equation.lift(x):
                return self.equation.negate(point) if rng.getrandbits(1) else point

    def member(self, rng: Random) -> Point:
        """A finite point of the subgroup."""
        while True:
            if point := self.equation.multiply(self.any_point(rng), self.cofactor):
                return point

    def outsider(self, rng: Random) -> Point:
        while True:
            if self.equation.multiply(point := self.any_point(rng), self.order):
                return point

    def point_of_order(self, prime: int, rng: Random) -> Point:
        """A point whose order is this prime factor of the cofactor."""
        assert self.cofactor % prime == 0
        rest = self.order * self.cofactor
        while rest % prime == 0:
            rest //= prime
        point = None
        while point is None:
            point = self.equation.multiply(self.any_point(rng), rest)
        while multiple := self.equation.multiply(point, prime):
            point = multiple
        return point

    def beats(self, point: Point) -> Request:
        assert point is not None
        if isinstance(self.curve, PrimeCurve):
            return tuple(int(part) for coordinate in point for part in coordinate.to_list())
        return tuple(map(self.curve.field.encode, point))


def groups(curve: Curve) -> tuple[PointGroup, PointGroup]:
    """The groups of P and of Q."""
    if isinstance(curve, PrimeCurve):
        return (
            PointGroup(curve, curve.equation, curve.field.context, curve.r, curve.g1_cofactor),
            PointGroup(curve, curve.twist_equation, curve.fp2, curve.r, curve.g2_cofactor),
        )
    order = curve.order or curve.group_order
    group = PointGroup(curve, curve.equation, curve.field.context, order, curve.group_order // order)
    return group, group


def random_pair(curve: Curve, rng: Random) -> Request:
    """The beats of two finite points of the pairing's groups."""
    return tuple(beat for group in groups(curve) for beat in group.beats(group.member(rng)))


def edge_requests(curve: Curve, checks: str, rng: Random) -> dict[str, Request]:
    """Requests by what is special about them. Each has a defined reply under these checks."""
    good = random_pair(curve, rng)
    requests = {"a beat short": good[:-1], "a beat long": (*good, good[0])}
    if not isinstance(curve, PrimeCurve):
        requests["P = Q"] = good[:2] * 2
        if curve.characteristic == 3:
            requests["a trit of 3"] = (*good[:3], good[3] | 3)
        if curve.element_bits % 8:
            requests["a stray high bit"] = (good[0] | 1 << curve.element_bits, *good[1:])
        if checks != "none":
            requests |= _off_supersingular(curve, good, rng)
        return requests

    p, q = good[:2], good[2:]
    requests |= {
        "an element equal to p": (*good[:5], curve.p),
        "P at infinity": (0, 0, *q),
        "Q at infinity": (*p, 0, 0, 0, 0),
        "three pairs, one at infinity": (*good, *(0,) * 6, *random_pair(curve, rng)),
        # As long as the last, so that their latencies can be compared.
        "three pairs": (*random_pair(curve, rng), *good, *good),
    }
    if HIGHEST_STATUS[checks] >= Status.OFF_CURVE:
        g1, g2 = groups(curve)
        requests["P off the curve, then a good pair"] = (*off_curve(g1, rng), *q, *good)
        requests["P at infinity, Q off the curve"] = (0, 0, *off_curve(g2, rng))
        requests["Q off the curve in c1 alone"] = (*p, *off_curve(g2, rng, component=1))
    if HIGHEST_STATUS[checks] >= Status.SUBGROUP:
        g1, g2 = groups(curve)
        requests |= {f"P {label}": (*beats, *q) for label, beats in _outsiders(g1, rng)}
        requests |= {f"Q {label}": (*p, *beats) for label, beats in _outsiders(g2, rng)}
        requests["Q outside its subgroup, then P off the curve"] = (
            *requests["Q outside its subgroup"],
            *off_curve(g1, rng),
            *q,
        )
    return requests


def _off_supersingular(curve: SupersingularCurve, good: Request, rng: Random) -> dict[str, Request]:
    field = curve.field
    while True:
        point = tuple(
            field.context([rng.randrange(curve.characteristic) for _ in range(curve.m)]) for _ in "xy"
        )
        if not curve.equation.contains(point):
            break
    stray = tuple(map(field.encode, point))
    return {
        "P off the curve": (*stray, *good[2:]),
        "Q off the curve": (*good[:2], *stray),
        # Both miss the equation by as much, so a test of the sum or the difference would pass them.
        "P = Q off the curve": stray * 2,
        "P off the curve, and a beat long": (*stray, *good[2:], good[0]),
    }


def off_curve(group: PointGroup, rng: Random, component: int = 0) -> Request:
    """A point whose y² is wrong in one component only, so a check that skips that one accepts it."""
    while True:
        point = group.any_point(rng)
        assert point is not None
        x, y = point
        square = y * y + group.field([0] * component + [1])
        if square and square.is_square():
            return group.beats((x, square.sqrt()))


def _outsiders(group: PointGroup, rng: Random) -> Iterator[tuple[str, Request]]:
    if group.cofactor > 1:
        yield "outside its subgroup", group.beats(group.outsider(rng))
        primes, _ = partial_factors(group.cofactor)
        for prime in [prime for prime in primes if prime < group.order][:_SMALL_ORDERS]:
            yield f"of order {prime}", group.beats(group.point_of_order(prime, rng))
