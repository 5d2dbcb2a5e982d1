"""How a word holds its digits, and the range analysis that decides how wide they are."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from pairsmith.compiler.machine import Bound, within
from pairsmith.gateware.arithmetic.net import Fields, Net, side_by_side
from pairsmith.gateware.arithmetic.span import Span, hull
from pairsmith.gateware.hybrid.radix import Radix

Results = Callable[[Sequence[Span]], Iterable[Sequence[Span]]]
"""The bounds of everything that some units can give, from the bound of their operands."""


@dataclass(frozen=True)
class DigitFormat:
    """Two's-complement digits side by side, lowest first. No unit ever takes them out of `spans`."""

    radix: Radix
    spans: tuple[Span, ...]

    @cached_property
    def widths(self) -> list[int]:
        return [hull([span, Span(-1, 0)]).width for span in self.spans]

    @cached_property
    def word_bits(self) -> int:
        return sum(self.widths)

    @cached_property
    def bound(self) -> Bound:
        return as_bound(self.spans)

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        return list(zip(accumulate(self.widths, initial=0), self.widths, strict=False))

    @property
    def fields(self) -> Fields:
        return tuple((f"digit{index}", width) for index, width in enumerate(self.widths))

    @property
    def explanation(self) -> str:
        """For the header of a unit's module."""
        radix = self.radix
        return (
            "A word a is the coefficients of a polynomial a(z), in two's complement and lowest first, for"
            f" z = 2^{radix.bits} {'-' if radix.offset < 0 else '+'} {abs(radix.offset)}. Up to its sign,"
            f" p is f(z), whose coefficients are {', '.join(map(str, radix.polynomial))}."
        )

    def pack(self, digits: Sequence[int]) -> int:
        return sum(
            digit % (1 << width) << at for digit, (at, width) in zip(digits, self._places, strict=True)
        )

    def unpack(self, word: int) -> list[int]:
        halves = [(at, 1 << width - 1) for at, width in self._places]
        return [((word >> at) + half) % (2 * half) - half for at, half in halves]

    def encode(self, value: int) -> int:
        return self.pack(self.radix.expand(value))

    def decode(self, word: int) -> int:
        return self.radix.value(self.unpack(word))

    @property
    def word_span(self) -> Span:
        return Span.of_bits(self.word_bits)

    def digits(self, word: Net) -> list[Net]:
        return [word.above(at).narrowed(span) for (at, _), span in zip(self._places, self.spans, strict=True)]

    def word(self, digits: Sequence[Net]) -> Net:
        fields = zip(digits, self._places, strict=True)
        return side_by_side(digit.below(width).shifted(at) for digit, (at, width) in fields)

    def bounding(self, result: Bound) -> Callable[..., Bound | None]:
        """An operation's `bound`, for gateware that is sized for any operands within `spans`."""
        return lambda *operands: result if all(within(operand, self.bound) for operand in operands) else None


def as_bound(spans: Iterable[Span]) -> Bound:
    return tuple((span.low, span.high) for span in spans)


def canonical_spans(radix: Radix) -> list[Span]:
    """The bound of the digits of an integer below the modulus."""
    return [Span(0, radix.base - 1)] * (radix.digits - 1) + [Span(0, radix.expand(radix.modulus)[-1])]


def closed_format(radix: Radix, results: Results) -> DigitFormat | None:
    """A format for the canonical elements and all that follows from them, or None if digits diverge."""
    room = Span.of_bits(radix.bits + 2, signed=True)
    spans = canonical_spans(radix)
    while all(room.covers(span) for span in spans):
        *low, top = map(hull, zip(spans, *results(spans), strict=True))
        grown = [hull(low)] * len(low) + [top]
        if grown == spans:
            return DigitFormat(radix, tuple(spans))
        spans = [span if span == old else _rounded_out(span) for span, old in zip(grown, spans, strict=True)]
    return None


def _rounded_out(span: Span) -> Span:
    """A little wider, so that a bound that creeps settles or diverges within a few hundred rounds."""
    peak = 1 << max(span.high, 1).bit_length() - 1
    return Span(span.low - (-span.low >> 7), span.high + (max(span.high - peak, 0) >> 7))
