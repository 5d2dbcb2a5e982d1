"""The parallel-serial multiplier: all of one operand times a few coefficients of the other, each cycle."""

from collections.abc import Iterable
from math import prod

from amaranth import Cat, Module, Mux, Signal

from pairsmith.curves import PolynomialField
from pairsmith.gateware.eta.polynomial.circuit import Circuit
from pairsmith.gateware.eta.polynomial.leaves import Leaves
from pairsmith.gateware.eta.polynomial.linear import reduced
from pairsmith.gateware.eta.polynomial.mapping import map_to_luts
from pairsmith.gateware.eta.polynomial.network import Term, port, summed
from pairsmith.gateware.eta.polynomial.operations import product_operation
from pairsmith.gateware.eta.polynomial.pipeline import Pipeline
from pairsmith.gateware.eta.polynomial.splits import Split, karatsuba
from pairsmith.gateware.unit import ArithmeticUnit

SHORTEST_PIECE = {2: 4, 3: 8}
"""By characteristic: to split a digit into shorter pieces costs more in sums than it saves in products."""
LATENCY_WEIGHT = 0.25
"""The share of products whose latency a program cannot hide."""


class SerialMultiplier(ArithmeticUnit):
    """a·b by Horner's rule, on `digit` coefficients of b a cycle, highest first.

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
        self._step = Circuit(p, pipeline, {"a": m, "digit": digit, "before": m}, "after")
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
        width = len(step.digit)
        a = Signal(len(self.result), reset_less=True)
        b = Signal(self._steps * width, reset_less=True)
        m.d.sync += b[width:].eq(b[:-width])
        with m.If(self.start):
            m.d.sync += [a.eq(self.operands[0]), b.eq(self.operands[1])]

        # Bit i of each flag belongs to the digit that is i stages into the step.
        remaining = Signal(range(self._steps + 1))
        continues = Signal(step.latency + 1)
        last = Signal(step.latency + 1)
        upcoming = Mux(self.start, self._steps, remaining)
        m.d.sync += [
            remaining.eq(Mux(self.start, self._steps - 1, remaining - continues[0])),
            continues.eq(Cat(upcoming > 1, continues[:-1])),
            last.eq(Cat(upcoming == 1, last[:-1])),
            self.done.eq(last[-1]),
        ]

        # The flip-flops' own reset clears the sum for the next product, while a second rank takes this one.
        partial_sum = Signal(len(self.result), reset_less=True)
        product = Signal(len(self.result), reset_less=True)
        m.d.sync += [partial_sum.eq(Mux(continues[-1], step.after, 0)), product.eq(step.after)]
        m.d.comb += [
            step.a.eq(a),
            step.digit.eq(b[-width:]),
            step.before.eq(partial_sum),
            self.result.eq(product),
        ]
        return m


def least_digits(degree: int, digits: Iterable[int]) -> list[int]:
    """For each number of cycles that some of `digits` take, the shortest digit that is as quick."""
    return sorted({-(-degree // -(-degree // digit)) for digit in digits})


def _shapes(p: int, digit: int) -> list[tuple[tuple[Split, ...], Leaves]]:
    """The few steps that are worth costing."""
    two, three = Split(2, interleaved=True), Split(3, interleaved=True)
    options: list[tuple[Split, ...]] = [(), (two,), (three,), (two, two), (two, three), (two, two, two)]
    fitting = [s for s in options if not s or digit >= SHORTEST_PIECE[p] * prod(split.ways for split in s)]
    if p == 3 and len(fitting) == 1:
        return [((), leaves) for leaves in Leaves]
    return [(splits, Leaves.COMPARISONS if p == 3 else Leaves.PRODUCTS) for splits in fitting[-3:]]


def _horner_step(
    field: PolynomialField, digit: int, splits: tuple[Split, ...], leaves: Leaves, max_depth: int
) -> Pipeline:
    """before·x^digit + a·digit, where `before` joins in the last stage so that it can be fed back."""
    p, m = field.characteristic, field.degree
    (product,) = karatsuba(p, [(port("a", m), port("digit", digit))], splits, leaves)
    terms: list[list[Term]] = [[(1, node)] for node in product] + [[]]
    for power, node in enumerate(port("before", m), digit):
        terms[power].append((1, node))
    result = reduced(field, [summed(coefficient) for coefficient in terms])
    netlist = map_to_luts(p, result)
    unpipelined, cuts = netlist.levels, [0]
    # A dense polynomial's reduction may be too deep by itself, and no register can stand in that loop.
    while netlist.levels > cuts[-1] + max_depth and cuts[-1] < unpipelined:
        # The digit has a great fan-out, and so have its differences. The first stage leaves time for that.
        cuts.append(cuts[-1] + max_depth if cuts[1:] else 1 if splits else max_depth - 1)
        netlist = map_to_luts(p, result, {"before": cuts[-1]})
    return Pipeline(netlist, tuple(cuts[1:]))
