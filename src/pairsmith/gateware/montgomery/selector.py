"""The choice of one word of two, by one bit of a third."""

from functools import cache, partial

from amaranth.hdl import Mux, Value

from pairsmith.compiler.machine import Bound, Kind, NumberFormat, UnitOperation
from pairsmith.devices import Clock
from pairsmith.formulas.element import Test
from pairsmith.gateware.arithmetic.circuit import Circuit, Purpose, UnitPlan
from pairsmith.gateware.arithmetic.span import FLAG, Span
from pairsmith.gateware.montgomery import words


@cache
def selector(form: NumberFormat, clock: Clock) -> UnitPlan:
    """SELECT on every cycle, for words in Fp or in Fp2. A condition lies in the low half of the latter."""
    # A flag is exactly the word of 0 or of 1, so any bit that the second has set tells them apart.
    one = pow(form.factor, -1, form.modulus)
    tested = {Test.FLAG: one.bit_length() - 1, Test.NEGATIVE: words.word_bits(form.modulus) - 1, Test.ODD: 0}
    meanings = ", ".join(f"{test.value} for {test.name.lower()}" for test in tested)
    purpose = Purpose(
        "selector", "b if a passes a test of one bit, and otherwise c", control=f"The test: {meanings}."
    )
    circuit = Circuit(purpose, clock, Span.of_bits(form.word_bits), 3, (("test", 2),))
    pipe, (condition, if_so, if_not) = circuit.pipe, circuit.operands

    def passes(test: Value, flag: Value, sign: Value, parity: Value) -> Value:
        return Mux(test == Test.FLAG.value, flag, Mux(test == Test.NEGATIVE.value, sign, parity))

    inputs = circuit.control, *(condition.bit(place) for place in tested.values())
    choice = pipe.copy("choice", pipe.logic("passes", passes, inputs, FLAG, pins=5), loads=form.word_bits)
    result = circuit.result(pipe.mux("chosen", choice, if_so, if_not))
    operations = [
        UnitOperation(Kind.SELECT, (test,), test.value, result.cycle, 1, partial(_chosen, place), _bound)
        for test, place in tested.items()
    ]
    return circuit.plan(operations, result)


def _chosen(place: int, condition: int, if_so: int, if_not: int) -> int:
    return if_so if condition >> place & 1 else if_not


def _bound(_: Bound, if_so: Bound, if_not: Bound) -> Bound:
    return tuple((min(a[0], b[0]), max(a[1], b[1])) for a, b in zip(if_so, if_not, strict=True))
