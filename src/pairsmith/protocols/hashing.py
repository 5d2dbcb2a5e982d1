"""The host's part of RFC 9380: from a message to the uniforms that the core maps to a curve."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

from pairsmith.curves import PrimeCurve
from pairsmith.curves.maps import expanded_bytes
from pairsmith.errors import InputError
from pairsmith.extras import install_hint
from pairsmith.reference.requests import Request
from pairsmith.reference.wires import bytes_to_beats, encode_uniform

_LONGEST_TAG = 255


class HashFunction(NamedTuple):
    digest: Callable[[bytes], bytes]
    block_bytes: int


def _keccak256(data: bytes) -> bytes:
    try:
        from Crypto.Hash import keccak
    except ModuleNotFoundError:
        raise InputError(f"evmnet needs Keccak-256; {install_hint('protocols')}") from None
    return keccak.new(data=data, digest_bits=256).digest()


SHA256 = HashFunction(lambda data: hashlib.sha256(data).digest(), 64)
KECCAK256 = HashFunction(_keccak256, 136)


def expand_message(message: bytes, tag: bytes, size: int, function: HashFunction = SHA256) -> bytes:
    """expand_message_xmd."""
    if len(tag) > _LONGEST_TAG:
        tag = function.digest(b"H2C-OVERSIZE-DST-" + tag)
    ending = tag + bytes([len(tag)])
    seed = function.digest(bytes(function.block_bytes) + message + size.to_bytes(2) + b"\0" + ending)
    blocks = [bytes(len(seed))]
    for number in range(1, -(-size // len(seed)) + 1):
        link = bytes(left ^ right for left, right in zip(seed, blocks[-1], strict=True))
        blocks.append(function.digest(link + bytes([number]) + ending))
    return b"".join(blocks[1:])[:size]


def uniforms(
    curve: PrimeCurve, degree: int, message: bytes, tag: bytes, function: HashFunction = SHA256
) -> list[tuple[str, Request]]:
    """A message's values in a request: two for G1, whose `degree` is 1, and four for G2."""
    size = expanded_bytes(curve)
    numbers = bytes_to_beats(expand_message(message, tag, 2 * degree * size, function), size)
    return [("the hashed message", encode_uniform(curve, number)) for number in numbers]
