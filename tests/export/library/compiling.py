"""Compile a folder's driver and library, with every warning an error."""

import subprocess
from pathlib import Path

WARNINGS = ("-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-pedantic", "-Werror")
STRICT_C = ("cc", "-std=c99", *WARNINGS)


def run(*command, cwd=None):
    """What it prints, if it succeeds."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=cwd, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def sources(folder):
    return sorted((folder / "driver").glob("*.c"))


def headers(folder):
    return sorted((folder / "driver").glob("*.h"))


def stand_in(bus):
    """The sources of a core that computes nothing."""
    return [
        Path(__file__).with_name(name)
        for name in ("dice.c", "stand_in_dma.c" if bus == "dma" else "stand_in.c")
    ]


def link(folder, output, *arguments, without=None):
    """`without` names a source of the folder that one of the arguments replaces."""
    kept = [source for source in sources(folder) if source.name != without]
    run(*STRICT_C, "-I", folder / "driver", "-o", output, *arguments, *kept)
    return output
