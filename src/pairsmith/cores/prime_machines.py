"""The search for the fastest Montgomery processor within a budget.

The budget only strikes designs out, so a larger one never gives a slower core. A slower clock competes only
where that struck out a design for a faster one: at full size, it never wins otherwise.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from pairsmith.compiler import compile_task
from pairsmith.compiler.machine import Machine
from pairsmith.compiler.program import Program
from pairsmith.cores.prime_design import (
    FORWARDING_WORTHWHILE,
    WORTHWHILE,
    AnyMultiplierPlan,
    ProcessorPlan,
    montgomery_design,
)
from pairsmith.cores.prime_ram import LOOSE, RamSample
from pairsmith.cores.settings import MOST_DSPS
from pairsmith.curves import PrimeCurve
from pairsmith.devices import Area, Clock
from pairsmith.errors import InputError
from pairsmith.formulas.task import Task
from pairsmith.gateware import montgomery, quadratic

_MOST_FROM_FORWARDING = 0.9
"""The least share of its time that forwarding has been seen to leave a machine of full size."""


@dataclass(frozen=True)
class SearchSpace:
    """The values that a search may give to each parameter of a design."""

    terms: Sequence[int]
    widths: Sequence[tuple[int, int]]
    """Pairs of `lanes` and `operands`, narrowest first."""
    forwarding: Sequence[int]
    contexts: Sequence[int]
    interval: int | None
    """If given, the search takes the first from there up that fits."""
    clocks: Sequence[Clock]
    """Fastest first."""
    dispatches: bool = False

    def widths_for(self, terms: int) -> list[tuple[int, int]]:
        """An adder in Fp2 multiplies its third operand by u, so it must have one."""
        return [
            (lanes, operands) for lanes, operands in self.widths if operands == 3 or terms != quadratic.TERMS
        ]

    def forwarding_for(self, contexts: int) -> Sequence[int]:
        return self.forwarding if contexts == 1 else (0,)

    @property
    def least_interval(self) -> int:
        return self.interval or 1

    def intervals(self, contexts: int) -> range:
        """Contexts can share only a multiplier that takes a product on every cycle."""
        return range(self.least_interval, 2 if contexts > 1 else MOST_DSPS)


def multipliers(
    curve: PrimeCurve, dsps: int, terms: int, clock: Clock, intervals: Sequence[int]
) -> Iterator[AnyMultiplierPlan]:
    """Fastest first."""
    if terms == quadratic.TERMS:
        return quadratic.plans(curve.p, clock, dsps if 1 in intervals else 0)
    return montgomery.plans(curve.p, clock, dsps, terms, beta=curve.beta, intervals=intervals)


class ChosenMachine(NamedTuple):
    cost: float
    design: ProcessorPlan
    multiplier: AnyMultiplierPlan


@dataclass
class MachineSearch:
    """`task_of` takes the multiplier's terms."""

    curve: PrimeCurve
    task_of: Callable[[int], Task]
    budget: Area
    space: SearchSpace
    guesses_ram: bool = False
    """Whether one machine's overflow of the RAM strikes out those like it. `least` is then only a guess."""
    _best: ChosenMachine | None = None
    _trials: dict[Machine, Program] = field(default_factory=dict)
    _products: dict[int, float] = field(default_factory=dict)
    """By terms, those of one request. No design is faster than its multiplier allows."""
    _lacked_logic: bool = False
    _has_room: Callable[[int, Machine], bool] = field(default=lambda *_: True)
    _too_much_ram: list[Area] = field(default_factory=list)
    _overflows: dict[tuple[int, int], RamSample] = field(default_factory=dict)
    """The last program that overflowed the RAM, by terms and lanes."""
    _struck: list[tuple[float, list[str]]] = field(default_factory=list)
    """For each design that did not fit: the least that it could cost, and what it lacked."""

    def best(self, has_room: Callable[[int, Machine], bool] = lambda *_: True) -> ChosenMachine | None:
        """The design with the least latency × interval², if any fits.

        `has_room` takes a multiplier's terms and a machine, and strikes out those with too little RAM.
        """
        self._best, self._has_room = None, has_room
        for terms in self.space.terms:
            for contexts in self.space.contexts:
                for clock in self.space.clocks:
                    self._lacked_logic = False
                    self._try_clock(terms, contexts, clock)
                    # A slower clock pays only in the registers that it saves.
                    if not self._lacked_logic:
                        break
        return self._best

    def least(self) -> Area:
        """Of what would do: the budget, with as little as will serve of each resource that it lacks."""
        if self._too_much_ram:
            return min(self._too_much_ram, key=lambda area: area.bram_kbits)
        space, contexts = self.space, min(self.space.contexts)
        clock = space.clocks[-1]

        def within(dsps: int) -> Iterator[AnyMultiplierPlan]:
            intervals = space.intervals(contexts)
            return (
                plan
                for terms in space.terms
                for plan in multipliers(self.curve, dsps, terms, clock, intervals)
            )

        dsps = max(
            self.budget.dsps,
            montgomery.least_dsps(self.curve.p, clock, min(*space.terms, 2), self.curve.beta),
        )
        if not any(within(dsps)):
            dsps = bisect_left(range(MOST_DSPS), True, dsps, key=lambda dsps: any(within(dsps)))
        designs = [
            montgomery_design(
                plan,
                *space.widths_for(plan.terms)[0],
                contexts,
                self.space.forwarding_for(contexts)[0],
                space.dispatches,
            )
            for plan in within(dsps)
        ]
        if not designs:
            reason = "several contexts need an interval of 1" if contexts > 1 else "none is that slow"
            raise InputError(
                f"no multiplier of this curve has an interval of {space.least_interval}: {reason}"
            )
        logic = min((design.logic for design in designs), key=lambda area: area.luts)
        return Area(logic.luts, logic.ffs, dsps)

    def lacking(self) -> set[str]:
        """The resources that struck out a design which might have beaten the best."""
        return {name for cost, names in self._struck if self._can_win(cost) for name in names}

    def _floor(self, terms: int, contexts: int, interval: int, clock: Clock) -> float:
        return contexts * (self._products.get(terms, 0) * interval * clock.period) ** 3

    def _can_win(self, cost: float) -> bool:
        return self._best is None or cost < self._best.cost

    def _try_clock(self, terms: int, contexts: int, clock: Clock) -> None:
        allowed = self.space.intervals(contexts)
        for interval in montgomery.intervals(self.curve.p, clock, min(terms, 2), self.curve.beta):
            if not self._can_win(self._floor(terms, contexts, interval, clock)):
                break
            if interval not in allowed:
                continue
            if plan := next(multipliers(self.curve, self.budget.dsps, terms, clock, [interval]), None):
                if self._try_multiplier(plan, contexts) and self.space.interval:
                    return
            elif terms != quadratic.TERMS or interval == 1:
                self._struck.append((self._floor(terms, contexts, interval, clock), ["dsps"]))

    def _try_multiplier(self, plan: AnyMultiplierPlan, contexts: int) -> bool:
        """Widen the machine, and then forward its results, while each step is worth it. Say if any fits."""
        least, *more = self.space.forwarding_for(contexts)
        costs: dict[tuple[int, int], float] = {}
        for width in self.space.widths_for(plan.terms):
            most = min(costs.values(), default=inf) * WORTHWHILE**3
            if (
                cost := self._try(
                    plan, montgomery_design(plan, *width, contexts, least, self.space.dispatches), most
                )
            ) is None:
                break
            costs[width] = cost
        for width, cost in reversed(costs.items()):
            for forwarding in more if self._can_win(cost * _MOST_FROM_FORWARDING**3) else ():
                design = montgomery_design(plan, *width, contexts, forwarding, self.space.dispatches)
                if (found := self._try(plan, design, cost * FORWARDING_WORTHWHILE**3)) is None:
                    break
                cost = found
        return bool(costs)

    def _try(self, plan: AnyMultiplierPlan, design: ProcessorPlan, most: float) -> float | None:
        """A design's cost, if it fits and costs no more than `most`."""
        if (floor := self._floor(plan.terms, design.contexts, plan.interval, plan.clock)) > most:
            return None
        if lacked := design.logic.excess(self.budget):
            self._struck.append((floor, lacked))
            self._lacked_logic = True
            return None
        kind = plan.terms, len(design.lanes)
        sample = self._overflows.get(kind) if self.guesses_ram else None
        is_hopeless = sample and sample.guess_kbits(design.machine, LOOSE) > self.budget.bram_kbits
        if is_hopeless or not self._has_room(plan.terms, design.machine):
            self._struck.append((floor, ["bram_kbits"]))
            return None
        if design.machine not in self._trials:
            self._trials[design.machine] = compile_task(self.task_of(plan.terms), design.machine)
        program = self._trials[design.machine]
        self._products[plan.terms] = program.work["multiplier"] / plan.interval
        if (area := design.area(program)).excess(self.budget):
            self._too_much_ram.append(area)
            self._overflows[kind] = RamSample.of(program)
            self._struck.append((design.cost(program) / WORTHWHILE**3, ["bram_kbits"]))
            return None
        if (cost := design.cost(program)) > most:
            return None
        if self._can_win(cost):
            self._best = ChosenMachine(cost, design, plan)
        return cost
