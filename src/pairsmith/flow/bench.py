"""A folder's HDL, compiled for a simulator with a bench."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from pairsmith.errors import Fault
from pairsmith.export.clocks import two_clocks
from pairsmith.export.manifest import Manifest
from pairsmith.flow.blame import BrokenTool, Probe, no_probe, probing
from pairsmith.flow.cache import cached, discard, read_sources
from pairsmith.flow.process import Process, start_process
from pairsmith.flow.scratch import scratch_folder
from pairsmith.flow.simulators import SIMULATORS, Simulator
from pairsmith.flow.templates import render
from pairsmith.flow.tools import ask_tool, find_tool, run_tool


class _Recipe:
    """A simulator's files and commands for one design and one bench."""

    def __init__(
        self,
        simulator: Simulator,
        top: str,
        design: Mapping[str, str],
        bench: str,
        values: Mapping[str, object],
    ) -> None:
        self._simulator, self._names = simulator, {"bench": bench, "top": top}
        self.files = {f"design/{name}": text for name, text in design.items()}
        self.files |= {name: render(name, top=top, **values) for name in self._fill(simulator.templates)}
        self.commands = [[*self._fill(simulator.compile), *self.files]]
        if simulator.link:
            self.commands.append(self._fill(simulator.link))

    def compile(self, work: Path, probe: Probe) -> None:
        for command in self.commands:
            run_tool(command, work, probe)
        for pattern in self._simulator.leftovers:
            for leftover in work.glob(pattern):
                leftover.unlink()

    def run_command(self, built: Path) -> list[str]:
        return self._fill(self._simulator.run, built=built)

    def _fill(self, words: tuple[str, ...], **more: object) -> list[str]:
        return [word.format(**self._names, **more) for word in words]


class CompiledBench:
    """A folder's HDL under the bench whose templates are named `bench`, and take `values`.

    They get `clocks` too, for the macros of clocks.jinja.
    """

    def __init__(
        self, folder: Path, manifest: Manifest, simulator: str, bench: str, values: Mapping[str, object]
    ) -> None:
        self._folder, self._name, self._simulator = folder, simulator, SIMULATORS[simulator]
        # All of the answer counts: GHDL's back ends share its first line.
        version = ask_tool(self._simulator.version, self._simulator.variables)
        values = {**values, "clocks": two_clocks(manifest)}
        recipe = _Recipe(self._simulator, manifest.top, read_sources(folder, manifest.files), bench, values)

        def compile(work: Path) -> None:
            self._simulator.find_helpers()
            recipe.compile(work, lambda: self._probe(run=False))

        kind = repr([find_tool(self._simulator.version[0]), version, recipe.commands])
        with self._naming_the_folder():
            self._built = cached(kind, recipe.files, compile)
        self._run = recipe.run_command(self._built)

    @contextlib.contextmanager
    def start(self, script: str = "") -> Iterator[Process]:
        """One run, in a folder of its own that holds `script` as script.txt."""
        links = {path.name: path for path in self._built.glob("*")}  # GHDL looks for them where it runs
        try:
            with (
                scratch_folder({**links, "script.txt": script}) as work,
                self._naming_the_folder(),
                start_process("the simulation", self._run, work, lambda: self._probe(run=True)) as process,
            ):
                yield process
        except BrokenTool:
            discard(self._built)
            raise

    def _probe(self, run: bool) -> None:
        recipe = _Recipe(self._simulator, "empty", {}, "probe", {"clocks": None})
        with scratch_folder(recipe.files) as work, probing(self._name, self._simulator.variables):
            recipe.compile(work, no_probe)
            if run:
                with start_process("an empty bench", recipe.run_command(work), work) as process:
                    process.report()

    @contextlib.contextmanager
    def _naming_the_folder(self) -> Iterator[None]:
        """The simulator reads copies, but its errors must lead to the user's own files."""
        try:
            yield
        except Fault as fault:
            copy = r"(?<![\w/.-])(?:\./)?design/([\w./-]+)"
            raise Fault(re.sub(copy, lambda found: str(self._folder / found[1]), str(fault))) from None
