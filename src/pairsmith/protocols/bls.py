"""The file of `check bls`, and the rules by which its signature is invalid before any arithmetic."""

from pairsmith.documents import Document, parse_json, validate
from pairsmith.errors import InputError, notify
from pairsmith.flow.operation_names import require_operations
from pairsmith.flow.requests import SimulatedCore
from pairsmith.operations.signatures import ETHEREUM_TAG, needs, signature_group
from pairsmith.protocols.asking import BadValue
from pairsmith.protocols.signatures import (
    AGGREGATE_VERIFY,
    FAST_AGGREGATE_VERIFY,
    VERIFY,
    SignatureClaim,
    degree,
)
from pairsmith.protocols.text import read_hex
from pairsmith.text import counted

_FILE = "the signature's file"
_BASIC, _AUGMENTED = b"NUL", b"AUG"


class _File(Document):
    signature: str
    pubkey: str | None = None
    pubkeys: list[str] | None = None
    message: str | None = None
    messages: list[str] | None = None


def check_bls(core: SimulatedCore, text: str, tag: bytes | None = None) -> bool:
    """Verify, FastAggregateVerify or AggregateVerify. A `Notice` tells why a signature has no chance."""
    size = core.manifest.data_bits // 8
    signed = _read(text, ETHEREUM_TAG.encode() if tag is None else tag, size)
    _require_scheme(signed)
    require_operations(core.manifest, needs(signed.function, signed.key_group))
    try:
        _require_well_formed(signed, size)
        valid = signed.holds_on(core)
    except BadValue as cause:
        notify(str(cause))
        return False
    if not valid and tag is None and signed.key_group == "g2":
        notify("the tag was Ethereum's, which is made for keys in G1; --dst gives another")
    return valid


def _read(text: str, tag: bytes, element_bytes: int) -> SignatureClaim:
    file = validate(_File, parse_json(text, _FILE), _FILE)
    keys = _one_or_many(file.pubkey, file.pubkeys, "pubkey")
    messages = _one_or_many(file.message, file.messages, "message")
    if file.messages is None:
        function = VERIFY if file.pubkeys is None else FAST_AGGREGATE_VERIFY
    elif file.pubkeys is None:
        raise InputError(f"{_FILE} has messages, which need pubkeys, one for each")
    elif keys and len(keys) != len(messages):
        given = f"{counted(len(keys), 'pubkey')} and {counted(len(messages), 'message')}"
        raise InputError(f"{_FILE} has {given}; each needs its own")
    else:
        function = AGGREGATE_VERIFY
    signature = read_hex(file.signature, "the signature")
    keys_are_g2 = len(keys[0]) == 2 * element_bytes if keys else len(signature) == element_bytes
    return SignatureClaim(function, "g2" if keys_are_g2 else "g1", tag, keys, messages, signature)


def _one_or_many(one: str | None, many: list[str] | None, name: str) -> list[bytes]:
    if one is not None and many is not None:
        raise InputError(f"{_FILE} has both {name} and {name}s; remove one")
    if one is not None:
        return [read_hex(one, f"the {name}")]
    if many is None:
        raise InputError(f"{_FILE} has no {name} or {name}s")
    return [read_hex(each, f"{name}s[{index}]") for index, each in enumerate(many)]


def _scheme(tag: bytes) -> bytes:
    """The field between a tag's last two underscores, without any note after a colon."""
    fields = tag.split(b"_")
    return fields[-2].partition(b":")[0] if len(fields) > 2 and not fields[-1] else b""


def _require_scheme(signed: SignatureClaim) -> None:
    if not signed.tag:
        raise InputError("the tag is empty, which RFC 9380 forbids")
    if _scheme(signed.tag) == _AUGMENTED:
        raise InputError("a tag that ends in _AUG_ is message augmentation's, which is not supported")
    if _scheme(signed.tag) == _BASIC and signed.function == FAST_AGGREGATE_VERIFY:
        raise InputError(
            "a tag that ends in _NUL_ has no FastAggregateVerify: without proofs of possession,"
            " one signer can forge for all"
        )


def _require_well_formed(signed: SignatureClaim, element_bytes: int) -> None:
    if not signed.keys:
        raise BadValue("the list of keys is empty")
    points = [(signed.key_name(index), key, signed.key_group) for index, key in enumerate(signed.keys)]
    for name, point, group in (
        *points,
        ("the signature", signed.signature, signature_group(signed.key_group)),
    ):
        if len(point) != (size := degree(group) * element_bytes):
            raise BadValue(
                f"{name} has {counted(len(point), 'byte')}, and a point of {group.upper()} has {size}"
            )
    if _scheme(signed.tag) == _BASIC and len(set(signed.messages)) < len(signed.messages):
        raise BadValue("two messages are the same, which a tag that ends in _NUL_ forbids")
