"""Inversion in constant time by divsteps (Bernstein and Yang, IACR ePrint 2019/266), from δ = 1/2.

From (δ, f, g) = (1/2, p, a), a step gives (1 − δ, g, (g − f)/2) if δ > 0 and g is odd, and otherwise
(1 + δ, f, (g + (g mod 2)·f)/2). In the end g = 0 and f = ±1. The same steps, modulo p, keep d·a ≡ f and
e·a ≡ g, so that 1/a is ±d. The gateware holds ζ = −δ − 1/2, which is an integer.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from amaranth.hdl import Cat, Mux, Value

from pairsmith.compiler.machine import Bound, Kind, NumberFormat, Operation, within
from pairsmith.devices import Clock
from pairsmith.devices.families import CARRY_CELL_BITS
from pairsmith.gateware.arithmetic.adders import add, add_or_subtract, even_edges
from pairsmith.gateware.arithmetic.circuit import Circuit, UnitPlan
from pairsmith.gateware.arithmetic.heap import in_two_rows
from pairsmith.gateware.arithmetic.net import Net, constant, side_by_side
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner, feed
from pairsmith.gateware.arithmetic.span import FLAG, Span
from pairsmith.gateware.arithmetic.timeline import Timeline
from pairsmith.gateware.montgomery import words

STEP_CYCLES = 2
"""One to add or subtract, and one to halve."""
_ONES_A_FLAG = 16
_MOST_NARROWING = 24


def divsteps(bits: int) -> int:
    """Enough steps for 0 ≤ g ≤ f < 2^bits, by the bound that s2n-bignum proves in HOL Light."""
    return -(-(9437 * bits + 1) // 4096)


@cache
def inverter(form: NumberFormat, clock: Clock, contexts: int = 1) -> UnitPlan:
    """INVERSE of a canonical word, with no DSP. The product that restores Montgomery form narrows it."""
    circuit, ring = _fitting_ring(form, clock, contexts)
    inverse, ending = ring.carried(words.word_span(form)), Timeline(ring.finishing, "ending")
    result = replace(circuit.pipe, timeline=ending).gated("result", inverse, [1 + inverse.cycle])
    latency = ring.steps * STEP_CYCLES + contexts + 1 + result.cycle
    # A step adds at most p/2 to the greater of |d| and |e|.
    most = (ring.steps + 2) * form.modulus // 2

    def bound(operand: Bound) -> Bound | None:
        fits = within(operand, form.beat) and within(((-most, most),), words.word_bound(form.word_bits))
        return ((-most, most),) if fits else None

    operation = Operation(Kind.INVERSE, (1,), 0, latency, latency, partial(_inverse, form, ring.steps), bound)
    return circuit.plan((operation,), result, ending.at(1 + result.cycle))


def _fitting_ring(form: NumberFormat, clock: Clock, contexts: int) -> tuple[Circuit, "_Ring"]:
    """The width of a limb is an estimate, so it is narrowed for as long as a step takes too long."""
    for narrowing in range(0, _MOST_NARROWING, CARRY_CELL_BITS):
        circuit = Circuit("inverter", clock, words.word_span(form), operands=1)
        with suppress(_SlowStep):
            return circuit, _Ring(circuit, form.modulus, contexts, narrowing)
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


class _SlowStep(Exception):
    """A step does not fit its two cycles."""


class _DivstepState(NamedTuple):
    """(f, g) or (d, e), in limbs. Carries never cross limbs: each has room for all of its overflow."""

    x: Sequence[Net]
    y: Sequence[Net]
    zeta: Net


class _Choices(NamedTuple):
    """What a step will do. It is known a cycle ahead, so that each limb can have its own copy."""

    odd: Net
    swap: Net


class _Ring:
    """A step for each context, in a ring two ticks long. (f, g) goes round it, and (d, e) a tick behind.

    Both take the same steps: p is added to make a sum even, and g ± f is even already. A pair enters as
    (a, 0) or (1, 0), where no adder is in the way, and its first step makes that (p, a/2) or (p, 1/2)
    modulo p. A place in the ring that is idle follows the operand.
    """

    def __init__(self, circuit: Circuit, p: int, contexts: int, narrowing: int) -> None:
        pipe = self._pipe = circuit.pipe
        self._p, self._tick, self._last = p, contexts, contexts * STEP_CYCLES - 1
        self._passes = divsteps(p.bit_length()) // contexts + 1
        self.steps = self._passes * contexts
        # A step adds at most one unit to a limb's overflow.
        overflow_bits = (self.steps + 3).bit_length() + 1
        operands = 2 if pipe.clock.family.lut_inputs > 4 else 3
        widest = pipe.widest(operands, fanout=pipe.widest(operands, fanout=64)) - overflow_bits - 2
        self._edges = even_edges(0, p.bit_length(), widest - narrowing)
        self._spans = [
            Span.of_bits(end - start + overflow_bits, signed=True) for start, end in pairwise(self._edges)
        ]
        self._x, self._y = ([pipe.state(name, span, 0) for span in self._spans] for name in "xy")
        self._zeta = pipe.state("zeta", Span.of_bits(overflow_bits, signed=True), 0)
        self._following = pipe.state("following", FLAG, 0)
        """Whether the pair is (d, e)."""
        self._entering = [pipe.wire(name, FLAG, -1) for name in _Choices._fields]

        pair = _DivstepState([cell.net for cell in self._x], [cell.net for cell in self._y], self._zeta.net)
        pair, self._first_sums = self._step(
            pipe.part("step_0"), pair, _Choices(*(c.net for c in self._entering))
        )
        self._fresh = pipe.state("fresh", FLAG, 0)
        self._fresh.fanout = p.bit_length()
        primed = [pipe.state("primed", span, 1) for span in self._spans]
        for cell, limb, (start, end) in zip(primed, pair.x, pairwise(self._edges), strict=True):
            feed(cell, limb, self._fresh.net, words.to_word(p >> start, end - start))
        pair = pair._replace(x=[cell.net for cell in primed])
        for index in range(1, contexts):
            part, cycle = pipe.part(f"step_{index}"), index * STEP_CYCLES
            choices = self._choices(
                part, pair.y[0].bit(0), _sign(pair.zeta), self._following.net.at(cycle - 1)
            )
            x, y = ([limb.at(cycle) for limb in limbs] for limbs in (pair.x, pair.y))
            pair, _ = self._step(part, _DivstepState(x, y, pair.zeta.at(cycle)), choices)
        self._close(circuit, pair)

    def carried(self, word: Span) -> Net:
        """The first step's e ± d as one word. On the pass after the last, e is 0 and that is the inverse."""
        *lower, top = self._first_sums
        biases = [1 << limb.width - 1 for limb in lower]
        biased = [
            limb.flipped(limb.span + bias, limb.width - 1) for limb, bias in zip(lower, biases, strict=True)
        ]
        offset = constant(-sum(bias << start for bias, start in zip(biases, self._edges, strict=False)))
        return add(
            self._pipe.part("result"), "sum", *in_two_rows([*biased, top], self._edges), offset, span=word
        )

    def _choices(self, pipe: Pipeliner, odd: Net, positive: Net, following: Net) -> _Choices:
        """Those of g and δ, or for the pair that follows, what they were a tick ago."""
        earlier = [flag.at(flag.cycle + self._tick).on(flag.cycle) for flag in (odd, positive)]
        inputs = following, *earlier, odd, positive
        return _Choices(
            pipe.mux("odd", following, earlier[0], odd),
            pipe.logic(
                "swap", lambda late, *flags: Mux(late, flags[0] & flags[1], flags[2] & flags[3]), inputs, FLAG
            ),
        )

    def _step(
        self, pipe: Pipeliner, pair: _DivstepState, choices: _Choices
    ) -> tuple[_DivstepState, list[Net]]:
        """The next pair, not yet registered; and y ± x, which comes on the step's first cycle."""
        x, y, zeta = pair
        odd, swap = (
            pipe.copy(name, flag, 2 * len(x) + zeta.width) for name, flag in choices._asdict().items()
        )
        second = zeta.cycle + 1

        def parity(index: int) -> Net:
            """Of a limb of y ± x, once p has made the whole even."""
            limbs = [0, index] if index and self._p >> self._edges[index] & 1 else [index]
            return pipe.logic(
                "parity", _parity, [odd, *(n[limb].bit(0) for limb in limbs for n in (y, x))], FLAG
            )

        sums, next_x, next_y, uneven = [], [], [], parity(0)
        for index, (start, end) in enumerate(pairwise(self._edges)):
            span, bits = self._spans[index], self._spans[index].width
            use, negate, exchange = (pipe.copy("steering", flag, bits) for flag in (*choices, choices.swap))
            twice = span * 2 + Span(0, 1)
            sums.append(add_or_subtract(pipe, "sum", y[index], x[index], negate, twice, use))
            next_x.append(pipe.mux("next_x", exchange, y[index], x[index]))
            ones = [bit for bit in range(end - start) if self._p >> start + bit & 1]
            adding = [pipe.copy("add_p", uneven, 2 * _ONES_A_FLAG) for _ in ones[::_ONES_A_FLAG]]
            addend = [
                constant(0),
                *(adding[rank // _ONES_A_FLAG].shifted(bit) for rank, bit in enumerate(ones)),
            ]
            if end < self._edges[-1]:
                # The bit that drops out of each limb goes to the one below.
                addend.append(parity(index + 1).at(second).shifted(end - start))
            next_y.append(add(pipe, "even", sums[-1].at(second), side_by_side(addend), span=twice).above(1))
        turned = pipe.logic("turned", lambda z, flag: z ^ flag.replicate(len(z)), (zeta, swap), zeta.span)
        next_zeta = add(pipe, "next_zeta", turned, constant(-1), span=zeta.span).at(second)
        if any(net.cycle != second for net in (*next_y, next_zeta)):
            raise _SlowStep
        return _DivstepState(next_x, next_y, next_zeta), sums

    def _close(self, circuit: Circuit, pair: _DivstepState) -> None:
        """Count the passes, and feed the ring's first registers from its last step or from the operand."""
        pipe, last, tick = self._pipe, self._last, self._tick
        running, left = (
            pipe.state("running", FLAG, 0, reset_to=0),
            pipe.state("left", Span(-1, self._passes), 0),
        )
        still = running.net
        for _ in range(last - 1):
            still = pipe.copy("running", still, loads=2, reset_to=0)

        def ahead(name: str, logic: Callable[..., Value], loads: int, reset_to: int = 0) -> Net:
            """A register on the last cycle. It reads: running, last pass, following, and (d, e) to start."""
            inputs = still, _sign(left.net), self._following.net, pipe.timeline.at(tick - 1).on(last - 1)
            return pipe.copy(name, pipe.logic(name, logic, inputs, FLAG), loads, reset_to)

        def idle(loads: int) -> Net:
            return ahead("idle", lambda running, *_: ~running, loads, reset_to=1)

        def stopped(loads: int) -> Net:
            return ahead("stopped", lambda running, ends, *_: ~running | ends, loads, reset_to=1)

        is_idle, has_stopped = idle(3 * pair.zeta.width), stopped(4)
        follows = ahead("follows", lambda running, _, following, starts: running & following | starts, 4)
        self.finishing = ahead("finishing", lambda running, ends, following, _: running & ends & following, 4)
        starts = circuit.start.on(last), pipe.timeline.at(tick).on(last)
        feed(
            running,
            pipe.logic("runs", lambda *flags: Cat(flags).any(), (*starts, has_stopped.flipped(FLAG)), FLAG),
        )
        feed(
            left,
            add(pipe, "fewer", left.net, constant(-1), span=left.span).at(last),
            is_idle,
            self._passes - 2,
        )
        feed(self._following, follows)
        feed(self._fresh, is_idle)
        feed(self._zeta, pair.zeta, is_idle)

        clearing = stopped(sum(span.width for span in self._spans))
        for index, (start, end) in enumerate(pairwise(self._edges)):
            loading, second = idle(end - start), pipe.timeline.during([tick], end - start)
            operand = circuit.operands[0].above(start).below(end - start).on(last)
            feed(self._x[index], pipe.mux("loaded", loading, operand, pair.x[index]), second, int(index == 0))
            feed(self._y[index], pair.y[index], clearing)

        # The first step adds x to zero, and so does the one after the last, with the sign of f.
        choices = self._choices(pipe, pair.y[0].bit(0), _sign(pair.zeta), self._following.net.at(last))
        negates = pipe.logic(
            "negates", Value.__and__, (self.finishing, pair.x[0].bit(1).at(last + tick).on(last)), FLAG
        )
        for cell, forced, usual in zip(self._entering, (constant(1), negates), choices, strict=True):
            assert usual.cycle == last, "a step's choices take no cycle of their own"
            cell.inputs, cell.logic = (has_stopped, forced, usual), Mux


def _sign(net: Net) -> Net:
    return net.bit(net.width - 1)


def _parity(odd: Value, *bits: Value) -> Value:
    total, *others = (y ^ odd & x for y, x in zip(bits[::2], bits[1::2], strict=True))
    return total ^ others[0] if others else total
