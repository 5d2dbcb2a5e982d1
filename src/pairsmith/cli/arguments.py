"""The arguments and options that several commands share, and the files that they name."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pairsmith.cli.output import note
from pairsmith.errors import InputError, plain
from pairsmith.text import STANDARD_INPUT, read_text

MAX_INPUT_BYTES = 16 << 20

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that pairsmith wrote.")]
CurveArgument = Annotated[str, typer.Argument(metavar="CURVE", help="A preset or a TOML file.")]
Pairing = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="eta (default) or tate; optimal-ate (default), ate or r-ate."),
]
Checks = Annotated[
    str | None,
    typer.Option(metavar="LEVEL", help="none, curve or, on BN and BLS12 curves, full. Default: the most."),
]
AsPublished = Annotated[
    bool, typer.Option("--as-published", help="The paper's own formulas and pipeline, not our faster ones.")
]
Device = Annotated[
    str | None, typer.Option(metavar="PART", help="An FPGA of `pairsmith list`. Default: the 7-series.")
]
Mhz = Annotated[
    float | None, typer.Option(metavar="N", help="The clock to pipeline for. Default: the least time.")
]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
SimOption = Annotated[
    str | None,
    typer.Option("--sim", metavar="NAME", help="verilator (the default) or icarus; for VHDL, ghdl."),
]


def split_settings(pairs: list[str] | None) -> dict[str, list[str]]:
    """The different values that `--set` gives each key."""
    settings: dict[str, list[str]] = {}
    for pair in pairs or ():
        key, _, value = (part.strip() for part in pair.partition("="))
        if not key or not value:
            raise InputError(f"--set takes KEY=VALUE, not {pair[:60]!r}")
        settings[plain(key)] = list(dict.fromkeys([*settings.get(plain(key), ()), value]))
    return settings


def read_input(path: Path) -> str:
    """The text of a request or of a protocol's file."""
    if path == STANDARD_INPUT and sys.stdin and sys.stdin.isatty():
        note("Reading standard input; end it with Ctrl-D.")
    return read_text(path, MAX_INPUT_BYTES)
