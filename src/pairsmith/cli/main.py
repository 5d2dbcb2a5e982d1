"""The commands, and the exit status for each way that one can end."""

import contextlib
import gc
import io
import signal
import sys
from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

import pairsmith
from pairsmith.cli import check, generate, listing, measure, prove, schedule, simulate, study
from pairsmith.cli.notices import printing_notices
from pairsmith.cli.output import note
from pairsmith.export.headers import GENERATOR
from pairsmith.flow.children import allow_children, end_children

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command("list")(listing.list_all)
app.command()(generate.build)
app.command()(simulate.verify)
app.command()(prove.prove)
app.command()(simulate.pair)
app.command()(simulate.run)
app.command()(generate.multiplier)
app.command()(measure.report)
app.command()(schedule.schedule)
app.command()(measure.explore)
app.command()(study.find)
app.command()(study.frobenius)
app.add_typer(check.app, name="check")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(GENERATOR)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Generate verified FPGA cores for cryptographic pairings.

    Exit status: 0 success or true, 1 a check that came out false, 2 input or usage refused.
    """


@contextlib.contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Left to itself, SIGTERM would leave children running, and the request in a temporary folder."""
    stops = [each for each in signal.Signals if each.name in ("SIGHUP", "SIGINT", "SIGTERM")]
    # nohup, and a shell's `&`, ask for some to be ignored.
    before = {each: handler for each in stops if (handler := signal.getsignal(each)) != signal.SIG_IGN}

    def unwind(number: int, _: object) -> None:
        for each in before:  # `timeout` sends two, and the second must not cut the cleaning short
            signal.signal(each, lambda *_: None)
        end_children()
        raise SystemExit(128 + number)

    for each in before:
        signal.signal(each, unwind)
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
        allow_children()


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    gc.set_threshold(200_000, 20, 100)  # a build keeps nearly all that it allocates, so collecting is wasted
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a path or a symbol may not fit the locale
    try:
        with _unwinding_on_signals(), printing_notices():
            return int(app(words or ["--help"], prog_name="pairsmith", standalone_mode=False) or 0)
    except pairsmith.Fault as fault:
        note(f"fault: {fault}")
        return 1
    except pairsmith.InputError as error:
        note(f"error: {error}")
    except typer.TyperException as error:
        note(f"error: {' '.join(error.format_message().split())}")
    return 2
