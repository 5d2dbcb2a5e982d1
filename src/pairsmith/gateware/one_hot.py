"""A state machine with a flip-flop for each state."""

from collections.abc import Iterator
from contextlib import contextmanager

from amaranth import Module, Signal


class OneHot:
    """The first of `states` is the one after reset.

    Amaranth's FSM numbers its states, and decoding them would put a LUT more on every handshake.
    """

    def __init__(self, m: Module, *states: str) -> None:
        self._m, self._current = m, states[0]
        self._flags = {name: Signal(name=f"in_{name.lower()}", init=name == states[0]) for name in states}

    @contextmanager
    def state(self, name: str) -> Iterator[None]:
        self._current = name
        with self._m.If(self._flags[name]):
            yield

    def go(self, name: str) -> None:
        """Leave the state that is being described. At most one `go` may apply on a cycle."""
        self._m.d.sync += [self._flags[self._current].eq(0), self._flags[name].eq(1)]
