"""What the manifest says of a core's operations, and of the keys that they were built for."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import ConfigDict, Field, StringConstraints, model_validator

from pairsmith.curves.verifier_keys import Beats, Groth16Key, VerifierKeys
from pairsmith.documents import Document
from pairsmith.packets import CODE_BITS, USERS_CODES, Packets, Part, Wire, beats_of

if TYPE_CHECKING:
    from pairsmith.cores.core import BuiltOperation

LISTED_GROUPS = 16
"""An entry has the latency of each request up to this many groups."""

Cycles = Annotated[int, Field(gt=0, le=1 << 29)]  # the benches count a few latencies in 31 bits
Hex = Annotated[str, StringConstraints(pattern=r"^0x[0-9a-f]{1,1000}$")]
# These two reach C programs.
OperationName = Annotated[str, StringConstraints(pattern=r"^[a-z0-9-]+$")]
PartName = Annotated[str, StringConstraints(pattern=r"^[a-z0-9_]+$")]
G1Point = Annotated[list[Hex], Field(min_length=2, max_length=2)]
G2Point = Annotated[list[Hex], Field(min_length=4, max_length=4)]


def in_hex(beats: Iterable[int]) -> list[str]:
    return list(map(hex, beats))


def from_hex(words: Iterable[str]) -> Beats:
    return tuple(int(word, 16) for word in words)


class _Entry(Document):
    model_config = ConfigDict(frozen=True, strict=True)


class PartEntry(_Entry):
    name: PartName
    type: Annotated[Wire, Field(strict=False)]


class OperationEntry(_Entry):
    """`beats`, `latency` and `interval` are those of its shortest request."""

    code: int = Field(ge=0, lt=1 << CODE_BITS)
    beats: int = Field(gt=0)
    latency: Cycles
    interval: Cycles
    summary: str
    head: list[PartEntry]
    group: list[PartEntry]
    reply: list[PartEntry] = Field(min_length=1)
    latencies: list[Annotated[int, Field(gt=0)]] | None = None
    """If its request has groups, the latency with one, with two, and so on."""

    @classmethod
    def of(cls, built: "BuiltOperation") -> Self:
        packets = built.packets
        head, group, reply = (
            [PartEntry(name=name, type=wire) for name, wire in parts]
            for parts in (packets.head, packets.group, packets.reply)
        )
        return cls(
            code=built.code,
            beats=packets.least_beats,
            latency=built.latency,
            interval=built.interval,
            summary=built.summary,
            head=head,
            group=group,
            reply=reply,
            latencies=list(map(built.latency_of, range(1, LISTED_GROUPS + 1))) if group else None,
        )

    @model_validator(mode="after")
    def _check_figures(self) -> Self:
        if self.beats != self.packets.least_beats:
            raise ValueError("has `beats` that are not those of its parts")
        return self

    @property
    def packets(self) -> Packets:
        return Packets(
            *(
                tuple(Part(part.name, part.type) for part in parts)
                for parts in (self.head, self.group, self.reply)
            )
        )

    @property
    def reply_beats(self) -> int:
        return beats_of(self.packets.reply)

    @property
    def is_built_in(self) -> bool:
        return self.code not in USERS_CODES

    def latency_of(self, beats: int) -> int | None:
        """That of a valid request of this length, if it is listed."""
        if beats == self.beats:
            return self.latency
        groups, listed = self.packets.groups(beats), self.latencies or ()
        return listed[groups - 1] if groups and groups <= len(listed) else None

    def most_cycles(self, beats: int) -> int:
        """The same or, for any other length, a bound: no group costs more than a whole request."""
        group = beats_of(self.packets.group) or self.beats
        return self.latency_of(beats) or self.latency * -(-beats // group) + beats


class Groth16Entry(_Entry):
    alpha: G1Point
    beta: G2Point
    gamma: G2Point
    delta: G2Point
    bases: list[G1Point] = Field(min_length=1)


class KeysEntry(_Entry):
    """Each point as the beats of a request."""

    kzg_setup: G2Point | None = None
    groth16: Groth16Entry | None = None

    @classmethod
    def of(cls, keys: VerifierKeys) -> Self:
        groth16 = None
        if key := keys.groth16:
            alpha, beta, gamma, delta = map(in_hex, (key.alpha, key.beta, key.gamma, key.delta))
            bases = list(map(in_hex, key.bases))
            groth16 = Groth16Entry(alpha=alpha, beta=beta, gamma=gamma, delta=delta, bases=bases)
        return cls(kzg_setup=in_hex(keys.kzg_setup) if keys.kzg_setup else None, groth16=groth16)

    def unpacked(self) -> VerifierKeys:
        groth16 = None
        if key := self.groth16:
            alpha, beta, gamma, delta = map(from_hex, (key.alpha, key.beta, key.gamma, key.delta))
            groth16 = Groth16Key(alpha, beta, gamma, delta, tuple(map(from_hex, key.bases)))
        return VerifierKeys(from_hex(self.kzg_setup) if self.kzg_setup else None, groth16)
