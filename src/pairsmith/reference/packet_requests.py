"""Requests for any operation, from its packets alone: random ones, and those at the edges of each wire."""

from collections.abc import Iterable, Sequence
from itertools import chain
from random import Random

from pairsmith.curves import PrimeCurve
from pairsmith.curves.factors import partial_factors
from pairsmith.curves.maps import uniform_bytes
from pairsmith.curves.points import Point
from pairsmith.packets import COMPRESSED_WIRES, Packets, Part, Wire, beats_of
from pairsmith.reference import prime
from pairsmith.reference.maps import roots
from pairsmith.reference.operations import GT_ONE
from pairsmith.reference.requests import PointGroup, Request, off_curve, random_pair
from pairsmith.reference.wires import (
    ANY_POINT_WIRES,
    POINT_WIRES,
    encode_point,
    flags,
    group_of,
    wire_refusal,
)
from pairsmith.status import Status

_SEVERAL = 3


def random_request(curve: PrimeCurve, packets: Packets, rng: Random, groups: int = 1) -> Request:
    """A valid one, whose points are finite. `groups` counts only where the packets have a group."""
    return joined(_random_value(curve, part.wire, rng) for part in packets.head + packets.group * groups)


def packet_edges(curve: PrimeCurve, packets: Packets, rng: Random) -> dict[str, Request]:
    """Requests by what is special about them.

    The first part on each wire takes every edge of that wire, and the last takes one refusal.
    """
    parts = packets.head + packets.group
    good = {part: _random_value(curve, part.wire, rng) for part in parts}
    edges = {wire: _wire_edges(curve, wire, rng) for wire in dict.fromkeys(part.wire for part in parts)}
    faults = {wire: _faults(curve, wire, values) for wire, values in edges.items()}

    def changed(changes: dict[Part, Request], among: Sequence[Part] = parts) -> Request:
        return joined(changes.get(part, good[part]) for part in among)

    def name(part: Part) -> str:
        return f"the group's {part.name}" if part in packets.group and packets.head else part.name

    requests = _wrong_lengths(packets, changed({}))
    for wire, values in edges.items():
        first, *others = (part for part in parts if part.wire is wire)
        requests |= {f"{name(first)} {label}": changed({first: beats}) for label, beats in values.items()}
        if others and faults[wire]:
            label = faults[wire][max(faults[wire])]
            requests[f"{name(others[-1])} {label}"] = changed({others[-1]: values[label]})

    found = [
        (status, part, f"{name(part)} {label}", edges[part.wire][label])
        for part in parts
        for status, label in faults[part.wire].items()
    ]
    if found:
        # The lowest status wins, whichever fault the core meets first.
        high_status, high_part, high_label, high = max(found, key=lambda fault: fault[0])
        lower = [fault for fault in found if fault[0] < high_status and fault[1] != high_part]
        for _, part, label, beats in {fault[0]: fault for fault in lower}.values():
            requests[f"{high_label}, and {label}"] = changed({high_part: high, part: beats})
        if packets.groups(packets.least_beats + 1) is None:
            requests[f"{high_label}, and a beat long"] = (*changed({high_part: high}), 0)
    if packets.group:
        group = changed({}, packets.group)
        requests[f"{_SEVERAL} groups"] = random_request(curve, packets, rng, _SEVERAL)
        in_group = sorted((fault for fault in found if fault[1] in packets.group), key=lambda fault: fault[0])
        if in_group:
            (_, low_part, low_label, low), (_, part, label, beats) = in_group[0], in_group[-1]
            # As long as the request of several groups, so that their latencies can be compared.
            requests[f"{label}, then good groups"] = changed({part: beats}) + group * (_SEVERAL - 1)
            later = changed({low_part: low}, packets.group)
            requests[f"{label}, then {low_label}"] = changed({part: beats}) + later
    return requests


def joined(values: Iterable[Request]) -> Request:
    return tuple(chain.from_iterable(values))


def small_order_points(group: PointGroup, rng: Random) -> dict[int, Point]:
    """By order: 2 and 3, which break addition formulas, or else the least prime in the cofactor."""
    primes = [prime for prime in partial_factors(group.cofactor)[0] if prime < group.order]
    orders = [prime for prime in primes if prime <= 3] or primes[:1]
    return {order: group.point_of_order(order, rng) for order in orders}


def _random_value(curve: PrimeCurve, wire: Wire, rng: Random) -> Request:
    if wire in POINT_WIRES:
        group = group_of(curve, wire)
        return encode_point(
            curve, wire, group.any_point(rng) if wire in ANY_POINT_WIRES else group.member(rng)
        )
    if wire is Wire.GT:
        return prime.reply(curve, [random_pair(curve, rng)], "optimal-ate", 1)
    limit = {
        Wire.UNIFORM: 256 ** uniform_bytes(curve),
        Wire.SCALAR: 1 << curve.scalar_bits,
        Wire.REDUCED_SCALAR: curve.r,
        Wire.VERDICT: 2,
    }.get(wire, curve.p)
    return tuple(rng.randrange(limit) for _ in range(wire.beats))


