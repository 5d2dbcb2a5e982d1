"""Compare a simulated pairing core with the reference, under good and bad traffic."""

import functools
import os
import random
from collections import Counter
from collections.abc import Sequence

from pairsmith import reference
from pairsmith.export.manifest import CoreManifest
from pairsmith.flow.operation_cases import mixed_runs, operation_bursts, operation_cases
from pairsmith.flow.requests import SimulatedCore
from pairsmith.flow.runs import ALONE, Burst, Case, Run, alone, burst, check_latencies, play_all, stalled
from pairsmith.flow.script import Action, Stimulus
from pairsmith.flow.verdict import Verification, judge_lapses

STALLS, RESETS = "with stalls", "after a reset"


def verify_core(core: SimulatedCore, seed: int, count: int, quick: bool) -> Verification:
    """Check `count` random pairings and each operation; unless `quick`, bad requests, stalls and resets."""
    manifest, dice = core.manifest, random.Random(seed)
    core.progress("Computing the reference", None)
    requests = {f"random pair {n + 1}": reference.random_pair(core.curve, dice) for n in range(count)}
    if not quick:
        requests |= reference.edge_requests(core.curve, manifest.checks, dice)
    pairings = [Case(label, request, core.expected(request)) for label, request in requests.items()]
    others, left_out = operation_cases(core, count, quick, dice) if manifest.operations else ([], 0)
    cases = pairings + others
    by_code = Counter(case.code for case in cases)
    passed = functools.partial(
        Verification,
        top=manifest.top,
        simulator=core.simulator,
        seed=seed,
        operations={name: by_code[entry.code] for name, entry in (manifest.operations or {}).items()},
        left_out=left_out,
    )

    if manifest.bus != "stream":
        stalls = dice if manifest.bus == "dma" and not quick else None
        if stalls:  # enough in flight to fill every engine, and then long, short and bad ones mixed
            dice.shuffle(cases)
            filling = burst(pairings[:count], manifest.latency, manifest.interval, manifest.cores)
            cases = [*filling.cases, *cases]
        replies = core.run_driver([case.request for case in cases], [case.code for case in cases], stalls)
        for case, answer in zip(cases, replies, strict=True):
            case.check(answer)
        return passed(answers={"through the C driver": len(cases)})

    workers = min(os.cpu_count() or 1, 8)
    runs = [alone(cases[start::workers]) for start in range(min(workers, len(cases)))]
    if not quick:
        good = cases[:count]
        runs.append(unbroken := burst(good, manifest.latency, manifest.interval, manifest.cores))
        runs.append(_stalled(good[0], pairings, manifest.latency, dice))
        runs += _interrupted(good[0], good[-1], manifest, unbroken.bunch, dice)
        if manifest.operations:
            runs += mixed_runs(core, cases, dice) + operation_bursts(core, others, count, dice)
    play_all(core, runs, workers)
    check_latencies(core, [run for run in runs if run.scenario == ALONE])

    answers: dict[str, int] = {}
    for run in runs:
        answers[run.scenario] = answers.get(run.scenario, 0) + len(run.replies)
        if isinstance(run, Burst):
            run.check_interval()
    judge_lapses(manifest, core.simulation.lapses)
    return passed(answers=answers, latency=manifest.latency, interval=None if quick else manifest.interval)


def _stalled(short: Case, choices: Sequence[Case], latency: int, dice: random.Random) -> Run:
    bad = [case for case in choices if case.answer.status]
    longest = max((case for case in reversed(choices) if case not in bad), key=lambda case: len(case.request))
    # With several contexts, the short request is done first, and its reply must wait for the long one's.
    return stalled(
        STALLS, [short, dice.choice(bad), longest, short, dice.choice(bad), short], 3 * latency, dice
    )


def _interrupted(
    lost: Case, following: Case, manifest: CoreManifest, contexts: int, dice: random.Random
) -> list[Run]:
    """One cycle of reset within a request, while every context computes, and while a reply waits."""
    request, latency = lost.steps(), manifest.latency
    first_reply = (manifest.wipe_cycles or 0) + latency
    openings = [
        [*request[: dice.randrange(1, len(request))], Stimulus(Action.RESET)],
        [*request * contexts, Stimulus(Action.RESET, pause=dice.randrange(latency))],
        [Stimulus(Action.BLOCK, first_reply + 30), *request, Stimulus(Action.RESET, pause=latency + 10)],
    ]
    return [
        Run(RESETS, [*opening, *following.steps(pauses=[1])], [following], 3 * latency)
        for opening in openings
    ]
