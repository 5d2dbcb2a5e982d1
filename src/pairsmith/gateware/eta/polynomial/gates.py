"""The gates of coefficient arithmetic. Each output bit is one four-input LUT.

Operands and results are bit-sliced: a trit is the two words (is 1, is 2), each with one bit a lane.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import xor

from amaranth import Const, Value

LUT_INPUTS = 4

Trit = tuple[Value, Value]


@dataclass(frozen=True, eq=False)
class Gate:
    name: str
    outputs: int
    logic: Callable[..., Sequence[Value]]
    multiplies: bool = False


@dataclass(frozen=True, eq=False)
class TritEncoding:
    """How one or two bits stand for a trit. A gate decodes its operands at no cost."""

    name: str
    bits: int
    decode: Callable[..., Trit]


TRIT = TritEncoding("trit", 2, lambda one, two: (one, two))
BIT_DIFFERENCE = TritEncoding("difference", 2, lambda x, y: (x & ~y, y & ~x))
BIT_SUM = {
    1: TritEncoding("pair", 2, lambda x, y: (x ^ y, x & y)),
    -1: TritEncoding("minus_pair", 2, lambda x, y: (x & y, x ^ y)),
}
BIT = {
    1: TritEncoding("bit", 1, lambda x: (x, Const(0, len(x)))),
    -1: TritEncoding("minus_bit", 1, lambda x: (Const(0, len(x)), x)),
}

TRIT_PRODUCT = Gate(
    "product", 2, lambda a1, a2, b1, b2: (a1 & b1 | a2 & b2, a1 & b2 | a2 & b1), multiplies=True
)
FOLLOWS = Gate(
    "follows", 1, lambda a1, a2, b1, b2: (a1 & b2 | b1 & ~(a1 | a2) | a2 & ~(b1 | b2),), multiplies=True
)


@cache
def trit_decoder(form: TritEncoding) -> Gate:
    return Gate(form.name, 2, form.decode)


@cache
def trit_adder(left: TritEncoding, right: TritEncoding) -> Gate:
    """Page and Smart's seven gates (2002, section 3.1)."""

    def logic(*pins: Value) -> Trit:
        (a1, a2), (b1, b2) = left.decode(*pins[: left.bits]), right.decode(*pins[left.bits :])
        unequal = (a1 | b2) ^ (a2 | b1)
        return (a2 | b2) ^ unequal, (a1 | b1) ^ unequal

    return Gate(f"{left.name}_{right.name}_sum", 2, logic)


@cache
def parity(products: int) -> Gate:
    """A sum in F2, whose first pins are multiplied in pairs."""

    def logic(*pins: Value) -> tuple[Value]:
        pairs = [pins[2 * index] & pins[2 * index + 1] for index in range(products)]
        return (reduce(xor, [*pairs, *pins[2 * products :]]),)

    return Gate("product_sum" if products else "sum", 1, logic, multiplies=products > 0)
