"""Discrete logarithms on toy curves. With a key's trapdoor, `verify` can make proofs that are true."""

from functools import lru_cache
from math import isqrt

from pairsmith.curves import PrimeCurve
from pairsmith.packets import Wire
from pairsmith.reference.requests import Request
from pairsmith.reference.wires import coefficients, decode

MOST_ORDER_BITS = 34
"""A search takes about a second here."""


@lru_cache(maxsize=8)
def g2_logarithm(curve: PrimeCurve, base_beats: Request, point_beats: Request) -> int | None:
    """k with [k]base = point, by baby and giant steps. In a larger group, only 1 and −1 are tried."""
    equation = curve.twist_equation
    base, point = decode(curve, Wire.G2, base_beats), decode(curve, Wire.G2, point_beats)
    if curve.r.bit_length() > MOST_ORDER_BITS:
        return next((k % curve.r for k in (1, -1) if equation.multiply(base, k) == point), None)
    # An x stands for two opposite points, so a giant step spans twice the table.
    reach = isqrt(curve.r // 2) + 1
    table: dict[Request, int] = {}
    multiple = None
    for step in range(reach + 1):
        table[coefficients(multiple[0]) if multiple else ()] = step
        multiple = equation.add(multiple, base)
    stride, rest = equation.multiply(base, -2 * reach), point
    for centre in range(0, curve.r + reach, 2 * reach):
        if (near := table.get(coefficients(rest[0]) if rest else ())) is not None:
            return (centre + (near if equation.multiply(base, near) == rest else -near)) % curve.r
        rest = equation.add(rest, stride)
    return None
