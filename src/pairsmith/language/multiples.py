"""Multiples of a subgroup's points by secret scalars.

A term is four points, each with a stream of bits. One step takes a bit of each, and adds the sum of the
points that they choose, from a table of all sixteen (Straus, 1964). A lookup reads every entry.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self, TypeVar

from pairsmith.curves.points import Weierstrass
from pairsmith.formulas import control
from pairsmith.formulas.prime.checks import omega
from pairsmith.formulas.prime.twist import Projective, psi_factors
from pairsmith.formulas.stage import stage
from pairsmith.language.fields import Fp
from pairsmith.language.points import K, Point, Points, additions, doublings, equation_over, negated, times_z
from pairsmith.language.scalars import Scalar, digits_in_base_z
from pairsmith.language.scope import current_curve, tower
from pairsmith.language.values import Flag, expect, pure_routine, select

M = TypeVar("M", bound="SubgroupPoint[Any]")
_STREAMS = 4


class SubgroupPoint(Point[K]):
    """A point of order r, or infinity. `*` takes a Scalar too."""

    @classmethod
    def of(cls, beats: Sequence[int]) -> Self:
        """A constant, from its coordinates as a request has them."""
        field, degree, p = cls.over.field(), cls.over.field().degree(), current_curve().p
        if len(beats) != 2 * degree or not all(0 <= expect(int, beat) < p for beat in beats):
            raise ValueError(f"a point of {cls.__name__} is {2 * degree} numbers from 0 to p - 1")
        known = (field(list(beats[:degree])), field(list(beats[degree:]))) if any(beats) else None
        equation = equation_over(cls.over)
        if not equation.contains(known) or equation.multiply(known, current_curve().r):
            raise ValueError(f"this constant is not a point of {cls.__name__} on {current_curve().name}")
        return cls._constant(known)

    def __mul__(self, factor: Any) -> Self:
        return linear_combination([(self, factor)]) if isinstance(factor, Scalar) else super().__mul__(factor)


class _TableAndDigits(NamedTuple):
    table: Points
    streams: tuple[Scalar, ...]
    """Four of which a step takes one bit, or one of which it takes four. The first has the lowest weight."""


def phi(point: Projective) -> Projective:
    """(ωx, y), on a BLS12 curve."""
    return point._replace(x=point.x * omega(current_curve()))


@pure_routine
def psi(point: Projective, power: int) -> Projective:
    """ψ^power of a point of the twist: untwist, raise to the p^power, and twist again."""
    x, y, z = (each.conjugate() if power % 2 else each for each in point)
    x_factor, y_factor = psi_factors(tower(), power)
    return Projective(x * x_factor, y * y_factor, z)


@stage("multiples by scalars")
def linear_combination(terms: Iterable[tuple[M, Scalar]]) -> M:
    """The sum of the products of points of one group, G1 or G2, by scalars."""
    pairs = [(expect(SubgroupPoint, point), expect(Scalar, scalar)) for point, scalar in terms]
    if len({type(point) for point, _ in pairs}) != 1:
        raise TypeError("linear_combination() needs one or more points, all of G1 or all of G2")
    kind = type(pairs[0][0])
    # Two terms share their doublings. In G2 their tables would take too many registers.
    width = 2 if kind.over is Fp else 1
    total = None
    for start in range(0, len(pairs), width):
        part = kind(_loop(kind, pairs[start : start + width]))
        total = part if total is None else total + part
    return total  # type: ignore[return-value]


def _loop(kind: type[SubgroupPoint[Any]], pairs: Sequence[tuple[SubgroupPoint[Any], Scalar]]) -> Projective:
    curve = current_curve()
    bits = max(scalar.bits for _, scalar in pairs)
    if curve.family == "bls12":
        steps, base = curve.z.bit_length(), abs(curve.z)
        terms = [_TableAndDigits(_table(point, base), digits_in_base_z(scalar)) for point, scalar in pairs]
    else:
        steps = -(-bits // _STREAMS)
        is_comb = tower().style.tables and all(point.known for point, _ in pairs)
        widened = [(point, scalar.widened(_STREAMS * steps)) for point, scalar in pairs]
        terms = [
            _TableAndDigits(_table(point, 1 << steps), _teeth(scalar))
            if is_comb
            else _TableAndDigits(_table(point, 2), (scalar,))
            for point, scalar in widened
        ]
    total, _ = control.repeat(steps, _doubling_and_sums_by_digits, (kind.infinity().held, tuple(terms)))
    return total


def _teeth(scalar: Scalar) -> tuple[Scalar, ...]:
    """Its four quarters, lowest first, each at the top of a word."""
    teeth = [scalar]
    for _ in range(_STREAMS - 1):
        teeth.append(control.repeat(scalar.bits // _STREAMS, lambda k: k.shifted()[1], teeth[-1]))
    return tuple(reversed(teeth))


def _table(point: SubgroupPoint[Any], base: int) -> Points:
    """Entry i is the multiple by the number that has i's bits as its digits in `base`, which is 2 or |z|.

    A constant may have any base.
    """
    if point.known and tower().style.tables:
        return tuple(
            point._constant(each).held for each in _known_table(equation_over(point.over), point.known, base)
        )
    powers = [point.held]
    if base == 2:
        for _ in range(_STREAMS - 1):
            powers += doublings((powers[-1],))
    else:
        powers += _powers_of_z(point.held)
    table = [point.infinity().held]
    for power in powers:
        table += [power, *(additions((entry,), (power,))[0] for entry in table[1:])]
    return tuple(table)


def _known_table(equation: Weierstrass, known: Any, base: int) -> list[Any]:
    table: list[Any] = [None]
    for _ in range(_STREAMS):
        table += [equation.add(entry, known) for entry in table]
        known = equation.multiply(known, base)
    return table


def _powers_of_z(point: Projective) -> Points:
    """The multiples by |z|, z² and |z|³. In G1, φ is −z², and in G2, ψ is z."""

    def signed(multiple: Projective) -> Projective:
        return multiple if current_curve().z > 0 else negated(multiple)

    if isinstance(point.x, Fp):
        once = signed(times_z(point))
        return once, negated(phi(point)), negated(phi(once))
    return signed(psi(point, 1)), psi(point, 2), signed(psi(point, 3))


@pure_routine
def _doubling_and_sums_by_digits(
    state: tuple[Projective, tuple[_TableAndDigits, ...]],
) -> tuple[Projective, tuple[_TableAndDigits, ...]]:
    """Double the total, and add the table entries that the scalars' next bits choose.

    Source: Straus (1964).
    """
    total, terms = state
    chosen, following = zip(*map(_looked_up, terms), strict=True)
    totals = (total,)
    for _ in range(_STREAMS // len(terms[0].streams)):
        totals = doublings(totals)  # type: ignore[assignment]
    # The terms' own sum does not wait for the doubling.
    addend = additions(chosen[:1], chosen[1:]) if chosen[1:] else chosen
    return additions(totals, addend)[0], following


def _looked_up(term: _TableAndDigits) -> tuple[Projective, _TableAndDigits]:
    bits: list[Flag] = []
    streams = []
    for stream in term.streams:
        taken = []
        for _ in range(_STREAMS // len(term.streams)):
            bit, stream = stream.shifted()
            taken.append(bit)
        bits += reversed(taken)
        streams.append(stream)
    entries = term.table
    for bit in reversed(bits):
        half = len(entries) // 2
        entries = tuple(select(bit, *pair) for pair in zip(entries[half:], entries[:half], strict=True))
    return entries[0], term._replace(streams=tuple(streams))
