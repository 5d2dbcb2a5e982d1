"""The search for the Montgomery processor of which a part full gives the most throughput.

It is a branch and bound: only a design that could still win is compiled. Its multiplier's work bounds its
ticks, as do those of any wider machine. Its logic, and the memory of machines like it, bound how many fit.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from math import inf
from typing import NamedTuple

from pairsmith.cores.core import MOST_ENGINES
from pairsmith.cores.filling import EngineSpace
from pairsmith.cores.prime_design import AnyMultiplierPlan, ProcessorPlan, montgomery_design
from pairsmith.cores.prime_machines import SearchSpace, multipliers
from pairsmith.cores.prime_memory import styles
from pairsmith.cores.prime_programs import ProgramVariants
from pairsmith.cores.prime_ram import CLOSE, RamSample
from pairsmith.devices import Area, Clock
from pairsmith.formulas.prime import Style
from pairsmith.gateware import montgomery


class FilledPart(NamedTuple):
    time: float
    """Picoseconds for a request of each operation, when all the engines are busy."""
    engines: int
    design: ProcessorPlan
    multiplier: AnyMultiplierPlan


class _Trial(NamedTuple):
    design: ProcessorPlan
    multiplier: AnyMultiplierPlan
    ticks: int
    ram: RamSample
    """Without the data memory, whose tables may be given up."""

    def bounds(self, design: ProcessorPlan, multiplier: AnyMultiplierPlan) -> bool:
        """Whether another design is in no way wider or quicker, and so takes at least as many ticks."""
        ours, theirs = _strengths(self.design, self.multiplier), _strengths(design, multiplier)
        return self.predicts(multiplier) and all(map(int.__ge__, ours, theirs))

    def predicts(self, multiplier: AnyMultiplierPlan) -> bool:
        """Whether that one's program is no shorter. With one term, it has the words of two and more to do."""
        ours, theirs = self.multiplier.terms, multiplier.terms
        return ours == theirs or (ours, theirs) == (2, 1)


def _strengths(design: ProcessorPlan, multiplier: AnyMultiplierPlan) -> tuple[int, ...]:
    return (
        len(design.lanes),
        design.lanes[0][1],
        design.contexts,
        design.forwarding if design.contexts == 1 else design.contexts,
        -multiplier.interval,
        -multiplier.unit.latency,
    )


@dataclass
class FillingSearch:
    """`budget` bounds one engine, and `room` all of them. `style_of` takes a multiplier's terms."""

    programs: ProgramVariants
    style_of: Callable[[int], Style]
    budget: Area
    space: SearchSpace
    room: EngineSpace
    _best: FilledPart | None = None
    _trials: list[_Trial] = field(default_factory=list)
    _products: dict[int, float] = field(default_factory=dict)
    """By terms, those of a request of each operation."""

    def best(self) -> FilledPart | None:
        """None if the room holds no engine. Slower clocks are tried on the winner's multiplier alone."""
        for clock in self.space.clocks:
            if (earlier := self._best) is None:
                for terms in self.space.terms:
                    self._try_terms(terms, clock)
            else:
                self._try_interval(earlier.multiplier.terms, earlier.multiplier.interval, clock)
                if self._best is earlier:
                    break
        return self._best

    @property
    def _time_to_beat(self) -> float:
        return self._best.time if self._best else inf

    def _count(self, engine: Area) -> int:
        return 0 if engine.excess(self.budget) else self.room.holds(engine)

    def _least_area(self, plan: AnyMultiplierPlan, design: ProcessorPlan) -> Area:
        alike = [
            each.ram
            for each in self._trials
            if each.predicts(plan) and len(each.design.lanes) == len(design.lanes)
        ]
        least = RamSample(*map(min, zip(*alike, strict=True))) if alike else RamSample(0, 0)
        return design.logic + Area(bram_kbits=int(least.guess_kbits(design.machine, CLOSE)))

    def _try_terms(self, terms: int, clock: Clock) -> None:
        curve, allowed = self.programs.curve, self.space.intervals(min(self.space.contexts))
        most = MOST_ENGINES
        for interval in montgomery.intervals(curve.p, clock, min(terms, 2), curve.beta):
            if self._products.get(terms, 0) * interval * clock.period >= self._time_to_beat * most:
                return
            for plan, areas in self._try_interval(terms, interval, clock)[-1:] if interval in allowed else ():
                if self.space.interval and any(map(self._count, areas)):
                    return
                most = max(self.room.holds(area - plan.unit.area) for area in areas)

    def _try_interval(
        self, terms: int, interval: int, clock: Clock
    ) -> list[tuple[AnyMultiplierPlan, list[Area]]]:
        """Its multipliers with ever fewer DSPs, while DSPs bind. Gives each with its designs' least areas."""
        dsps, tried = min(self.budget.dsps, self.room.area.dsps), []
        while plan := next(multipliers(self.programs.curve, dsps, terms, clock, [interval]), None):
            designs = list(self._designs(plan))
            self._try_designs(plan, designs)
            areas = [self._least_area(plan, design) for design in designs]
            tried.append((plan, areas))
            if all(self._count(area) == self._count(replace(area, dsps=0)) for area in areas):
                break
            dsps = plan.dsps - 1
        return tried

    def _designs(self, plan: AnyMultiplierPlan) -> Iterator[ProcessorPlan]:
        space = self.space
        for contexts in space.contexts:
            for width in space.widths_for(plan.terms) if plan.interval in space.intervals(contexts) else ():
                for forwarding in space.forwarding_for(contexts):
                    yield montgomery_design(plan, *width, contexts, forwarding, space.dispatches)

    def _try_designs(self, plan: AnyMultiplierPlan, designs: list[ProcessorPlan]) -> None:
        """The most hopeful first, and of those the widest, as it bounds the others."""

        def least_time(design: ProcessorPlan) -> float:
            bounds = (trial.ticks for trial in self._trials if trial.bounds(design, plan))
            ticks = max([self._products.get(plan.terms, 0) * plan.interval, *bounds])
            most = self._count(self._least_area(plan, design))
            return ticks * _period(design) / most if most else inf

        waiting = sorted(designs, key=lambda design: _strengths(design, plan), reverse=True)
        while waiting and least_time(design := min(waiting, key=least_time)) < self._time_to_beat:
            waiting.remove(design)
            self._try(plan, design)

    def _try(self, plan: AnyMultiplierPlan, design: ProcessorPlan) -> None:
        """With the tables of constant points, and without them if that could buy an engine."""
        programs, style = self.programs, self.style_of(plan.terms)
        codes = list(programs.options.operations) or [0]
        for each in styles(programs, style, plan):
            draft = programs.draft(each, design.machine)
            ticks = sum(draft.ticks(code=code) for code in codes)
            if each.tables:
                self._trials.append(_Trial(design, plan, ticks, RamSample.of(replace(draft, data=()))))
                work = sum(draft.work_of(code)["multiplier"] for code in codes)
                self._products[plan.terms] = work / plan.interval
            time, count = ticks * _period(design), self._count(design.area(draft))
            if time < self._time_to_beat * count:
                self._best = FilledPart(time / count, count, design, plan)
            most = self._count(design.area(replace(draft, data=())))
            if count == most or time >= self._time_to_beat * most:
                return


def _period(design: ProcessorPlan) -> float:
    return max(design.period, design.clock.period)
