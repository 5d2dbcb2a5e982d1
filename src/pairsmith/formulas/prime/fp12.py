"""Fp12 = Fp4[w]/(w³ − s).

The final exponent sends every element of Fp4 to 1, and w too. Formulas for the Miller loop use that: they
leave in the small factors that interpolation would divide out.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pairsmith.formulas.control import routine
from pairsmith.formulas.prime.tower import Pair, Tower


class Fp12(NamedTuple):
    """a + b·w + c·w²."""

    a: Pair
    b: Pair
    c: Pair

    @classmethod
    def one(cls, tower: Tower, element: Any) -> "Fp12":
        unit = tower.join2(element, element)
        fp4 = Pair(unit, unit)
        return cls(fp4.constant(1), fp4.constant(0), fp4.constant(0))

    def reply_order(self, tower: Tower) -> tuple[Any, ...]:
        """The coefficients of w⁰, w², w⁴, w¹, w³ and w⁵."""
        a, b, c = self
        return tuple(part for x in (a.c0, c.c0, b.c1, b.c0, a.c1, c.c1) for part in tower.split2(x))

    @classmethod
    def from_reply_order(cls, tower: Tower, parts: Sequence[Any]) -> "Fp12":
        w0, w2, w4, w1, w3, w5 = map(tower.join2, parts[::2], parts[1::2])
        return cls(Pair(w0, w3), Pair(w1, w4), Pair(w2, w5))


class Line(NamedTuple):
    """The value of a line: dense + sparse·w on a D twist, and dense + sparse·w² on an M twist."""

    dense: Pair
    """In Fp4."""
    sparse: Pair
    """In Fp2."""


def from_line(tower: Tower, line: Line) -> Fp12:
    sparse, zero = Pair(line.sparse, line.sparse.constant(0)), line.dense.constant(0)
    return Fp12(line.dense, sparse, zero) if tower.curve.twist == "D" else Fp12(line.dense, zero, sparse)


@routine("conjugate in Fp12")
def conjugate(f: Fp12) -> Fp12:
    """f^(p⁶), which is 1/f in the cyclotomic subgroup."""
    return Fp12(f.a.conjugate(), Pair(-f.b.c0, f.b.c1), f.c.conjugate())


@routine("Fp12 times Fp")
def scale(f: Fp12, scalar: Any) -> Fp12:
    """f times an element of Fp."""
    return Fp12(*(part * scalar for part in f))


@routine("product in Fp12")
def multiply(tower: Tower, f: Fp12, g: Fp12) -> Fp12:
    """f·g in Fp12, by Karatsuba's method: 18 products in Fp2."""
    aa, bb, cc = (tower.multiply4(x, y) for x, y in zip(f, g, strict=True))
    return Fp12(
        aa + tower.times_s(tower.multiply4(f.b + f.c, g.b + g.c) - bb - cc),
        tower.multiply4(f.a + f.b, g.a + g.b) - aa - bb + tower.times_s(cc),
        tower.multiply4(f.a + f.c, g.a + g.c) - aa - cc + bb,
    )


def twice_square(tower: Tower, f: Fp12) -> Fp12:
    """2f², from the values at 0, ±1 and ∞ and one cross product.

    Source: Chung and Hasan's SQR3 (ARITH 2007).
    """
    even = f.a + f.c
    at_zero, at_infinity = tower.square4(f.a), tower.square4(f.c)
    at_one, at_minus_one = tower.square4(even + f.b), tower.square4(even - f.b)
    cubic = tower.multiply4(f.b * 2, f.c)
    return Fp12(
        (at_zero + tower.times_s(cubic)) * 2,
        at_one - at_minus_one + (tower.times_s(at_infinity) - cubic) * 2,
        at_one + at_minus_one - (at_zero + at_infinity) * 2,
    )


def twice_times_line(tower: Tower, f: Fp12, line: Line) -> Fp12:
    """2·f·line, from the values at 0, ±1 and ∞: 11 products in Fp2, where Karatsuba takes 13."""
    # On an M twist, w·line = sparse·s + dense·w, and the factor w is free.
    on_d_twist = tower.curve.twist == "D"
    dense, sparse = line
    even = f.a + f.c
    if on_d_twist:
        at_zero, at_infinity = tower.multiply4(f.a, dense), tower.scale4(f.c, sparse)
        plus, minus = Pair(dense.c0 + sparse, dense.c1), Pair(dense.c0 - sparse, dense.c1)
    else:
        at_zero, at_infinity = tower.times_s(tower.scale4(f.a, sparse)), tower.multiply4(f.c, dense)
        plus, minus = Pair(dense.c0, sparse + dense.c1), Pair(-dense.c0, sparse - dense.c1)
    at_one, at_minus_one = tower.multiply4(even + f.b, plus), tower.multiply4(even - f.b, minus)
    return Fp12(
        (at_zero + tower.times_s(at_infinity)) * 2,
        at_one - at_minus_one - at_infinity * 2,
        at_one + at_minus_one - at_zero * 2,
    )


@routine(lambda _tower, _f, power: f"Frobenius map, p^{power}")
def frobenius(tower: Tower, f: Fp12, power: int) -> Fp12:
    """f^(p^power)."""
    gamma = tower.w_frobenius(power)
    return Fp12(
        *(
            Pair(
                tower.frobenius2(part.c0, power, gamma**i), tower.frobenius2(part.c1, power, gamma ** (i + 3))
            )
            for i, part in enumerate(f)
        )
    )


@routine("adjugate in Fp12")
def adjugate(tower: Tower, f: Fp12) -> tuple[Fp12, Pair]:
    """g in Fp12 and n in Fp4 such that f·g = n, so that 1/f = g/n."""
    a, b, c = f
    g = Fp12(
        tower.square4(a) - tower.times_s(tower.multiply4(b, c)),
        tower.times_s(tower.square4(c)) - tower.multiply4(a, b),
        tower.square4(b) - tower.multiply4(a, c),
    )
    return g, tower.multiply4(a, g.a) + tower.times_s(tower.multiply4(c, g.b) + tower.multiply4(b, g.c))
