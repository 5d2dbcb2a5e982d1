"""Requests with their replies, and NAME.answers.json, which has those of users' operations.

Only `build` may run a program, so this file is all that `verify` knows of what one computes.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import ConfigDict, Field

from pairsmith.documents import Document, validate
from pairsmith.errors import Fault
from pairsmith.export.headers import GENERATOR
from pairsmith.export.operation_entries import Hex, from_hex, in_hex
from pairsmith.export.record import damaged, read_json

LARGEST_FILE = 1 << 26


class KnownAnswer(NamedTuple):
    request: tuple[int, ...]
    status: int
    reply: tuple[int, ...]
    label: str = ""
    is_edge: bool = False


class _Answer(Document):
    model_config = ConfigDict(strict=True)

    label: str = Field(pattern=r"^[^\p{C}]*$")
    edge: bool
    request: list[Hex] = Field(min_length=1, fail_fast=True)
    status: int
    reply: list[Hex] = Field(fail_fast=True)


class _Answers(Document):
    operations: dict[str, list[_Answer]]


def answers_name(top: str) -> str:
    return f"{top}.answers.json"


def answers_text(answers: Mapping[str, Sequence[KnownAnswer]]) -> str:
    operations = {
        name: [
            {
                "label": label,
                "edge": edge,
                "request": in_hex(request),
                "status": status,
                "reply": in_hex(reply),
            }
            for request, status, reply, label, edge in listed
        ]
        for name, listed in answers.items()
    }
    return json.dumps({"generator": GENERATOR, "operations": operations}, indent=1) + "\n"


def read_answers(path: Path) -> dict[str, list[KnownAnswer]]:
    """By the operation's name."""
    if not path.is_file():
        raise Fault(f"{path} is missing, and a program's operations cannot be checked without it")
    saved = validate(_Answers, read_json(path, LARGEST_FILE), damaged(path))
    return {
        name: [
            KnownAnswer(from_hex(each.request), each.status, from_hex(each.reply), each.label, each.edge)
            for each in listed
        ]
        for name, listed in saved.operations.items()
    }
