"""From a word of a few times p to its canonical value, by non-restoring division."""

from functools import cache, partial
from itertools import count

from amaranth.hdl import Mux, Value

from pairsmith.compiler.machine import Bound, Kind, NumberFormat, UnitOperation, within
from pairsmith.devices import Clock
from pairsmith.gateware.arithmetic.adders import add
from pairsmith.gateware.arithmetic.circuit import Circuit, Purpose, UnitPlan
from pairsmith.gateware.arithmetic.net import Net
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner, feed
from pairsmith.gateware.arithmetic.span import FLAG, Span
from pairsmith.gateware.montgomery import words

ROUNDS = 3
"""∓2p, ∓p, and +p if the remainder is negative."""
_PURPOSE = Purpose(
    "converter",
    "a mod p from 0 to p - 1, or whether that is zero, for an a from -4p up to 4p",
    control="High for the test, whose answer is the word of 1 or of 0.",
)
_DIVISION = (
    "It is a non-restoring division: the remainder goes three times round one adder, to move towards zero by"
    " 2p and by p, and to gain p if it is then negative."
)


@cache
def converter(form: NumberFormat, clock: Clock, contexts: int = 1) -> UnitPlan:
    """EXPORT and IS_ZERO of a word from −4p up to 4p, in the same time whatever the operand.

    The remainder goes round one adder. A round is a whole number of ticks, so contexts never meet in it.
    """
    p, one = form.modulus, pow(form.factor, -1, form.modulus)
    circuit = Circuit(_PURPOSE, clock, words.word_span(form), 1, (("is_zero", 1),))
    pipe = circuit.pipe
    for cycles in count(contexts, contexts):
        latency = (
            f"{ROUNDS * cycles} cycles, in {ROUNDS} rounds. The cycles in names count from a round's first."
        )
        division = pipe.module("division", "a mod p", _DIVISION, latency)
        if (remainder := _round(division, circuit.operands[0], p, cycles)).cycle == cycles:
            break
    canonical = remainder.on(ROUNDS * cycles).below(p.bit_length())
    nonzero = pipe.module("zero_test", "whether any bit of a mod p is set").any_set("nonzero", canonical)
    found = pipe.logic(
        "is_zero", lambda testing, nonzero: testing & ~nonzero, (circuit.control, nonzero), FLAG
    )
    value = pipe.state("exported", canonical.span, found.cycle + 1)
    feed(value, canonical.at(found.cycle), circuit.control.at(found.cycle))
    inputs = value.net, found.at(value.cycle)
    answer = pipe.logic(
        "answer",
        lambda word, flag: word | flag.replicate(len(word)) & one,
        inputs,
        value.span,
        luts=one.bit_count(),
    )
    result = circuit.result(answer)

    def exported(word: int) -> int:
        return words.to_integer(word, form.word_bits) % p

    def bound(given: Bound, operand: Bound) -> Bound | None:
        return given if within(operand, ((-4 * p, 4 * p - 1),)) else None

    timing = result.cycle, ROUNDS * cycles
    export = UnitOperation(Kind.EXPORT, (), 0, *timing, exported, partial(bound, form.beat))
    is_zero = UnitOperation(
        Kind.IS_ZERO, (), 1, *timing, lambda w: 0 if exported(w) else one, partial(bound, ((0, one),))
    )
    return circuit.plan((export, is_zero), result)


def _round(pipe: Pipeliner, operand: Net, p: int, cycles: int) -> Net:
    """The remainder after a round. It comes on cycle `cycles`, unless a round cannot be so short."""
    bits = p.bit_length() + 3
    span, remainder = Span.of_bits(bits), pipe.state("remainder", Span.of_bits(bits), 0)
    later_rounds, sign = (cycles, 2 * cycles), bits - 1
    again = pipe.timeline.during(later_rounds, bits).on(0)
    augend = pipe.mux("augend", again, remainder.net, operand.below(bits))
    # The sign has further to go in this cycle, so it does not wait for a flag that steers the whole word.
    sign_again = pipe.timeline.during(later_rounds).on(0)
    is_negative = pipe.mux("is_negative", sign_again, remainder.net.bit(sign), operand.bit(sign))

    def multiple(negative: Value, second: Value, third: Value) -> Value:
        def signed(size: int) -> Value:
            return Mux(negative, size, words.to_word(-size, bits))

        return Mux(third, Mux(negative, p, 0), Mux(second, signed(p), signed(2 * p)))

    flags = is_negative, *(pipe.timeline.at(index * cycles).on(0) for index in (1, 2))
    # Few bits of the multiple differ, and those would have a great fan-out if they shared a register.
    addend = pipe.copy("addend", pipe.logic("multiple", multiple, flags, span, luts=16), loads=2)
    total = add(pipe, "sum", augend, addend, span=span).at(cycles - 1)
    feed(remainder, total)
    return remainder.net.on(total.cycle + 1)
