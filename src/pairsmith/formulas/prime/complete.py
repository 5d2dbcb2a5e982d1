"""The group law of y² = x³ + b, over any field, after Renes, Costello and Batina (Eurocrypt 2016).

It is right for every pair of points but those that differ by a point of order 2. There a sum gives
(0, 0, 0), which no later step changes.
"""

from typing import Any

from pairsmith.formulas.prime.twist import Projective


def double(b: Any, t: Projective) -> Projective:
    """2T on y² = x³ + b, in projective coordinates.

    Source: Renes, Costello and Batina (Eurocrypt 2016).
    """
    yy, e = t.y * t.y, t.z * t.z * (3 * b)
    gap, eight_yy = yy - e * 3, yy * 8
    return Projective(gap * (t.x * t.y * 2), gap * (yy + e) + eight_yy * e, eight_yy * (t.y * t.z))


def add(b: Any, s: Projective, t: Projective) -> Projective:
    """S + T on y² = x³ + b, in projective coordinates.

    Source: Renes, Costello and Batina (Eurocrypt 2016).
    """
    xy, yz, xz = s.x * t.y + s.y * t.x, s.y * t.z + s.z * t.y, (s.x * t.z + s.z * t.x) * (3 * b)
    xx, yy, zz = s.x * t.x * 3, s.y * t.y, s.z * t.z * (3 * b)
    return Projective(xy * (yy - zz) - yz * xz, (yy + zz) * (yy - zz) + xx * xz, yz * (yy + zz) + xx * xy)
