"""The number format: c0 is the low half of a word and the first digit of a bound, and c1 the other."""

from collections.abc import Sequence
from dataclasses import replace

from pairsmith.compiler.machine import Bound, NumberFormat
from pairsmith.gateware.arithmetic.net import Fields, Net, side_by_side
from pairsmith.gateware.montgomery.words import word_span

ZERO: Bound = ((0, 0),)


def number_format(half: NumberFormat) -> NumberFormat:
    """Beats and constants lie in Fp, and are the same words as in the format of a half."""
    return replace(half, word_bits=2 * half.word_bits, beat=half.beat + ZERO, stored=2 * half.stored)


def halves(word: int, half: NumberFormat) -> tuple[int, int]:
    c1, c0 = divmod(word, 1 << half.word_bits)
    return c0, c1


def word_fields(half: NumberFormat) -> Fields:
    return ("low", half.word_bits), ("high", half.word_bits)


def split_word(word: Net, half: NumberFormat) -> list[Net]:
    return [word.above(index * half.word_bits).narrowed(word_span(half)) for index in range(2)]


def joined_word(parts: Sequence[Net], half: NumberFormat) -> Net:
    return side_by_side(
        part.below(half.word_bits).shifted(index * half.word_bits) for index, part in enumerate(parts)
    )
