"""The requests that a core's bench sends, and how long it may wait for them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pairsmith.curves import Curve
from pairsmith.export.known_answers import KnownAnswer
from pairsmith.export.manifest import CoreManifest
from pairsmith.packets import PAIRING
from pairsmith.status import Status

KnownAnswers = Mapping[str, Sequence[KnownAnswer]]
"""By operation. The pairing's are valid requests."""


class BenchCase(NamedTuple):
    name: str
    code: int
    request: Sequence[int]
    status: int
    reply: Sequence[int]


def bench_cases(manifest: CoreManifest, curve: Curve, answers: KnownAnswers) -> list[BenchCase]:
    """The first is refused, and must leave nothing behind."""
    short = answers[PAIRING][0].request[: curve.request_beats - 1]
    cases = [BenchCase(PAIRING, 0, short, int(Status.LENGTH), (0,) * curve.reply_beats)]
    cases += [BenchCase(PAIRING, 0, each.request, 0, each.reply) for each in answers[PAIRING]]
    if manifest.operations:
        cases.append(
            BenchCase("no operation", manifest.unused_code, short, int(Status.UNKNOWN_OPERATION), [0])
        )
        for name, entry in manifest.operations.items():
            if name != PAIRING:
                best = min(answers[name], key=_dullness)
                cases.append(BenchCase(name, entry.code, best.request, best.status, best.reply))
    return cases


def bench_patience(manifest: CoreManifest, curve: Curve, cases: Sequence[BenchCase]) -> int:
    """Twice the time of every request and reply, and of the bus accesses that carry them."""
    transfer = manifest.data_bits // 8 + 20
    if manifest.operations:
        cycles = (manifest.wipe_cycles or 0) + sum(
            manifest.operations.get(name, manifest.operations[PAIRING]).most_cycles(len(request))
            + 2 * transfer * (len(request) + len(reply))
            for name, _, request, _, reply in cases
        )
    else:
        spans = sum(len(case.request) // curve.request_beats + 1 for case in cases)
        cycles = spans * (manifest.latency + 20 * transfer)
    return min(2 * cycles, (1 << 31) - 1)


def _dullness(answer: KnownAnswer) -> tuple[bool, bool, bool, int]:
    """A broken core may well give a refusal, infinity or a false verdict."""
    return bool(answer.status), not any(answer.reply), answer.is_edge, len(answer.request)
