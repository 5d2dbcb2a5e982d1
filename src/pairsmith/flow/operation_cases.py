"""What `verify` asks of a core's operations, within a number of cycles that a simulator can afford."""

import random
from collections.abc import Callable, Mapping, Sequence

from pairsmith import reference
from pairsmith.curves import PrimeCurve
from pairsmith.errors import Fault
from pairsmith.export.known_answers import KnownAnswer, answers_name, read_answers
from pairsmith.export.operation_entries import OperationEntry
from pairsmith.flow.requests import Answer, SimulatedCore
from pairsmith.flow.runs import Case, Run, burst, stalled
from pairsmith.flow.script import Action, Stimulus
from pairsmith.packets import CODE_BITS, PAIRING
from pairsmith.status import Status

EDGE_CYCLES = 100_000
"""What the edge requests of one operation may take, for each of `--count`."""
MANY_GROUPS = 9
MIXED, MIXED_RESETS = "mixed, with stalls", "mixed, after a reset"

Requests = Mapping[str, tuple[int, ...]]


def operation_cases(
    core: SimulatedCore, count: int, quick: bool, dice: random.Random
) -> tuple[list[Case], int]:
    """Cases of every operation and of an unknown code, and how many edge requests were left out."""
    entries = core.manifest.operations or {}
    has_program = not all(entry.is_built_in for entry in entries.values())
    saved = read_answers(core.folder / answers_name(core.manifest.top)) if has_program else {}
    cases, left_out = [], 0
    for name, entry in entries.items():
        if entry.is_built_in:
            usual, edges, answer = _fresh(core, name, entry, quick, dice)
        else:
            usual, edges, answer = _saved(name, saved.get(name, []), quick)
        chosen = _affordable(edges, entry, count, dice)
        left_out += len(edges) - len(chosen)
        source = "the reference" if entry.is_built_in else "the saved answer"
        for label, request in (*usual.items(), *chosen.items()):
            cases.append(Case(f"{name}, {label}", request, answer(request), entry.code, source))
    if not quick:
        unused = sorted(set(range(1 << CODE_BITS)) - {entry.code for entry in entries.values()})
        # The second is not canonical either, and status 5 must win.
        for code, request in (
            (unused[0], (1,)),
            (dice.choice(unused), (2**core.manifest.data_bits - 1,) * 7),
        ):
            cases.append(
                Case(f"the unknown code {code}", request, Answer(Status.UNKNOWN_OPERATION, (0,)), code)
            )
    return cases, left_out


def mixed_runs(core: SimulatedCore, cases: Sequence[Case], dice: random.Random) -> list[Run]:
    """Every operation in one queue, with some refusals; and a reset in one operation before another."""
    firsts = list({case.code: case for case in reversed(cases)}.values())
    refused = [case for case in cases if case.answer.status and case not in firsts]
    queue = firsts + dice.sample(refused, min(3, len(refused)))
    dice.shuffle(queue)
    runs = [stalled(MIXED, queue, core.manifest.latency, dice)]
    known = [case for case in firsts if case.answer.status != Status.UNKNOWN_OPERATION]
    lost, following = dice.sample(known, 2) if len(known) > 1 else known * 2
    cycles = core.shapes.cycles(lost.code, len(lost.request))
    for opening, pause in ((lost.steps()[:-1], 0), (lost.steps(), dice.randrange(cycles))):
        steps = [*opening, Stimulus(Action.RESET, pause=pause), *following.steps(pauses=[1])]
        runs.append(Run(MIXED_RESETS, steps, [following], core.patience(lost.request, lost.code)))
    return runs


def operation_bursts(
    core: SimulatedCore, cases: Sequence[Case], count: int, dice: random.Random
) -> list[Run]:
    """The shortest request back to back, for `count` of the operations."""
    entries = {entry.code: entry for entry in (core.manifest.operations or {}).values()}
    shortest = {
        case.code: case
        for case in reversed(cases)
        if not case.answer.status and len(case.request) == entries[case.code].beats
    }
    chosen = dice.sample(sorted(shortest), min(count, len(shortest)))
    return [
        burst([shortest[code]], entries[code].latency, entries[code].interval, core.manifest.cores)
        for code in chosen
    ]


def _fresh(
    core: SimulatedCore, name: str, entry: OperationEntry, quick: bool, dice: random.Random
) -> tuple[Requests, Requests, Callable[[tuple[int, ...]], Answer]]:
    """The usual requests, those at the edges, and the source of their answers."""
    curve, keys = core.curve, core.manifest.load_keys()
    assert isinstance(curve, PrimeCurve)
    usual, edges = {}, {}
    if name != PAIRING:  # which has the cases of any core
        usual = reference.operation_requests(curve, name, keys, dice, edges=False)
        if not quick:
            every = reference.operation_requests(curve, name, keys, dice, edges=True)
            edges = {label: request for label, request in every.items() if label not in usual}
    if entry.group and not quick:
        groups = max(MANY_GROUPS, core.manifest.batch + 1) if name == PAIRING else MANY_GROUPS
        usual[f"{groups} groups"] = reference.random_request(curve, entry.packets, dice, groups)
    return usual, edges, lambda request: core.expected(request, name)


def _saved(
    name: str, answers: Sequence[KnownAnswer], quick: bool
) -> tuple[Requests, Requests, Callable[[tuple[int, ...]], Answer]]:
    usual = {each.label: each.request for each in answers if not each.is_edge}
    if not usual:
        raise Fault(f"the folder has no saved answer for {name}")
    edges = {each.label: each.request for each in answers if each.is_edge and not quick}
    return usual, edges, {each.request: Answer(each.status, each.reply) for each in answers}.__getitem__


def _affordable(edges: Requests, entry: OperationEntry, count: int, dice: random.Random) -> Requests:
    """At least `count` of them, and as many more as the cycles allow. Another seed takes others."""
    chosen: dict[str, tuple[int, ...]] = {}
    spent = 0
    for label in dice.sample(list(edges), len(edges)):
        cycles = entry.most_cycles(len(edges[label]))
        if len(chosen) < count or spent + cycles <= count * EDGE_CYCLES:
            chosen[label] = edges[label]
            spent += cycles
    return chosen
