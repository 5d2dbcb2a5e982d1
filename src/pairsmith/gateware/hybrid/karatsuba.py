"""The product of two digits by Karatsuba's method: two levels and nine DSPs for 64 bits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import sub
from typing import TypeVar

from pairsmith.devices.families import Dsp
from pairsmith.gateware.arithmetic.adders import add
from pairsmith.gateware.arithmetic.net import Net
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.span import Span
from pairsmith.gateware.arithmetic.tiles import PartialProduct, tiled, tiling

_Limb = TypeVar("_Limb")
_MOST_LEVELS = 4
_CHAIN = 2
_LOW, _HIGH, _DIFFERENCE = range(3)


@dataclass(frozen=True)
class RecursiveKaratsuba:
    """Each level uses (a + X·b)(c + X·d) = (1 + X)(a·c + X·b·d) - X(a - b)(c - d).

    Differences rather than sums keep the factors within a DSP's narrow port, and the factor 1 + X is
    applied once to the sum of all the products that share it.
    """

    levels: int
    limb_bits: int

    @staticmethod
    def cheapest(dsp: Dsp, x: Span, y: Span, bits: int) -> "RecursiveKaratsuba":
        """The levels that need the fewest DSPs, for factors a little over `bits` wide."""
        plans = [RecursiveKaratsuba(levels, -(-bits >> levels)) for levels in range(_MOST_LEVELS + 1)]
        return min(plans, key=lambda plan: plan.dsps(dsp, x, y))

    def dsps(self, dsp: Dsp, x: Span, y: Span) -> int:
        full = [Span(0, (1 << self.limb_bits) - 1)] * ((1 << self.levels) - 1)
        xs, ys = (_evaluate([*full, span >> self.limb_bits * len(full)], sub) for span in (x, y))
        return sum(tiling(dsp, *pair).dsps for pair in zip(xs, ys, strict=True))

    def factors(self, pipe: Pipeliner, name: str, digit: Net) -> list[Net]:
        """The limbs of a digit and their differences."""
        *lower, top = (digit.above(index * self.limb_bits) for index in range(1 << self.levels))
        return _evaluate(
            [*(limb.below(self.limb_bits) for limb in lower), top],
            lambda x, y: add(pipe, name, x, minus=[y]),
        )

    def product(self, pipe: Pipeliner, xs: Sequence[Net], ys: Sequence[Net]) -> Net:
        """The product of two digits, from their factors."""

        def interpolate(nodes: Sequence[tuple[int, int]], level: int) -> Net:
            if not level:
                return add(
                    pipe,
                    "leaves",
                    *tiled(pipe, [PartialProduct(xs[i], ys[i], shift) for i, shift in nodes], _CHAIN),
                )
            half = self.limb_bits << level - 1
            sides = [(_LOW, 0), (_HIGH, half)]
            outer = [(3 * index + side, shift + step) for index, shift in nodes for side, step in sides]
            both = interpolate(outer, level - 1)
            middle = interpolate([(3 * index + _DIFFERENCE, shift) for index, shift in nodes], level - 1)
            return add(pipe, f"level_{level}", both, both.shifted(half), minus=[middle.shifted(half)])

        return interpolate([(0, 0)], self.levels)


def _evaluate(limbs: Sequence[_Limb], subtract: Callable[[_Limb, _Limb], _Limb]) -> list[_Limb]:
    if len(limbs) == 1:
        return list(limbs)
    low, high = limbs[: len(limbs) // 2], limbs[len(limbs) // 2 :]
    differences = [subtract(x, y) for x, y in zip(low, high, strict=True)]
    return [factor for part in (low, high, differences) for factor in _evaluate(part, subtract)]
