"""The ηT and Tate pairings: a Miller function of P at the distorted Q, to the power (q^k − 1)/N."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from flint import fq_default_ctx, fq_default_poly_ctx, nmod_mat

from pairsmith.curves import SupersingularCurve
from pairsmith.curves.points import Point
from pairsmith.reference.extension import ExtensionElement
from pairsmith.reference.miller import miller


def points(curve: SupersingularCurve, beats: Sequence[int]) -> tuple[tuple[Any, Any], tuple[Any, Any]]:
    """P and Q of a request."""
    x_p, y_p, x_q, y_q = map(curve.field.decode, beats)
    return (x_p, y_p), (x_q, y_q)


def reply(curve: SupersingularCurve, request: Sequence[int], pairing: str) -> tuple[int, ...]:
    """The pairing of two points on the curve."""
    modulus, basis = _tower(curve.characteristic, curve.b)
    elements = [ExtensionElement.of(curve.field, modulus, coordinates) for coordinates in basis]
    p, (x, y) = points(curve, request)
    if curve.characteristic == 3:
        _, sigma, rho, *_ = elements
        distorted = (rho - x, sigma * y)
    else:
        _, s, t, _ = elements
        distorted = (s * s + x, s * x + t + y)

    q = curve.characteristic**curve.m
    n = curve.group_order if pairing == "tate" else q - curve.group_order
    start: Point = p if n > 0 else curve.equation.negate(p)
    exponent = (q**curve.embedding_degree - 1) // curve.group_order
    value = miller(curve.equation, start, abs(n), distorted) ** exponent

    to_basis: Any = nmod_mat(basis, curve.characteristic).inv().transpose()
    return tuple(
        curve.field.encode(sum(int(k) * part for k, part in zip(row, value.coefficients(), strict=True)))
        for row in to_basis.tolist()
    )


@cache
def _tower(characteristic: int, b: int) -> tuple[list[Any], list[list[int]]]:
    """A modulus for F(3^6) or F(2^4), and the reply's basis in that field.

    As m is prime to its degree, the modulus stays irreducible over the base field.
    """
    small = fq_default_ctx(characteristic, 2 * characteristic)
    ring: Any = fq_default_poly_ctx(small)

    def root(*coefficients: Any) -> Any:
        return ring(list(coefficients)).roots()[0][0]

    if characteristic == 3:
        sigma, rho = root(1, 0, 1), root(-b, -1, 0, 1)
        basis = [small(1), sigma, rho, sigma * rho, rho * rho, sigma * rho * rho]
    else:
        s = root(1, 1, 1)
        t = root(s, 1, 1)
        basis = [small(1), s, t, s * t]
    return small.modulus().coeffs(), [[int(k) for k in element.to_list()] for element in basis]
