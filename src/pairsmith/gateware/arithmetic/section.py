"""The parts of an algorithm, as a tree. Every cell lies in one, which gives it its module and its name."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Section:
    """Its texts go into the HDL, so they use no Python names. Two with one name and parent are the same."""

    name: str
    parent: "Section | None"
    gives: str = field(compare=False)
    """What its outputs carry, as a noun phrase with the formula in it."""
    method: str = field(default="", compare=False)
    """Sentences on how it computes that."""
    latency: str = field(default="", compare=False)
    """For a part of a loop, of which the cycles of its inputs and outputs would say too little."""
    is_module: bool = field(default=True, compare=False)
    """If not, it is a group: a prefix to its signals' names, which becomes a module only in a large one."""

    @property
    def path(self) -> tuple["Section", ...]:
        """From the unit down to this section."""
        return (*(self.parent.path if self.parent else ()), self)

    @property
    def job(self) -> str:
        return f"Computes {self.gives}. {self.method}".strip()


def common_ancestor(sections: Iterable[Section]) -> Section:
    """The innermost section that holds them all."""
    levels = zip(*(section.path for section in set(sections)), strict=False)
    shared: list[Section] = [level[0] for level in levels if len(set(level)) == 1]
    return shared[-1]


def bit_range(start: int, end: int) -> str:
    """A name for bits start..end, which like the HDL's ranges includes the last."""
    return f"bits_{start}_{end - 1}"
