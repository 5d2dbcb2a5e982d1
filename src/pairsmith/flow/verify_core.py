"""Compare a simulated pairing core with the reference, under good and bad traffic."""

import functools
import os
import random
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from pairsmith import reference
from pairsmith.errors import Fault
from pairsmith.export.manifest import CoreManifest
from pairsmith.flow.requests import Answer, SimulatedCore
from pairsmith.flow.script import Action, Log, Reply, Step, packet
from pairsmith.flow.verdict import Verification, judge_lapses
from pairsmith.flow.waiting import as_finished

SETTLE_CYCLES = 64
"""Left between a reply and the next request, for the core to be idle."""
MOST_IN_FLIGHT = 12
"""More than any core has contexts. It bounds the work that a wrong manifest can cause."""
ALONE, BURST, STALLS, RESETS = "one at a time", "back to back", "with stalls", "after a reset"


@dataclass(frozen=True)
class Case:
    label: str
    request: tuple[int, ...]
    answer: Answer

    def check(self, got: Answer) -> None:
        if got.status != self.answer.status:
            raise Fault(f"{self.label}: the status is {got.status}, not {self.answer.status}")
        if got.elements != self.answer.elements:
            raise Fault(f"{self.label}: the reply differs from the reference")


@dataclass
class Run:
    """One start of the simulator. `cases` are the requests that follow the last reset."""

    scenario: str
    steps: list[Step]
    cases: Sequence[Case]
    answered: int = 0
    replies: list[Reply] = field(default_factory=list)


def verify_core(core: SimulatedCore, seed: int, count: int, quick: bool) -> Verification:
    """Check `count` random pairings; unless `quick`, also every kind of bad request, stalls and resets."""
    manifest, dice = core.manifest, random.Random(seed)
    core.progress("Computing the reference", None)
    requests = {f"random pair {n + 1}": reference.random_pair(core.curve, dice) for n in range(count)}
    if not quick:
        requests |= reference.edge_requests(core.curve, manifest.checks, dice)
    cases = [Case(label, request, core.expected(request)) for label, request in requests.items()]
    passed = functools.partial(Verification, top=manifest.top, simulator=core.simulator, seed=seed)

    if manifest.bus == "axi-lite":
        for case, answer in zip(cases, core.run_driver([case.request for case in cases]), strict=True):
            case.check(answer)
        return passed(answers={"through the C driver": len(cases)})

    workers = min(os.cpu_count() or 1, 8)
    in_flight = min(-(-manifest.latency // manifest.interval), MOST_IN_FLIGHT)
    # With several contexts, the latency is that many intervals, give or take a few cycles.
    bunch = max(1, min(round(manifest.latency / manifest.interval), in_flight))
    runs = [_alone(cases[start::workers]) for start in range(min(workers, len(cases)))]
    if not quick:
        good = cases[:count]
        runs.append(_burst([good[n % count] for n in range(in_flight + bunch + 1)]))
        runs.append(_stalled(good[0], cases, manifest.latency, dice))
        runs += _interrupted(good[0], good[-1], manifest, bunch, dice)
    _play_all(core, runs, workers)
    _check_latencies(core, [run for run in runs if run.scenario == ALONE])

    answers: dict[str, int] = {}
    interval = None
    for run in runs:
        answers[run.scenario] = answers.get(run.scenario, 0) + len(run.replies)
        if run.scenario == BURST:
            interval = _checked_interval(core, run.replies[-1 - bunch :])
    judge_lapses(manifest, core.simulation.lapses)
    return passed(answers=answers, latency=manifest.latency, interval=interval)


def _alone(cases: Sequence[Case]) -> Run:
    steps = [step for done, case in enumerate(cases) for step in packet(case.request, done, [SETTLE_CYCLES])]
    return Run(ALONE, steps, cases)


def _burst(cases: Sequence[Case]) -> Run:
    return Run(BURST, [step for case in cases for step in packet(case.request)], cases)


def _stalled(short: Case, choices: Sequence[Case], latency: int, dice: random.Random) -> Run:
    """Good and bad requests, with gaps, into a sink that is shut at first and fitful after."""
    bad = [case for case in choices if case.answer.status]
    longest = max((case for case in reversed(choices) if case not in bad), key=lambda case: len(case.request))
    # With several contexts, the short request is done first, and its reply must wait for the long one's.
    cases = [short, dice.choice(bad), longest, short, dice.choice(bad), short]
    steps = [Step(Action.PATTERN, dice.getrandbits(31) & ~2 | 1), Step(Action.BLOCK, 3 * latency)]
    for case in cases:
        steps += packet(case.request, pauses=dice.choices([0, 0, 1, 3, 50], k=len(case.request)))
    return Run(STALLS, steps, cases)


def _interrupted(
    lost: Case, following: Case, manifest: CoreManifest, contexts: int, dice: random.Random
) -> list[Run]:
    """One cycle of reset within a request, while every context computes, and while a reply waits."""
    request, latency = packet(lost.request), manifest.latency
    first_reply = (manifest.wipe_cycles or 0) + latency
    openings = [
        [*request[: dice.randrange(1, len(request))], Step(Action.RESET)],
        [*request * contexts, Step(Action.RESET, pause=dice.randrange(latency))],
        [Step(Action.BLOCK, first_reply + 30), *request, Step(Action.RESET, pause=latency + 10)],
    ]
    return [
        Run(RESETS, [*opening, *packet(following.request, pauses=[1])], [following]) for opening in openings
    ]


def _play_all(core: SimulatedCore, runs: Sequence[Run], workers: int) -> None:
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
        patience = max(core.patience(case.request) for case in run.cases) + 3 * core.manifest.latency
        try:
            run.replies = simulation.play(run.steps, len(run.cases), patience, watcher(run))
            for case, reply in zip(run.cases, run.replies, strict=True):
                case.check(Answer(reply.status, reply.elements))
            if run.scenario == ALONE:  # the other scenarios trust the manifest's latency, so fail before them
                _check_latencies(core, [run])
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


def _check_latencies(core: SimulatedCore, runs: Sequence[Run]) -> None:
    """On an idle core, the latency of a valid request depends on its number of pairs alone."""
    by_pairs = {1: core.manifest.latency}
    for run in runs:
        for case, reply in zip(run.cases, run.replies, strict=True):
            if reply.status:
                continue
            pairs, latency = core.pairs(case.request), reply.last_cycle - reply.first_cycle + 1
            if (expected := by_pairs.setdefault(pairs, latency)) != latency:
                source = "the manifest says" if pairs == 1 else "a request of the same length took"
                raise Fault(f"{case.label}: the latency is {latency} cycles, but {source} {expected}")


def _checked_interval(core: SimulatedCore, replies: Sequence[Reply]) -> int:
    """A core with several contexts replies in bunches, so `replies` must span one whole round of them."""
    interval = round((replies[-1].last_cycle - replies[0].last_cycle) / (len(replies) - 1))
    if interval != core.manifest.interval:
        raise Fault(f"the interval is {interval} cycles, but the manifest says {core.manifest.interval}")
    return interval
