"""The final exponentiation in characteristic 2, to (q² − 1)(q + 1 − ν·2^((m+1)/2)).

Fq⁴ = Fq[s, t] with s² = s + 1 and t² = t + s. An element is its coefficients of 1, s, t and st.
"""

from typing import TypeAlias

from pairsmith.curves import SupersingularCurve
from pairsmith.formulas.element import E
from pairsmith.formulas.eta.inversion import other_conjugates

Quadratic: TypeAlias = tuple[E, ...]
"""The coefficients of 1 and s."""


def binary_exponentiation(curve: SupersingularCurve, values: tuple[E, ...]) -> tuple[E, ...]:
    """The reply, from the Miller value's coefficients."""
    numerator, denominator = _unitary_fraction(values[:2], values[2:])
    inverse = other_conjugates(denominator, curve.m)
    v = v0, v1, v2, v3 = tuple(part * inverse for part in numerator)

    # s^(2^i) = s + [i odd] and t^(2^i) = t + [i odd]·s + [i mod 4 ≥ 2]. At norm 1, t → t + 1 inverts.
    half = (curve.m + 1) // 2
    odd, shifted = half % 2, (half // 2 + (curve.nu == 1)) % 2
    mixed = (
        v0 + v1 * odd + v2 * shifted + v3 * (odd * (1 - shifted)),
        v1 + v2 * odd + v3 * shifted,
        v2 + v3 * odd,
        v3,
    )
    return _quartic_product(_power_q_plus_1(curve.m, v), tuple(part.frobenius(half) for part in mixed))


def _sum(u: Quadratic[E], v: Quadratic[E]) -> Quadratic[E]:
    return u[0] + v[0], u[1] + v[1]


def _product(u: Quadratic[E], v: Quadratic[E]) -> Quadratic[E]:
    low = u[0] * v[0]
    return low + u[1] * v[1], low + (u[0] + u[1]) * (v[0] + v[1])


def _square(u: Quadratic[E]) -> Quadratic[E]:
    return (u[0] + u[1]).frobenius(1), u[1].frobenius(1)


def _times_s(u: Quadratic[E]) -> Quadratic[E]:
    return u[1], u[0] + u[1]


def _unitary_fraction(low: Quadratic[E], high: Quadratic[E]) -> tuple[tuple[E, ...], E]:
    """U^(q² − 1) = conj(U)²/(U·conj(U)) for U = low + high·t, as a numerator and a denominator in Fq."""
    high_square = _square(high)
    base = _sum(_square(low), _times_s(high_square))
    n0, n1 = _sum(base, _product(low, high))
    adjugate = (n0 + n1, n1)
    numerator = _product(_sum(base, high_square), adjugate) + _product(high_square, adjugate)
    return numerator, n0 * adjugate[0] + n1.frobenius(1)


def _power_q_plus_1(degree: int, v: tuple[E, ...]) -> tuple[E, ...]:
    """V^(q + 1) in four products, for V of norm 1 over Fq²."""
    v0, v1, v2, v3 = v
    c0 = (v0 + v1 + v3).frobenius(1) + v0.constant(1) + v0 * v3
    c1 = (v1 + v2).frobenius(1) + v1 * v3
    g = (v0 + v1).frobenius(1) + v0 * v1
    h = (v2 + v3).frobenius(1) + v2 * v3
    return (g + c1, c0 + c1 + h, c1 + h, h) if degree % 4 == 1 else (g + c0 + c1, c0 + h, c1, h)


def _quartic_product(u: tuple[E, ...], v: tuple[E, ...]) -> tuple[E, ...]:
    low, high = _product(u[:2], v[:2]), _product(u[2:], v[2:])
    return _sum(low, _times_s(high)) + _sum(low, _product(_sum(u[:2], u[2:]), _sum(v[:2], v[2:])))
