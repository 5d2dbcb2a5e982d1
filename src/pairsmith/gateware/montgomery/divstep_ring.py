"""The inverter's datapath: a ring of divsteps, and the control that loads it and counts its passes."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from amaranth.hdl import Cat, Mux, Value

from pairsmith.gateware.arithmetic.adders import add
from pairsmith.gateware.arithmetic.bits import bit_field, even_edges
from pairsmith.gateware.arithmetic.circuit import Circuit
from pairsmith.gateware.arithmetic.heap import in_two_rows
from pairsmith.gateware.arithmetic.net import ONE, ZERO, Net, constant, side_by_side
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner, feed
from pairsmith.gateware.arithmetic.span import FLAG, Span
from pairsmith.gateware.arithmetic.wide_adders import SEGMENTED_METHOD, add_or_subtract

STEP_CYCLES = 2
"""One to add or subtract, and one to halve."""
_ONES_A_FLAG = 16
"""The set bits of p that one register adds."""
_STEP_METHOD = (
    "If y is odd, x is added to it or, on a swap, subtracted from it while x takes the old y. Then p is added"
    " if the sum is odd, and the sum is halved. No carry crosses a limb."
)


class SlowStep(Exception):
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


class DivstepRing:
    """A step for each context, in a ring two ticks long. (f, g) goes round it, and (d, e) a tick behind.

    Both take the same steps: p is added to make a sum even, and g ± f is even already. A pair enters as
    (a, 0) or (1, 0), where no adder is in the way, and its first step makes that (p, a/2) or (p, 1/2)
    modulo p. A place in the ring that is idle follows the operand.
    """

    def __init__(self, circuit: Circuit, p: int, least_steps: int, contexts: int, narrowing: int) -> None:
        pipe = self._pipe = circuit.pipe
        turn = f"It closes the ring, of which a pass takes {contexts * STEP_CYCLES} cycles."
        gives = "the flags that load the ring, count its passes and stop it"
        self._control = control = pipe.module("control", gives, latency=turn)
        method = "They come from the last step, or from the operand."
        self._registers = pipe.module("state", "x, y and zeta as they enter the first step", method, turn)
        self._p, self._tick, self._last = p, contexts, contexts * STEP_CYCLES - 1
        self._passes = least_steps // contexts + 1
        self.steps = self._passes * contexts
        # A step adds at most one unit to a limb's overflow.
        overflow_bits = (self.steps + 3).bit_length() + 1
        operands = 2 if pipe.clock.family.lut_inputs > 4 else 3
        widest = pipe.widest(operands, fanout=pipe.widest(operands, fanout=64)) - overflow_bits - 2
        self._edges = even_edges(0, p.bit_length(), widest - narrowing)
        self._spans = [
            Span.of_bits(end - start + overflow_bits, signed=True) for start, end in pairwise(self._edges)
        ]
        self._x, self._y = (
            [self._registers.state(f"{name}{index}", span, 0) for index, span in enumerate(self._spans)]
            for name in "xy"
        )
        self._zeta = self._registers.state("zeta", Span.of_bits(overflow_bits, signed=True), 0)
        self._is_d_e = control.state("is_d_e", FLAG, 0)
        """Whether the pair is (d, e)."""
        self._entering = [control.loop_wire(name, FLAG, -1) for name in _Choices._fields]

        pair = _DivstepState([cell.net for cell in self._x], [cell.net for cell in self._y], self._zeta.net)
        pair, self._first_sums = self._step(
            self._step_module(0), pair, _Choices(*(c.net for c in self._entering))
        )
        self._fresh = control.state("fresh", FLAG, 0)
        self._fresh.fanout = p.bit_length()
        primed = [
            self._step_module(0).state(f"next_x{index}_or_p", span, 1)
            for index, span in enumerate(self._spans)
        ]
        for cell, limb, (start, end) in zip(primed, pair.x, pairwise(self._edges), strict=True):
            feed(cell, limb, self._fresh.net, bit_field(p, start, end))
        pair = pair._replace(x=[cell.net for cell in primed])
        for index in range(1, contexts):
            part, cycle = self._step_module(index), index * STEP_CYCLES
            choices = self._choices(
                part, pair.y[0].bit(0), pair.zeta.top_bit(), self._is_d_e.net.at(cycle - 1)
            )
            x, y = ([limb.at(cycle) for limb in limbs] for limbs in (pair.x, pair.y))
            pair, _ = self._step(part, _DivstepState(x, y, pair.zeta.at(cycle)), choices)
        self._close_ring(circuit, pair)

    def inverse(self, word: Span) -> Net:
        """The first step's e ± d as one word. On the pass after the last, e is 0 and that is the inverse."""
        *lower, top = self._first_sums
        biased = [limb.biased() for limb in lower]
        offset = constant(-sum(bias << start for (_, bias), start in zip(biased, self._edges, strict=False)))
        rows = in_two_rows([*(limb for limb, _ in biased), top], self._edges)
        pipe = self._pipe.module(
            "final_sum", "the inverse as one word, from its limbs and their overflows", SEGMENTED_METHOD
        )
        return add(pipe, "sum", *rows, offset, span=word)

    def _step_module(self, index: int) -> Pipeliner:
        latency = f"{STEP_CYCLES} cycles, from cycle {index * STEP_CYCLES} of a pass."
        return self._pipe.module(f"step_{index}", "x, y and zeta after one divstep", _STEP_METHOD, latency)

    def _choices(self, pipe: Pipeliner, odd: Net, positive: Net, is_d_e: Net) -> _Choices:
        """Those of g and δ, or for (d, e), what they were a tick ago."""
        earlier = [flag.at(flag.cycle + self._tick).on(flag.cycle) for flag in (odd, positive)]
        inputs = is_d_e, *earlier, odd, positive
        return _Choices(
            pipe.mux("will_add", is_d_e, earlier[0], odd),
            pipe.logic(
                "will_swap",
                lambda late, *flags: Mux(late, flags[0] & flags[1], flags[2] & flags[3]),
                inputs,
                FLAG,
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
                f"sum{index}_is_odd",
                _parity,
                [odd, *(n[limb].bit(0) for limb in limbs for n in (y, x))],
                FLAG,
            )

        sums, next_x, next_y, uneven = [], [], [], parity(0)
        for index, (start, end) in enumerate(pairwise(self._edges)):
            span, bits = self._spans[index], self._spans[index].width
            limb = pipe.group(f"limb_{index}", f"limb {index} of x and y after one divstep")
            flags = {"use": choices.odd, "negate": choices.swap, "swap": choices.swap}
            use, negate, exchange = (limb.copy(name, flag, bits) for name, flag in flags.items())
            twice = span * 2 + Span(0, 1)
            sums.append(add_or_subtract(limb, "sum", y[index], x[index], negate, twice, use))
            next_x.append(limb.mux("next_x", exchange, y[index], x[index]))
            ones = [bit for bit in range(end - start) if self._p >> start + bit & 1]
            adding = [limb.copy(f"add_p_from{bit}", uneven, 2 * _ONES_A_FLAG) for bit in ones[::_ONES_A_FLAG]]
            addend = [
                ZERO,
                *(adding[rank // _ONES_A_FLAG].shifted(bit) for rank, bit in enumerate(ones)),
            ]
            if end < self._edges[-1]:
                # The bit that drops out of each limb goes to the one below.
                addend.append(parity(index + 1).at(second).shifted(end - start))
            next_y.append(
                add(limb, "twice_next_y", sums[-1].at(second), side_by_side(addend), span=twice).above(1)
            )
        flipped = pipe.logic(
            "zeta_flipped", lambda z, flag: z ^ flag.replicate(len(z)), (zeta, swap), zeta.span
        )
        next_zeta = add(pipe, "next_zeta", flipped, constant(-1), span=zeta.span).at(second)
        if any(net.cycle != second for net in (*next_y, next_zeta)):
            raise SlowStep
        return _DivstepState(next_x, next_y, next_zeta), sums

    def _close_ring(self, circuit: Circuit, pair: _DivstepState) -> None:
        """Count the passes, and feed the ring's first registers from its last step or from the operand."""
        pipe, last, tick = self._control, self._last, self._tick
        running, left = (
            pipe.state("running", FLAG, 0, reset_to=0),
            pipe.state("passes_left", Span(-1, self._passes), 0),
        )
        still = running.net
        for _ in range(last - 1):
            still = pipe.copy("running", still, loads=2, reset_to=0)

        def ahead(name: str, logic: Callable[..., Value], loads: int, reset_to: int = 0) -> Net:
            """A register on the last cycle. It reads: running, last pass, is (d, e), and (d, e) to start."""
            inputs = still, left.net.top_bit(), self._is_d_e.net, pipe.timeline.at(tick - 1).on(last - 1)
            return pipe.copy(name, pipe.logic(f"next_{name}", logic, inputs, FLAG), loads, reset_to)

        def idle(name: str, loads: int) -> Net:
            return ahead(name, lambda running, *_: ~running, loads, reset_to=1)

        def stopped(name: str, loads: int) -> Net:
            return ahead(name, lambda running, ends, *_: ~running | ends, loads, reset_to=1)

        is_idle, has_stopped = idle("idle", 3 * pair.zeta.width), stopped("stopped", 4)
        follows = ahead("d_e_follows", lambda running, _, is_d_e, starts: running & is_d_e | starts, 4)
        self.finishing = ahead("finishing", lambda running, ends, is_d_e, _: running & ends & is_d_e, 4)
        starts = circuit.start.on(last), pipe.timeline.at(tick).on(last)
        feed(
            running,
            pipe.logic(
                "will_run", lambda *flags: Cat(flags).any(), (*starts, has_stopped.flipped(FLAG)), FLAG
            ),
        )
        feed(
            left,
            add(pipe, "one_pass_fewer", left.net, constant(-1), span=left.span).at(last),
            is_idle,
            self._passes - 2,
        )
        feed(self._is_d_e, follows)
        feed(self._fresh, is_idle)
        feed(self._zeta, pair.zeta, is_idle)

        clearing = stopped("clear_y", sum(span.width for span in self._spans))
        for index, (start, end) in enumerate(pairwise(self._edges)):
            loading, second = idle(f"load_x{index}", end - start), pipe.timeline.during([tick], end - start)
            operand = circuit.operands[0].above(start).below(end - start).on(last)
            feed(
                self._x[index],
                self._registers.mux(f"next_x{index}", loading, operand, pair.x[index]),
                second,
                int(index == 0),
            )
            feed(self._y[index], pair.y[index], clearing)

        # The first step adds x to zero, and so does the one after the last, with the sign of f.
        choices = self._choices(pipe, pair.y[0].bit(0), pair.zeta.top_bit(), self._is_d_e.net.at(last))
        negates = pipe.logic(
            "negates", Value.__and__, (self.finishing, pair.x[0].bit(1).at(last + tick).on(last)), FLAG
        )
        for cell, forced, usual in zip(self._entering, (ONE, negates), choices, strict=True):
            assert usual.cycle == last, "a step's choices take no cycle of their own"
            cell.inputs, cell.logic = (has_stopped, forced, usual), Mux


def _parity(odd: Value, *bits: Value) -> Value:
    total, *others = (y ^ odd & x for y, x in zip(bits[::2], bits[1::2], strict=True))
    return total ^ others[0] if others else total
