"""Montgomery multipliers that fit a budget."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Protocol, TypeVar

from pairsmith.compiler.machine import Bound, Kind, NumberFormat, UnitOperation, within
from pairsmith.devices import Clock
from pairsmith.errors import InputError
from pairsmith.gateware.arithmetic.bits import divide_up
from pairsmith.gateware.arithmetic.circuit import Circuit, Purpose, UnitPlan, packed, unpacked
from pairsmith.gateware.arithmetic.net import ONE, Fields
from pairsmith.gateware.arithmetic.tiles import limbs
from pairsmith.gateware.montgomery import words
from pairsmith.gateware.montgomery.folding import Folding
from pairsmith.gateware.montgomery.karatsuba import (
    WIDEST_LIMB,
    Factors,
    KaratsubaProduct,
    LimbSplit,
    SmallFactor,
    factors_module,
    fewest_tiles,
    product_method,
    splits,
)
from pairsmith.gateware.montgomery.reduction import MontgomeryReduction, least_radix_bits

LEAST_DIGIT_BITS = 17
"""One row of tiles, and room for the guard bits."""
LUTS_PER_DSP = 20
"""How many LUTs are worth spending to save a DSP that the budget would allow."""
_FLAGS = "negative", "nonzero", "large"
_CONTROL: Fields = tuple((f"{coefficient}_{flag}", 1) for coefficient in "kl" for flag in _FLAGS)
_ANY_INTERVAL = range(1, 1 << 20)


class _Costed(Protocol):
    @property
    def split(self) -> LimbSplit: ...
    @property
    def unit(self) -> UnitPlan: ...
    @property
    def dsps(self) -> int: ...


P = TypeVar("P", bound=_Costed)


@dataclass(frozen=True)
class MultiplierPlan:
    """(k·a·b + l·c·d)/R modulo p, for any words. Each step of its folding takes a digit of b and of d."""

    modulus: int
    coefficients: tuple[tuple[int, ...], ...]
    """The parameters of each PRODUCT."""
    folding: Folding
    split: LimbSplit
    clock: Clock

    @cached_property
    def reduction(self) -> MontgomeryReduction:
        return MontgomeryReduction(self.modulus, _weight(self.coefficients), self.folding)

    @property
    def format(self) -> NumberFormat:
        return self.reduction.format

    @property
    def terms(self) -> int:
        return max(map(len, self.coefficients))

    @property
    def interval(self) -> int:
        return self.folding.steps

    @cached_property
    def dsps(self) -> int:
        return self._product[1].dsps

    @cached_property
    def unit(self) -> UnitPlan:
        circuit, product = self._product
        result = circuit.result(self.reduction.graph(circuit.pipe, product.pipe, product.heap()))
        timing, bound = (result.cycle, self.interval), partial(product_bound, self.reduction)
        operations = [
            UnitOperation(
                Kind.PRODUCT, row, _control(row), *timing, partial(self._compute, row), partial(bound, row)
            )
            for row in self.coefficients
        ]
        return circuit.plan(operations, result)

    @cached_property
    def _product(self) -> tuple[Circuit, KaratsubaProduct]:
        folding, (ways, bits), operands = self.folding, self.split, 2 * self.terms
        formula = " + ".join(("k*a*b", "l*c*d")[: self.terms])
        purpose = Purpose(
            "multiplier",
            f"T/R modulo p, for T = {formula} and R = 2^{folding.radix_bits}",
            "By Montgomery's method, that is (T + q*p)/R with q = -T/p mod R.",
            "Says of each coefficient whether it is negative, not zero, and above 1 in size.",
        )
        control_bits = max(map(_control, self.coefficients)).bit_length()
        circuit = Circuit(
            purpose, self.clock, words.word_span(self.format), operands, _CONTROL[:control_bits]
        )
        product = circuit.pipe.module(
            "product", f"T = {formula}", product_method(self.split) + folding.remark
        )
        pipe, control = factors_module(product, self.split), unpacked(circuit.control, _CONTROL)
        terms = []
        for term in range(self.terms):
            k, letters = "kl"[term], ("ac"[term], "bd"[term])
            a, b = circuit.operands[2 * term : 2 * term + 2]
            choices = frozenset((*row, 0)[term] for row in self.coefficients)
            negative, nonzero, large = (
                folding.on_every_step(pipe, f"{k}_{flag}", control[f"{k}_{flag}"]) for flag in _FLAGS
            )
            coefficient = SmallFactor(choices, nonzero if term else ONE, negative, large)
            b_limbs = limbs(folding.digits(pipe, letters[1], b), bits)
            terms.append(Factors(limbs(a, bits) if ways > 1 else [a], b_limbs, coefficient, letters))
        return circuit, KaratsubaProduct(product, self.split, terms, folding.held)

    def _compute(self, coefficients: tuple[int, ...], *operands: int) -> int:
        values = [words.to_integer(word, self.format.word_bits) for word in operands]
        products = zip(coefficients, values[::2], values[1::2], strict=True)
        return self.reduction.word(sum(k * a * b for k, a, b in products))


def product_bound(
    reduction: MontgomeryReduction, coefficients: tuple[int, ...], *operands: Bound
) -> Bound | None:
    limit = words.word_bound(reduction.format.word_bits)
    if not all(within(operand, limit) for operand in operands):
        return None
    low = high = 0
    for k, (a,), (b,) in zip(coefficients, operands[::2], operands[1::2], strict=True):
        corners = [k * x * y for x in a for y in b]
        low, high = low + min(corners), high + max(corners)
    return reduction.bound(low, high)


def _control(coefficients: Sequence[int]) -> int:
    """The first term is always there, so its `nonzero` is not used."""
    flags: dict[str, int] = {}
    for name, k in zip("kl", coefficients, strict=False):
        flags |= {f"{name}_negative": k < 0, f"{name}_nonzero": name == "l", f"{name}_large": abs(k) > 1}
    return packed(_CONTROL, flags)


def _weight(coefficients: Iterable[Iterable[int]]) -> int:
    return max(sum(map(abs, row)) for row in coefficients)


@cache
def _foldings(modulus: int, terms: int, beta: int, clock: Clock) -> list[list[MultiplierPlan]]:
    """For each interval, shortest first, a plan with each split."""
    pairs = dict.fromkeys([(1, 1), (1, -1), (1, beta)]) if terms == 2 else {}
    coefficients = ((1,), (-1,), *pairs)
    bits, radix_bits = words.word_bits(modulus) - 1, least_radix_bits(modulus, _weight(coefficients))
    sizes = range(2 * WIDEST_LIMB, LEAST_DIGIT_BITS - 1, -1)
    found = []
    for steps in sorted({1, *(divide_up(radix_bits, size) for size in sizes)}):
        folding = Folding(steps, max(divide_up(radix_bits, steps), LEAST_DIGIT_BITS))
        ways = splits(clock.family.dsp, min(bits, folding.digit_bits))
        found.append([MultiplierPlan(modulus, coefficients, folding, split, clock) for split in ways])
    return found


def intervals(modulus: int, clock: Clock, terms: int = 1, beta: int = -1) -> list[int]:
    """Those that have a plan, shortest first."""
    return [candidates[0].interval for candidates in _foldings(modulus, terms, beta, clock)]


def plans(
    modulus: int,
    clock: Clock,
    dsps: int,
    terms: int = 1,
    *,
    beta: int = -1,
    intervals: Container[int] = _ANY_INTERVAL,
) -> Iterator[MultiplierPlan]:
    """For each of `intervals` that `dsps` allow, shortest first, the preferred plan.

    `terms` is 1, or 2 for a·b ± c·d and a·b + beta·c·d too.
    """
    bits, dsp = words.word_bits(modulus) - 1, clock.family.dsp
    for candidates in _foldings(modulus, terms, beta, clock):
        if candidates[0].interval in intervals:
            b_bits = min(bits, candidates[0].folding.digit_bits)
            plausible = (
                each for each in candidates if terms * fewest_tiles(dsp, bits, b_bits, each.split) <= dsps
            )
            if fitting := [each for each in plausible if each.dsps <= dsps]:
                yield preferred(fitting)


def preferred(fitting: Sequence[P]) -> P:
    """Of plans that differ in their split, one of low latency and then of low area.

    Only the Pareto front competes: plans with fewer DSPs than all with fewer ways. A larger budget only adds
    to it.
    """
    front: list[P] = []
    for each in sorted(fitting, key=lambda each: (each.split.ways, each.dsps)):
        if not front or each.dsps < front[-1].dsps:
            front.append(each)
    return min(front, key=lambda each: (each.unit.latency, each.unit.area.luts + LUTS_PER_DSP * each.dsps))


def least_dsps(modulus: int, clock: Clock, terms: int = 1, beta: int = -1) -> int:
    """The smallest budget that has a plan: one row of tiles for each term."""
    return min(each.dsps for each in _foldings(modulus, terms, beta, clock)[-1])


def plan(
    modulus: int, clock: Clock, dsps: int, terms: int = 1, *, beta: int = -1, luts: int | None = None
) -> MultiplierPlan:
    """The fastest multiplier within `dsps` and, by its estimate, `luts`."""
    too_large = []
    for candidate in plans(modulus, clock, dsps, terms, beta=beta):
        if luts is None or candidate.unit.area.luts <= luts:
            return candidate
        too_large.append(candidate.unit.area.luts)
    need = f"{min(too_large)} LUTs" if too_large else f"{least_dsps(modulus, clock, terms, beta)} DSPs"
    budget = luts if too_large else dsps
    raise InputError(
        f"a Montgomery multiplier of {modulus.bit_length()} bits needs at least {need}, not {budget}"
    )