def _wrong_lengths(packets: Packets, good: Request) -> dict[str, Request]:
    requests = {"a beat short": good[:-1], "a beat long": (*good, good[0])}
    if len(good) > 2:
        requests["one beat"] = good[:1]
    if packets.group and packets.head:
        requests["no group"] = good[: beats_of(packets.head)]
    elif len(good) > 1:
        requests["twice as long"] = good * 2
    return {label: beats for label, beats in requests.items() if beats and packets.groups(len(beats)) is None}


def _faults(curve: PrimeCurve, wire: Wire, edges: dict[str, Request]) -> dict[Status, str]:
    """The label of the first edge that gives each status."""
    labels: dict[Status, str] = {}
    for label, beats in edges.items():
        if refusal := wire_refusal(curve, wire, beats, label):
            labels.setdefault(refusal.status, label)
    return labels


def _wire_edges(curve: PrimeCurve, wire: Wire, rng: Random) -> dict[str, Request]:
    if wire in POINT_WIRES:
        return _point_edges(curve, wire, rng)
    p, r, widest = curve.p, curve.r, 1 << curve.scalar_bits
    if wire is Wire.VERDICT:
        return {"is 0": (0,), "is 1": (1,), "is 2": (2,), "has its top bit set": (1 << curve.beat_bits - 1,)}
    if wire is Wire.REDUCED_SCALAR:
        return {"is 0": (0,), "is r − 1": (r - 1,), "is r": (r,), "is all ones": (2**curve.beat_bits - 1,)}
    if wire is Wire.SCALAR:
        edges: dict[str, Request] = {
            "is 0": (0,),
            "is r − 1": (r - 1,),
            "is r": (r,),
            "is all ones": (widest - 1,),
        }
        return edges | ({"is a bit too wide": (widest,)} if curve.scalar_bits < curve.beat_bits else {})
    good = _random_value(curve, wire, rng)
    if wire is Wire.GT:
        return {"is 1": GT_ONE, "ends in p": (*good[:-1], p)}
    edges = {
        "is 0": (0,) * wire.beats,
        "is p − 1 throughout": (p - 1,) * wire.beats,
        "ends in p": (*good[:-1], p),
    }
    return edges | ({"begins with p": (p, *good[1:])} if wire.beats > 1 else {})


def _point_edges(curve: PrimeCurve, wire: Wire, rng: Random) -> dict[str, Request]:
    group = group_of(curve, wire)
    points: dict[str, Point] = {"is infinity": None}
    if group.cofactor > 1:
        points["is outside its subgroup"] = group.outsider(rng)
        points |= {f"has order {order}": point for order, point in small_order_points(group, rng).items()}
    if wire is Wire.COMPRESSED_G2:
        # A square root in Fp2 has a path of its own for an element of Fp.
        points |= {f"has a y with only c{index}": _point_with_lone_y(group, index, rng) for index in (0, 1)}
    edges = {label: encode_point(curve, wire, point) for label, point in points.items()}
    good = _random_value(curve, wire, rng)
    if wire in COMPRESSED_WIRES:
        return edges | _compression_edges(curve, wire, good, rng)
    edges |= {"has a coordinate of p": (*good[:-1], curve.p), "is off the curve": off_curve(group, rng)}
    if wire.beats == Wire.G2.beats:
        edges["is off the curve in c1 alone"] = off_curve(group, rng, component=1)
    return edges


def _compression_edges(curve: PrimeCurve, wire: Wire, good: Request, rng: Random) -> dict[str, Request]:
    group, (compressed, infinity, larger) = group_of(curve, wire), flags(curve)
    (first, *rest), zeros = good, (0,) * (wire.beats - 1)
    while group.equation.lift(group.field(x := [rng.randrange(curve.p) for _ in good])):
        pass
    edges = {
        "has the other sign": (first ^ larger, *rest),
        "lacks the compression flag": (first ^ compressed, *rest),
        "is infinity with a sign": (compressed | infinity | larger, *zeros),
        "is infinity with an x": (compressed | infinity, 1) if rest else (compressed | infinity | 1,),
        "has an x of p": (compressed | curve.p, *rest),
        "has an x with no y": (compressed | x[-1], *x[:-1]),
    }
    return edges | ({"has a flag on its second beat": (first, rest[0] | larger)} if rest else {})


def _point_with_lone_y(group: PointGroup, index: int, rng: Random) -> Point:
    while True:
        y = group.field([0] * index + [rng.randrange(1, int(group.field.prime()))])
        for x in roots(group.field, [group.equation.a6 - y * y, 0, 0, 1]):
            return x, y
