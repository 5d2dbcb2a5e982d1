"""Compare a simulated multiplier with the reference, on extreme and random operands and its own products."""

import itertools
import random
from collections.abc import Sequence
from pathlib import Path

from pairsmith.errors import Fault
from pairsmith.export.manifest import MultiplierManifest
from pairsmith.export.operands import operands_of
from pairsmith.flow.progress import Progress
from pairsmith.flow.script import Action, ObservedReply, Stimulus, packet
from pairsmith.flow.simulation import Simulation
from pairsmith.flow.verdict import Verification, judge_lapses

FEEDBACK_ROUNDS = 3
RANDOM_OPERANDS = 8
"""For each one that the caller counts."""


def verify_multiplier(
    folder: Path,
    manifest: MultiplierManifest,
    simulator: str,
    seed: int,
    count: int,
    quick: bool,
    progress: Progress,
) -> Verification:
    """Check products back to back; unless `quick`, also fed back, with gaps and after a reset."""
    operands, dice = operands_of(manifest), random.Random(seed)
    simulation = Simulation(folder, manifest, simulator, progress)
    answers: dict[str, int] = {}
    patience = 4 * (manifest.latency + manifest.interval)

    def beat(pair: tuple[int, int]) -> list[int]:
        return [pair[1] << manifest.operand_bits | pair[0]]

    def multiply(
        scenario: str,
        pairs: Sequence[tuple[int, int]],
        gaps: Sequence[int] = (0,),
        before: Sequence[Stimulus] = (),
    ) -> list[ObservedReply]:
        progress(f"Simulating: {scenario}", None)
        steps = [
            *before,
            *(step for pair in pairs for step in packet(beat(pair), pauses=[dice.choice(gaps)])),
        ]
        try:
            replies = simulation.play(steps, len(pairs), patience)
            for (a, b), reply in zip(pairs, replies, strict=True):
                if not operands.is_product(a, b, reply.elements[0]):
                    raise Fault(f"{a:#x} times {b:#x} gives {reply.elements[0]:#x}")
                if (latency := reply.last_cycle - reply.first_cycle) != manifest.latency:
                    raise Fault(f"the latency is {latency} cycles, but the manifest says {manifest.latency}")
        except Fault as fault:
            raise Fault(f"{scenario}: {fault}") from None
        answers[scenario] = answers.get(scenario, 0) + len(replies)
        return replies

    def paired(words: Sequence[int]) -> list[tuple[int, int]]:
        return [(a, b) for a in words for b in (a, dice.choice(words))]

    words = operands.extremes() + [operands.random(dice) for _ in range(RANDOM_OPERANDS * count)]
    replies = multiply("back to back", paired(words))
    intervals = {later.first_cycle - earlier.first_cycle for earlier, later in itertools.pairwise(replies)}
    if intervals != {manifest.interval}:
        raise Fault(f"the interval is {max(intervals)} cycles, but the manifest says {manifest.interval}")
    if not quick:
        for _ in range(FEEDBACK_ROUNDS):
            products = dice.sample([reply.elements[0] for reply in replies], len(words))
            replies = multiply("products fed back", paired(products))
        some = dice.sample(paired(words), RANDOM_OPERANDS)
        multiply("with gaps", some, gaps=(0, 1, manifest.interval + 1, manifest.latency + 2))
        lost = [*packet(beat(some[-1])), Stimulus(Action.RESET, pause=dice.randrange(manifest.latency))]
        multiply("after a reset", some[:2], gaps=(1,), before=lost)
    judge_lapses(manifest, simulation.lapses)
    return Verification(
        top=manifest.top,
        simulator=simulator,
        seed=seed,
        answers=answers,
        latency=manifest.latency,
        interval=manifest.interval,
    )
