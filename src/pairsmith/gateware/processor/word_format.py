"""The format of a ROM's words: each field's name, shape and value, stated together and once.

The Amaranth layout that the gateware reads, the packed words and their decoding all follow from it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from amaranth import Shape
from amaranth.lib import data


class BitFormat(NamedTuple):
    """A shape, and how to get its bits from an entry. Amaranth's own `const` is too slow for a whole ROM."""

    shape: Any
    pack: Callable[[Any], int]

    def of(self, part_of: Callable[[Any], Any]) -> "BitFormat":
        """The same format, for a part of an entry. Where an entry has no such part, the bits are zero."""
        return BitFormat(self.shape, lambda entry: 0 if (part := part_of(entry)) is None else self.pack(part))


def number(shape: Any, value_of: Callable[[Any], int] = int) -> BitFormat:
    width = Shape.cast(shape).width

    def pack(entry: Any) -> int:
        value = int(value_of(entry))
        assert value >> width == 0, "a value would spill into the fields above its own"
        return value

    return BitFormat(shape, pack)


def struct(**fields: BitFormat) -> BitFormat:
    """The first field has the lowest bits."""
    layout = data.StructLayout({name: field.shape for name, field in fields.items()})
    placed = [(field.pack, layout[name].offset) for name, field in fields.items()]
    return BitFormat(layout, lambda entry: sum(pack(entry) << offset for pack, offset in placed))


def array(element: BitFormat, length: int) -> BitFormat:
    """For a sequence. Past its end the bits are zero."""
    layout = data.ArrayLayout(element.shape, length)
    offsets = [field.offset for _, field in layout]
    return BitFormat(
        layout, lambda items: sum(element.pack(item) << offsets[i] for i, item in enumerate(items))
    )


def leaf_fields(layout: data.Layout) -> Iterator[tuple[str, data.Field]]:
    """The fields that have bits and no parts, lowest first, under names such as `lane_0.reads.1.offset`."""
    for key, field in layout:
        if isinstance(field.shape, data.Layout):
            for name, leaf in leaf_fields(field.shape):
                yield f"{key}.{name}", data.Field(leaf.shape, field.offset + leaf.offset)
        elif field.width:
            yield str(key), field


@dataclass(frozen=True)
class RomImage:
    """What a ROM holds: a word for each entry. `name` is its memory's in the HDL."""

    name: str
    format: BitFormat
    entries: Sequence[Any]
    in_one_part: bool = False

    @property
    def layout(self) -> data.StructLayout:
        return self.format.shape

    @cached_property
    def words(self) -> list[int]:
        return [self.format.pack(entry) for entry in self.entries]

    @cached_property
    def fields(self) -> dict[str, data.Field]:
        return dict(leaf_fields(self.layout))

    def decode(self, word: int) -> dict[str, int]:
        """The value of each of `fields`."""
        return {name: (word >> field.offset) % (1 << field.width) for name, field in self.fields.items()}
