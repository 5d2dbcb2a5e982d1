"""What the requests and replies of an operation hold. Framing, driver, bench and datasheet follow from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

CODE_BITS = 8
USERS_CODES = range(1 << CODE_BITS - 1, 1 << CODE_BITS)
"""Those of the operations in users' programs."""
PAIRING = "pairing"
"""The operation that every core has, with code 0."""


class Wire(StrEnum):
    """How a value travels, and what a request's must satisfy."""

    FP = "Fp"
    FP2 = "Fp2"
    UNIFORM = "uniform"
    SCALAR = "scalar"
    REDUCED_SCALAR = "reduced scalar"
    G1 = "G1"
    G2 = "G2"
    CURVE_POINT = "curve point"
    """As G1, but it may lie outside the subgroup."""
    TWIST_POINT = "twist point"
    COMPRESSED_G1 = "compressed G1"
    COMPRESSED_G2 = "compressed G2"
    GT = "GT"
    VERDICT = "verdict"

    @property
    def beats(self) -> int:
        return _BEATS.get(self, 1)


COMPRESSED_WIRES = (Wire.COMPRESSED_G1, Wire.COMPRESSED_G2)
_BEATS = {
    **dict.fromkeys((Wire.FP2, Wire.UNIFORM, Wire.G1, Wire.CURVE_POINT, Wire.COMPRESSED_G2), 2),
    **dict.fromkeys((Wire.G2, Wire.TWIST_POINT), 4),
    Wire.GT: 12,
}


class Part(NamedTuple):
    """One value of a packet."""

    name: str
    """Lower-case ASCII letters, digits and `_`, and unique in its request or reply."""
    wire: Wire


def beats_of(parts: Iterable[Part]) -> int:
    return sum(part.wire.beats for part in parts)


@dataclass(frozen=True)
class Packets:
    """A request is `head`, and then `group` once or more. One of the two may be empty."""

    head: tuple[Part, ...]
    group: tuple[Part, ...]
    reply: tuple[Part, ...]

    @property
    def least_beats(self) -> int:
        return beats_of(self.head + self.group)

    def groups(self, beats: int) -> int | None:
        """How many a request of this length has, or None if no request is that long."""
        if not self.group:
            return 0 if beats == self.least_beats else None
        groups, rest = divmod(beats - beats_of(self.head), beats_of(self.group))
        return groups if groups > 0 and not rest else None


PAIRING_PACKETS = Packets((), (Part("p", Wire.G1), Part("q", Wire.G2)), (Part("product", Wire.GT),))
"""On a BN or BLS12 curve."""
