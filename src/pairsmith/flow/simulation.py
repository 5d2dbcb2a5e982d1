"""Run scripts on a folder's HDL, under the player bench."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pairsmith.export.manifest import CoreManifest, Manifest, MultiplierManifest
from pairsmith.flow.bench import CompiledBench
from pairsmith.flow.progress import Progress, silent
from pairsmith.flow.script import Action, Log, ObservedReply, Stimulus, script_text, words

TICK_CYCLES = 64
LINGER_CYCLES = 40
"""How long a script waits after its last reply, to see one too many."""


class Simulation:
    """The files of one folder in one simulator. Several threads may play scripts at once."""

    def __init__(self, folder: Path, manifest: Manifest, simulator: str, progress: Progress = silent) -> None:
        multiplier = isinstance(manifest, MultiplierManifest)
        bits = manifest.operand_bits if isinstance(manifest, MultiplierManifest) else manifest.data_bits
        self._in_bits = 2 * bits if multiplier else bits
        values = {
            "multiplier": multiplier,
            "has_operations": isinstance(manifest, CoreManifest) and bool(manifest.operations),
            "bits": bits,
            "in_words": words(self._in_bits),
            "out_words": words(bits),
            "tick": TICK_CYCLES,
            "Action": Action,
        }
        self.lapses: set[str] = set()
        """Those of every script that has been played to its end."""
        progress(f"Compiling for {simulator}", None)
        self._bench = CompiledBench(folder, manifest, simulator, "script_player", values)

    def play(
        self,
        steps: Sequence[Stimulus],
        replies: int,
        patience: int,
        watch: Callable[[Log], None] = lambda _: None,
    ) -> list[ObservedReply]:
        """Run the steps, and return the `replies` that follow their last reset. `watch` sees the log grow."""
        log = Log(patience + LINGER_CYCLES + 2 * TICK_CYCLES)
        script = [*steps, Stimulus(Action.END, after=replies, pause=LINGER_CYCLES)]
        with self._bench.start(script_text(script, self._in_bits)) as player:
            while not log.ended:
                log.read(player.report())
                watch(log)
        self.lapses.update(log.lapses)
        return log.replies
