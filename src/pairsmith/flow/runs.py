"""Requests with their right answers, the traffic that carries them, and its playing on a stream core."""

import math
import random
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from pairsmith.errors import Fault
from pairsmith.flow.requests import Answer, SimulatedCore
from pairsmith.flow.script import Action, Log, ObservedReply, Stimulus, packet
from pairsmith.flow.waiting import as_finished

SETTLE_CYCLES = 64
"""Left between a reply and the next request, for the core to be idle."""
MOST_CONTEXTS = 12
"""More than any engine has contexts. It bounds the work that a wrong manifest can cause."""
ALONE, BURST = "one at a time", "back to back"


@dataclass(frozen=True)
class Case:
    label: str
    request: tuple[int, ...]
    answer: Answer
    code: int = 0
    source: str = "the reference"

    def check(self, got: Answer) -> None:
        if got.status != self.answer.status:
            raise Fault(f"{self.label}: the status is {got.status}, not {self.answer.status}")
        if got.elements != self.answer.elements:
            raise Fault(f"{self.label}: the reply differs from {self.source}")

    def steps(self, after: int = 0, pauses: Sequence[int] = ()) -> list[Stimulus]:
        return packet(self.request, after, pauses, self.code)


@dataclass
class Run:
    """One start of the simulator. `cases` are the requests that follow the last reset."""

    scenario: str
    steps: list[Stimulus]
    cases: Sequence[Case]
    delay: int = 0
    """The most cycles for which the script itself holds the core up."""
    answered: int = 0
    replies: list[ObservedReply] = field(default_factory=list)


@dataclass(kw_only=True)
class Burst(Run):
    interval: int
    """The manifest's."""
    bunch: int
    """Several contexts or engines reply in bunches, so an interval is the mean over a whole one."""

    def check_interval(self) -> None:
        measured = round(
            (self.replies[-1].last_cycle - self.replies[-1 - self.bunch].last_cycle) / self.bunch
        )
        if measured != self.interval:
            subject = f"{self.cases[0].label}: " if self.cases[0].code else ""
            raise Fault(f"{subject}the interval is {measured} cycles, but the manifest says {self.interval}")


def burst(cases: Sequence[Case], latency: int, interval: int, engines: int) -> Burst:
    """Enough of these shortest requests, back to back, to fill the core and then to time a round."""
    # With several contexts, the latency is that many of an engine's intervals, give or take a few cycles.
    contexts = latency / (interval * engines)
    in_flight = engines * min(math.ceil(contexts), MOST_CONTEXTS)
    bunch = min(engines * max(1, round(contexts)), in_flight)
    queue = [cases[n % len(cases)] for n in range(in_flight + bunch + 1)]
    return Burst(
        BURST, [step for case in queue for step in case.steps()], queue, interval=interval, bunch=bunch
    )


def alone(cases: Sequence[Case]) -> Run:
    steps = [step for done, case in enumerate(cases) for step in case.steps(done, [SETTLE_CYCLES])]
    return Run(ALONE, steps, cases, SETTLE_CYCLES)


def stalled(scenario: str, cases: Sequence[Case], shut_cycles: int, dice: random.Random) -> Run:
    """Requests with gaps, into a sink that is shut at first and fitful after."""
    steps = [Stimulus(Action.PATTERN, dice.getrandbits(31) & ~2 | 1), Stimulus(Action.BLOCK, shut_cycles)]
    for case in cases:
        steps += case.steps(pauses=dice.choices([0, 0, 1, 3, 50], k=len(case.request)))
    # The pattern may take a beat only once in 31 cycles.
    return Run(
        scenario, steps, cases, shut_cycles + 50 + 31 * max(len(case.answer.elements) for case in cases)
    )


def play_all(core: SimulatedCore, runs: Sequence[Run], workers: int) -> None:
    simulation, total = core.simulation, sum(len(run.cases) for run in runs)
    stopped: list[BaseException] = []

    def watcher(run: Run) -> Callable[[Log], None]:
        def watch(log: Log) -> None:
            if stopped:
                raise Fault("stopped")
            if len(log.replies) != run.answered:
                run.answered = len(log.replies)
                core.progress("Simulating", sum(each.answered for each in runs) / total)

        return watch

    def play(run: Run) -> None:
        patience = max(core.patience(case.request, case.code) for case in run.cases) + run.delay
        try:
            run.replies = simulation.play(run.steps, len(run.cases), patience, watcher(run))
            for case, reply in zip(run.cases, run.replies, strict=True):
                case.check(Answer(reply.status, reply.elements))
            if run.scenario == ALONE:  # the other scenarios trust the manifest's latency, so fail before them
                check_latencies(core, [run])
        except Fault as fault:
            stopped.append(Fault(f"{run.scenario}: {fault}"))

    core.progress("Simulating", 0)
    with ThreadPoolExecutor(workers) as pool:
        try:
            for played in as_finished(pool.submit(play, run) for run in runs):
                played.result()
        except BaseException as interruption:
            stopped.append(interruption)
            pool.shutdown(cancel_futures=True)
            raise
    if stopped:
        raise stopped[0]


def check_latencies(core: SimulatedCore, runs: Sequence[Run]) -> None:
    """On an idle core, the latency of a valid request depends on its operation and its length alone."""
    seen: dict[tuple[int, int], int] = {}
    for run in runs:
        for case, reply in zip(run.cases, run.replies, strict=True):
            if reply.status:
                continue
            shape, latency = (case.code, len(case.request)), reply.last_cycle - reply.first_cycle + 1
            stated = core.shapes.latency(*shape)
            if (expected := stated or seen.setdefault(shape, latency)) != latency:
                source = "the manifest says" if stated else "a request of the same length took"
                raise Fault(f"{case.label}: the latency is {latency} cycles, but {source} {expected}")
