"""`pairsmith schedule`."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

import pairsmith
from pairsmith.cli.arguments import Folder, JsonOption
from pairsmith.cli.output import print_json, print_table, progress_bar
from pairsmith.packets import PAIRING


def schedule(
    folder: Folder,
    operation: Annotated[str, typer.Option(metavar="NAME", help="One of the core's operations.")] = PAIRING,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf picture to write."),
    ] = None,
    cycles: Annotated[
        tuple[int, int] | None, typer.Option(metavar="FIRST LAST", help="The cycles to show close up.")
    ] = None,
    routines: Annotated[
        bool, typer.Option("--routines", help="Only the routines, which --json otherwise leaves out.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Show the cycles of each routine, and what each unit waits for."""
    with progress_bar() as progress:
        shown = range(cycles[0], cycles[1] + 1) if cycles else None
        found = pairsmith.schedule(folder, output, cycles=shown, operation=operation, progress=progress)
    if as_json:
        print_json({"routines": [each.model_dump() for each in found.routines]} if routines else found)
        return
    if not routines:
        _print_units(found)
    _print_routines(found)


def _print_units(units: "pairsmith.Schedule") -> None:
    rows: list[tuple[str, str, int, str]] = []
    for unit, states in units.items():
        for state, count in states.items():
            label = state if state == "busy" else f"waits for {state}"
            rows.append((unit, label, count, f"{count / sum(states.values()):.1%}"))
    print_table(("Unit", "State", "Cycles", "Share of one request's latency"), rows)


def _print_routines(found: "pairsmith.Schedule") -> None:
    latency = sum(routine.cycles for routine in found.routines)
    rows: list[tuple[str, int | None, int | None, int, str]] = []
    for stage, group in groupby(found.routines, lambda routine: routine.stage):
        routines = list(group)
        total = sum(routine.cycles for routine in routines)
        rows.append((stage, None, None, total, f"{total / latency:.1%}"))
        rows += [(f"  {r.name}", r.calls, round(r.cycles / r.calls), r.cycles, "") for r in routines]
    rows.append(("latency", None, None, latency, ""))
    print_table(("Stage and routine", "Calls", "Cycles a call", "Cycles", "Share"), rows)
