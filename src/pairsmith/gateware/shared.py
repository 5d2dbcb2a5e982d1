"""Components that an export converts once and instantiates many times."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar, cast

from amaranth import ClockSignal, Instance, ResetInserter, ResetSignal, Value
from amaranth.lib import wiring

C = TypeVar("C", bound=wiring.Component)

_definitions: ContextVar[dict[str, wiring.Component] | None] = ContextVar("definitions", default=None)


def shared(key: str, build: Callable[[], C], reset: Value | None = None) -> C:
    """A submodule with the ports of `build()`, of which an export holds one definition for each key.

    The key names the HDL module, and must tell apart everything that makes the hardware differ. Call this
    in `elaborate`, and use only the ports of the result. Outside an export it is `build()` itself.
    `reset` takes the place of `rst` in this instance, and must follow it.
    """
    definitions = _definitions.get()
    if definitions is None:
        return build() if reset is None else cast(C, ResetInserter(reset)(build()))
    if key not in definitions:
        definitions[key] = build()
    return cast(C, _Placeholder(key, definitions[key].signature, reset))


@contextmanager
def sharing() -> Iterator[dict[str, wiring.Component]]:
    """Make `shared` give instances, and collect the component that each key stands for."""
    definitions: dict[str, wiring.Component] = {}
    token = _definitions.set(definitions)
    try:
        yield definitions
    finally:
        _definitions.reset(token)


def flat_ports(component: wiring.Component) -> Iterator[tuple[str, bool, Value]]:
    """Each port's name in the HDL, whether it is an input, and its value. A port of no bits is none."""
    for path, member, value in component.signature.flatten(component):
        if len(Value.cast(value)):
            yield "_".join(map(str, path)), member.flow == wiring.In, Value.cast(value)


class _Placeholder(wiring.Component):
    def __init__(self, key: str, signature: wiring.Signature, reset: Value | None) -> None:
        self._key = key
        self._reset = ResetSignal() if reset is None else reset
        super().__init__(signature)

    def elaborate(self, platform: object) -> Instance:
        ports = [("i" if is_input else "o", name, value) for name, is_input, value in flat_ports(self)]
        return Instance(self._key, ("i", "clk", ClockSignal()), ("i", "rst", self._reset), *ports)
