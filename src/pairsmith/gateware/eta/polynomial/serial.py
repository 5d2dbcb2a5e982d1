"""The parallel-serial multiplier: all of one operand times a few coefficients of the other, each cycle."""

from collections.abc import Iterable
from math import ceil, prod

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.curves import PolynomialField
from pairsmith.gateware.eta.polynomial.circuit import LutCircuit
from pairsmith.gateware.eta.polynomial.leaves import Leaves
from pairsmith.gateware.eta.polynomial.linear import reduced
from pairsmith.gateware.eta.polynomial.mapping import map_to_luts
from pairsmith.gateware.eta.polynomial.network import Summand, made_in, port, summed
from pairsmith.gateware.eta.polynomial.operations import product_operation
from pairsmith.gateware.eta.polynomial.parts import ACCUMULATION
from pairsmith.gateware.eta.polynomial.pipeline import Pipeline
from pairsmith.gateware.eta.polynomial.splits import SplitLevel, karatsuba
from pairsmith.gateware.unit import ArithmeticUnit

SHORTEST_PIECE = {2: 4, 3: 8}
"""By characteristic: to split a digit into shorter pieces costs more in sums than it saves in products."""
LATENCY_WEIGHT = 0.25
"""The share of products whose latency a program cannot hide."""


class HornerStep(LutCircuit):
    """One step of Horner's rule: shifts a partial sum up by a digit, adds a times the digit, and reduces.

    Members
    -------
    a : In(element_bits)
        The whole of one factor.
    digit : In(digit_bits)
        A few coefficients of the other.
    partial_sum : In(element_bits)
        The sum for the digits above. It is read in the last stage, so that the result can be fed back.
    next_sum : Out(element_bits)
        The sum with this digit too.
    """

    def __init__(self, field: PolynomialField, digit: int, pipeline: Pipeline) -> None:
        inputs = {"a": field.degree, "digit": digit, "partial_sum": field.degree}
        super().__init__(field.characteristic, pipeline, inputs, "next_sum")


