"""The converter's datapath: a change of base by Horner's rule, a limb at a time."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from amaranth import Cat, Value

from pairsmith.devices import Clock
from pairsmith.gateware.arithmetic.adders import Summand, add, total
from pairsmith.gateware.arithmetic.bits import divide_up
from pairsmith.gateware.arithmetic.circuit import Circuit, Purpose
from pairsmith.gateware.arithmetic.multiples import Multiples, shifted_copies
from pairsmith.gateware.arithmetic.net import Net, aligned, constant, side_by_side
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner, feed
from pairsmith.gateware.arithmetic.span import FLAG, Span, hull
from pairsmith.gateware.arithmetic.wide_adders import add_or_subtract
from pairsmith.gateware.hybrid.digit_format import DigitFormat
from pairsmith.gateware.hybrid.radix import Radix


def chunk_widths(radix: Radix) -> list[int]:
    """How a beat, which is a whole number of bytes, is cut into base 2^bits."""
    low = [radix.bits] * (radix.digits - 1)
    return [*low, divide_up(radix.modulus.bit_length(), 8) * 8 - sum(low)]


class LoopCycles(NamedTuple):
    """The cycles from one limb, one pass and one run to the next, and of a whole operation."""

    limb: int
    turn: int
    run: int
    latency: int


class Horner:
    """The graph for one timing, which is right if that is the timing that its loops have `needed`.

    A run changes the base in n passes over a ring of limbs. On the way out it also subtracts the nearest
    multiple of p, which leaves a number between -p and p. A second run takes one p fewer if that was
    negative.
    """

    def __init__(self, form: DigitFormat, clock: Clock, one: int, timing: LoopCycles) -> None:
        purpose = Purpose(
            "converter",
            "a in digits, or from digits as an integer from 0 to p - 1, or whether that is zero",
            form.explanation,
            "Says whether to import an integer or to export one. With neither, it tests for zero.",
        )
        circuit = self.circuit = Circuit(
            purpose, clock, form.word_span, 1, (("importing", 1), ("exporting", 1))
        )
        pipe, radix = circuit.pipe, form.radix
        self._pipe, self._form, self.timing = pipe, form, timing
        self._passes = [
            (run * timing.run + step * timing.turn, step) for run in (0, 1) for step in range(radix.digits)
        ]
        conversion, word = (
            pipe.held(name, net, timing.latency)
            for name, net in (("conversion", circuit.control), ("a_held", circuit.operands[0]))
        )
        self._importing, exporting = conversion.bit(0), conversion.bit(1)

        self._quotient = quotient = pipe.module(
            "quotient",
            "q, the number of times to subtract p",
            "It is the nearest to a/p, or on the second run one less if that left a negative number.",
        )
        nearest = self._unless_importing(
            "nearest", self._nearest_multiple(form.digits(word)[-1])
        ).registered()
        lowered = quotient.state("lowered", FLAG, nearest.cycle)
        limb, limb_cycles, turn_cycles = self._ring(
            self._coefficients(word, add(quotient, "q", nearest, minus=[lowered.net]))
        )

        last_pass = limb.cycle + (radix.digits - 1) * timing.turn
        negative = limb.bit(radix.bits + 1).on(last_pass + (radix.digits - 1) * timing.limb)
        negative = quotient.held(
            "negative_held",
            self._unless_importing("negative", negative),
            timing.run + radix.digits * timing.turn,
        )
        second_run = range(
            nearest.cycle + timing.run - 1, nearest.cycle + timing.run + radix.digits * timing.turn
        )
        feed(lowered, negative, pipe.timeline.during(second_run, inverted=True))

        limbs = [limb.on(last_pass + timing.run + index * timing.limb) for index in range(radix.digits)]
        self.result = circuit.result(self._answer(aligned(limbs), exporting, one))
        needed = limb_cycles, max(turn_cycles, radix.digits * timing.limb), negative.cycle + 1 - nearest.cycle
        self.needed = LoopCycles(*map(max, (*needed, self.result.cycle), timing._replace(latency=0)))

    def _flag(self, pipe: Pipeliner, flag: Net, net: Net) -> Net:
        """A flag that is steady throughout an operation, in a register of its own beside a net."""
        return pipe.copy("importing" if flag is self._importing else "exporting", flag, net.width).on(
            net.cycle
        )

    def _unless_importing(self, name: str, net: Net) -> Net:
        def logic(value: Value, importing: Value) -> Value:
            return value & ~importing.as_signed()

        return self._quotient.logic(name, logic, (net, self._importing), net.span * FLAG)

    def _nearest_multiple(self, top: Net) -> Net:
        """value/p from the top digit. Errors: rounding 1/2, the reciprocal 1/16, the lower digits 1/9."""
        radix, precision = self._form.radix, top.width + 2
        reciprocal = ((radix.base ** (radix.digits - 1) << precision + 1) // radix.modulus + 1) // 2
        terms = [*shifted_copies(top, reciprocal), Summand(constant(1 << precision - 1))]
        return total(self._quotient, "estimate", terms).above(precision)

    def _coefficients(self, word: Net, quotient: Net) -> Net:
        """With its first limb, a pass takes a chunk of the beat, or a digit of value - quotient·p."""
        gives = "what each pass adds, from the top down: a chunk of the integer, or a digit of a - q*p"
        pipe, radix = self._pipe.module("coefficients", gives), self._form.radix
        multiples = Multiples(pipe, quotient, name="q_times")
        products = aligned(
            [
                total(pipe, f"multiple_{index}", [multiples.summand(f)])
                for index, f in enumerate(radix.polynomial)
            ]
        )
        schedule = {products[0].cycle + offset: radix.digits - 1 - step for offset, step in self._passes}
        chunks = [
            word.above(index * radix.bits).below(width) for index, width in enumerate(chunk_widths(radix))
        ]
        chunk, digit, multiple = (
            pipe.select(name, choices, schedule).registered()
            for name, choices in (
                ("chunk", chunks),
                ("digit", self._form.digits(word)),
                ("multiple", products),
            )
        )
        source = pipe.mux("source", self._flag(pipe, self._importing, chunk), chunk, digit)
        return add(pipe, "coefficient", source, minus=[multiple]).registered()

    def _slots(self, cycle: int, limbs: Callable[[int], range]) -> list[int]:
        """The cycles of some limbs of each pass, in a stream that begins on `cycle`."""
        return [
            cycle + offset + index * self.timing.limb
            for offset, step in self._passes
            for index in limbs(step)
        ]

    def _ring(self, coefficient: Net) -> tuple[Net, int, int]:
        """The stream of limbs, and the least cycles between two of them and between two passes.

        A pass multiplies the limbs by the old base, which is the new one ± offset, and adds a coefficient.
        Pass k leaves k + 1 limbs, of which the top one keeps its sign and carries nothing.
        """
        method = "By Horner's rule, each pass multiplies the limbs by the old base and adds a coefficient."
        radix, timing = self._form.radix, self.timing
        latency = (
            f"A limb takes {timing.limb} cycles, a pass {timing.turn}, and each of two runs {timing.run}."
        )
        pipe = self._pipe.module("horner", "the number in the new base, a limb at a time", method, latency)
        bits, span, during = radix.bits, Span.of_bits(radix.bits + 2, signed=True), pipe.timeline.during
        old_limb = pipe.state("old_limb", span, 0)
        old_limb.fanout = 8
        scaled = total(pipe, "times_offset", shifted_copies(old_limb.net, radix.offset)).registered()
        first = max(coefficient.cycle, scaled.cycle + 1)
        below = old_limb.net.at(scaled.cycle + timing.limb).on(first)
        schedule = dict.fromkeys(self._slots(first, lambda _: range(1, radix.digits)), 0)
        schedule |= dict.fromkeys(self._slots(first, lambda _: range(1)), 1)
        shifted = pipe.select("shifted", [below, coefficient.at(first)], schedule).registered()
        either = hull([shifted.span + scaled.span, shifted.span - scaled.span])
        subtract = self._flag(pipe, self._importing, shifted)
        partial = add_or_subtract(pipe, "partial", shifted, scaled.on(first), subtract, either).registered()

        # A limb is at most 2·2^bits, and what it is added to at most twice that.
        carry = pipe.state("carry", Span(-1, 1) * (2 * abs(radix.offset) + 5), partial.cycle)
        whole = add(pipe, "total", partial, carry.net)
        high, passed = whole.above(bits).narrowed(carry.span), partial.cycle + timing.limb - 1
        feed(carry, high.at(passed), during(self._slots(passed, range), high.width, inverted=True))
        sign = pipe.gated("sign", high.below(2), self._slots(high.cycle, lambda step: range(step, step + 1)))
        low = side_by_side([whole.below(bits), sign.shifted(bits)]).narrowed(span)

        # In base z a carry is worth more than the 2^bits that it took, so the limb loses the difference.
        carried = pipe.gated("carry_out", high, self._slots(high.cycle, range))
        carried = pipe.logic(
            "carry_if_importing",
            lambda value, flag: value & flag.as_signed(),
            (carried, self._importing),
            carried.span,
        )
        correction = total(pipe, "correction", shifted_copies(carried, radix.offset))
        limb = add(pipe, "limb", low, minus=[correction], span=span).registered()
        returns = first - scaled.cycle + timing.turn - 1
        kept = self._slots(returns, lambda step: range(step + 1 if step < radix.digits - 1 else 0))
        feed(old_limb, limb.at(returns), during(kept, span.width, inverted=True))
        return limb, whole.cycle + 1 - partial.cycle, limb.cycle + 1 - first + scaled.cycle

    def _answer(self, limbs: Sequence[Net], exporting: Net, one: int) -> Net:
        pipe = self._pipe.module(
            "answer", "the limbs as digits or as one integer, or the word of 1 if all are zero"
        )
        form, bits = self._form, self._form.radix.bits
        word = form.word(limbs)
        binary = side_by_side(limb.below(bits).shifted(index * bits) for index, limb in enumerate(limbs))
        binary = binary.below(form.word_bits)
        inputs = pipe.any_set("nonzero", binary), self._importing, exporting
        found = pipe.logic("is_zero", lambda *flags: ~Cat(flags).any(), inputs, FLAG).registered()

        def logic(word: Value, binary: Value, importing: Value, exporting: Value, found: Value) -> Value:
            return word & importing.as_signed() | binary & exporting.as_signed() | found.as_signed() & one

        flags = (self._flag(pipe, flag, word) for flag in (self._importing, exporting))
        return pipe.logic("word", logic, (word, binary, *flags, found), form.word_span)
