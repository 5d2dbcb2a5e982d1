from pairsmith.compiler.machine import Kind, UnitOperation
from pairsmith.devices import XCUP, Clock
from pairsmith.gateware.arithmetic.adders import add
from pairsmith.gateware.arithmetic.circuit import Circuit, Purpose
from pairsmith.gateware.arithmetic.span import Span
from pairsmith.gateware.montgomery.words import to_integer

BITS, LIMB = 133, 130


def test_a_difference_whose_sign_feeds_every_place(exercise):
    """A word's lowest limb less its top one, of three bits, as Karatsuba's method has them on UltraScale+."""
    circuit = Circuit(
        Purpose("difference", "a difference"),
        Clock.fastest(XCUP),
        Span.of_bits(BITS, signed=True),
        operands=1,
    )
    (word,) = circuit.operands
    difference = add(circuit.pipe, "difference", word.below(LIMB), minus=[word.above(LIMB)])
    result = circuit.result(difference.narrowed(word.span))

    def expected(value):
        return value % 2**LIMB - (value >> LIMB)

    def compute(operand):
        return expected(to_integer(operand, BITS)) % 2**BITS

    operation = UnitOperation(Kind.SUM, (1,), 0, result.cycle, 1, compute, lambda _: ((-4, 2**LIMB + 4),))
    values = [top << LIMB | low for top in (-4, -1, 0, 3) for low in (0, 2**LIMB - 1, 2**64, 3**80)]
    plan = circuit.plan((operation,), result)
    assert exercise(plan, [(operation, [value]) for value in values]) == list(map(expected, values))
