"""Inversion in constant time by divsteps (Bernstein and Yang, IACR ePrint 2019/266), from δ = 1/2.

From (δ, f, g) = (1/2, p, a), a step gives (1 − δ, g, (g − f)/2) if δ > 0 and g is odd, and otherwise
(1 + δ, f, (g + (g mod 2)·f)/2). In the end g = 0 and f = ±1. The same steps, modulo p, keep d·a ≡ f and
e·a ≡ g, so that 1/a is ±d. The gateware holds ζ = −δ − 1/2, which is an integer.
"""

from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from pairsmith.compiler.machine import Bound, Kind, NumberFormat, UnitOperation, within
from pairsmith.devices import Clock
from pairsmith.devices.families import CARRY_CELL_BITS
from pairsmith.gateware.arithmetic.bits import divide_up
from pairsmith.gateware.arithmetic.circuit import Circuit, Purpose, UnitPlan
from pairsmith.gateware.arithmetic.timeline import Timeline
from pairsmith.gateware.montgomery import words
from pairsmith.gateware.montgomery.divstep_ring import STEP_CYCLES, DivstepRing, SlowStep

_MOST_NARROWING = 24
_PURPOSE = Purpose(
    "inverter",
    "1/a modulo p, or 0 for 0, for an a from 0 to p - 1",
    "It takes a fixed number of Bernstein and Yang's divsteps, round a ring. The pair (x, y) in the ring is"
    " their (f, g), and a tick later their (d, e). Cycles in the ring count from its first step.",
)


def divsteps(bits: int) -> int:
    """Enough steps for 0 ≤ g ≤ f < 2^bits, by the bound that s2n-bignum proves in HOL Light."""
    return divide_up(9437 * bits + 1, 4096)


@cache
def inverter(form: NumberFormat, clock: Clock, contexts: int = 1) -> UnitPlan:
    """INVERSE of a canonical word, with no DSP. The product that restores Montgomery form narrows it."""
    circuit, ring = _fitting_ring(form, clock, contexts)
    inverse = ring.inverse(words.word_span(form))
    ending = Timeline(ring.finishing, circuit.pipe.section, "ending", "last pass")
    result = replace(circuit.pipe, timeline=ending).gated("result", inverse, [1 + inverse.cycle])
    latency = ring.steps * STEP_CYCLES + contexts + 1 + result.cycle
    # A step adds at most p/2 to the greater of |d| and |e|.
    most = (ring.steps + 2) * form.modulus // 2

    def bound(operand: Bound) -> Bound | None:
        fits = within(operand, form.beat) and within(((-most, most),), words.word_bound(form.word_bits))
        return ((-most, most),) if fits else None

    operation = UnitOperation(
        Kind.INVERSE, (1,), 0, latency, latency, partial(_inverse, form, ring.steps), bound
    )
    return circuit.plan((operation,), result, ending.at(1 + result.cycle))


def _fitting_ring(form: NumberFormat, clock: Clock, contexts: int) -> tuple[Circuit, DivstepRing]:
    """The width of a limb is an estimate, so it is narrowed for as long as a step takes too long."""
    for narrowing in range(0, _MOST_NARROWING, CARRY_CELL_BITS):
        circuit = Circuit(_PURPOSE, clock, words.word_span(form), operands=1)
        with suppress(SlowStep):
            return circuit, DivstepRing(
                circuit, form.modulus, divsteps(form.modulus.bit_length()), contexts, narrowing
            )
    raise AssertionError("a step takes two cycles")


def _inverse(form: NumberFormat, steps: int, word: int) -> int:
    p = form.modulus
    zeta, f, g, d, e = -1, p, word + word % 2 * p >> 1, p, p + 1 >> 1
    for _ in range(steps - 1):
        if zeta < 0 and g % 2:
            zeta, f, g, d, e = ~zeta, g, -f, e, -d
        e += g % 2 * d
        zeta, g, e = zeta - 1, g + g % 2 * f >> 1, e + e % 2 * p >> 1
    return words.to_word(-d if f & 2 else d, form.word_bits)
