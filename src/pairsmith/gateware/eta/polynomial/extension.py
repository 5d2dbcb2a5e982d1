"""Products in an extension of F(p^m), one base-field product at a time (Page and Smart, 2002, section 4)."""

from collections.abc import Sequence

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.curves import PolynomialField
from pairsmith.gateware.eta.polynomial.base_products import BaseProduct, ExtensionMethod, base_products
from pairsmith.gateware.eta.polynomial.operations import product_operation
from pairsmith.gateware.eta.polynomial.words import add, scale, total
from pairsmith.gateware.unit import ArithmeticUnit

_WEIGHT = data.StructLayout({"plus": 1, "minus": 1})
"""An element of F2 or F3."""


class ExtensionMultiplier(ArithmeticUnit):
    """Multiplies two elements of an extension field, on one base-field multiplier that is never idle.

    A word is its base-field coefficients side by side, lowest first. With n base products, the interval is n
    times the base multiplier's, and the latency is that of n of them back to back, plus 3.
    """

    def __init__(self, field: PolynomialField, base: ArithmeticUnit, method: ExtensionMethod) -> None:
        assert field.extension is not None
        self._field, self._base = field, base
        self._products = base_products(field.characteristic, field.extension, method)
        (inner,) = base.description.operations
        self._base_interval, interval = inner.interval, len(self._products) * inner.interval
        back_to_back = interval - inner.interval + inner.latency
        operation = product_operation(
            field, back_to_back + BaseFactors.latency + ExtensionAccumulator.latency, interval
        )
        super().__init__("extension", field.element_bits * field.extension_degree, [operation])

    @property
    def luts(self) -> int:
        """The cost model's four-input LUTs, without the base multiplier's: two factors, and the sums."""
        degree, bits = self._field.extension_degree, self._field.element_bits
        if self._field.characteristic == 2:
            return bits * (2 * -(-(2 * degree - 1) // 3) + degree)
        return bits * (2 * (2 * degree - 1) + 2 * degree)

    @property
    def flip_flops(self) -> int:
        """Without the base multiplier's: words for a, b, the partial sum and the result, and two factors."""
        return 4 * len(self.result) + 2 * self._field.element_bits

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.factors = factors = BaseFactors(self._field, self._products, self._base_interval)
        m.submodules.base = base = self._base
        m.submodules.accumulator = accumulator = ExtensionAccumulator(self._field, self._products)
        m.d.comb += [
            factors.start.eq(self.start),
            factors.a.eq(self.operands[0]),
            factors.b.eq(self.operands[1]),
            base.start.eq(factors.base_start),
            base.operands[0].eq(factors.base_a),
            base.operands[1].eq(factors.base_b),
            accumulator.base_done.eq(base.done),
            accumulator.base_product.eq(base.result),
            self.done.eq(accumulator.done),
            self.result.eq(accumulator.result),
        ]
        return m


class BaseFactors(wiring.Component):
    """Holds the two operands, and forms from their coefficients the factors of each base product in turn.

    Members
    -------
    start : In(1)
        The operands are valid.
    a, b : In(element_bits * extension_degree)
        The operands, each its base-field coefficients side by side, lowest first.
    base_start : Out(1)
        The factors of a base product are valid.
    base_a, base_b : Out(element_bits)
        Those factors.
    """

    latency = 2

    def __init__(self, field: PolynomialField, products: Sequence[BaseProduct], interval: int) -> None:
        self._field, self._products, self._interval = field, products, interval
        operand, factor = In(field.element_bits * field.extension_degree), Out(field.element_bits)
        inputs = {"start": In(1), "a": operand, "b": operand}
        super().__init__(inputs | {"base_start": Out(1), "base_a": factor, "base_b": factor})

    def elaborate(self, platform: object) -> Module:
        m, field, degree = Module(), self._field, self._field.extension_degree
        m.submodules.weights = table = WeightTable([product.a + product.b for product in self._products])
        cycles_to_wait = Signal(range(self._interval))
        issuing = Signal()
        m.d.comb += table.advance.eq(issuing & (cycles_to_wait == 0))
        m.d.sync += [
            issuing.eq(self.start | issuing & ~(table.advance & table.last)),
            self.base_start.eq(table.advance),
        ]
        with m.If(table.advance):
            m.d.sync += cycles_to_wait.eq(self._interval - 1)
        with m.Elif(cycles_to_wait != 0):
            m.d.sync += cycles_to_wait.eq(cycles_to_wait - 1)

        for side, name in enumerate("ab"):
            held = Signal(data.ArrayLayout(field.element_bits, degree), name=f"held_{name}", reset_less=True)
            factor = Signal(field.element_bits, name=f"factor_{name}", reset_less=True)
            with m.If(self.start):
                m.d.sync += held.eq(getattr(self, name))
            terms = [
                (1, _weighted(m, field, table.row[side * degree + i], held[i], f"weighted_{name}{i}"))
                for i in range(degree)
            ]
            m.d.sync += factor.eq(total(m, field, terms))
            m.d.comb += getattr(self, f"base_{name}").eq(factor)
        return m


class ExtensionAccumulator(wiring.Component):
    """Adds each base product, with its weights, into the coefficients of the result.

    Members
    -------
    base_done : In(1)
        A base product is valid.
    base_product : In(element_bits)
        That product.
    done : Out(1)
        The last base product has been added, and the result is valid.
    result : Out(element_bits * extension_degree)
        Its base-field coefficients side by side, lowest first.
    """

    latency = 1

    def __init__(self, field: PolynomialField, products: Sequence[BaseProduct]) -> None:
        self._field, self._products = field, products
        inputs = {"base_done": In(1), "base_product": In(field.element_bits)}
        super().__init__(
            inputs | {"done": Out(1), "result": Out(field.element_bits * field.extension_degree)}
        )

    def elaborate(self, platform: object) -> Module:
        m, field = Module(), self._field
        m.submodules.weights = table = WeightTable([product.result for product in self._products])
        partial_sum = Signal(data.ArrayLayout(field.element_bits, field.extension_degree), reset_less=True)
        whole_sum = Signal(len(self.result), reset_less=True)
        terms = [
            _weighted(m, field, table.row[i], self.base_product, f"weighted{i}")
            for i in range(field.extension_degree)
        ]
        updated = Cat(add(m, field, partial_sum[i], term, f"next_sum{i}") for i, term in enumerate(terms))
        m.d.comb += [table.advance.eq(self.base_done), self.result.eq(whole_sum)]
        m.d.sync += [self.done.eq(self.base_done & table.last), whole_sum.eq(updated)]
        with m.If(Mux(self.base_done, table.last, table.first)):
            m.d.sync += partial_sum.eq(0)
        with m.Elif(self.base_done):
            m.d.sync += partial_sum.eq(updated)
        return m


class WeightTable(wiring.Component):
    """Goes round a table of weights, which has a row for each base product.

    Members
    -------
    advance : In(1)
        Go to the next row, or from the last to the first.
    row : Out(ArrayLayout)
        A weight for each coefficient: 1 if its plus is set, -1 if its minus is, and otherwise 0.
    first, last : Out(1)
        This row is the table's first, or its last.
    """

    latency = 1

    def __init__(self, rows: Sequence[Sequence[int]]) -> None:
        layout = data.ArrayLayout(_WEIGHT, len(rows[0]))
        self._rows = [layout.const([{"plus": w == 1, "minus": w == 2} for w in row]) for row in rows]
        row = Out(layout, init=self._rows[0])
        super().__init__({"advance": In(1), "row": row, "first": Out(1, init=1), "last": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        count = len(self._rows)
        next_row = Signal(range(count), init=1)
        with m.If(self.advance):
            m.d.sync += [
                next_row.eq(Mux(next_row == count - 1, 0, next_row + 1)),
                self.first.eq(self.last),
                self.last.eq(next_row == count - 1),
            ]
            with m.Switch(next_row):
                for index, row in enumerate(self._rows):
                    with m.Case(index):
                        m.d.sync += self.row.eq(row)
        return m


def _weighted(m: Module, field: PolynomialField, weight: data.View, word: Value, name: str) -> Value:
    multiple = Signal(len(word), name=name)
    m.d.comb += multiple.eq(scale(field, word, weight.plus, weight.minus))
    return multiple
