"""The register map. The gateware, the C header, the bench and the datasheet all follow from it."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pairsmith.curves import Curve, PrimeCurve
from pairsmith.curves.verifier_keys import VerifierKeys
from pairsmith.gateware.beat import STATUS_BITS
from pairsmith.packets import CODE_BITS

WORD_BITS = 32
ADDRESS_BITS = 12
MAP_VERSION = 1
OPERATIONS_MAP_VERSION = 2
"""That of the map with OPERATION."""

# Compiled drivers hold CONFIG's value, so it must not change when a curve gains a key.
_FINGERPRINTED_KEYS = (
    "family",
    "z",
    "p",
    "r",
    "b",
    "beta",
    "xi",
    "twist",
    "characteristic",
    "polynomial",
    "m",
)


@dataclass(frozen=True)
class Field:
    name: str
    low: int
    meaning: str
    bits: int = 1

    @property
    def mask(self) -> int:
        return ((1 << self.bits) - 1) << self.low


@dataclass(frozen=True)
class Register:
    name: str
    offset: int
    access: str
    """R, W or RW. A register that cannot be read gives zero."""
    meaning: str
    fields: tuple[Field, ...] = ()
    value: int | None = None
    """What a constant register holds."""
    words: int = 1

    def field(self, name: str) -> Field:
        return next(field for field in self.fields if field.name == name)


def words_in(bits: int) -> int:
    """The bus words that hold so many bits."""
    return -(-bits // WORD_BITS)


def core_fingerprint(curve: Curve, pairing: str, checks: str, exact: bool) -> int:
    """The CRC-32 of all that decides a core's replies: its options, and its curve under any name."""
    keys = {key: value for key, value in curve.keys().items() if key in _FINGERPRINTED_KEYS}
    return zlib.crc32(json.dumps([keys, pairing, checks, exact], sort_keys=True).encode())


def operations_fingerprint(
    of_core: int,
    curve: PrimeCurve,
    codes: Mapping[str, int],
    keys: VerifierKeys,
    programs: Sequence[str],
    wipes: bool,
) -> int:
    """A core's fingerprint, continued over all that decides the replies of its other operations.

    It covers wiping too, so that a library which signs accepts no core that would keep the key.
    """
    lines = [text.splitlines() for text in programs]  # a checkout may change how they end
    maps = [isogeny and isogeny.keys() for isogeny in (curve.g1_isogeny, curve.g2_isogeny)]
    decisive = [dict(codes), curve.generators, maps, keys, lines, wipes]
    return zlib.crc32(json.dumps(decisive, sort_keys=True).encode(), of_core)


def register_map(data_bits: int, fingerprint: int, has_operations: bool = False) -> dict[str, Register]:
    """The registers of a core whose elements have `data_bits` bits, by name."""
    words = words_in(data_bits)
    commands = (
        Field("PUSH", 0, "send OPERAND to the core; needs READY"),
        Field("LAST", 1, "the element that is pushed ends the request"),
        Field("POP", 2, "drop RESULT and move to the next element; needs VALID"),
        Field("RESET", 3, "abandon all requests and replies, and clear IRQ_ENABLE; overrides the others"),
    )
    status = (
        Field("READY", 0, "the core has taken the last element, so OPERAND is free"),
        Field("VALID", 1, "RESULT holds an element of a reply"),
        Field("LAST", 2, "that element ends the reply"),
        Field("CODE", 4, "the reply's status; zero without VALID", STATUS_BITS),
    )
    causes = tuple(Field(flag.name, flag.low, f"`irq` is high while {flag.name} is") for flag in status[:2])
    version = OPERATIONS_MAP_VERSION if has_operations else MAP_VERSION
    operation = Register(
        "OPERATION",
        0x01C,
        "RW",
        "The next request's operation; a write needs READY, and no request under way",
        (Field("CODE", 0, "zero, for the pairing, after RESET and after each request", CODE_BITS),),
    )
    registers = (
        Register("ID", 0x000, "R", 'The letters "PAIR"', value=int.from_bytes(b"PAIR")),
        Register("VERSION", 0x004, "R", "The version of this map", value=version),
        Register("CONFIG", 0x008, "R", "A fingerprint of the curve and the options", value=fingerprint),
        Register("WIDTH", 0x00C, "R", "The bytes in an element", value=data_bits // 8),
        Register("COMMAND", 0x010, "W", "Each bit acts once when written as 1", commands),
        Register("STATUS", 0x014, "R", "The state of the request and the reply", status),
        Register("IRQ_ENABLE", 0x018, "RW", "The causes of the level interrupt", causes),
        *([operation] if has_operations else []),
        Register("OPERAND", 0x400, "W", "An element to send, lowest word first; needs READY", words=words),
        Register(
            "RESULT", 0x800, "R", "An element of the reply, lowest word first; needs VALID", words=words
        ),
    )
    return {register.name: register for register in registers}
