"""Hex and integers as people paste them."""

import re
from typing import Annotated

from pydantic import BeforeValidator

from pairsmith.errors import InputError
from pairsmith.text import counted

_INTEGER = re.compile(r"[+-]?(0x[0-9a-f]+(_[0-9a-f]+)*|[0-9]+(_[0-9]+)*)")
# Python converts decimal digits in quadratic time.
_LONGEST_INTEGER = 4096


def read_hex(text: str, what: str) -> bytes:
    """Bytes from hex in either case, with white space anywhere and `0x` before any word."""
    digits = "".join(word.removeprefix("0x") for word in text.lower().split())
    if stray := re.search("[^0-9a-f]", digits):
        raise InputError(f"{what} is not hex: it holds {stray[0]!r} after {counted(stray.start(), 'digit')}")
    if len(digits) % 2:
        raise InputError(f"{what} has an odd number of hex digits, {len(digits)}")
    return bytes.fromhex(digits)


def read_sized_hex(text: str, what: str, *sizes: int) -> bytes:
    data = read_hex(text, what)
    if len(data) not in sizes:
        raise InputError(f"{what} has {counted(len(data), 'byte')}, not {' or '.join(map(str, sizes))}")
    return data


def integer(given: object) -> int:
    """A JSON integer, or a decimal or hex string. The ValueError's message lacks only its subject."""
    if type(given) is int:
        return given
    if not isinstance(given, str):
        raise ValueError("must be an integer, or a decimal or hex string")
    word = given.strip().lower().replace("−", "-")
    if len(word) > _LONGEST_INTEGER:
        raise ValueError("is far too large")
    if not _INTEGER.fullmatch(word):
        raise ValueError(f"must be a decimal integer or 0x and hex digits, not {given[:40]!r}")
    return int(word, 16 if "x" in word else 10)


Integer = Annotated[int, BeforeValidator(integer)]
