"""The values that beats stand for, and the refusal of a request whose beats stand for none."""

from collections.abc import Iterator, Sequence
from typing import Any

from pairsmith.curves import PrimeCurve
from pairsmith.curves.maps import uniform_bytes
from pairsmith.curves.points import Point
from pairsmith.errors import InputError
from pairsmith.packets import COMPRESSED_WIRES, Packets, Part, Wire, beats_of
from pairsmith.reference.replies import Refusal
from pairsmith.reference.requests import PointGroup, Request, groups
from pairsmith.status import Status
from pairsmith.text import counted

ANY_POINT_WIRES = (Wire.CURVE_POINT, Wire.TWIST_POINT)
POINT_WIRES = (Wire.G1, Wire.G2, *ANY_POINT_WIRES, *COMPRESSED_WIRES)


def flags(curve: PrimeCurve) -> tuple[int, int, int]:
    """The masks of a compressed point's first beat: compressed, infinity, and y is the larger."""
    if not curve.has_compression:
        raise InputError(f"{curve.name} has no compressed points: they need three spare bits in a beat")
    top = 1 << curve.beat_bits - 1
    return top, top >> 1, top >> 2


def group_of(curve: PrimeCurve, wire: Wire) -> PointGroup:
    return groups(curve)[wire in (Wire.G2, Wire.TWIST_POINT, Wire.COMPRESSED_G2)]


def coefficients(element: Any) -> Request:
    return tuple(map(int, element.to_list()))


def encode_point(curve: PrimeCurve, wire: Wire, point: Point) -> Request:
    if wire not in COMPRESSED_WIRES:
        return (0,) * wire.beats if point is None else (*coefficients(point[0]), *coefficients(point[1]))
    compressed, infinity, larger = flags(curve)
    if point is None:
        return (compressed | infinity, 0)[: wire.beats]
    first, *rest = reversed(coefficients(point[0]))
    return (first | compressed | larger * _is_larger(point[1]), *rest)


def compress(curve: PrimeCurve, point: Sequence[int]) -> Request:
    """From the beats of a point of either group, by moving and comparing them."""
    is_g1 = len(point) == Wire.G1.beats
    wire, compressed = (Wire.G1, Wire.COMPRESSED_G1) if is_g1 else (Wire.G2, Wire.COMPRESSED_G2)
    return encode_point(curve, compressed, decode(curve, wire, point))


