"""The final exponentiation in characteristic 3, to (q³ − 1)(q + 1)(q + 1 − μb·3^((m+1)/2)).

Fq⁶ = Fq[σ, ρ] with σ² = −1 and ρ³ = ρ + b. An element is three `Gaussian` coefficients of 1, ρ and ρ².
"""

from dataclasses import dataclass
from typing import Generic, Self, TypeAlias

from pairsmith.curves import SupersingularCurve
from pairsmith.formulas.element import E
from pairsmith.formulas.eta.inversion import other_conjugates


@dataclass(frozen=True)
class Gaussian(Generic[E]):
    """x + y·σ."""

    x: E
    y: E

    def __add__(self, other: Self) -> Self:
        return type(self)(self.x + other.x, self.y + other.y)

    def __sub__(self, other: Self) -> Self:
        return type(self)(self.x - other.x, self.y - other.y)

    def __mul__(self, other: Self) -> Self:
        real, imaginary = self.x * other.x, self.y * other.y
        return type(self)(real - imaginary, (self.x + self.y) * (other.x + other.y) - real - imaginary)

    def times(self, factor: E | int) -> Self:
        return type(self)(self.x * factor, self.y * factor)

    def times_sigma(self) -> Self:
        return type(self)(-self.y, self.x)

    def conjugate(self) -> Self:
        return type(self)(self.x, -self.y)

    def frobenius_of_parts(self, power: int) -> Self:
        return type(self)(self.x.frobenius(power), self.y.frobenius(power))


Cubic: TypeAlias = tuple[E, E, E]
Sextic: TypeAlias = tuple[Gaussian[E], Gaussian[E], Gaussian[E]]


def ternary_exponentiation(curve: SupersingularCurve, roots: bool, values: tuple[E, ...]) -> tuple[E, ...]:
    """The reply, from the Miller value's coefficients. With `roots`, cube roots take the place of cubings."""
    b, m = curve.b, curve.m
    z, denominator = _unitary_fraction(
        b, (values[0], values[2], values[4]), (values[1], values[3], values[5])
    )
    # Dividing only after the power q + 1 gives the multiplier work while the inversion runs.
    cofactor = other_conjugates(denominator, m, -1 if roots else 1)
    v = _power_q_plus_1(curve, z, cofactor * cofactor)  # the norm is ±1, so this is 1/denominator²

    half = (m + 1) // 2
    shift = half * b % 3  # ρ^(3^i) = ρ + i·b, and σ^(3^i) = (−1)^i·σ
    shifted = v if not shift else (v[0] + v[1].times(shift) + v[2], v[1] - v[2].times(shift), v[2])
    x0, x1, x2 = (part.frobenius_of_parts(half - m if roots else half) for part in shifted)
    if (half % 2 == 1) != (curve.mu * b == 1):  # v has norm 1, so its inverse is its conjugate
        x0, x1, x2 = x0.conjugate(), x1.conjugate(), x2.conjugate()
    result = _sextic_product(b, _power_q_plus_1(curve, v), (x0, x1, x2))
    return tuple(part for coefficient in result for part in (coefficient.x, coefficient.y))


def _cubic_product(b: int, u: Cubic[E], v: Cubic[E]) -> Cubic[E]:
    """A product in Fq[ρ], by values at 0, ±1 and ∞: six products, or five for a square."""
    u_even, v_even = u[0] + u[2], v[0] + v[2]
    at_zero, at_infinity = u[0] * v[0], u[2] * v[2]
    at_one, at_minus_one = (u_even + u[1]) * (v_even + v[1]), (u_even - u[1]) * (v_even - v[1])
    cubic_term = -(u[1] * u[2]) if u is v else u[1] * v[2] + u[2] * v[1]
    return (
        at_zero + cubic_term * b,
        at_minus_one - at_one + at_infinity * b,
        -(at_one + at_minus_one + at_zero),
    )


def _unitary_fraction(b: int, real: Cubic[E], imaginary: Cubic[E]) -> tuple[Sextic[E], E]:
    """U^(q³ − 1) = conj(U)²/(U·conj(U)), as a numerator and a denominator in Fq."""
    both = (real[0] + imaginary[0], real[1] + imaginary[1], real[2] + imaginary[2])
    rr, ii, bb = (_cubic_product(b, half, half) for half in (real, imaginary, both))
    n0, n1, n2 = (r + i for r, i in zip(rr, ii, strict=True))
    even = n0 + n2
    adjugate = (even * even - n1 * (n1 + n2 * b), n2 * n2 * b - n0 * n1, n1 * n1 - n2 * even)
    denominator = n0 * adjugate[0] + (n2 * adjugate[1] + n1 * adjugate[2]) * b
    xs = _cubic_product(b, (rr[0] - ii[0], rr[1] - ii[1], rr[2] - ii[2]), adjugate)
    ys = _cubic_product(b, (n0 - bb[0], n1 - bb[1], n2 - bb[2]), adjugate)
    return (Gaussian(xs[0], ys[0]), Gaussian(xs[1], ys[1]), Gaussian(xs[2], ys[2])), denominator


def _power_q_plus_1(curve: SupersingularCurve, z: Sextic[E], scale: E | None = None) -> Sextic[E]:
    """Z^(q + 1) in nine products, for Z of norm 1 over Fq³. With `scale` = 1/d², for the fraction Z/d."""
    b, e = curve.b, curve.m * curve.b % 3
    p01, p02, p12 = z[0] * z[1].conjugate(), z[0] * z[2].conjugate(), z[1] * z[2].conjugate()
    c0, c1, c2 = (
        Gaussian(p02.x - p12.x * e, p01.y * e + p02.y),
        Gaussian(p01.x - p12.x if curve.m % 3 == 1 else -p01.x, p12.y - p02.y * e),
        Gaussian((p01.x + p12.x) * b, p12.y * e),
    )
    if scale is not None:
        c0, c1, c2 = c0.times(scale), c1.times(scale), c2.times(scale)
    return Gaussian(c0.x + c0.x.constant(1), c0.y), c1, c2


def _sextic_product(b: int, u: Sextic[E], v: Sextic[E]) -> Sextic[E]:
    """Fifteen products, by values at ρ = 0, ±1, σ and ∞."""

    def values(a: Sextic[E]) -> list[Gaussian[E]]:
        even = a[0] + a[2]
        return [a[0], even + a[1], even - a[1], a[0] - a[2] + a[1].times_sigma(), a[2]]

    c0, at_one, at_minus_one, at_sigma, c4 = (s * t for s, t in zip(values(u), values(v), strict=True))
    c1_plus_c3 = at_minus_one - at_one
    c2_plus_c4 = (at_one + at_minus_one + c0).times(-1)
    c3 = (c0 - at_sigma - c2_plus_c4 - c4).times_sigma() - c1_plus_c3
    return c0 + c3.times(b), c1_plus_c3 + c4.times(b), c2_plus_c4
