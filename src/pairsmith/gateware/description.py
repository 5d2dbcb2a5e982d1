"""What a piece of gateware says of itself, which heads its module in the HDL.

A component's job is the first paragraph of its class's docstring, and the meanings of its ports are the
docstring's `Members` section, as in Amaranth's own library. Its latency is the attribute `latency`.
"""

import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar

from amaranth.lib import wiring

T = TypeVar("T")

Latency = int | str
"""A number of cycles or, where no one number is true, a short sentence."""

_GIVEN = "_given_description"
_MEMBERS = re.compile(r"^Members\n-+\n(.*?)(?=^\w[^\n]*\n-+$|\Z)", re.MULTILINE | re.DOTALL)
_ENTRY = re.compile(r"^(\w+(?:, *\w+)*) *:.*\n((?: +.*\n?)+)", re.MULTILINE)


@dataclass(frozen=True)
class Description:
    job: str | None = None
    latency: Latency | None = None
    ports: Mapping[str, str] = field(default_factory=dict)
    """The meaning of each member or, in a bare module, of each signal that crosses its boundary."""
    kind: str | None = None
    """What to call its module, where its class's name would not tell it from others."""

    def meaning(self, port: str) -> str:
        """A port's own entry, or that of the interface or array whose name begins the port's."""
        while port and port not in self.ports:
            port = port.rpartition("_")[0]
        return self.ports.get(port, "")

    def __or__(self, other: "Description") -> "Description":
        """What either says. Where both speak, `other` wins."""
        latency = self.latency if other.latency is None else other.latency
        return Description(
            other.job or self.job, latency, {**self.ports, **other.ports}, other.kind or self.kind
        )


def describe(
    part: T,
    *,
    job: str | None = None,
    latency: Latency | None = None,
    ports: Mapping[str, str] | None = None,
    kind: str | None = None,
) -> T:
    """Describe a bare `Module`, or one instance of a component, and return it.

    What is left out comes from the component's class. A key of `ports` may list several names, with commas.
    """
    meanings = {name.strip(): text for names, text in (ports or {}).items() for name in names.split(",")}
    vars(part)[_GIVEN] = vars(part).get(_GIVEN, Description()) | Description(job, latency, meanings, kind)
    return part


def description_of(part: object) -> Description:
    description = Description()
    if isinstance(part, wiring.Component):
        description = documented(type(part)) | Description(latency=getattr(part, "latency", None))
    given: Description = vars(part).get(_GIVEN, Description())
    return description | given


def documented(kind: type) -> Description:
    """What the docstrings of a component's class and of its bases say."""
    description = Description()
    for base in reversed(kind.__mro__):
        if issubclass(base, wiring.Component) and base is not wiring.Component:
            description |= _parsed(base.__doc__ or "")
    return description


@cache
def _parsed(docstring: str) -> Description:
    text = inspect.cleandoc(docstring)
    section = _MEMBERS.search(text)
    entries = _ENTRY.findall(section[1]) if section else []
    ports = {
        name.strip(): " ".join(meaning.split()) for names, meaning in entries for name in names.split(",")
    }
    prose = text[: section.start()] if section else text
    return Description(" ".join(prose.split("\n\n")[0].split()), None, ports)
