"""The whole job of one operation: from the beats of a request to those of its reply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol

from pairsmith.formulas.element import E
from pairsmith.formulas.stage import PACKETS, stage

Beats = tuple[Any, ...]


class Reply(NamedTuple, Generic[E]):
    elements: tuple[E, ...]
    status: E | None = None
    """Where the formulas check anything."""

    @stage(PACKETS, "conversion of the reply")
    def exported(self) -> "Reply[E]":
        """The reply's elements as canonical beats."""
        status = None if self.status is None else self.status.exported()
        return Reply(tuple(element.exported() for element in self.elements), status)


@stage(PACKETS, "conversion of the request")
def imported(beats: Sequence[E]) -> tuple[E, ...]:
    """The request's beats as elements, in the machine's own form."""
    return tuple(beat.imported() for beat in beats)


class Batch(Protocol):
    """Items of one shape, perhaps none, of which only the running core knows the number."""

    def scan(self, step: Callable[[Any, Any], tuple[Any, Any]], state: Any) -> tuple[Any, "Batch"]:
        """The last state and the new items, where `step` takes a state and an item and gives the next two."""


class ListedBatch(NamedTuple):
    """A batch whose items are at hand."""

    items: tuple[Any, ...] = ()

    def scan(self, step: Callable[[Any, Any], tuple[Any, Any]], state: Any) -> tuple[Any, "ListedBatch"]:
        items = []
        for item in self.items:
            state, following = step(state, item)
            items.append(following)
        return state, ListedBatch(tuple(items))


class Request(Protocol):
    """A head of fixed length, and then groups. A request with groups has at least one."""

    head: Beats
    element: Any
    """It serves only to make constants from."""

    def fold(self, step: Callable[[Any, Beats], Any], state: Any) -> Any:
        """The state after a step for each group."""

    def gather(
        self, step: Callable[[Any, Beats], tuple[Any, Any]], state: Any, capacity: int
    ) -> tuple[Any, Batch]:
        """Within a step of `fold`: take up to `capacity` further groups, and make an item of each."""


@dataclass(frozen=True)
class Task:
    head: int
    group: int
    """The beats of each. One may be 0."""
    body: Callable[[Request], Reply[Any]]

    @classmethod
    def of_elements(cls, count: int, function: Callable[[Beats], Reply[Any]]) -> "Task":
        """A function of `count` field elements."""
        return cls(count, 0, lambda request: function(imported(request.head)).exported())

    def run(self, beats: Sequence[E]) -> Reply[E]:
        """Apply the formulas directly."""
        return self.body(_KnownRequest(beats, self.head, self.group))


class _KnownRequest:
    def __init__(self, beats: Sequence[Any], head: int, group: int) -> None:
        self.head, self.element = tuple(beats[:head]), beats[0]
        starts = range(head, len(beats), group or 1)
        self._groups = [tuple(beats[start : start + group]) for start in reversed(starts)]

    def fold(self, step: Callable[[Any, Beats], Any], state: Any) -> Any:
        while self._groups:
            state = step(state, self._groups.pop())
        return state

    def gather(
        self, step: Callable[[Any, Beats], tuple[Any, Any]], state: Any, capacity: int
    ) -> tuple[Any, Batch]:
        groups = tuple(self._groups.pop() for _ in range(min(capacity, len(self._groups))))
        return ListedBatch(groups).scan(step, state)
