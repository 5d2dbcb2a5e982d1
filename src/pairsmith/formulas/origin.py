"""Which Python function a stretch of a program came from, for the folder's listing."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

_CITATION = "Source: "


class Origin(NamedTuple):
    """A formula, as its docstring describes it. The text may be a user's, with any characters."""

    function: str
    """Its qualified name, after that of its module unless it is in a user's program."""
    summary: str
    """The docstring's first paragraph, on one line."""
    citation: str
    """The paragraph that begins "Source: ", if there is one."""

    @classmethod
    def of(cls, function: Callable[..., Any]) -> "Origin":
        function = getattr(function, "func", function)  # of a `partial`
        name = str(getattr(function, "__qualname__", type(function).__qualname__))
        module = str(getattr(function, "__module__", ""))
        # A program's module is named after the path of its file, which must not reach the folder.
        is_importable = all(part.isidentifier() for part in module.split("."))
        text = function.__doc__ if isinstance(function.__doc__, str) else ""
        paragraphs = [" ".join(each.split()) for each in re.split(r"\n\s*\n", text.strip())]
        citations = (each.removeprefix(_CITATION) for each in paragraphs if each.startswith(_CITATION))
        return cls(f"{module}.{name}" if is_importable else name, paragraphs[0], next(citations, ""))
