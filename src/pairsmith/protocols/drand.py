"""Beacons of drand's networks: signatures on the round and, if chained, on the one before."""

from hashlib import sha256
from typing import NamedTuple

from pairsmith.documents import Document, has_key, parse_json, validate
from pairsmith.errors import InputError, notify, one_of, plain
from pairsmith.flow.requests import SimulatedCore
from pairsmith.operations.signatures import VERIFIERS
from pairsmith.protocols import evmnet, host_signatures
from pairsmith.protocols.hashing import KECCAK256, SHA256, HashFunction
from pairsmith.protocols.host_signatures import G1_BYTES, G2_BYTES
from pairsmith.protocols.signatures import VERIFY, SignatureClaim
from pairsmith.protocols.suitability import has_operation, require_preset
from pairsmith.protocols.text import Integer, read_hex, read_sized_hex
from pairsmith.text import counted

_G1_TAG = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
_G2_TAG = b"BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_NUL_"
_BN254_TAG = b"BLS_SIG_BN254G1_XMD:KECCAK-256_SVDW_RO_NUL_"
_HASH_BYTES = 32


class _Scheme(NamedTuple):
    key_bytes: int
    signature_bytes: int
    tag: bytes
    chained: bool = False
    preset: str = "bls12-381"
    hash: HashFunction = SHA256


# Where the info names none, they are tried in this order.
_SCHEMES = {
    "pedersen-bls-chained": _Scheme(G1_BYTES, G2_BYTES, _G2_TAG, chained=True),
    "pedersen-bls-unchained": _Scheme(G1_BYTES, G2_BYTES, _G2_TAG),
    "bls-unchained-g1-rfc9380": _Scheme(G2_BYTES, G1_BYTES, _G1_TAG),
    # fastnet hashes to G1 with G2's tag, by a mistake that it kept.
    "bls-unchained-on-g1": _Scheme(G2_BYTES, G1_BYTES, _G2_TAG),
    "bls-bn254-unchained-on-g1": _Scheme(
        evmnet.KEY_BYTES, evmnet.SIGNATURE_BYTES, _BN254_TAG, preset="bn254", hash=KECCAK256
    ),
}


class _Info(Document):
    """Version 1 of drand's API has schemeID where version 2 has scheme."""

    public_key: str
    schemeID: str | None = None
    scheme: str | None = None


class _Beacon(Document):
    round: Integer
    signature: str
    previous_signature: str | None = None
    randomness: str | None = None


def check_drand(core: SimulatedCore, info: str, beacon: str) -> bool:
    """Whether a beacon's signature holds under the chain's key, and its randomness is that signature's."""
    chain, pulse = _read_files(info, beacon)
    key = read_hex(chain.public_key, "the public key")
    schemes = _schemes_to_try(chain, key)
    require_preset(core, "this drand network", [schemes[0].preset])
    signature = read_sized_hex(pulse.signature, "the signature", schemes[0].signature_bytes)
    digest = sha256(signature).digest()
    claimed = (
        digest
        if pulse.randomness is None
        else read_sized_hex(pulse.randomness, "the randomness", _HASH_BYTES)
    )

    testable = [scheme for scheme in schemes if pulse.previous_signature or not scheme.chained]
    if not testable:
        raise InputError("the beacon has no previous_signature, which a chained scheme signs")
    for scheme in testable:
        if _signature_holds(core, scheme, key, signature, _message(scheme, pulse)):
            return claimed == digest
    if testable != schemes:
        notify("the beacon has no previous_signature, so it was tried only as unchained")
    return False


def _signature_holds(
    core: SimulatedCore, scheme: _Scheme, key: bytes, signature: bytes, message: bytes
) -> bool:
    if len(key) == evmnet.KEY_BYTES:
        return evmnet.signature_holds(core, key, signature, message, scheme.tag)
    key_group = "g1" if len(key) == G1_BYTES else "g2"
    if has_operation(core, VERIFIERS[key_group]):
        return SignatureClaim(VERIFY, key_group, scheme.tag, [key], [message], signature).holds_on(core)
    return host_signatures.signature_holds(core, key, signature, message, scheme.tag)


def _read_files(info: str, beacon: str) -> tuple[_Info, _Beacon]:
    info_file, beacon_file = parse_json(info, "the chain info"), parse_json(beacon, "the beacon")
    if has_key(beacon_file, "public_key") and not has_key(info_file, "public_key"):
        raise InputError("the chain info and the beacon are swapped; the order is INFO BEACON")
    chain, pulse = validate(_Info, info_file, "the chain info"), validate(_Beacon, beacon_file, "the beacon")
    if not 0 <= pulse.round < 1 << 64:
        raise InputError("the beacon's round does not fit 64 unsigned bits")
    return chain, pulse


def _schemes_to_try(chain: _Info, key: bytes) -> list[_Scheme]:
    if name := _scheme_name(chain):
        scheme = _SCHEMES[one_of("scheme", name, _SCHEMES)]
        if len(key) != scheme.key_bytes:
            raise InputError(
                f"the public key has {counted(len(key), 'byte')}, not {scheme.key_bytes} as in {name}"
            )
        return [scheme]
    if fitting := [scheme for scheme in _SCHEMES.values() if scheme.key_bytes == len(key)]:
        return fitting
    raise InputError(
        f"the public key has {counted(len(key), 'byte')}, not {G1_BYTES}, {G2_BYTES} or {evmnet.KEY_BYTES}"
    )


def _scheme_name(chain: _Info) -> str:
    """Empty if the info names none."""
    first, second = plain(chain.schemeID or ""), plain(chain.scheme or "")
    if first and second and first != second:
        raise InputError(f"the chain info has schemeID {first[:40]!r}, but scheme {second[:40]!r}")
    return first or second


def _message(scheme: _Scheme, pulse: _Beacon) -> bytes:
    previous = b""
    if scheme.chained and pulse.previous_signature:
        # Round 1 follows the chain's genesis seed, which is a hash.
        previous = read_sized_hex(pulse.previous_signature, "the previous signature", G2_BYTES, _HASH_BYTES)
    return scheme.hash.digest(previous + pulse.round.to_bytes(8))