def beats_to_bytes(curve: PrimeCurve, beats: Sequence[int]) -> bytes:
    return b"".join(beat.to_bytes(curve.beat_bits // 8) for beat in beats)


def bytes_to_beats(data: bytes, size: int) -> Request:
    """Big-endian numbers of `size` bytes each."""
    return tuple(int.from_bytes(data[start : start + size]) for start in range(0, len(data), size))


def encode_uniform(curve: PrimeCurve, element: int) -> Request:
    return divmod(element, 1 << 8 * uniform_bytes(curve))


def decode(curve: PrimeCurve, wire: Wire, beats: Sequence[int]) -> Any:
    """A point, an element of Fp or Fp2, an integer, or GT's beats. `wire_refusal` must have passed them."""
    if wire in COMPRESSED_WIRES:
        _, infinity, larger = flags(curve)
        group = group_of(curve, wire)
        point = None if beats[0] & infinity else group.equation.lift(group.field(_x_parts(curve, beats)))
        if point and _is_larger(point[1]) != bool(beats[0] & larger):
            return group.equation.negate(point)
        return point
    if wire in POINT_WIRES:
        field, half = group_of(curve, wire).field, len(beats) // 2
        return (field(list(beats[:half])), field(list(beats[half:]))) if any(beats) else None
    if wire is Wire.UNIFORM:
        return curve.field.context((beats[0] * 256 ** uniform_bytes(curve) + beats[1]) % curve.p)
    if wire in (Wire.FP, Wire.FP2):
        return (curve.field.context if wire is Wire.FP else curve.fp2)(list(beats))
    return tuple(beats) if wire is Wire.GT else beats[0]


def wire_refusal(curve: PrimeCurve, wire: Wire, beats: Sequence[int], name: str) -> Refusal | None:
    """That of one value, which the reason calls `name`."""
    if fault := _canonical_fault(curve, wire, beats):
        return Refusal(Status.NONCANONICAL, f"{name} {fault}")
    if wire not in POINT_WIRES:
        return None
    equation, point = group_of(curve, wire).equation, decode(curve, wire, beats)
    has_no_y = wire in COMPRESSED_WIRES and point is None and not beats[0] & flags(curve)[1]
    if has_no_y or not equation.contains(point):
        return Refusal(Status.OFF_CURVE, Status.OFF_CURVE.text(name))
    if wire not in ANY_POINT_WIRES and equation.multiply(point, curve.r) is not None:
        return Refusal(Status.SUBGROUP, Status.SUBGROUP.text(name))
    return None


def split(packets: Packets, request: Sequence[int]) -> Iterator[tuple[Part, Request]]:
    """Each part of a request of a right length, with its beats. One of several groups is named by number."""
    count, start = packets.groups(len(request)) or 0, 0
    repeated = [
        Part(f"{name} of group {number}" if count > 1 else name, wire)
        for number in range(1, count + 1)
        for name, wire in packets.group
    ]
    for part in (*packets.head, *repeated):
        yield part, tuple(request[start : start + part.wire.beats])
        start += part.wire.beats


def packet_refusal(curve: PrimeCurve, packets: Packets, request: Sequence[int]) -> Refusal | None:
    """That of lowest status, and of the earliest part among those."""
    if packets.groups(len(request)) is None:
        return Refusal(
            Status.LENGTH, f"the request has {counted(len(request), 'element')}, and needs {_needs(packets)}"
        )
    refusals = (wire_refusal(curve, wire, beats, name) for (name, wire), beats in split(packets, request))
    return min(filter(None, refusals), key=lambda refusal: refusal.status, default=None)


def _needs(packets: Packets) -> str:
    head = [str(beats_of(packets.head))] if packets.head else []
    names = " and ".join(part.name for part in packets.group)
    group = [f"{beats_of(packets.group)} for each {names}"] if packets.group else []
    return ", then ".join(head + group)


def _canonical_fault(curve: PrimeCurve, wire: Wire, beats: Sequence[int]) -> str | None:
    if min(beats) < 0:
        return "holds a negative number"
    if wire in COMPRESSED_WIRES:
        return _compression_fault(curve, beats)
    limit, fault = {
        Wire.SCALAR: (1 << curve.scalar_bits, f"has more than {curve.scalar_bits} bits"),
        Wire.REDUCED_SCALAR: (curve.r, "is not below r"),
        Wire.VERDICT: (2, "is neither 0 nor 1"),
        Wire.FP: (curve.p, "is not below p"),
    }.get(wire, (curve.p, "has an element that is not below p"))
    return fault if max(beats) >= limit else None


def _compression_fault(curve: PrimeCurve, beats: Sequence[int]) -> str | None:
    compressed, infinity, _ = flags(curve)
    if beats[0] >> curve.beat_bits:
        return f"has an element of more than {curve.beat_bits} bits"
    if not beats[0] & compressed:
        return "lacks the flag of a compressed point"
    if beats[0] & infinity:
        is_bare = beats[0] == compressed | infinity and not any(beats[1:])
        return None if is_bare else "has the flag of infinity, and other bits set"
    return "has an x that is not below p" if max(_x_parts(curve, beats)) >= curve.p else None


def _x_parts(curve: PrimeCurve, beats: Sequence[int]) -> list[int]:
    """c0 first, and without the flags."""
    return [*beats[1:], beats[0] & ~sum(flags(curve))]


def _is_larger(y: Any) -> bool:
    return coefficients(y)[::-1] > coefficients(-y)[::-1]
