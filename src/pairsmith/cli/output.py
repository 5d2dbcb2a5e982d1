"""What the commands print: notes, facts, tables and progress."""

import contextlib
import json
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import timedelta

import rich.progress
import typer
from rich import box
from rich.console import Console
from rich.table import Table

from pairsmith.errors import Fault
from pairsmith.flow.progress import Progress
from pairsmith.text import microseconds

QUIET_SECONDS = 30
"""The time between lines of progress, where no bar can be drawn."""


def note(message: str) -> None:
    """One line on standard error, whatever a user's own text has put into it."""
    line = "".join(each if each.isprintable() else repr(each)[1:-1] for each in message)
    typer.echo(line, err=True)


def print_json(figures: Mapping[str, object]) -> None:
    typer.echo(json.dumps(figures))


@contextlib.contextmanager
def reporting_faults(as_json: bool) -> Iterator[None]:
    """With `--json`, a check that fails prints its object too."""
    try:
        yield
    except Fault as fault:
        if as_json:
            print_json({"passed": False, "fault": str(fault)})
        raise


def print_facts(title: str, facts: Iterable[tuple[str, object]]) -> None:
    """A line, and under it the facts that have a value."""
    rows = [(label, value) for label, value in facts if value]
    width = max((len(label) for label, _ in rows), default=0)
    typer.echo("\n".join([title, *(f"  {label:<{width}}  {value}" for label, value in rows)]))


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str | float | None]]) -> None:
    """A table that wraps to fit a terminal, and elsewhere keeps each row on one line."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for index, heading in enumerate(headings):
        numeric = any(isinstance(row[index], int | float) for row in rows)
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(f"{cell:,}" if isinstance(cell, int | float) else cell for cell in row))
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 1000
    with console.capture() as capture:
        console.print(table)
    typer.echo("\n".join(line.rstrip() for line in capture.get().splitlines()[:-1]))


def cycles(count: int | None) -> str | None:
    return None if count is None else f"{count:,} cycle{'' if count == 1 else 's'}"


def times(latency_us: float, interval_us: float) -> str:
    return f"{microseconds(latency_us)} for a result, {microseconds(interval_us)} between results"


def progress_bar() -> contextlib.AbstractContextManager[Progress]:
    """Progress on standard error: a bar that vanishes when the work ends or, in a log, an occasional line."""
    return _vanishing_bar() if sys.stderr.isatty() else _occasional_lines()


@contextlib.contextmanager
def _occasional_lines() -> Iterator[Progress]:
    began, finished, latest = time.monotonic(), threading.Event(), "Starting"

    def remember(stage: str, share: float | None) -> None:
        nonlocal latest
        latest = stage if share is None else f"{stage}, {min(share, 0.99):.0%}"

    def print_lines() -> None:
        while not finished.wait(QUIET_SECONDS):
            note(f"[{timedelta(seconds=round(time.monotonic() - began))}] {latest}")

    printer = threading.Thread(target=print_lines, daemon=True)  # synthesis reports nothing for minutes
    printer.start()
    try:
        yield remember
    finally:
        finished.set()
        printer.join()


@contextlib.contextmanager
def _vanishing_bar() -> Iterator[Progress]:
    columns = (
        rich.progress.SpinnerColumn(),
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TimeElapsedColumn(),
    )
    with rich.progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        tasks = {False: bar.add_task("", total=None, visible=False), True: bar.add_task("", visible=False)}

        def show(stage: str, share: float | None) -> None:
            measured = share is not None
            bar.update(tasks[not measured], visible=False)
            bar.update(
                tasks[measured], description=stage, completed=min(99, 100 * (share or 0)), visible=True
            )

        yield show
