"""What a function's annotations say of its packets."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

from pairsmith.language.wires import PLAIN_WIRES
from pairsmith.packets import Part, Wire

MOST_BEATS = 256
"""Of a head, a group or a reply. Each takes a register."""


class ValueTuple(NamedTuple):
    """A tuple or a named tuple."""

    kind: type
    members: tuple["ValueTree", ...]


ValueTree = Part | ValueTuple


def tree_of(annotation: Any, name: str) -> ValueTree:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise TypeError(
            f"the name {name[:40]!r} must be up to 40 lower-case letters, digits and `_`, from a letter"
        )
    kind, *notes = get_args(annotation) if get_origin(annotation) is Annotated else (annotation,)
    if isinstance(kind, type) and kind in PLAIN_WIRES:
        return Part(name, next((note for note in notes if isinstance(note, Wire)), PLAIN_WIRES[kind]))
    if isinstance(kind, type) and hasattr(kind, "_fields"):
        hints = get_type_hints(kind, include_extras=True)
        return ValueTuple(kind, tuple(tree_of(hints.get(key), f"{name}_{key}") for key in kind._fields))
    if get_origin(kind) is not tuple:
        raise TypeError(f"{name} needs one of the language's types as its annotation, such as G1 or Scalar")
    members = get_args(kind)
    if members[1:] == (...,):
        if len(notes) != 1 or not isinstance(notes[0], int) or not 0 <= notes[0] <= MOST_BEATS:
            raise TypeError(
                f"{name} needs a length up to {MOST_BEATS}, as in Annotated[tuple[Scalar, ...], 4]"
            )
        members = members[:1] * notes[0]
    return ValueTuple(
        tuple, tuple(tree_of(member, f"{name}_{place}") for place, member in enumerate(members))
    )


def parts_of(tree: ValueTree) -> tuple[Part, ...]:
    return (tree,) if isinstance(tree, Part) else tuple(p for each in tree.members for p in parts_of(each))


def assembled(tree: ValueTree, values: Iterator[Any]) -> Any:
    """From a value for each part."""
    if isinstance(tree, Part):
        return next(values)
    return tuple.__new__(tree.kind, [assembled(member, values) for member in tree.members])


def taken_apart(tree: ValueTree, value: Any) -> list[Any]:
    """A value for each part."""
    if isinstance(tree, Part):
        return [value]
    if not isinstance(value, tuple | list) or len(value) != len(tree.members):
        raise TypeError(f"expected a tuple of {len(tree.members)} values, as the annotation says")
    return [each for pair in zip(tree.members, value, strict=True) for each in taken_apart(*pair)]
