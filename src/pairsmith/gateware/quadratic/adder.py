"""Sums in Fp2, whose last term may be multiplied by u on the way."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from pairsmith.compiler.machine import Bound, Kind, NumberFormat, UnitOperation
from pairsmith.devices import Clock
from pairsmith.gateware.arithmetic.circuit import Circuit, Purpose, UnitPlan
from pairsmith.gateware.arithmetic.span import Span
from pairsmith.gateware.montgomery import LinearSums
from pairsmith.gateware.montgomery.adder import CONTROL, CONTROL_BITS, CONTROL_MEANING
from pairsmith.gateware.quadratic.words import halves, joined_word, split_word, word_fields

_HALVES = "low", "high"
_CONTROL = (*((f"{half}_{name}", width) for half in _HALVES for name, width in CONTROL), ("c_swapped", 1))
_PURPOSE = Purpose(
    "adder",
    "k*a + l*b + m*c or k*a + l*b + m*u*c in Fp2, a conjugate, or a less a multiple of p near it",
    "The low half of a word is its constant coefficient, and the high half is that of u.",
    f"{CONTROL_MEANING} Each half has its own. The top bit swaps the halves of c, for a product by u.",
)


@cache
def adder(half: NumberFormat, clock: Clock) -> UnitPlan:
    """k·a + l·b ± c, k·a + l·b ± u·c, a conjugate, or REDUCE, on every cycle: an adder for each half."""
    sums = LinearSums(half, operands=3)
    circuit = Circuit(_PURPOSE, clock, Span.of_bits(2 * half.word_bits), 3, _CONTROL, word_fields(half))
    a, b, c = (split_word(operand, half) for operand in circuit.operands)
    parts = []
    for index, name in enumerate(_HALVES):
        pipe = circuit.pipe.module(name, f"the {name} half of the sum")
        third = pipe.mux("c_or_swapped", circuit.control.bit(2 * CONTROL_BITS), c[1 - index], c[index])
        parts.append(
            sums.graph(pipe, circuit.control.above(index * CONTROL_BITS), (a[index], b[index], third))
        )
    result = circuit.result(joined_word(parts, half))
    return circuit.plan(list(_operations(sums, result.cycle)), result)


def _operations(sums: LinearSums, latency: int) -> Iterator[UnitOperation]:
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


def _both(
    half: NumberFormat, low: UnitOperation, high: UnitOperation, *, rotated: bool = False
) -> UnitOperation:
    """One operation on each half. If `rotated`, each takes the other half of the last operand."""

    def by_half(operands: list[tuple[object, ...]]) -> Iterator[tuple[object, ...]]:
        return zip(*operands[:-1], operands[-1][:: -1 if rotated else 1], strict=True)

    def compute(*operands: int) -> int:
        c0, c1 = by_half([halves(word, half) for word in operands])
        return low.compute(*c0) | high.compute(*c1) << half.word_bits

    def bound(*operands: Bound) -> Bound | None:
        c0, c1 = by_half([(operand[:1], operand[1:]) for operand in operands])
        first, second = low.bound(*c0), high.bound(*c1)
        return first and second and first + second

    control = low.control | high.control << CONTROL_BITS | rotated << 2 * CONTROL_BITS
    return replace(high, control=control, compute=compute, bound=bound)
