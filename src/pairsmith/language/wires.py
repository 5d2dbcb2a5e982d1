"""From the beats of a request to tested values, and from values to the beats of a reply."""

from collections.abc import Sequence
from functools import reduce
from typing import Annotated, Any

from pairsmith.curves.maps import uniform_bytes
from pairsmith.formulas import flags
from pairsmith.formulas.stage import PACKETS, POINT_CHECKS, stage
from pairsmith.language.fields import FieldElement, Fp, Fp2
from pairsmith.language.groups import G1, G2, CurvePoint, TwistPoint
from pairsmith.language.pairings import GT
from pairsmith.language.points import Point, equation_over
from pairsmith.language.scalars import Scalar
from pairsmith.language.scope import current_curve, scope
from pairsmith.language.values import Flag, expect, pure_routine, require, select
from pairsmith.packets import COMPRESSED_WIRES, Wire
from pairsmith.status import Status

CompressedG1 = Annotated[G1, Wire.COMPRESSED_G1]
CompressedG2 = Annotated[G2, Wire.COMPRESSED_G2]
ReducedScalar = Annotated[Scalar, Wire.REDUCED_SCALAR]
Uniform = Annotated[Fp, Wire.UNIFORM]

PLAIN_WIRES: dict[type, Wire] = {
    **{Fp: Wire.FP, Fp2: Wire.FP2, Scalar: Wire.SCALAR, Flag: Wire.VERDICT, GT: Wire.GT},
    **{G1: Wire.G1, G2: Wire.G2, CurvePoint: Wire.CURVE_POINT, TwistPoint: Wire.TWIST_POINT},
}
_TYPES: dict[Wire, Any] = {wire: kind for kind, wire in PLAIN_WIRES.items()} | {
    **{Wire.COMPRESSED_G1: G1, Wire.COMPRESSED_G2: G2, Wire.REDUCED_SCALAR: Scalar, Wire.UNIFORM: Fp}
}


@stage(PACKETS, "tests and conversion of the request")
def decoded(wire: Wire, beats: Sequence[Any]) -> Any:
    """The value in some beats of a request, tested and converted.

    It requires all that the wire promises, but leaves a subgroup's test to `require_subgroups`.
    """
    kind, curve = _TYPES[wire], current_curve()
    if wire in COMPRESSED_WIRES:
        return _untested(_decompressed(kind, beats))
    limits = {Wire.SCALAR: 1 << current_curve().scalar_bits, Wire.REDUCED_SCALAR: curve.r, Wire.VERDICT: 2}
    for beat in beats:
        require(Flag(flags.is_below(beat, limits.get(wire, curve.p))), Status.NONCANONICAL)
    if kind is Scalar:
        return Scalar(beats[0], current_curve().scalar_bits)
    if kind is Flag:
        return Scalar(beats[0], 1).is_odd()
    parts = [Fp(beat.imported()) for beat in beats]
    if wire is Wire.UNIFORM:
        return parts[0] * 256 ** uniform_bytes(curve) + parts[1]
    if kind is GT:
        return GT.of(parts)
    if not issubclass(kind, Point):
        return _joined(parts)
    x, y = _joined(parts[: len(parts) // 2]), _joined(parts[len(parts) // 2 :])
    is_infinite = _are_zero(beats)
    require(is_infinite | _test_of_the_equation(x, y), Status.OFF_CURVE)
    point = kind._normal(x, y, is_infinite)
    return _untested(point) if kind in (G1, G2) else point


@stage(POINT_CHECKS)
def require_subgroups() -> None:
    """Test the subgroups of those of the request's points that nothing else has tested."""
    while scope().untested:
        require(scope().untested.pop(0).is_in_group(), Status.SUBGROUP)


def _untested(point: Any) -> Any:
    scope().untested.append(point)
    return point


def _joined(parts: Sequence[Fp]) -> Any:
    return Fp2.of(*parts) if parts[1:] else parts[0]


def _are_zero(wholes: Sequence[Any]) -> Flag:
    return Flag(flags.both(*(flags.is_below(whole, 1) for whole in wholes)))


def _right_side(x: Any) -> Any:
    return x * x * x + equation_over(type(x)).a6


@pure_routine
def _test_of_the_equation(x: FieldElement, y: FieldElement) -> Flag:
    """Whether y² = x³ + b."""
    return (y * y).equals(_right_side(x))


def _flag_places() -> range:
    """Of `compressed`, `infinity` and `larger`."""
    width = current_curve().beat_bits
    return range(width - 1, width - 4, -1)


def _decompressed(kind: Any, beats: Sequence[Any]) -> Any:
    x, right, is_canonical, is_infinite, is_larger = _flags_and_x(tuple(beats))
    require(is_canonical, Status.NONCANONICAL)
    is_square, y = right.sqrt()
    require(is_infinite | is_square, Status.OFF_CURVE)
    return kind._normal(x, _choice_of_y(y, is_larger), is_infinite)


@pure_routine
def _flags_and_x(beats: tuple[Any, ...]) -> tuple[Any, Any, Flag, Flag, Flag]:
    """Split a compressed point into x and its flags, test that they are canonical, and compute x³ + b."""
    rest, found = Scalar(beats[0], 0), []
    for place in _flag_places():
        is_set, rest = rest._less(1 << place)
        found.append(is_set)
    is_compressed, is_infinite, is_larger = found
    wholes = [*beats[1:], rest.word]
    is_reduced = Flag(flags.both(*(flags.is_below(whole, current_curve().p) for whole in wholes)))
    is_canonical = is_compressed & select(is_infinite, ~is_larger & _are_zero(wholes), is_reduced)
    x = _joined([Fp(whole.imported()) for whole in wholes])
    return x, _right_side(x), is_canonical, is_infinite, is_larger


@pure_routine
def _choice_of_y(y: Any, is_larger: Flag) -> Any:
    """Of y and −y, the one that a compressed point's flag asks for."""
    return select(y.is_larger() ^ is_larger, -y, y)


@stage(PACKETS, "conversion of the reply")
def encoded(wire: Wire, value: Any) -> list[Any]:
    """A value as the canonical beats of a reply."""
    value = expect(_TYPES[wire], value)
    if isinstance(value, Scalar):
        return [value.word]
    if isinstance(value, Flag):
        return [value.element.select(value.element.whole(1), value.element.whole(0))]
    if not isinstance(value, Point):
        return _wholes(value)
    x, y = value.affine()
    if wire not in COMPRESSED_WIRES:
        return [*_wholes(x), *_wholes(y)]
    top, *rest = reversed(_wholes(x))
    marks = zip((Flag.of(True), value.is_infinite(), y.is_larger()), _flag_places(), strict=True)
    masks = (flag.element.select(top.whole(1 << place), top.whole(0)) for flag, place in marks)
    return [reduce(lambda beat, mask: beat.whole_sum(1, mask, 1), masks, top), *rest]


def _wholes(value: Fp | Fp2 | GT) -> list[Any]:
    return [part.integer().word for part in ((value,) if isinstance(value, Fp) else value.parts())]
