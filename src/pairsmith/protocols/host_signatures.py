"""BLS signatures on a BLS12-381 core that has only the pairing. arkworks decompresses and hashes."""

from typing import Any

from pairsmith.errors import InputError
from pairsmith.extras import install_hint
from pairsmith.flow.requests import SimulatedCore
from pairsmith.protocols.asking import NamedPoint
from pairsmith.protocols.signatures import equation_holds, infinite_key
from pairsmith.protocols.suitability import require_full_checks
from pairsmith.reference.requests import Request
from pairsmith.reference.wires import bytes_to_beats

G1_BYTES, G2_BYTES = 48, 96
"""The size of a compressed point."""


def signature_holds(core: SimulatedCore, key: bytes, signature: bytes, message: bytes, tag: bytes) -> bool:
    """Whether a signature is the key's on a message. One of the two has G1_BYTES, and the other G2_BYTES."""
    require_full_checks(core, "drand")
    try:
        from py_arkworks_bls12381 import G1Point, G2Point
    except ModuleNotFoundError:
        raise InputError(f"drand needs arkworks; {install_hint('protocols')}") from None
    key_group, signature_group = (G1Point, G2Point) if len(key) == G1_BYTES else (G2Point, G1Point)
    key_point = _decompressed(key_group, key, "the public key")
    if not any(key_point.beats):
        raise InputError(infinite_key(key_point.name))
    signature_point = _decompressed(signature_group, signature, "the signature")
    hashed = _beats(signature_group.hash_to_curve(message, tag))
    return equation_holds(core, signature_point, [(key_point, hashed)])


def _decompressed(group: Any, data: bytes, name: str) -> NamedPoint:
    """The subgroup check is left to the core."""
    try:
        point = group.from_compressed_bytes_unchecked(data)
    except ValueError:
        point = None
    if point is None or bytes(point.to_compressed_bytes()) != data:
        raise InputError(f"{name} is not the compressed form of a point on its curve")
    return NamedPoint(name, _beats(point))


def _beats(point: Any) -> Request:
    return bytes_to_beats(bytes(point.to_xy_bytes_be()), G1_BYTES)
