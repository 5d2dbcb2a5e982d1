"""The body of Miller's loop in characteristic 3 as published: Algorithm 2, with 17 products and 29 sums.

The names are the paper's. R = r0 + r1·σ + r2·ρ + r3·σρ + r4·ρ² + r5·σρ², and S = −t² + yP·yQ·σ − t·ρ − ρ².
"""

from pairsmith.formulas.element import E


def seed(points: tuple[E, ...]) -> tuple[E, ...]:
    """A state that one step turns into ±ρ² times the initial line. The final exponent removes that factor."""
    xp, yp, xq, yq = points
    zero = xp.constant(0)
    return zero, yq, yp, zero, zero, zero, -(xp + xq), zero, zero, zero


def step(b: int, state: tuple[E, ...], points: tuple[E, ...]) -> tuple[E, ...]:
    """Multiply by the line in the state, and put the line of these points there.

    A datapath starts the products in the order written here. The σ half has a t of its own only for `seed`.

    Source: Beuchat, Detrey, Estibals, Okamoto and Rodríguez-Henríquez (2011).
    """
    r0, r1, r2, r3, r4, r5, t, t_of_sigma, p6, p7 = state
    xp, yp, xq, yq = points
    s3 = p6 + p7

    p4, p5 = r4 * t, r5 * t_of_sigma
    p14, p15, p16 = r4 * p6, r5 * p7, (-r4 - r5) * s3
    p2, p3 = r2 * t, r3 * t_of_sigma
    p11, p12, p13 = r2 * p6, r3 * p7, (-r2 - r3) * s3
    p0, p1 = r0 * t, r1 * t_of_sigma
    p8, p9, p10 = r0 * p6, r1 * p7, (-r0 - r1) * s3

    a0, a1 = r2 + p4, r3 + p5
    a2, a3 = r4 * b + a0 + p0, r5 * b + a1 + p1
    a4, a5 = r0 + r4 + p2, r1 + r5 + p3
    new_t = xp + xq
    return (
        *(-a0 * b - p8 + p9, -a1 * b + p8 + p9 + p10),
        *(-a2 - p11 + p12, -a3 + p11 + p12 + p13),
        *(-a4 - p14 + p15, -a5 + p14 + p15 + p16),
        *(new_t, new_t, new_t * new_t, -(yp * yq)),
    )
