"""[z²]P on the base curve, for the G1 test of BLS12, in steps that the Miller loop takes beside its own.

The formulas are those of Renes, Costello and Batina (Eurocrypt 2016). They are right for every pair of points
but those that differ by a point of order 2. There they give (0, 0, 0), which no later step changes.
"""

from collections import deque

from pairsmith.formulas.element import routine
from pairsmith.formulas.prime.chains import sparse_digits
from pairsmith.formulas.prime.twist import Affine, Projective
from pairsmith.formulas.stage import POINT_CHECKS, stage

DOUBLINGS_AN_ITERATION = 2
_DOUBLE, _NEXT_PASS = 0, 2


@routine("doubling in G1")
def g1_double(b: int, t: Projective) -> Projective:
    yy, e = t.y * t.y, t.z * t.z * (3 * b)
    gap, eight_yy = yy - e * 3, yy * 8
    return Projective(gap * (t.x * t.y * 2), gap * (yy + e) + eight_yy * e, eight_yy * (t.y * t.z))


@routine("addition in G1")
def g1_add(b: int, s: Projective, t: Projective) -> Projective:
    xy, yz, xz = s.x * t.y + s.y * t.x, s.y * t.z + s.z * t.y, (s.x * t.z + s.z * t.x) * (3 * b)
    xx, yy, zz = s.x * t.x * 3, s.y * t.y, s.z * t.z * (3 * b)
    return Projective(xy * (yy - zz) - yz * xz, (yy + zz) * (yy - zz) + xx * xz, yz * (yy + zz) + xx * xy)


class Ladder:
    """Two passes of double-and-add over |z|. The caller does the doublings that come two in a row."""

    def __init__(self, b: int, z: int, point: Affine) -> None:
        steps = []
        for digit in reversed(sparse_digits(abs(z))[:-1]):
            steps += [_DOUBLE, digit] if digit else [_DOUBLE]
        self._steps = deque([*steps, _NEXT_PASS, *steps])
        self._b = b
        self._base = self._total = point.projective()

    def lend(self) -> Projective:
        """The point to double twice. What comes of it goes to `take_back`."""
        while (
            self._steps and list(self._steps)[:DOUBLINGS_AN_ITERATION] != [_DOUBLE] * DOUBLINGS_AN_ITERATION
        ):
            self._step()
        return self._total

    def take_back(self, doubled: Projective) -> None:
        # The loop may outlast the ladder, and its routine then doubles in vain.
        if self._steps:
            self._total = doubled
            for _ in range(DOUBLINGS_AN_ITERATION):
                self._steps.popleft()

    def result(self) -> Projective:
        while self._steps:
            self._step()
        return self._total

    @stage(POINT_CHECKS)
    def _step(self) -> None:
        step, base = self._steps.popleft(), self._base
        if step == _NEXT_PASS:
            self._base = self._total
        elif step == _DOUBLE:
            self._total = g1_double(self._b, self._total)
        else:
            self._total = g1_add(self._b, self._total, base if step > 0 else base._replace(y=-base.y))
