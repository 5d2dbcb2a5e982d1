"""Products in an extension of F(p^m), one base-field product at a time (Page and Smart, 2002, section 4)."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import combinations, product
from typing import Any, NamedTuple

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out
from flint import nmod_poly

from pairsmith.curves import PolynomialField
from pairsmith.gateware.eta.polynomial.operations import product_operation
from pairsmith.gateware.eta.polynomial.words import add, scale, total
from pairsmith.gateware.unit import ArithmeticUnit


class Method(StrEnum):
    SCHOOLBOOK = "schoolbook"
    KARATSUBA = "karatsuba"


class Step(NamedTuple):
    """A base product: the weights of a's and b's coefficients in it, and its weight in the result's."""

    a: tuple[int, ...]
    b: tuple[int, ...]
    result: tuple[int, ...]


def extension_steps(p: int, modulus: Sequence[int], method: Method) -> list[Step]:
    """The base products whose weighted sum is a·b modulo `modulus`, a polynomial in y over Fp."""
    degree, y = len(modulus) - 1, nmod_poly([0, 1], p)

    def vector(polynomial: Any) -> tuple[int, ...]:
        return tuple(int(polynomial[power]) for power in range(degree))

    if method is Method.SCHOOLBOOK:
        options = [[(y**i, y**j, y ** (i + j)) for i, j in product(range(degree), repeat=2)]]
    else:
        counts = [(twos, threes) for twos in range(5) for threes in range(4)]
        splits = [
            (3,) * threes + (2,) * twos for twos, threes in counts if 1 <= 2**twos * 3**threes / degree < 2
        ]
        options = [_karatsuba(y, ways) for ways in splits]

    def steps(triples: list[tuple[Any, Any, Any]]) -> list[Step]:
        # Where the splits cover more coefficients than there are, some products vanish or coincide.
        weights: dict[tuple[tuple[int, ...], tuple[int, ...]], Any] = {}
        for a, b, weight in triples:
            key = vector(a), vector(b)
            weights[key] = weights.get(key, 0) + weight % nmod_poly(list(modulus), p)
        return [Step(a, b, vector(weight)) for (a, b), weight in weights.items() if any(a) and weight != 0]

    return min(map(steps, options), key=len)


def _karatsuba(y: Any, splits: Sequence[int]) -> list[tuple[Any, Any, Any]]:
    """Steps as polynomials in y, for operands whose length is the product of the splits."""
    if not splits:
        return [(y**0, y**0, y**0)]
    ways = range(splits[0])
    level = [(y**i, y**i * sum(y**j for j in ways)) for i in ways]
    level += [(y**i - y**j, -(y ** (i + j))) for i, j in combinations(ways, 2)]
    inner = _karatsuba(y ** splits[0], splits[1:])
    return [(form * a, form * b, factor * weight) for form, factor in level for a, b, weight in inner]


class ExtensionMultiplier(ArithmeticUnit):
    """a·b in the field's extension, around one base multiplier that is never idle.

    A word is its base-field coefficients side by side, lowest first. With n `steps`, the interval is n times
    the base multiplier's, and the latency is that of n base products back to back, plus 3.
    """

    def __init__(self, field: PolynomialField, base: ArithmeticUnit, method: Method) -> None:
        assert field.extension is not None
        self._field, self._base = field, base
        self.steps = extension_steps(field.characteristic, field.extension, method)
        (inner,) = base.description.operations
        self._pace, interval = inner.interval, len(self.steps) * inner.interval
        operation = product_operation(field, interval - inner.interval + inner.latency + 3, interval)
        super().__init__("extension", field.element_bits * field.extension_degree, [operation])

    @property
    def luts(self) -> int:
        """The cost model's four-input LUTs, without the base multiplier's: two forms, and the sums."""
        degree, bits = self._field.extension_degree, self._field.element_bits
        if self._field.characteristic == 2:
            return bits * (2 * -(-(2 * degree - 1) // 3) + degree)
        return bits * (2 * (2 * degree - 1) + 2 * degree)

    @property
    def flip_flops(self) -> int:
        """Without the base multiplier's: words for a, b, the partial sum and the result, and two forms."""
        return 4 * len(self.result) + 2 * self._field.element_bits

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.base = self._base
        self._issue(m)
        self._accumulate(m)
        return m

    def _issue(self, m: Module) -> None:
        field, base = self._field, self._base
        m.submodules.forms = forms = _Rows([step.a + step.b for step in self.steps])
        wait = Signal(range(self._pace))
        issuing = Signal()
        m.d.comb += forms.advance.eq(issuing & (wait == 0))
        m.d.sync += [
            issuing.eq(self.start | issuing & ~(forms.advance & forms.last)),
            base.start.eq(forms.advance),
        ]
        with m.If(forms.advance):
            m.d.sync += wait.eq(self._pace - 1)
        with m.Elif(wait != 0):
            m.d.sync += wait.eq(wait - 1)

        degree = field.extension_degree
        for side, name in enumerate("ab"):
            held = Signal(data.ArrayLayout(field.element_bits, degree), name=name, reset_less=True)
            operand = Signal(field.element_bits, name=f"base_{name}", reset_less=True)
            with m.If(self.start):
                m.d.sync += held.eq(self.operands[side])
            terms = [
                (1, forms.scaled(m, field, side * degree + index, held[index])) for index in range(degree)
            ]
            m.d.sync += operand.eq(total(m, field, terms))
            m.d.comb += base.operands[side].eq(operand)

    def _accumulate(self, m: Module) -> None:
        field, base = self._field, self._base
        m.submodules.weights = weights = _Rows([step.result for step in self.steps])
        partial_sum = Signal(data.ArrayLayout(field.element_bits, field.extension_degree), reset_less=True)
        result = Signal(len(self.result), reset_less=True)
        updated = Cat(
            add(m, field, partial_sum[index], weights.scaled(m, field, index, base.result))
            for index in range(field.extension_degree)
        )
        m.d.comb += [weights.advance.eq(base.done), self.result.eq(result)]
        m.d.sync += [self.done.eq(base.done & weights.last), result.eq(updated)]
        with m.If(Mux(base.done, weights.last, weights.first)):
            m.d.sync += partial_sum.eq(0)
        with m.Elif(base.done):
            m.d.sync += partial_sum.eq(updated)


class _Rows(wiring.Component):
    """Goes round a table of coefficients in Fp, to the next row on each `advance`."""

    def __init__(self, rows: Sequence[Sequence[int]]) -> None:
        self._words = [sum(entry << 2 * column for column, entry in enumerate(row)) for row in rows]
        row = Out(2 * len(rows[0]), init=self._words[0])
        super().__init__({"advance": In(1), "row": row, "first": Out(1, init=1), "last": Out(1)})

    def scaled(self, m: Module, field: PolynomialField, column: int, word: Value) -> Value:
        """A word times one entry of the current row."""
        multiple = Signal(len(word))
        m.d.comb += multiple.eq(scale(field, word, self.row[2 * column], self.row[2 * column + 1]))
        return multiple

    def elaborate(self, platform: object) -> Module:
        m = Module()
        count = len(self._words)
        upcoming = Signal(range(count), init=1)
        with m.If(self.advance):
            m.d.sync += [
                upcoming.eq(Mux(upcoming == count - 1, 0, upcoming + 1)),
                self.first.eq(self.last),
                self.last.eq(upcoming == count - 1),
            ]
            with m.Switch(upcoming):
                for index, word in enumerate(self._words):
                    with m.Case(index):
                        m.d.sync += self.row.eq(word)
        return m
