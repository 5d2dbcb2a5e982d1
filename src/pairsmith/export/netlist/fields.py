"""The fields of a signal that has a layout, and the names of an enumerated one's values.

A signal keeps no layout or enumeration, only the format that Amaranth derives from them for waveforms.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from amaranth.hdl import Format
from amaranth.hdl import _ast as ast

_WIDEST_STATE = 10


class Field(NamedTuple):
    suffix: str
    """What follows the signal's name in the field's: `_call_gap`, or nothing for a whole signal."""
    start: int
    width: int
    states: Mapping[int, str]


def fields_of(signal: Any) -> list[Field]:
    """Side by side, lowest first. A union stays whole, and so does an array of single bits."""
    if callable(signal.decoder) and not isinstance(signal._format, Format.Enum):
        return [Field("", 0, len(signal), _machine_states(signal))]
    return list(_fields(signal._format, Field("", 0, len(signal), {})))


def _fields(form: Any, whole: Field) -> Iterator[Field]:
    if isinstance(form, Format.Enum):
        kind = (form._name or "").rpartition(".")[2]
        states = {value % (1 << whole.width): f"{kind}_{name}" for value, name in form._variants.items()}
        yield whole._replace(states=states)
        return
    members = (
        dict(enumerate(form._fields)) if isinstance(form, Format.Array) else getattr(form, "_fields", {})
    )
    parts = [
        (member, Field(f"{whole.suffix}_{key}", _start(value), len(value), {}))
        for key, member in members.items()
        if (value := _value(member)) is not None and len(value)
    ]
    parts.sort(key=lambda part: part[1].start)
    edges = [whole.start, *(field.start + field.width for _, field in parts)]
    is_tiled = edges == [*(field.start for _, field in parts), whole.start + whole.width]
    if not parts or not is_tiled or (isinstance(form, Format.Array) and len(parts) == whole.width):
        yield whole
        return
    for member, field in parts:
        yield from _fields(member, field)


def _value(form: Any) -> Any:
    if not isinstance(form, Format):
        return form._value
    return form._chunks[0][0] if len(form._chunks) == 1 and isinstance(form._chunks[0], tuple) else None


def _start(value: Any) -> int:
    if isinstance(value, ast.Slice):
        return _start(value.value) + int(value.start)
    return _start(value.operands[0]) if isinstance(value, ast.Operator) else 0


def _machine_states(signal: Any) -> dict[int, str]:
    """An FSM's register has a decoder that gives `NAME/number`, and knows no number but a state's."""
    machine, states = signal.name.removesuffix("_state"), {}
    for value in range(1 << len(signal) if len(signal) <= _WIDEST_STATE else 0):
        with suppress(KeyError):
            states[value] = f"{machine}_{signal.decoder(value).removesuffix(f'/{value}')}"
    return states
