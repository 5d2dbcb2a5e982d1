"""The group law, for any points of the curve or of the twist."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, ClassVar, Generic, Self, TypeVar

from pairsmith.curves.points import Weierstrass
from pairsmith.formulas import control
from pairsmith.formulas.prime import complete
from pairsmith.formulas.prime.chains import sparse_digits
from pairsmith.formulas.prime.twist import Projective
from pairsmith.language.fields import FieldElement, Fp, Fp2
from pairsmith.language.scope import current_curve
from pairsmith.language.values import Flag, Value, pure_routine, select

K = TypeVar("K", Fp, Fp2)
Points = tuple[Projective, ...]
_LEAST_LOOP = 4
"""A shorter run of doublings is quicker as calls."""


def equation_over(kind: type[FieldElement]) -> Weierstrass:
    return current_curve().equation if kind is Fp else current_curve().twist_equation


@dataclass(frozen=True, eq=False, repr=False)
class Point(Value, Generic[K]):
    """`+` and `-` are right for every two points. `*` takes an integer."""

    held: Projective
    """Infinity is (0, y, 0) for a y that is not zero."""
    is_normal: bool = field(default=False, init=False)
    """Whether z is known to be 1, or else 0 with y = 1."""
    known: Any = field(default=None, init=False)
    """The coordinates of a finite constant, in python-flint's field."""

    over: ClassVar[type[Any]]

    @classmethod
    def _normal(cls, x: K, y: K, is_infinite: Flag, known: Any = None) -> Self:
        zero, one = cls.over.of(0), cls.over.of(1)
        point = cls(select(is_infinite, Projective(zero, one, zero), Projective(x, y, one)))
        point.__dict__.update(is_normal=True, known=known)
        return point

    @classmethod
    def _constant(cls, known: Any) -> Self:
        """Of coordinates in python-flint's field, or of None."""
        x, y = map(cls.over._like, known or (0, 0))
        return cls._normal(x, y, Flag.of(known is None), known)

    @classmethod
    def infinity(cls) -> Self:
        return cls._constant(None)

    def __add__(self, other: "Point[K]") -> Self:
        if not isinstance(other, Point) or other.over is not self.over:
            return NotImplemented
        kind = type(self) if isinstance(other, type(self)) else type(other)
        return kind(*additions((self.held,), (other.held,)))  # type: ignore[return-value]

    def __neg__(self) -> Self:
        if self.known:
            return self._constant(equation_over(self.over).negate(self.known))
        if self.is_normal:
            return self._normal(self.held.x, -self.held.y, self.is_infinite())
        return type(self)(negated(self.held))

    def __sub__(self, other: "Point[K]") -> Self:
        return self + -other

    def __mul__(self, factor: object) -> Self:
        if not isinstance(factor, int):
            return NotImplemented
        if self.known or not factor:
            return self._constant(equation_over(self.over).multiply(self.known, factor))
        return type(self)(*multiples((self.held,), factor))

    def __rmul__(self, factor: object) -> Self:
        return self * factor

    def is_infinite(self) -> Flag:
        return self.held.z.is_zero()  # type: ignore[no-any-return]

    def equals(self, other: "Point[K]") -> Flag:
        if not isinstance(other, Point) or other.over is not self.over:
            raise TypeError(f"cannot compare {type(self).__name__} with {type(other).__name__}")
        return _comparison_of_points(self.held, other.held)

    def affine(self) -> tuple[K, K]:
        """x and y, which are zero at infinity."""
        x, y, z = self.held
        scale = z if self.is_normal else z.inverse()
        return (x if self.is_normal else x * scale), y * scale


def negated(point: Projective) -> Projective:
    return point._replace(y=-point.y)


@pure_routine
def doublings(points: Points) -> Points:
    """2T for each point, side by side.

    Source: Renes, Costello and Batina (Eurocrypt 2016).
    """
    return tuple(complete.double(equation_over(type(point.x)).a6, point) for point in points)


@pure_routine
def additions(lefts: Points, rights: Points) -> Points:
    """S + T for each two points, side by side, whether or not they are equal or infinity.

    Source: Renes, Costello and Batina (Eurocrypt 2016).
    """
    return tuple(map(_sum, lefts, rights))


def _sum(s: Projective, t: Projective) -> Projective:
    curve, kind = current_curve(), type(s.x)
    total = complete.add(equation_over(kind).a6, s, t)
    if (curve.g1_cofactor if kind is Fp else curve.g2_cofactor) % 2:
        return total
    # They may differ by a point of order 2. Then they are not equal, so the chord serves if both are finite.
    rise, run, depth = t.y * s.z - s.y * t.z, t.x * s.z - s.x * t.z, s.z * t.z
    run2 = run * run
    run3, x_run2 = run2 * run, s.x * t.z * run2
    h = rise * rise * depth - run3 - x_run2 * 2
    chord = Projective(run * h, rise * (x_run2 - h) - s.y * t.z * run3, run3 * depth)
    other = select(s.z.is_zero(), t, select(t.z.is_zero(), s, chord))
    return select(total.y.is_zero() & total.z.is_zero(), other, total)


@pure_routine
def _comparison_of_points(s: Projective, t: Projective) -> Flag:
    """Whether two projective points are the same point."""
    return (s.x * t.z).equals(t.x * s.z) & (s.y * t.z).equals(t.y * s.z)  # type: ignore[no-any-return]


def multiples(points: Points, factor: int) -> Points:
    """By a public factor other than 0."""
    signed = {1: points, -1: tuple(map(negated, points))}
    first, *digits = reversed(sparse_digits(factor))
    steps = [step for digit in digits for step in ((0, digit) if digit else (0,))]
    totals = signed[first]
    for step, run in groupby(steps):
        count = len(list(run))
        if not step and count >= _LEAST_LOOP:
            totals = control.repeat(count, doublings, totals)
            continue
        for _ in range(count):
            totals = additions(totals, signed[step]) if step else doublings(totals)
    return totals


@control.side_by_side("multiples by z", 2)
def times_z(points: Points) -> Points:
    """[z]T for each point. Subgroup tests, cofactors and the splitting of scalars all come down to this."""
    return multiples(points, current_curve().z)
