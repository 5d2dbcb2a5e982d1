"""`pairsmith verify`, `pairsmith pair` and `pairsmith run`."""

import re
from pathlib import Path
from typing import Annotated

import typer

import pairsmith
from pairsmith.cli.arguments import Folder, JsonOption, SimOption, read_input
from pairsmith.cli.output import cycles, print_facts, print_json, progress_bar, reporting_faults
from pairsmith.errors import InputError
from pairsmith.export.manifest import read_core_manifest
from pairsmith.flow.operation_names import find_operation

RequestFile = Annotated[
    Path, typer.Argument(metavar="[FILE]", help="Field elements in hex; `-` is standard input.")
]


def verify(
    folder: Folder,
    sim: SimOption = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeat an earlier run.")] = None,
    count: Annotated[
        int, typer.Option(metavar="N", help="How many random pairings; it scales the operations' cases too.")
    ] = 3,
    quick: Annotated[bool, typer.Option("--quick", help="No bad requests, stalls or resets.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Simulate the files against the reference, on random points."""
    with reporting_faults(as_json), progress_bar() as progress:
        passed = pairsmith.verify(
            folder, simulator=sim, seed=seed, count=count, quick=quick, progress=progress
        )
    if as_json:
        print_json({"passed": True, **passed.model_dump(mode="json")})
        return
    facts = {
        "correct": ", ".join(f"{count} {scenario}" for scenario, count in passed.answers.items()),
        "requests": ", ".join(f"{count} {name}" for name, count in passed.operations.items()),
        "left out": passed.left_out and f"{passed.left_out} edge requests; a higher --count takes more",
        "latency": cycles(passed.latency),
        "interval": cycles(passed.interval),
    }
    print_facts(f"Verified {passed.top} in {passed.simulator}, seed {passed.seed}", facts.items())


def pair(
    folder: Folder,
    file: RequestFile = Path("-"),
    sim: SimOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compute one request on the simulated core."""
    pairsmith.read_manifest(folder)  # refuse a wrong folder before waiting for input
    elements = _parse_elements(read_input(file))
    with progress_bar() as progress:
        reply = pairsmith.pair(folder, elements, simulator=sim, progress=progress)
    _print_reply(reply, as_json)


def run(
    folder: Folder,
    operation: Annotated[str, typer.Argument(metavar="OPERATION", help="One that the datasheet lists.")],
    file: RequestFile = Path("-"),
    sim: SimOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compute one request for any operation of the simulated core."""
    # Refuse a wrong folder or operation before waiting for input.
    find_operation(read_core_manifest(folder), operation)
    elements = _parse_elements(read_input(file))
    with progress_bar() as progress:
        reply = pairsmith.run(folder, operation, elements, simulator=sim, progress=progress)
    _print_reply(reply, as_json)


def _print_reply(reply: list[int], as_json: bool) -> None:
    if as_json:
        print_json({"reply": list(map(hex, reply))})
    else:
        typer.echo("\n".join(map(hex, reply)))


def _parse_elements(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    for place, word in enumerate(words, 1):
        if not re.fullmatch(r"(0[xX])?[0-9a-fA-F]+", word):
            raise InputError(f"element {place} of the request is not a hex number: {word[:40]!r}")
    return [int(word, 16) for word in words]
