"""The converter and the inverter, which only ever get elements of Fp."""

from dataclasses import replace

from pairsmith.compiler.machine import Bound, NumberFormat, Unit, UnitOperation
from pairsmith.gateware.arithmetic.circuit import UnitPlan
from pairsmith.gateware.montgomery.words import to_integer
from pairsmith.gateware.quadratic.words import ZERO, halves


def on_subfield(plan: UnitPlan, half: NumberFormat) -> UnitPlan:
    """A unit of half the width. It reads c0 alone, and the c1 of its result is zero."""

    def widened(operation: UnitOperation) -> UnitOperation:
        def compute(word: int) -> int:
            c0, c1 = halves(word, half)
            assert to_integer(c1, half.word_bits) % half.modulus == 0, "the operand is not in Fp"
            return operation.compute(c0)

        def bound(operand: Bound) -> Bound | None:
            result = operation.bound(operand[:1])
            return result and result + ZERO

        return replace(operation, compute=compute, bound=bound)

    unit = plan.description
    return replace(plan, description=Unit(unit.name, tuple(map(widened, unit.operations))))
