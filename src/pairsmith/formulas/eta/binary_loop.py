"""Miller's loop in characteristic 2: the paper's Algorithms 3 and 4, with 7 products an iteration."""

from functools import partial

from pairsmith.curves import SupersingularCurve
from pairsmith.formulas.element import E
from pairsmith.formulas.loop import Loop


def binary_loop(curve: SupersingularCurve, tate: bool) -> Loop:
    """Its results are the coefficients of 1, s, t and st."""
    return Loop(
        iterations=(curve.m + 1) // 2,
        begin=partial(_begin, curve, tate),
        advance=_advance,
        seed=partial(_seed, curve),
        step=partial(_step, curve),
        results=4,
    )


def _begin(curve: SupersingularCurve, tate: bool, request: tuple[E, ...], power: int) -> tuple[E, ...]:
    xp, yp, xq, yq = (part.frobenius(power) for part in request)
    if tate:  # tate(P, Q) = eta([2^m]P, Q)
        xp, yp = xp + xp.constant(1), xp + yp + xp.constant(1 + curve.alpha)
    return xp, yp + yp.constant(1 - curve.delta), xq, yq


def _advance(points: tuple[E, ...]) -> tuple[E, ...]:
    xp, yp, xq, yq = points
    return xp.frobenius(-1), yp.frobenius(-1), xq.frobenius(1), yq.frobenius(1)


def _line(curve: SupersingularCurve, points: tuple[E, ...]) -> tuple[E, E]:
    """The line g0 + g1·s + t."""
    xp, yp, xq, yq = points
    alpha = xp.constant(curve.alpha)
    return (xp + alpha) * (xq + alpha) + (yp + yq + xp.constant(curve.beta)), xp + xq + alpha


def _seed(curve: SupersingularCurve, points: tuple[E, ...]) -> tuple[E, ...]:
    xp, _, xq, _ = points
    g0, g1 = _line(curve, points)
    one = xp.constant(1)
    return g0 + xq + xp.frobenius(1) + xp.constant(curve.alpha), g1 + one, one, xp.constant(0)


def _step(curve: SupersingularCurve, state: tuple[E, ...], points: tuple[E, ...]) -> tuple[E, ...]:
    """Multiply the line of these points into the Miller value.

    A datapath starts the products in the order written here.

    Source: Beuchat, Detrey, Estibals, Okamoto and Rodríguez-Henríquez (2011), Algorithms 3 and 4.
    """
    f0, f1, f2, f3 = state
    g0, g1 = _line(curve, points)
    g_sum, low_sum, high_sum = g0 + g1, f0 + f1, f2 + f3
    m0, m1, m2 = f0 * g0, f1 * g1, low_sum * g_sum
    m3, m4, m5 = f2 * g0, f3 * g1, high_sum * g_sum
    return m0 + m1 + f3, m0 + m2 + high_sum, m3 + m4 + f0 + f2, m3 + m5 + f1 + f3
