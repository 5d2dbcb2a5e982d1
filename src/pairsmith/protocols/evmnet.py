"""The signatures of drand's evmnet: in BN254's G1, hashed with Keccak-256, and written as in EIP-197."""

from pairsmith.errors import notify
from pairsmith.flow.operation_names import require_operations
from pairsmith.flow.requests import SimulatedCore
from pairsmith.protocols.asking import (
    NamedPoint,
    ask,
    prime_curve,
    require_canonical,
    with_c1_first,
)
from pairsmith.protocols.hashing import KECCAK256, uniforms
from pairsmith.protocols.signatures import equation_holds, infinite_key
from pairsmith.protocols.suitability import require_full_checks
from pairsmith.reference.wires import bytes_to_beats

_COORDINATE_BYTES = 32
KEY_BYTES, SIGNATURE_BYTES = 4 * _COORDINATE_BYTES, 2 * _COORDINATE_BYTES


def signature_holds(core: SimulatedCore, key: bytes, signature: bytes, message: bytes, tag: bytes) -> bool:
    require_operations(core.manifest, ["g1-hash"])
    require_full_checks(core, "evmnet")
    curve = prime_curve(core)
    key_point, signature_point = (
        require_canonical(curve, NamedPoint(name, with_c1_first(bytes_to_beats(point, _COORDINATE_BYTES))))
        for name, point in (("the public key", key), ("the signature", signature))
    )
    if not any(key):
        notify(infinite_key(key_point.name))
        return False
    hashed = ask(core, "g1-hash", uniforms(curve, 1, message, tag, KECCAK256))
    return equation_holds(core, signature_point, [(key_point, hashed)])
