"""Sums that come out as small as their operands were, so that no value ever needs reducing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from amaranth import Array, Const, Mux, Value

from pairsmith.compiler.machine import Kind, UnitOperation
from pairsmith.devices import Clock
from pairsmith.gateware.arithmetic.adders import add
from pairsmith.gateware.arithmetic.circuit import Circuit, Purpose, UnitPlan, packed, unpacked
from pairsmith.gateware.arithmetic.net import ZERO, Fields, Net, side_by_side
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.span import FLAG, Number, hull, summed
from pairsmith.gateware.arithmetic.wide_adders import with_carry
from pairsmith.gateware.hybrid.digit_format import DigitFormat, as_bound, canonical_spans
from pairsmith.gateware.hybrid.radix import Radix

_FIRST, _SECOND = (1, -1, 2, -2, 4, -4), (1, -1, 2, -2)
SUMS = (*((k,) for k in _FIRST), *((k, j) for k in _FIRST for j in _SECOND if abs(j) <= abs(k)))
"""The coefficients on offer. Swapping the operands gives the others."""

_CONTROL: Fields = ("a_negated", 1), ("a_shift", 2), ("b_negated", 1), ("b_scale", 2)
_CONTROL_MEANING = "Gives the signs of k and l, the power of two in k, and the size of l."


@dataclass(frozen=True)
class TopDigitReduction:
    """For every 2^bits in a sum's top digit, `multiple` times the modulus is taken away."""

    radix: Radix
    bits: int
    multiple: int

    @staticmethod
    def of(radix: Radix) -> "TopDigitReduction":
        """One that leaves a top digit no larger than a product's."""
        canonical = canonical_spans(radix)
        top = radix.parallel_product(canonical, canonical)[-1]
        bits = max(top.high, -top.low).bit_length() - 1
        # It is even, which leaves a bit free for the one that completes a negation.
        return TopDigitReduction(radix, bits, (1 << bits) // (2 * radix.polynomial[-1]) * 2)

    def sum(self, coefficients: Sequence[int], *operands: Sequence[Number]) -> list[Number]:
        """The adder's digits. The first operand is negated by inverting it, and adding one after the fold."""
        inverted = int(coefficients[0] < 0)
        *low, top = (
            summed(digit * k for digit, k in zip(column, coefficients, strict=True)) - inverted
            for column in zip(*operands, strict=True)
        )
        digits, carry = self.radix.fold(low)
        excess = top >> self.bits
        digits.append(top % (1 << self.bits) + carry)
        return [
            digit + excess * weight + inverted for digit, weight in zip(digits, self.weights, strict=True)
        ]

    @property
    def weights(self) -> list[int]:
        """What each digit gains for every 2^bits that was cut off the top digit."""
        *low, top = (-self.multiple * f for f in self.radix.polynomial)
        return [*low, top + (1 << self.bits)]


def adder(form: DigitFormat, clock: Clock) -> UnitPlan:
    """SUM of one or two operands, with the coefficients in `SUMS`, on every cycle.

    It adds digit by digit, and then folds the low digits and reduces the top one.
    """
    purpose = Purpose("adder", "k*a + l*b modulo p, for small k and l", form.explanation, _CONTROL_MEANING)
    circuit = Circuit(purpose, clock, form.word_span, 2, _CONTROL, form.fields)
    reduction = TopDigitReduction.of(form.radix)
    result = circuit.result(form.word(_digits(circuit, form, reduction)))

    def compute(coefficients: Sequence[int], *words: int) -> int:
        return form.pack(reduction.sum(coefficients, *map(form.unpack, words)))

    operations = []
    for ks in SUMS:
        bound = form.bounding(as_bound(reduction.sum(ks, *[form.spans] * len(ks))))
        operations.append(
            UnitOperation(Kind.SUM, ks, _control(*ks), result.cycle, 1, partial(compute, ks), bound)
        )
    return circuit.plan(operations, result)


def _control(first: int, second: int = 0) -> int:
    a = {"a_negated": int(first < 0), "a_shift": abs(first).bit_length() - 1}
    return packed(_CONTROL, {**a, "b_negated": int(second < 0), "b_scale": abs(second)})


def _digits(circuit: Circuit, form: DigitFormat, reduction: TopDigitReduction) -> list[Net]:
    radix, control = form.radix, unpacked(circuit.control, _CONTROL)
    # Every digit reads the port itself. Its delay, made first, has only the carries to feed.
    inverted = control["a_negated"].at(1)
    circuit.control.cell.fanout = form.word_bits
    sums = circuit.pipe.module("sums", "k*a + l*b, digit by digit", "If k is negative, each digit lacks 1.")
    totals = []
    for index, (a, b) in enumerate(zip(*map(form.digits, circuit.operands), strict=True)):
        pipe = sums.group(f"digit{index}", f"digit {index} of k*a + l*b")
        a = _scaled(pipe, "a_scaled", a, control["a_shift"], (1, 2, 4), control["a_negated"])
        b = _scaled(pipe, "b_scaled", b, control["b_scale"], (0, 1, 2), control["b_negated"])
        total = with_carry(pipe, "total", [a, b], [control["b_negated"]], a.span + b.span + FLAG)
        totals.append(total.registered())

    method = "Each digit passes its carry up, and the top digit's excess selects a multiple of p to subtract."
    folding = circuit.pipe.module(
        "fold", "the same sum modulo p, with digits as small as the operands'", method
    )
    *low, top = totals
    excess = top.above(reduction.bits)
    digits: list[Net] = []
    carries: list[Net] = []
    for index, (total, weight) in enumerate(
        zip([*low, top.below(reduction.bits)], reduction.weights, strict=True)
    ):
        pipe = folding.group(f"digit{index}", f"digit {index} of the result")
        terms = [
            side_by_side([inverted, _table(pipe, "half_multiple", excess, weight // 2).shifted(1)]),
            *carries,
        ]
        if index < len(low):
            total, carries = total.below(radix.bits), [total.above(radix.bits)]
            terms.append(_table(pipe, "carry_times_offset", carries[0], -radix.offset))
        digits.append(add(pipe, "folded", total, add(pipe, "correction", *terms), span=form.spans[index]))
    return digits


def _scaled(pipe: Pipeliner, name: str, digit: Net, choice: Net, scales: Sequence[int], invert: Net) -> Net:
    """The digit times one of three scales, each a power of two or zero, and then perhaps inverted."""
    span = hull(digit.span * scale for scale in scales)
    span = hull([span, -span - 1])

    def logic(value: Value, choice: Value, invert: Value) -> Value:
        values = [value.shift_left(scale.bit_length() - 1) if scale else 0 for scale in scales]
        return Mux(choice[1], values[2], Mux(choice[0], values[1], values[0])) ^ invert.as_signed()

    return pipe.logic(name, logic, (digit, choice, invert), span, pins=6)


def _table(pipe: Pipeliner, name: str, index: Net, factor: int) -> Net:
    """A multiple of a number of a few bits, looked up: one LUT for each bit of the result."""
    span = index.span * factor

    def logic(value: Value) -> Value:
        entries = (Const(code, value.shape()).value * factor for code in range(1 << len(value)))
        return Value.cast(Array(Const(entry, span.width) for entry in entries)[value.as_unsigned()])

    if not factor:
        return ZERO
    index.load(span.width)
    return pipe.logic(name, logic, [index], span, pins=index.width)
