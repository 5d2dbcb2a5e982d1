"""The final-exponentiation coprocessor, sized so that it keeps up with the Miller loop."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Self

from pairsmith.compiler.machine import Kind
from pairsmith.compiler.trace import trace
from pairsmith.cores import eta
from pairsmith.cores.settings import choice, integer
from pairsmith.curves import SupersingularCurve
from pairsmith.errors import InputError
from pairsmith.formulas.task import Task
from pairsmith.gateware.eta.polynomial import FrobeniusMap, LinearUnit
from pairsmith.gateware.eta.polynomial.serial import least_digits

SETTINGS = {
    "digit": "coefficients that the final exponentiation's multiplier takes each cycle",
    "frobenius": "how the final exponentiation raises to powers of p: powers, or in characteristic 3 roots",
    "stride": "Frobenius maps that the final exponentiation applies each cycle",
}
MAX_STRIDE = 8
DEFAULT_STRIDES = {2: 3, 3: 2}
"""By characteristic, as in the paper. A field in which that map is deeper than `MAP_DEPTH` gets less."""
MAP_DEPTH = 4
STEP_DEPTH = 3
LARGEST_DEFAULT_DIGIT = 32
EXTRA_DIGITS = 3
"""Wider multipliers to try beyond the first guess. If none keeps up, then products are not what binds."""


@dataclass(frozen=True)
class ExponentPlan:
    curve: SupersingularCurve
    digit: int | None
    roots: bool | None
    stride: int | None

    @classmethod
    def from_settings(cls, curve: SupersingularCurve, settings: Mapping[str, str]) -> Self:
        """Checks the settings at once, and leaves None for `build` to choose."""
        frobenius = choice(settings, "frobenius", None, ("powers", "roots"))
        if frobenius == "roots" and curve.characteristic == 2:
            raise InputError("--set frobenius=roots needs characteristic 3")
        roots = frobenius == "roots" if frobenius or curve.characteristic == 2 else None
        return cls(
            curve, eta.digit_setting(curve, settings), roots, integer(settings, "stride", None, 1, MAX_STRIDE)
        )

    def build(
        self, task_with: Callable[[bool], Task], interval: int
    ) -> tuple[eta.SerialProcessor, dict[str, str]]:
        """The processor and its settings, beside a loop of this `interval`. `task_with` takes `roots`."""
        curve, field = self.curve, self.curve.field
        roots = (
            FrobeniusMap(field, -1).luts < FrobeniusMap(field, 1).luts if self.roots is None else self.roots
        )
        step = -1 if roots else 1
        strides = range(DEFAULT_STRIDES[curve.characteristic], 1, -1)
        stride = self.stride or next(
            (s for s in strides if FrobeniusMap(field, step * s).depth <= MAP_DEPTH), 1
        )
        # An adder of its own lets sums go on during the long runs of Frobenius maps.
        linear = [LinearUnit(field, ()), LinearUnit(field, (step, step * stride), sums=False)]
        task = task_with(roots)

        @cache
        def with_digit(digit: int) -> eta.SerialProcessor:
            return eta.serial_processor(curve, task, digit, linear, STEP_DEPTH)

        def cycles(digit: int) -> int:
            return max(interval, with_digit(digit).gateware.interval)

        digit = self.digit
        if digit is None:
            block = trace(lambda *beats: task.run(beats), task.head, curve.characteristic)
            digits = _digits_to_try(curve.m, sum(node.kind is Kind.PRODUCT for node in block.nodes), interval)
            digit = next((d for d in digits if cycles(d) == interval), None) or min(digits, key=cycles)
        settings = {"digit": str(digit), "frobenius": "roots" if roots else "powers", "stride": str(stride)}
        return with_digit(digit), settings


def _digits_to_try(degree: int, products: int, interval: int) -> list[int]:
    """Rising digits, each the least for its cycles a product, from the first whose products alone fit."""
    largest = min(degree, LARGEST_DEFAULT_DIGIT)
    least = least_digits(degree, range(1, largest + 1))
    fitting = [digit for digit in least if products * -(-degree // digit) < interval]
    return fitting[: 2 + EXTRA_DIGITS] or least[-1:]
