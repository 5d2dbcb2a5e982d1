"""Miller's loop in characteristic 3: the paper's Algorithm 1, with 13 products an iteration.

The running value R = A0 + A1·ρ + A2·ρ² is held as its values R(e) = x + y·σ at ρ = e, for e in `PLACES`.
A line S = −(t − ρ)² + w·σ then multiplies them one by one. Reduction by ρ³ = ρ + b adds a correction:

    (R·S)(e) = R(e)·S(e) − b·(A1 + (t + e)·A2)

That is three products for each place, two for t·A2, and t² and w. The halves that it reduces are those of x
and of x + y, which each need two of a place's three products.
"""

from functools import partial

from pairsmith.curves import SupersingularCurve
from pairsmith.formulas.element import E
from pairsmith.formulas.eta import ternary_published
from pairsmith.formulas.loop import Loop

PLACES = (0, 1, -1)


def ternary_loop(curve: SupersingularCurve, tate: bool, published: bool) -> Loop:
    """The first iteration yields the initial line. If `published`, each has the paper's 17 products."""
    loop = partial(Loop, (curve.m + 3) // 2, partial(_begin, curve, tate), _advance, results=6)
    if published:
        return loop(ternary_published.seed, partial(ternary_published.step, curve.b))
    return loop(_seed, partial(_step, curve.b), coefficients=_interpolate)


def _begin(curve: SupersingularCurve, tate: bool, request: tuple[E, ...], power: int) -> tuple[E, ...]:
    # tate(P, Q) = eta([c]P, Q) for c = −μb·3^((3m−1)/2), and [c]P = (∛xP − b, −μbλ·∛yP).
    xp, yp = (part.frobenius(power - 1 if tate else power) for part in request[:2])
    xq, yq = (part.frobenius(power) for part in request[2:])
    if tate:
        xp, yp = xp - xp.constant(curve.b), yp * (-curve.mu * curve.b * curve.lambda_)
    return xp - xp.constant(curve.nu * curve.b), yp * (-curve.mu * curve.b), xq, yq * -curve.lambda_


def _advance(points: tuple[E, ...]) -> tuple[E, ...]:
    xp, yp, xq, yq = points
    return xp.frobenius(-1), yp.frobenius(-1), xq.frobenius(1), yq.frobenius(1)


def _seed(points: tuple[E, ...]) -> tuple[E, ...]:
    """With R(e) = 0 only the correction is left, and this makes it ±(yP·(t − ρ) − yQ·σ), the initial line."""
    xp, yp, xq, yq = points
    zero = xp.constant(0)
    return (*[zero] * 9, zero, yq, yp, yp, -(xp + xq), zero, zero)


def _step(b: int, state: tuple[E, ...], points: tuple[E, ...]) -> tuple[E, ...]:
    """Multiply by the line in the state, and put the line of these points there.

    A datapath starts the products in the order written here. No product then waits for one that starts more
    than four slots after it, and for that one only through a single sum. So seven stages fit.

    Source: Beuchat, Detrey, Estibals, Okamoto and Rodríguez-Henríquez (2011), Algorithm 1, rearranged for 13
    products.
    """
    xs, sums, ys = state[0:3], state[3:6], state[6:9]
    a1_x, a1_sum, a2_x, a2_sum, t_of_correction, t, w = state[9:]
    xp, yp, xq, yq = points

    square = t * t
    # S(e) = c + w·σ with c = −t² − e·t − e², so R(e)·S(e) has x(c + w) − w(x + y) and x(c + w) − y(w − c).
    below, above = w - square, w + square
    by_x = [x * (below - t * e - t.constant(e * e)) for x, e in zip(xs, PLACES, strict=True)]
    by_a2_x = a2_x * t_of_correction
    by_sum = [both * w for both in sums]
    by_a2_sum = a2_sum * t_of_correction
    by_y = [y * (above + t * e + t.constant(e * e)) for y, e in zip(ys, PLACES, strict=True)]

    new_xs, new_a1_x, new_a2_x = _reduce(b, by_x, by_sum, by_a2_x, a1_x, a2_x)
    new_sums, new_a1_sum, new_a2_sum = _reduce(b, by_x, by_y, by_a2_sum, a1_sum, a2_sum)
    new_ys = [both - x for both, x in zip(new_sums, new_xs, strict=True)]
    new_t = xp + xq
    return (*new_xs, *new_sums, *new_ys, new_a1_x, new_a1_sum, new_a2_x, new_a2_sum, new_t, new_t, yp * yq)


def _reduce(b: int, plus: list[E], minus: list[E], t_a2: E, a1: E, a2: E) -> tuple[list[E], E, E]:
    """One half of R·S: its three values, its A1 and its A2. Each sum takes its terms as they arrive."""
    correction = (a1 + t_a2) * b
    corrected = [plus[0] - a1 * b - t_a2 * b, plus[1] - a2 * b - correction, plus[2] + a2 * b - correction]
    values = [first - second for first, second in zip(corrected, minus, strict=True)]
    return values, values[2] - values[1], -(values[0] + values[1] + values[2])


def _interpolate(results: tuple[E, ...]) -> tuple[E, ...]:
    """The coefficients of 1, σ, ρ, σρ, ρ² and σρ², from the three x and the three x + y."""
    xs, sums = results[:3], results[3:]
    ys = [both - x for both, x in zip(sums, xs, strict=True)]
    real, imaginary = ((zero, minus - plus, -(zero + plus + minus)) for zero, plus, minus in (xs, ys))
    return tuple(part for pair in zip(real, imaginary, strict=True) for part in pair)
