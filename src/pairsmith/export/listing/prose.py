"""Headings, paragraphs and tables of plain text."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from pairsmith.formulas.origin import Origin

_WIDTH = 120
_LONGEST_QUOTE = 400


def quoted(text: str) -> str:
    """Text that may be a user's, on one line, without any character that could steer a terminal."""
    line = "".join(each if each.isprintable() else "?" for each in " ".join(text.split()))
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}..."


def heading(title: str) -> list[str]:
    return ["", f"# {'=' * 8} {title} {'=' * 8}", ""]


def comment(text: str, indent: int = 0) -> list[str]:
    """Every line is marked, so that no name or docstring can pass for a word of a ROM."""
    margin = f"# {' ' * indent}"
    return textwrap.wrap(
        text, _WIDTH, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )


def formula(origin: Origin) -> Iterator[str]:
    yield from comment(f"Formula: {quoted(origin.function)}", indent=2)
    yield from comment(quoted(origin.summary), indent=4)
    if origin.citation:
        yield from comment(f"Source: {quoted(origin.citation)}", indent=4)


class Columns:
    """Numbers or words, each to the right of its column, and then free text."""

    def __init__(self, titles: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """`titles` end with that of the text. The columns are wide enough for all of `rows`."""
        self._titles = titles
        self._widths = [
            max(len(str(cell)) for cell in column) for column in zip(titles[:-1], *rows, strict=False)
        ]

    @property
    def header(self) -> str:
        return f"#{self.row(*self._titles)[1:]}"

    def row(self, *cells: object) -> str:
        aligned = (f"{cell!s:>{width}}" for cell, width in zip(cells, self._widths, strict=False))
        return f"  {'  '.join(aligned)}  {cells[-1]}".rstrip()


def table(titles: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    columns = Columns(titles, rows)
    return [columns.header, *(columns.row(*row) for row in rows)]
