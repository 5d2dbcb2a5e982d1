"""Read a user's text file, and put quantities into words."""

import contextlib
import sys
from pathlib import Path

from pairsmith.errors import InputError

STANDARD_INPUT = Path("-")


def file_label(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else repr(str(path))


def read_text(path: Path, limit_bytes: int) -> str:
    """A UTF-8 file, with or without a byte order mark, or standard input for `-`."""
    if path == STANDARD_INPUT and sys.stdin is None:
        raise InputError("cannot read standard input: it is closed")
    try:
        with contextlib.nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as file:
            content = file.read(limit_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {file_label(path)}: {error.strerror}") from error
    if len(content) > limit_bytes:
        size = f"{limit_bytes >> 20} MiB" if limit_bytes >> 20 else f"{limit_bytes >> 10} KiB"
        raise InputError(f"{file_label(path)} is larger than {size}")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{file_label(path)} is not UTF-8 text; save it as UTF-8") from None


def microseconds(time: float) -> str:
    """To three figures, as no estimate is better."""
    return f"{float(f'{time:.3g}'):,.10g} µs"


def counted(count: int, noun: str) -> str:
    """Such as "1 byte" or "2 bytes"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
