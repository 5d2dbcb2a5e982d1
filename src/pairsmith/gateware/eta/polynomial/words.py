"""Word-wide sums in F(2^m) and F(3^m), on words laid out as beats are.

A trit is two bits, the lower set for 1 and the upper for 2 (Page and Smart, 2002, section 3). Each function
works on all coefficients at once. Those that take a module add signals to it, so call them outside `m.If`.
"""

from collections.abc import Sequence

from amaranth import Const, Module, Signal, Value

from pairsmith.compiler.machine import NumberFormat
from pairsmith.curves import PolynomialField


def number_format(field: PolynomialField) -> NumberFormat:
    """A processor's words are beats, so nothing is converted and nothing can overflow."""
    return NumberFormat(field.element_bits, field.characteristic, encode=int)


def negate(field: PolynomialField, a: Value) -> Value:
    """−a, which is only wiring: the two bits of each trit change places. So a − b costs what a + b does."""
    if field.characteristic == 2:
        return a
    bits = field.element_bits
    is_one = Const(int("01" * field.degree, 2), bits)
    return (a & is_one).shift_left(1)[:bits] | (a.shift_right(1) & is_one)


def scale(field: PolynomialField, a: Value, plus: Value, minus: Value) -> Value:
    """a if the bit `plus` is set, −a if `minus` is, and zero if neither. One LUT a bit."""
    bits = field.element_bits
    if field.characteristic == 2:
        return a & (plus | minus).replicate(bits)
    return (a & plus.replicate(bits)) | (negate(field, a) & minus.replicate(bits))


def add(m: Module, field: PolynomialField, a: Value, b: Value, name: str = "sum") -> Value:
    """a + b, in one LUT a bit. For trits it is the gates of `gates.trit_adder`, on both bits at once."""
    result = Signal(field.element_bits, name=name)
    if field.characteristic == 2:
        m.d.comb += result.eq(a ^ b)
        return result
    crossed = Signal.like(result, name=f"{name}_crossed")
    either = Signal.like(result, name=f"{name}_either")
    m.d.comb += [
        crossed.eq(a | negate(field, b)),
        either.eq(a | b),
        result.eq(crossed ^ negate(field, crossed) ^ negate(field, either)),
    ]
    return result


def total(m: Module, field: PolynomialField, terms: Sequence[tuple[int, Value]]) -> Value:
    """The sum of each integer times its word, in a balanced tree."""
    p = field.characteristic
    words = [word if factor % p == 1 else negate(field, word) for factor, word in terms if factor % p]
    while len(words) > 1:
        words = [*words[2:], add(m, field, words[0], words[1])]
    return words[0] if words else Const(0, field.element_bits)
