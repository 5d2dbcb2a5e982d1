"""Tables in Markdown, and their places in a page."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from benchmarks.steps import exceeded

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
    "Part",
    "In the paper",
    "Form and leaves",
    "`splits`",
    "Core's clock over the bus's",
)


def table(rows: Sequence[Mapping[str, str]], wanted: Iterable[str]) -> str:
    """Those of the columns that have any figure."""
    columns = [column for column in wanted if any(row[column] for row in rows)]
    lines = [columns, ["---" if column in _TEXT_COLUMNS else "--:" for column in columns]]
    lines += [[row[column] for column in columns] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def area_cells(figures: Mapping[str, Any]) -> dict[str, str]:
    """Where Yosys exceeded a limit, the first says which."""
    keys = {"LUTs": "luts", "Flip-flops": "ffs", "DSPs": "dsps", "Block RAM, kbit": "bram_kbits"}
    area = figures.get("area", {})
    cells = {column: f"{area[key]:,}" if key in area else "" for column, key in keys.items()}
    return cells | {"LUTs": cells["LUTs"] or exceeded(figures)}


def clock_cell(figures: Mapping[str, Any]) -> str:
    """In MHz: the netlist's estimate, or else the cost model's, which is marked."""
    if "period_ps" in figures:
        return f"{1e6 / figures['period_ps']:.0f}"
    limit = exceeded(figures, "clock")
    return f"{1e6 / figures['model_period_ps']:.0f}‡{f' ({limit})' if limit else ''}"


def replace_block(page: Path, name: str, text: str) -> None:
    """Put the text between a page's two markers of that name."""
    block = re.compile(rf"(?<=<!-- {name} -->\n).*(?=<!-- end of {name} -->)", re.DOTALL)
    new, count = block.subn(lambda _: text + "\n", page.read_text("utf-8"))
    if not count:
        raise ValueError(f"{page} has no place marked for {name}")
    replace_file(page, new)


def replace_file(path: Path, text: str) -> None:
    """At one stroke, so that a run that is cut off leaves no half of it."""
    if text != path.read_text("utf-8"):
        draft = path.with_name(f"{path.name}.new")
        draft.write_text(text, "utf-8")
        draft.replace(path)