class DigitCounter(wiring.Component):
    """Counts the digits of a product, and says where the product stands as each reaches the step's end.

    Members
    -------
    start : In(1)
        A product begins: its first digit enters the step on the next cycle.
    continues : Out(1)
        The digit in the step's last stage has more after it.
    done : Out(1)
        The last digit left the step on the cycle before.
    """

    def __init__(self, digits: int, step_latency: int) -> None:
        self._digits, self._stages = digits, step_latency + 1
        self.latency = digits + self._stages
        super().__init__({"start": In(1), "continues": Out(1), "done": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        remaining = Signal(range(self._digits + 1))
        # Bit i of each belongs to the digit that is i stages into the step.
        has_more = Signal(self._stages)
        is_last = Signal(self._stages)
        upcoming = Mux(self.start, self._digits, remaining)
        m.d.sync += [
            remaining.eq(Mux(self.start, self._digits - 1, remaining - has_more[0])),
            has_more.eq(Cat(upcoming > 1, has_more[:-1])),
            is_last.eq(Cat(upcoming == 1, is_last[:-1])),
            self.done.eq(is_last[-1]),
        ]
        m.d.comb += self.continues.eq(has_more[-1])
        return m


class SerialMultiplier(ArithmeticUnit):
    """Multiplies two field elements by Horner's rule, a few coefficients of one a cycle, highest first.

    The interval is ⌈m/digit⌉. The latency is one more, plus a cycle for each rank of registers that it takes
    to hold the products to `max_depth` LUT levels. `digit` = 1 is Page and Smart's bit-serial multiplier.
    """

    def __init__(self, field: PolynomialField, digit: int, max_depth: int = 4) -> None:
        p, m = field.characteristic, field.degree
        self._steps = -(-m // digit)
        pipeline = min(
            (_horner_step(field, digit, *shape, max_depth) for shape in _shapes(p, digit)),
            key=lambda step: step.netlist.luts * (self._steps + LATENCY_WEIGHT * step.latency),
        )
        self._step = HornerStep(field, digit, pipeline)
        operation = product_operation(field, self._steps + pipeline.latency + 1, self._steps)
        super().__init__("multiplier", field.element_bits, [operation])

    @property
    def luts(self) -> int:
        """The cost model's four-input LUTs: the step, the multiplexers that load b, and the counter."""
        return self._step.luts + len(self.result) - len(self._step.digit) + 2 * self._steps.bit_length()

    @property
    def flip_flops(self) -> int:
        """The step's, and a word each for a, b, the partial sum and the product."""
        return self._step.flip_flops + 4 * len(self.result)

    @property
    def depth(self) -> int:
        return self._step.depth

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.step = step = self._step
        m.submodules.counter = counter = DigitCounter(self._steps, step.latency)
        width = len(step.digit)
        a = Signal(len(self.result), reset_less=True)
        b_digits = Signal(self._steps * width, reset_less=True)
        m.d.sync += b_digits[width:].eq(b_digits[:-width])
        with m.If(self.start):
            m.d.sync += [a.eq(self.operands[0]), b_digits.eq(self.operands[1])]

        # The flip-flops' own reset clears the sum for the next product, while a second rank takes this one.
        partial_sum = Signal(len(self.result), reset_less=True)
        product = Signal(len(self.result), reset_less=True)
        m.d.sync += [partial_sum.eq(Mux(counter.continues, step.next_sum, 0)), product.eq(step.next_sum)]
        m.d.comb += [
            counter.start.eq(self.start),
            step.a.eq(a),
            step.digit.eq(b_digits[-width:]),
            step.partial_sum.eq(partial_sum),
            self.result.eq(product),
            self.done.eq(counter.done),
        ]
        return m


def least_digits(degree: int, digits: Iterable[int]) -> list[int]:
    """For each number of cycles that some of `digits` take, the shortest digit that is as quick."""
    cycles = {ceil(degree / digit) for digit in digits}
    return sorted({ceil(degree / count) for count in cycles})


def _shapes(p: int, digit: int) -> list[tuple[tuple[SplitLevel, ...], Leaves]]:
    """The few steps that are worth costing."""
    two, three = SplitLevel(2, interleaved=True), SplitLevel(3, interleaved=True)
    options: list[tuple[SplitLevel, ...]] = [(), (two,), (three,), (two, two), (two, three), (two, two, two)]
    fitting = [s for s in options if not s or digit >= SHORTEST_PIECE[p] * prod(split.ways for split in s)]
    if p == 3 and len(fitting) == 1:
        return [((), leaves) for leaves in Leaves]
    return [(splits, Leaves.COMPARISONS if p == 3 else Leaves.PRODUCTS) for splits in fitting[-3:]]


def _horner_step(
    field: PolynomialField, digit: int, splits: tuple[SplitLevel, ...], leaves: Leaves, max_depth: int
) -> Pipeline:
    """partial_sum·x^digit + a·digit, where the former joins in the last stage so that it can be fed back."""
    p, m = field.characteristic, field.degree
    (product,) = karatsuba(p, [(port("a", m), port("digit", digit))], splits, leaves)
    terms: list[list[Summand]] = [[(1, node)] for node in product] + [[]]
    for power, node in enumerate(port("partial_sum", m), digit):
        terms[power].append((1, node))
    result = made_in(ACCUMULATION, reduced(field, [summed(coefficient) for coefficient in terms]))
    netlist = map_to_luts(p, result)
    unpipelined, cuts = netlist.levels, [0]
    # A dense polynomial's reduction may be too deep by itself, and no register can stand in that loop.
    while netlist.levels > cuts[-1] + max_depth and cuts[-1] < unpipelined:
        # The digit has a great fan-out, and so have its differences. The first stage leaves time for that.
        cuts.append(cuts[-1] + max_depth if cuts[1:] else 1 if splits else max_depth - 1)
        netlist = map_to_luts(p, result, {"partial_sum": cuts[-1]})
    return Pipeline(netlist, tuple(cuts[1:]))
