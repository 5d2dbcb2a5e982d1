"""Tables in Markdown, and their places in a page."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

_TEXT_COLUMNS = (
    "Core",
    "Engine",
    "Operations",
    "Command",
    "Peer",
    "Curve",
    "Device",
    "Its device",
    "Paper's device",
    "Field",
    "Map",
    "Routine",
    "Operation",
)


def table(rows: Sequence[Mapping[str, str]], wanted: Iterable[str]) -> str:
    """Those of the columns that have any figure."""
    columns = [column for column in wanted if any(row[column] for row in rows)]
    lines = [columns, ["---" if column in _TEXT_COLUMNS else "--:" for column in columns]]
    lines += [[row[column] for column in columns] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def replace_block(page: Path, name: str, text: str) -> None:
    """Put the text between a page's two markers of that name."""
    block = re.compile(rf"(?<=<!-- {name} -->\n).*(?=<!-- end of {name} -->)", re.DOTALL)
    new, count = block.subn(lambda _: text + "\n", page.read_text("utf-8"))
    if not count:
        raise ValueError(f"{page} has no place marked for {name}")
    page.write_text(new, "utf-8")
