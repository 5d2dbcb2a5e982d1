"""Whole numbers, and their digits."""

from dataclasses import dataclass
from typing import Any

from pairsmith.formulas import control, flags
from pairsmith.formulas.element import Test
from pairsmith.language.scope import current_curve, scope
from pairsmith.language.values import Flag, Value, expect, select


@dataclass(frozen=True, eq=False, repr=False)
class Scalar(Value):
    """A whole number below 2^bits."""

    word: Any
    bits: int

    @classmethod
    def of(cls, number: int) -> "Scalar":
        """A constant, as wide as a request's scalar."""
        if not 0 <= expect(int, number) < 1 << current_curve().scalar_bits:
            raise ValueError(f"a Scalar is from 0 to 2^{current_curve().scalar_bits} - 1")
        return cls(scope().element.whole(number), current_curve().scalar_bits)

    def is_below(self, limit: int) -> Flag:
        if not 0 < expect(int, limit) < 1 << self.bits:
            return Flag.of(limit > 0)
        return Flag(flags.is_below(self.word, limit))

    def widened(self, bits: int) -> "Scalar":
        """The same number, with more bits, up to those of a beat."""
        if not self.bits <= expect(int, bits) <= current_curve().beat_bits:
            raise ValueError(
                f"this Scalar widens to between {self.bits} and {current_curve().beat_bits} bits"
            )
        return Scalar(self.word, bits)

    def is_odd(self) -> Flag:
        return Flag(self.word.select(self.word.constant(1), self.word.constant(0), Test.ODD))

    def shifted(self) -> tuple[Flag, "Scalar"]:
        """The top bit, and the others moved up by one."""
        return self._doubled_less(1 << self.bits)

    def _less(self, amount: int) -> tuple[Flag, "Scalar"]:
        """Whether it is `amount` or more, and what is left after taking that off if it is."""
        return self._unless_negative(self.word.whole_sum(1, self.word.whole(amount), -1), self.word)

    def _doubled_less(self, amount: int) -> tuple[Flag, "Scalar"]:
        word = self.word
        return self._unless_negative(word.whole_sum(2, word.whole(amount), -1), word.whole_sum(2, word, 0))

    def _unless_negative(self, difference: Any, otherwise: Any) -> tuple[Flag, "Scalar"]:
        fits = Flag(difference.select(difference.constant(0), difference.constant(1), Test.NEGATIVE))
        return fits, select(fits, Scalar(difference, self.bits), Scalar(otherwise, self.bits))


@control.side_by_side("digits of scalars", 2)
def digits_in_base_z(scalars: tuple[Scalar, ...]) -> tuple[tuple[Scalar, ...], ...]:
    """The digits in base |z| of each scalar modulo r, lowest first. On a BLS12 curve r < z⁴, so there are 4.

    Only the top bits of each count, as many as |z| has: `shifted` gives them in turn.
    """
    curve = current_curve()
    reduced = []
    for scalar in scalars:
        for shift in reversed(range((((1 << scalar.bits) - 1) // curve.r).bit_length())):
            _, scalar = scalar._less(curve.r << shift)
        reduced.append((scalar, 0))
    halves = _divided(reduced, curve.z**2)
    quarters = [
        Scalar(each.word, shift + curve.z.bit_length()) for each, shift in _divided(halves, abs(curve.z))
    ]
    return tuple(tuple(quarters[start : start + 4]) for start in range(0, len(quarters), 4))


def _divided(numbers: list[tuple[Scalar, int]], base: int) -> list[tuple[Scalar, int]]:
    """The remainder and the quotient of each number below base², by restoring division.

    Nothing can shift right, so a number comes with the bits by which its word is shifted left.
    """
    steps, one = base.bit_length(), scope().element.whole(1)

    def step(state: tuple[tuple[Scalar, Scalar], ...]) -> tuple[tuple[Scalar, Scalar], ...]:
        following = []
        for (rest, quotient), (_, shift) in zip(state, numbers, strict=True):
            fits, rest = rest._doubled_less(base << steps + shift)
            odd, even = (Scalar(quotient.word.whole_sum(2, one, bit), steps) for bit in (1, 0))
            following.append((rest, select(fits, odd, even)))
        return tuple(following)

    start = tuple((number, Scalar(one.whole(0), steps)) for number, _ in numbers)
    ends = zip(control.repeat(steps, step, start), numbers, strict=True)
    return [part for (rest, quotient), (_, shift) in ends for part in ((rest, shift + steps), (quotient, 0))]
