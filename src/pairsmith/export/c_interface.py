"""Each operation as the C driver shows it: names that cannot collide, and a structure for each packet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pairsmith.export.manifest import CoreManifest
from pairsmith.export.names import RESERVED_C
from pairsmith.export.operation_entries import OperationEntry
from pairsmith.packets import PAIRING, Part, Wire, beats_of

_TYPES = {
    Wire.FP2: "fp2",
    Wire.UNIFORM: "uniform",
    **dict.fromkeys((Wire.G1, Wire.CURVE_POINT), "g1"),
    **dict.fromkeys((Wire.G2, Wire.TWIST_POINT), "g2"),
    Wire.COMPRESSED_G2: "compressed_g2",
    Wire.GT: "reply",
}


class Member(NamedTuple):
    type: str
    name: str
    wire: Wire


class Structure(NamedTuple):
    name: str
    members: list[Member]
    elements: int


@dataclass(frozen=True)
class COperation:
    """Every name of its own has one of a few prefixes, with which no other name of the driver begins."""

    entry: OperationEntry
    constant: str
    latency: str
    function: str
    comment: str
    head: Structure | None
    group: Structure | None
    reply: Structure | None
    """None for a lone verdict, which the function gives as a `bool`."""

    @property
    def structures(self) -> list[Structure]:
        return [each for each in (self.head, self.group, self.reply) if each]


def c_operations(manifest: CoreManifest) -> list[COperation]:
    """All but the pairing, which has the functions of any core."""
    entries = manifest.operations or {}
    return [_operation(manifest.top, name, entry) for name, entry in entries.items() if name != PAIRING]


def _operation(top: str, name: str, entry: OperationEntry) -> COperation:
    stem, packets = name.replace("-", "_"), entry.packets

    def structure(role: str, parts: Sequence[Part]) -> Structure | None:
        return (
            Structure(f"{top}_{role}_{stem}", list(_members(top, parts)), beats_of(parts)) if parts else None
        )

    is_verdict = [part.wire for part in packets.reply] == [Wire.VERDICT]
    return COperation(
        entry,
        constant=f"{top}_op_{stem}".upper(),
        latency=f"{top}_latency_{stem}".upper(),
        function=f"{top}_op_{stem}",
        comment=_comment(f"{name}: {entry.summary}" if entry.summary else name),
        head=structure("request", packets.head),
        group=structure("group", packets.group),
        reply=None if is_verdict else structure("reply", packets.reply),
    )


def _members(top: str, parts: Sequence[Part]) -> Iterator[Member]:
    taken = {part.name for part in parts}
    for part in parts:
        name = part.name
        # In C++, a member may not have the name of a type that its structure uses.
        if name in RESERVED_C or not name[0].isalpha() or name.startswith(f"{top}_") or name.endswith("_t"):
            name = f"{name}_" if name[0].isalpha() else f"part{name}"
            while name in taken:
                name += "_"
            taken.add(name)
        yield Member(f"{top}_{_TYPES.get(part.wire, 'element')}", name, part.wire)


def _comment(text: str) -> str:
    """One line that neither ends a comment nor opens one, and has no trigraph."""
    line = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", line)
