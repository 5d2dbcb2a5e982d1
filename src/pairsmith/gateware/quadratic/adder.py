"""Sums in Fp2, whose last term may be multiplied by u on the way."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from pairsmith.compiler.machine import Bound, Kind, NumberFormat, Operation
from pairsmith.devices import Clock
from pairsmith.gateware.arithmetic.circuit import Circuit, UnitPlan
from pairsmith.gateware.arithmetic.span import Span
from pairsmith.gateware.montgomery import Sums
from pairsmith.gateware.montgomery.adder import CONTROL
from pairsmith.gateware.quadratic.words import halves, joined, parted


@cache
def adder(half: NumberFormat, clock: Clock) -> UnitPlan:
    """k·a + l·b ± c, k·a + l·b ± u·c, a conjugate, or REDUCE, on every cycle: an adder for each half."""
    sums = Sums(half, operands=3)
    circuit = Circuit("adder", clock, Span.of_bits(2 * half.word_bits), 3, 2 * CONTROL.size + 1)
    a, b, c = (parted(operand, half) for operand in circuit.operands)
    parts = []
    for index in range(2):
        pipe = circuit.pipe.part(f"half_{index}")
        third = pipe.mux("rotated", circuit.control.bit(2 * CONTROL.size), c[1 - index], c[index])
        parts.append(
            sums.graph(pipe, circuit.control.above(index * CONTROL.size), (a[index], b[index], third))
        )
    result = circuit.result(joined(parts, half))
    return circuit.plan(list(_operations(sums, result.cycle)), result)


def _operations(sums: Sums, latency: int) -> Iterator[Operation]:
    half = sums.format
    for operation in sums.operations(latency):
        yield _both(half, operation, operation)
        if operation.kind is Kind.SUM and len(operation.parameters) in (1, 2):
            first, second = (*operation.parameters, 0)[:2]
            # u·(c0 + c1·u) = −c1 + c0·u.
            for third in (1, -1):
                low, high = (sums.sum((first, second, sign * third), latency) for sign in (-1, 1))
                yield replace(_both(half, low, high, rotated=True), kind=Kind.ROTATED_SUM)
    conjugate = _both(half, sums.sum((1,), latency), sums.sum((-1,), latency))
    yield replace(conjugate, kind=Kind.FROBENIUS, parameters=(1,))


def _both(half: NumberFormat, low: Operation, high: Operation, *, rotated: bool = False) -> Operation:
    """One operation on each half. If `rotated`, each takes the other half of the last operand."""

    def dealt(operands: list[tuple[object, ...]]) -> Iterator[tuple[object, ...]]:
        return zip(*operands[:-1], operands[-1][:: -1 if rotated else 1], strict=True)

    def compute(*operands: int) -> int:
        c0, c1 = dealt([halves(word, half) for word in operands])
        return low.compute(*c0) | high.compute(*c1) << half.word_bits

    def bound(*operands: Bound) -> Bound | None:
        c0, c1 = dealt([(operand[:1], operand[1:]) for operand in operands])
        first, second = low.bound(*c0), high.bound(*c1)
        return first and second and first + second

    control = low.control | high.control << CONTROL.size | rotated << 2 * CONTROL.size
    return replace(high, control=control, compute=compute, bound=bound)
