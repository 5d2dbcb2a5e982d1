"""The program that calls a folder's C driver, and prints the bus accesses that it wants."""

import contextlib
import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from pairsmith.errors import InputError
from pairsmith.flow.blame import BrokenTool, probing
from pairsmith.flow.cache import cached, discard, read_sources
from pairsmith.flow.process import Process, start_process
from pairsmith.flow.scratch import scratch_folder
from pairsmith.flow.templates import render
from pairsmith.flow.tools import find_tool, is_installed, run_tool

# CC may be a C++ compiler, which `-x c` turns to C, and may make errors of warnings, which `-w` silences.
_FLAGS = ("-std=c99", "-O1", "-w", "-Idriver", "-o", "host", "-x", "c")


@contextlib.contextmanager
def start_host(folder: Path, program: str, sources: Sequence[str]) -> Iterator[Process]:
    """The text of `program`, compiled with those of the folder's files."""
    compiler = _find_compiler()
    files = {"host.c": program} | read_sources(folder, sources)
    command = [*compiler, *_FLAGS, *(name for name in files if name.endswith(".c"))]

    def compile(work: Path) -> None:
        run_tool(command, work, lambda: _probe(compiler, run=False))

    built = cached(" ".join(command), files, compile)
    with contextlib.ExitStack() as stack:
        work = stack.enter_context(scratch_folder())
        host = start_process("the driver", [str(built / "host")], work, lambda: _probe(compiler, run=True))
        try:
            with _probing_compiler():  # a cross compiler's program does not even start
                process = stack.enter_context(host)
            yield process
        except BrokenTool:
            discard(built)
            raise


def _find_compiler() -> list[str]:
    try:
        name, *options = shlex.split(os.environ.get("CC", "")) or ["cc"]
    except ValueError as error:
        raise InputError(f"CC is not a command: {str(error).lower()}") from None
    if not is_installed(name):
        raise BrokenTool(f"the driver needs a C compiler, and {name} is not installed; install gcc or set CC")
    return [find_tool(name), *options]


def _probe(compiler: Sequence[str], run: bool) -> None:
    files = {"probe.c": render("probe.c"), "second.c": "int second;\n"}  # a driver is linked from two
    with scratch_folder(files) as work, _probing_compiler():
        run_tool([*compiler, *_FLAGS, *files], work)
        if run:
            with start_process("an empty program", [str(work / "host")], work) as process:
                process.report()


def _probing_compiler() -> contextlib.AbstractContextManager[None]:
    return probing("compiling C for this machine", ["CC"])
