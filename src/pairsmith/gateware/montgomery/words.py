"""The number format: a word is a two's-complement integer that is only congruent to its value."""

from pairsmith.compiler.machine import Bound, NumberFormat
from pairsmith.gateware.arithmetic.bits import ones
from pairsmith.gateware.arithmetic.span import Span

HEADROOM_BITS = 12
"""With the sign, so a word holds at least ±2,048 p."""
STORED_BITS = 7
"""What passes between routines has about this many bits more than p, and a sign. REDUCE makes it so."""


def word_bits(modulus: int) -> int:
    return modulus.bit_length() + HEADROOM_BITS


def number_format(modulus: int, radix_bits: int) -> NumberFormat:
    """Montgomery form for R = 2^radix_bits."""
    most = (1 << modulus.bit_length() + STORED_BITS) + modulus
    return NumberFormat(
        word_bits=word_bits(modulus),
        modulus=modulus,
        encode=int,
        factor=pow(2, -radix_bits, modulus),
        beat=((0, modulus - 1),),
        stored=((-most, most),),
    )


def to_integer(word: int, bits: int) -> int:
    """The number that a word stands for in two's complement."""
    return word - (word >> bits - 1 << bits)


def to_word(integer: int, bits: int) -> int:
    return integer & ones(bits)


def word_bound(bits: int) -> Bound:
    """Everything that a word can hold."""
    return ((-(1 << bits - 1), (1 << bits - 1) - 1),)


def word_span(form: NumberFormat) -> Span:
    return Span.of_bits(form.word_bits, signed=True)
