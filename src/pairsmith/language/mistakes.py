"""A mistake in a user's program, as one line with its place."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from pairsmith.errors import InputError


@contextmanager
def blamed_on(file: str, line: int | None = None) -> Iterator[None]:
    """Whatever goes wrong inside is refused at the file's last line that was running, or else at `line`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = list(traceback.walk_tb(error.__traceback__))
        if isinstance(error, SystemExit) and frames[-1][0].f_globals["__name__"].startswith("pairsmith."):
            raise  # a signal's
        lines = [number for frame, number in frames if frame.f_code.co_filename == file]
        cause = str(error)
        if isinstance(error, SyntaxError) and error.filename == file:
            lines, cause = [error.lineno or 1], error.msg
        elif not isinstance(error, TypeError | ValueError) or not cause:
            cause = f"{type(error).__name__}: {cause}".removesuffix(": ")
        line = lines[-1] if lines else line
        place = f"{file}:{line}" if line else file
        raise InputError(f"{place}: {' '.join(cause.split())[:300]}") from error
