"""The pipelined Karatsuba multiplier, and the search for its best shape."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from math import prod

from amaranth import Cat, Module, Signal

from pairsmith.curves import PolynomialField
from pairsmith.gateware.eta.polynomial.circuit import LutCircuit
from pairsmith.gateware.eta.polynomial.leaves import Leaves
from pairsmith.gateware.eta.polynomial.linear import reduced
from pairsmith.gateware.eta.polynomial.mapping import LutNetlist, map_to_luts
from pairsmith.gateware.eta.polynomial.network import made_in, port
from pairsmith.gateware.eta.polynomial.operations import product_operation
from pairsmith.gateware.eta.polynomial.parts import REDUCTION
from pairsmith.gateware.eta.polynomial.pipeline import Pipeline
from pairsmith.gateware.eta.polynomial.splits import SplitLevel, format_splits, karatsuba
from pairsmith.gateware.eta.polynomial.toeplitz import toeplitz_product
from pairsmith.gateware.unit import ArithmeticUnit

LEAST_USEFUL_DEPTH = 4
"""The rest of a core has this many LUT levels, so a shallower multiplier gains nothing."""
CYCLE_OVERHEAD = 4
"""Added to the depth when plans are ranked, so that a level less must save its share of a whole cycle."""
LEAF_SIZES = {(2, Leaves.PRODUCTS): (4.7, 10), (3, Leaves.PRODUCTS): (2, 5), (3, Leaves.COMPARISONS): (8, 16)}
"""By characteristic, the range of leaf lengths in which neither a level more nor a level less pays."""
SMALL_FIELD = 16
SPARSE_TERMS = 7


class ProductForm(StrEnum):
    """What the recursion computes: a polynomial that is then reduced, or a matrix times a vector."""

    POLYNOMIAL = "polynomial"
    TOEPLITZ = "toeplitz"


@dataclass(frozen=True)
class KaratsubaPlan:
    """A multiplier's levels from the top down, its leaves, and the LUT levels that registers follow."""

    splits: tuple[SplitLevel, ...]
    leaves: Leaves
    form: ProductForm
    registers: tuple[int, ...] = ()

    @property
    def stages(self) -> int:
        return len(self.registers)

    @property
    def settings(self) -> dict[str, str]:
        """The `--set` values that give this plan."""
        return {
            "splits": format_splits(self.splits),
            "leaves": self.leaves.value,
            "form": self.form.value,
            "stages": str(self.stages),
            "registers": ",".join(map(str, self.registers)) or "none",
        }

    def pipeline(self, field: PolynomialField) -> Pipeline:
        """The hardware, with its LUTs, flip-flops and depth."""
        return Pipeline(_netlist(field, self.splits, self.leaves, self.form), self.registers)


class KaratsubaMultiplier(LutCircuit):
    """Multiplies two field elements by Karatsuba's method, in a pipeline that takes new ones on every cycle.

    Members
    -------
    a, b : In(element_bits)
        The factors, lowest coefficient first. A coefficient is a bit, or in characteristic 3 two bits.
    product : Out(element_bits)
        Their product in the field, in the same form.
    """

    def __init__(self, field: PolynomialField, plan: KaratsubaPlan) -> None:
        operands = {"a": field.degree, "b": field.degree}
        super().__init__(field.characteristic, plan.pipeline(field), operands, "product")


class KaratsubaUnit(ArithmeticUnit):
    """Starts a product of two field elements on any cycle, and says when each is done."""

    def __init__(self, field: PolynomialField, plan: KaratsubaPlan) -> None:
        self._multiplier = KaratsubaMultiplier(field, plan)
        super().__init__("multiplier", field.element_bits, [product_operation(field, plan.stages, 1)])

    @property
    def luts(self) -> int:
        return self._multiplier.luts

    @property
    def flip_flops(self) -> int:
        return self._multiplier.flip_flops

    @property
    def depth(self) -> int:
        return self._multiplier.depth

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.karatsuba = multiplier = self._multiplier
        in_flight = Signal(multiplier.latency)
        m.d.sync += in_flight.eq(Cat(self.start, in_flight[:-1]))
        m.d.comb += [
            multiplier.a.eq(self.operands[0]),
            multiplier.b.eq(self.operands[1]),
            self.result.eq(multiplier.product),
            self.done.eq(in_flight[-1]),
        ]
        return m


def best_plan(
    field: PolynomialField,
    stages: int | None = None,
    splits: tuple[SplitLevel, ...] | None = None,
    leaves: Leaves | None = None,
    form: ProductForm | None = None,
) -> KaratsubaPlan:
    """The plan with the least LUTs × cycle time, among those that agree with what is given.

    If `stages` is not, there are as many as it takes to reach the least useful depth.
    """
    plans = promising_plans(field, splits, leaves, form)

    def cost(plan: KaratsubaPlan) -> int:
        netlist = plan.pipeline(field).netlist
        depth = -(-netlist.levels // stages) if stages else 0
        return netlist.luts * (max(depth, LEAST_USEFUL_DEPTH) + CYCLE_OVERHEAD)

    plan = min(plans, key=cost)
    netlist = plan.pipeline(field).netlist
    stages = -(-netlist.levels // LEAST_USEFUL_DEPTH) if stages is None else stages
    return replace(plan, registers=Pipeline.balanced(netlist, stages).cuts)


def promising_plans(
    field: PolynomialField,
    splits: tuple[SplitLevel, ...] | None = None,
    leaves: Leaves | None = None,
    form: ProductForm | None = None,
) -> list[KaratsubaPlan]:
    """The few plans, without registers, that are worth costing."""
    p, m = field.characteristic, field.degree
    # The Toeplitz form pays where sums are dear, unless a dense polynomial makes its matrix dearer still.
    sparse = m + 1 - field.modulus.count(0) <= SPARSE_TERMS
    forms = [form] if form else list(ProductForm) if p == 3 and sparse else [ProductForm.POLYNOMIAL]
    kinds = (
        [Leaves.PRODUCTS] if p == 2 else list(Leaves) if splits or m < SMALL_FIELD else [Leaves.COMPARISONS]
    )
    return [
        KaratsubaPlan(levels, kind, shape)
        for shape in forms
        for kind in ([leaves] if leaves else kinds)
        for levels in ([splits] if splits is not None else _promising_splits(m, *LEAF_SIZES[p, kind]))
    ]


def _promising_splits(degree: int, least: float, most: float) -> Iterator[tuple[SplitLevel, ...]]:
    """Those with leaves of a good size. Interleaving, more parts or a second three-way level cost more."""
    for threes in (0, 1):
        for twos in range(degree.bit_length()):
            splits = (SplitLevel(2),) * twos + (SplitLevel(3),) * threes
            size = degree / prod(split.ways for split in splits)
            if size <= most and (size > least or not splits):
                yield splits


@lru_cache(maxsize=8)
def _netlist(
    field: PolynomialField, splits: tuple[SplitLevel, ...], leaves: Leaves, form: ProductForm
) -> LutNetlist:
    p, a, b = field.characteristic, port("a", field.degree), port("b", field.degree)
    if form is ProductForm.TOEPLITZ:
        return map_to_luts(p, toeplitz_product(field, a, b, splits, leaves))
    return map_to_luts(p, made_in(REDUCTION, reduced(field, karatsuba(p, [(a, b)], splits, leaves)[0])))
