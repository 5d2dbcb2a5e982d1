"""The three verifications of BLS signatures, with all their arithmetic in the core's operations."""

from collections.abc import Sequence
from dataclasses import dataclass

from pairsmith.flow.requests import SimulatedCore
from pairsmith.operations.signatures import KEY_GROUPS, VERIFIERS, signature_group
from pairsmith.packets import Wire
from pairsmith.protocols.asking import (
    AnsweringCore,
    BadValue,
    NamedPoint,
    ask,
    holds,
    negated,
    prime_curve,
    product_is_one,
)
from pairsmith.protocols.hashing import uniforms
from pairsmith.protocols.library import decide
from pairsmith.reference.requests import Request
from pairsmith.reference.wires import bytes_to_beats, compress

VERIFY, FAST_AGGREGATE_VERIFY = "bls_verify", "bls_fast_aggregate_verify"
AGGREGATE_VERIFY = "bls_aggregate_verify"
_SIGNATURE = "the signature"


def degree(group: str) -> int:
    """The elements in a compressed point."""
    return KEY_GROUPS.index(group) + 1


def infinite_key(name: str) -> str:
    """Why such a key counts for nothing."""
    return f"{name} is the point at infinity, under which any message would verify"


def equation_holds(
    core: AnsweringCore, signature: NamedPoint, signed: Sequence[tuple[NamedPoint, Request]]
) -> bool:
    """Whether the generator pairs with the signature as all the keys do with their hashed messages."""
    curve, keys_are_g1 = prime_curve(core), len(signature.beats) == Wire.G2.beats
    generator = NamedPoint("the generator", curve.generators[:2] if keys_are_g1 else curve.generators[2:])
    pairs = [
        (generator, signature),
        *((key, NamedPoint("the hashed message", hashed)) for key, hashed in signed),
    ]
    first, *others = (point for pair in pairs for point in (pair if keys_are_g1 else pair[::-1]))
    return product_is_one(core, [negated(curve, first), *others])


@dataclass(frozen=True)
class SignatureClaim:
    """Compressed points of the right sizes. There is one message, or for AggregateVerify one for each key."""

    function: str
    key_group: str
    tag: bytes
    keys: Sequence[bytes]
    messages: Sequence[bytes]
    signature: bytes

    def holds_on(self, core: SimulatedCore) -> bool:
        """Raises `BadValue` for a bad point. A key at infinity is one."""
        infinity = b"\xc0".ljust(len(self.keys[0]), b"\0")
        if infinity in self.keys:
            raise BadValue(infinite_key(self.key_name(self.keys.index(infinity))))
        suite = [bytes([degree(self.key_group)]), self.tag]
        arguments = [*suite, b"".join(self.keys), self.signature, *self.messages]
        steps = self._each_signed if self.function == AGGREGATE_VERIFY else self._all_signed
        return decide(core, self.function, arguments, steps)

    def key_name(self, index: int) -> str:
        return "the public key" if self.function == VERIFY else f"public key {index + 1}"

    def _all_signed(self, core: AnsweringCore) -> bool:
        key = _named(core, self.key_name(0), self.keys[0])
        if self.function == FAST_AGGREGATE_VERIFY:
            total = ask(core, f"{self.key_group}-sum", self._key_points(core))
            key = NamedPoint("the sum of the keys", compress(prime_curve(core), total))
        values = [key, _named(core, _SIGNATURE, self.signature), *self._uniforms(core, self.messages[0])]
        return holds(core, VERIFIERS[self.key_group], values)

    def _each_signed(self, core: AnsweringCore) -> bool:
        group = signature_group(self.key_group)
        signature = _decompressed(core, group, _SIGNATURE, self.signature)
        hashes = (ask(core, f"{group}-hash", self._uniforms(core, message)) for message in self.messages)
        return equation_holds(core, signature, list(zip(self._key_points(core), hashes, strict=True)))

    def _key_points(self, core: AnsweringCore) -> list[NamedPoint]:
        return [
            _decompressed(core, self.key_group, self.key_name(index), key)
            for index, key in enumerate(self.keys)
        ]

    def _uniforms(self, core: AnsweringCore, message: bytes) -> list[tuple[str, Request]]:
        return uniforms(prime_curve(core), degree(signature_group(self.key_group)), message, self.tag)


def _named(core: AnsweringCore, name: str, point: bytes) -> NamedPoint:
    return NamedPoint(name, bytes_to_beats(point, prime_curve(core).beat_bits // 8))


def _decompressed(core: AnsweringCore, group: str, name: str, point: bytes) -> NamedPoint:
    return NamedPoint(name, ask(core, f"{group}-decompress", [_named(core, name, point)]))
