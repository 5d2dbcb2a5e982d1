"""What a sweep knows of its candidates, and which of them it synthesises."""

import functools
import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import asdict

from pairsmith.api.candidates import Candidate
from pairsmith.export.headers import GENERATOR
from pairsmith.flow import pareto
from pairsmith.flow.journal import Figures, Journal
from pairsmith.flow.pareto import Budget, Point
from pairsmith.flow.progress import Progress


class Sweep:
    """The candidates, and what is known of each so far, by command."""

    def __init__(
        self,
        journal: Journal,
        executor: Executor,
        candidates: Iterable[Candidate],
        family: str,
        progress: Progress,
    ) -> None:
        self._journal, self._executor, self._family, self._progress = journal, executor, family, progress
        self._synthesis = f"Synthesising for {family}"
        self._candidates = {candidate.command: candidate for candidate in candidates}
        self._figures: dict[str, Figures] = {
            command: {
                "arch": each.arch,
                "settings": " ".join(map("=".join, each.settings.items())),
                "curve": each.keys["name"],
            }
            for command, each in self._candidates.items()
        }
        self.curves = list(dict.fromkeys(figures["curve"] for figures in self._figures.values()))

    def estimate(self) -> None:
        self._run("Estimating", {command: each.estimate for command, each in self._candidates.items()})

    def tried(self) -> list[tuple[Mapping[str, str], Point]]:
        """Every candidate's `--set` pairs, with what came of them."""
        return [
            (each.settings, Point(**self._figures[command], command=command))
            for command, each in self._candidates.items()
        ]

    def measure_within(self, count: int, budget: Budget, trusts_estimates: bool) -> None:
        """Synthesise each curve's `count` most promising points, and take in all that the journal has.

        The choice ignores the journal, so that the same command again has nothing left to do.
        """
        chosen = {curve: pareto.most_promising(self.ranked(curve), budget)[:count] for curve in self.curves}
        self._measure(point for points in chosen.values() for point in points)
        for curve in self.curves if count else ():
            if not any(point.fits(budget) for point in self.ranked(curve, trusts_estimates)):
                self._measure_from_the_smallest(curve, count - len(chosen[curve]), budget)
        for command, figures in self._figures.items():
            figures |= self._journal.recall(self._key(self._synthesis, command)) or {}

    def ranked(self, curve: str, with_estimates: bool = True) -> list[Point]:
        """Each distinct design of a curve once: different `--set` pairs may come to the same one."""
        distinct: dict[tuple[str, str], Point] = {}
        for command, figures in self._figures.items():
            if figures["curve"] == curve:
                point = Point(**figures, command=command)
                if point.area == "estimated" and not with_estimates:
                    point.area = point.luts = point.ffs = point.dsps = point.bram_kbits = None
                distinct.setdefault((point.arch, point.settings), point)
        points = sorted(distinct.values(), key=pareto.by_speed)
        for point in pareto.front(points):
            point.pareto = True
        return points

    def _measure_from_the_smallest(self, curve: str, count: int, budget: Budget) -> None:
        """An estimate alone does not say no. If the smallest point fits, its error corrects the others'."""
        sound = [point for point in self.ranked(curve) if not point.error]
        if not sound:
            return
        exact = budget._replace(luts=None)
        smallest = min(
            sound, key=lambda p: ((0, 0) if p.fits(exact) else (p.dsps, p.bram_kbits), p.estimated_luts)
        )
        self._measure([smallest])
        points = {point.command: point for point in self.ranked(curve)}
        found = points[smallest.command]
        if budget.luts and found.luts and found.estimated_luts and found.fits(budget):
            left = [point for point in points.values() if point.area == "estimated"]
            corrected = budget.scaled(found.estimated_luts / found.luts)
            self._measure(pareto.most_promising(left, corrected)[: max(count - 1, 0)])

    def _measure(self, points: Iterable[Point]) -> None:
        measure = {point.command: self._candidates[point.command].measure for point in points}
        self._run(
            self._synthesis, {key: functools.partial(job, self._family) for key, job in measure.items()}
        )

    def _run(self, stage: str, jobs: Mapping[str, Callable[[], Figures]]) -> None:
        keyed = {self._key(stage, command): job for command, job in jobs.items()}
        done = self._journal.run(self._executor, keyed, lambda share: self._progress(stage, share))
        for command in jobs:
            self._figures[command] |= done[self._key(stage, command)]

    def _key(self, stage: str, command: str) -> str:
        # A command may name the sweep's folder, whose journal must hold after a move.
        design = asdict(self._candidates[command]) | {"command": None}
        digest = hashlib.sha256(json.dumps([GENERATOR, design]).encode()).hexdigest()[:16]
        return f"{stage}: {design['arch']} {digest}"
