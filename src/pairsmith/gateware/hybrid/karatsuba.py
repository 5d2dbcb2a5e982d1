"""The product of two digits by Karatsuba's method: two levels and nine DSPs for 64 bits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

from pairsmith.devices.families import Dsp
from pairsmith.gateware.arithmetic.adders import add
from pairsmith.gateware.arithmetic.bits import divide_up, ones
from pairsmith.gateware.arithmetic.net import Net
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.span import Span
from pairsmith.gateware.arithmetic.tiles import PartialProduct, tiled, tiling

_Limb = TypeVar("_Limb")
_MOST_LEVELS = 4
_CHAIN = 2
_LOW, _HIGH, _DIFFERENCE = range(3)
_PARTS = "low", "high", "diff"
"""A factor is named by the part that it takes on each level."""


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
        plans = [
            RecursiveKaratsuba(levels, divide_up(bits, 1 << levels)) for levels in range(_MOST_LEVELS + 1)
        ]
        return min(plans, key=lambda plan: plan.dsps(dsp, x, y))

    def dsps(self, dsp: Dsp, x: Span, y: Span) -> int:
        full = [Span(0, ones(self.limb_bits))] * ((1 << self.levels) - 1)
        xs, ys = (
            _evaluate([*full, span >> self.limb_bits * len(full)], lambda _, x, y: x - y) for span in (x, y)
        )
        return sum(tiling(dsp, *pair).dsps for pair in zip(xs, ys, strict=True))

    def factors(self, pipe: Pipeliner, name: str, digit: Net) -> list[Net]:
        """The limbs of a digit and their differences."""
        *lower, top = (digit.above(index * self.limb_bits) for index in range(1 << self.levels))
        return _evaluate(
            [*(limb.below(self.limb_bits) for limb in lower), top],
            lambda path, x, y: add(pipe, f"{name}_{path}", x, minus=[y]),
        )

    def factor_names(self, name: str) -> list[str]:
        return ["_".join((name, *path)) for path in product(_PARTS, repeat=self.levels)]

    @property
    def method(self) -> str:
        """For the header of a product's module."""
        if not self.levels:
            return "Each tile is one DSP."
        return (
            f"It takes {self.levels} levels of Karatsuba's method, down to limbs of {self.limb_bits} bits. On"
            " each, it is (1 + X)*outer - X*middle, where X shifts by half the level's width."
        )

    def product(self, pipe: Pipeliner, xs: Sequence[Net], ys: Sequence[Net]) -> Net:
        """The product of two digits, from their factors."""
        names = self.factor_names("product")

        def interpolate(pipe: Pipeliner, nodes: Sequence[tuple[int, int]], level: int) -> Net:
            """The sum of the products at these nodes of the recursion, each with its shift."""
            if not level:
                leaves = [
                    PartialProduct(xs[i], ys[i], shift, names[i] * bool(self.levels)) for i, shift in nodes
                ]
                return add(pipe, "sum", *tiled(pipe, leaves, _CHAIN))
            half = self.limb_bits << level - 1
            sides = [(_LOW, 0), (_HIGH, half)]
            halves = [(3 * index + side, shift + step) for index, shift in nodes for side, step in sides]
            differences = [(3 * index + _DIFFERENCE, shift) for index, shift in nodes]
            part = pipe.module if level == self.levels else pipe.group
            outer = interpolate(
                part("outer", f"x_low*y_low + 2^{half}*x_high*y_high, for factors x and y"), halves, level - 1
            )
            middle = interpolate(
                part("middle", "(x_low - x_high)*(y_low - y_high), for factors x and y"),
                differences,
                level - 1,
            )
            return add(pipe, "sum", outer, outer.shifted(half), minus=[middle.shifted(half)])

        return interpolate(pipe, [(0, 0)], self.levels)


def _evaluate(
    limbs: Sequence[_Limb], subtract: Callable[[str, _Limb, _Limb], _Limb], path: tuple[str, ...] = ()
) -> list[_Limb]:
    """The factors of a number's low half, of its high half, and of their difference."""
    if len(limbs) == 1:
        return list(limbs)
    low, high = limbs[: len(limbs) // 2], limbs[len(limbs) // 2 :]
    tails = product(_PARTS[:_DIFFERENCE], repeat=len(low).bit_length() - 1)
    differences = [
        subtract("_".join((*path, _PARTS[_DIFFERENCE], *tail)), x, y)
        for tail, x, y in zip(tails, low, high, strict=True)
    ]
    parts = zip(_PARTS, (low, high, differences), strict=True)
    return [factor for name, part in parts for factor in _evaluate(part, subtract, (*path, name))]
