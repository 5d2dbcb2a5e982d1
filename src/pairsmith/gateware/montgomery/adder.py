"""Sums with small coefficients, and the reduction that keeps them in range."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import product

from amaranth.hdl import Array, Const, Mux, Value

from pairsmith.compiler.machine import Bound, Kind, NumberFormat, UnitOperation, within
from pairsmith.devices import Clock
from pairsmith.gateware.arithmetic.circuit import Circuit, Purpose, UnitPlan, packed, unpacked
from pairsmith.gateware.arithmetic.net import Fields, Net, side_by_side
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.span import FLAG, Span
from pairsmith.gateware.arithmetic.wide_adders import SEGMENTED_METHOD, with_carry
from pairsmith.gateware.montgomery import words

TABLE_BITS = 2
"""REDUCE looks up two multiples of p, each by this many of a word's top bits. Synthesis would draw larger
tables out into chains of LUTs."""

_FLAGS = "b_used", "b_negated", "b_doubled", "b_table", "c_used", "c_negated", "c_table"
CONTROL: Fields = (("a_scale", 2), *((flag, 1) for flag in _FLAGS))
CONTROL_BITS = sum(width for _, width in CONTROL)
CONTROL_MEANING = (
    "Gives the coefficients. That of a is 1, -1, 2 or 8, by its scale. A table flag takes a multiple of p in"
    " that operand's place."
)

SCALES = 2, 8
"""The coefficients of a, besides ±1."""
_WHOLE_SUMS = frozenset({(2,), *product((1, 2), (1, -1))})
_LOW = Const(0, 1)


@dataclass(frozen=True)
class LinearSums:
    """k·a + l·b, or with three operands k·a + l·b ± c, never reduced; and REDUCE."""

    format: NumberFormat
    operands: int = 2

    @cached_property
    def tables(self) -> tuple[list[int], list[int]]:
        """Multiples of p, by a word's top bits and by the next. Their sum is near such words' middle.

        Each table is symmetric about zero, so nearly every bit of it is a bit of its index, or the inverse.
        """
        p, step = self.format.modulus, 1 << self._step_bits

        def middle(index: int, width: int) -> int:
            return (index * width + width // 2 + p // 2) // p * p

        indices = range(1 << TABLE_BITS)
        coarse = [middle(words.to_integer(index, TABLE_BITS), step << TABLE_BITS) for index in indices]
        return coarse, [middle(index - len(indices) // 2, step) for index in indices]

    def operations(self, latency: int) -> list[UnitOperation]:
        control = packed(CONTROL, {"b_table": 1, "c_table": 1})
        reduce = UnitOperation(Kind.REDUCE, (), control, latency, 1, self._reduced, self._reduced_bound)
        sums = [self.sum(coefficients, latency) for coefficients in self._coefficients()]
        wholes = (replace(each, kind=Kind.WHOLE_SUM) for each in sums if each.parameters in _WHOLE_SUMS)
        return [*sums, *wholes, reduce]

    def sum(self, coefficients: tuple[int, ...], latency: int) -> UnitOperation:
        first, second, third = (*coefficients, 0, 0)[:3]
        fields = {"b_negated": second < 0, "b_used": second != 0, "b_doubled": abs(second) == 2}
        fields |= {"c_used": third != 0, "c_negated": third < 0}
        control = packed(CONTROL, {"a_scale": (1, -1, *SCALES).index(first), **fields})
        model = partial(self._sum, coefficients), partial(self._sum_bound, coefficients)
        return UnitOperation(Kind.SUM, coefficients, control, latency, 1, *model)

    def graph(self, pipe: Pipeliner, control: Net, operands: Sequence[Net]) -> Net:
        bits = self.format.word_bits
        word, (coarse, fine) = Span.of_bits(bits), self.tables
        a, b, *c = (operand.narrowed(word) for operand in operands)
        flags = unpacked(control, CONTROL)
        odd, scaled = flags["a_scale"].bit(0), flags["a_scale"].bit(1)

        def first(a: Value, odd: Value, scaled: Value) -> Value:
            smaller, larger = (a.shift_left(scale.bit_length() - 1)[:bits] for scale in SCALES)
            return Mux(scaled, Mux(odd, larger, smaller), a ^ odd.replicate(bits))

        def second(b: Value, doubled: Value, used: Value, mask: Value) -> Value:
            return Mux(doubled, b.shift_left(1)[:bits], b) & used.replicate(bits) ^ mask

        def third(c: Value, used: Value, negated: Value, entry: Value) -> Value:
            return c & used.replicate(bits) ^ negated.replicate(bits) ^ entry

        method = "The top bits of a choose one, and its next bits another. Equal columns share a bit."
        tables = pipe.module("tables", "the multiples of p that reduce a", method)
        upper, lower = (a.above(bits - index * TABLE_BITS).below(TABLE_BITS) for index in (1, 2))
        b_mask = _table(tables, "coarse", coarse, bits, upper, flags["b_table"], flags["b_negated"])
        c_mask = _table(tables, "fine", fine, bits, lower, flags["c_table"])

        method = "A negative one is inverted, and a carry into the sum completes it."
        scaling = pipe.module("summands", "the operands times their coefficients", method)
        rows = [
            scaling.logic("a", first, (a, odd, scaled), word, pins=5),
            scaling.logic("b", second, (b, flags["b_doubled"], flags["b_used"], b_mask), word, pins=5),
        ]
        if c:
            rows.append(scaling.logic("c", third, (*c, flags["c_used"], flags["c_negated"], c_mask), word))
        else:
            rows.append(scaling.copy("c", c_mask, loads=3))
        carry = scaling.logic(
            "carry", lambda b, odd, scaled: b | odd & ~scaled, (flags["b_negated"], odd, scaled), FLAG
        )
        adding = pipe.module("sum", "the sum of the three summands and their carries", SEGMENTED_METHOD)
        return with_carry(adding, "total", rows, (carry, flags["c_negated"]), word)

    @property
    def _step_bits(self) -> int:
        return self.format.word_bits - 2 * TABLE_BITS

    def _coefficients(self) -> Iterator[tuple[int, ...]]:
        seconds = (1, -1, 2, -2)
        tails = [(), *product(seconds), *(product(seconds, (1, -1)) if self.operands == 3 else ())]
        for first, tail in product((1, -1, *SCALES), tails):
            # There is one carry in for a and b together.
            if first > 0 or not tail or tail[0] > 0:
                yield (first, *tail)

    def _sum(self, coefficients: tuple[int, ...], *operands: int) -> int:
        total = sum(k * word for k, word in zip(coefficients, operands, strict=True))
        return words.to_word(total, self.format.word_bits)

    def _sum_bound(self, coefficients: tuple[int, ...], *operands: Bound) -> Bound | None:
        ends = [sorted((k * low, k * high)) for k, ((low, high),) in zip(coefficients, operands, strict=True)]
        bound = ((sum(low for low, _ in ends), sum(high for _, high in ends)),)
        return bound if within(bound, words.word_bound(self.format.word_bits)) else None

    def _multiple(self, top: int) -> int:
        coarse, fine = self.tables
        return coarse[top >> TABLE_BITS] + fine[words.to_word(top, TABLE_BITS)]

    def _reduced(self, word: int) -> int:
        return words.to_word(word - self._multiple(word >> self._step_bits), self.format.word_bits)

    def _reduced_bound(self, operand: Bound) -> Bound | None:
        if not within(operand, words.word_bound(self.format.word_bits)):
            return None
        ((low, high),), step = operand, self._step_bits
        tops = range(low >> step, (high >> step) + 1)
        least = min(max(low, top << step) - self._multiple(top) for top in tops)
        most = max(min(high, (top + 1 << step) - 1) - self._multiple(top) for top in tops)
        return ((least, most),)


def _table(pipe: Pipeliner, name: str, multiples: Sequence[int], bits: int, index: Net, *choice: Net) -> Net:
    """Minus one of `multiples`, if the first flag of `choice` is high; or else the second in every bit, or 0.

    A table of so few entries has few distinct columns, so only those are looked up.
    """
    columns = [tuple(-multiple >> bit & 1 for multiple in multiples) for bit in range(bits)]
    distinct = Counter(columns)
    rows = [sum(bit << place for place, bit in enumerate(row)) for row in zip(*distinct, strict=True)]

    def logic(index: Value, reducing: Value, otherwise: Value = _LOW) -> Value:
        entry = Value.cast(Array(Const(row, len(distinct)) for row in rows)[index])
        return Mux(reducing, entry, otherwise.replicate(len(distinct)))

    entry = pipe.logic(name, logic, (index, *choice), Span.of_bits(len(distinct)), TABLE_BITS + len(choice))
    entry.load(max(distinct.values()))
    entry.cell.kept = True
    places = {column: entry.bit(place) for place, column in enumerate(distinct)}
    return side_by_side(places[column].shifted(bit) for bit, column in enumerate(columns))


@cache
def adder(form: NumberFormat, clock: Clock, operands: int = 2) -> UnitPlan:
    """It takes a sum on every cycle."""
    gives = (
        " + ".join(("k*a", "l*b", "m*c")[:operands])
        + " for small coefficients, or a less a multiple of p near it"
    )
    purpose, sums = Purpose("adder", gives, control=CONTROL_MEANING), LinearSums(form, operands)
    circuit = Circuit(purpose, clock, words.word_span(form), operands, CONTROL)
    result = circuit.result(sums.graph(circuit.pipe, circuit.control, circuit.operands))
    return circuit.plan(sums.operations(result.cycle), result)
