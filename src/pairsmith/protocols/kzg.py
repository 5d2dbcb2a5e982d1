"""KZG openings, as EIP-4844's verify_kzg_proof, under the setup that the core was built with."""

import re
from collections.abc import Sequence
from typing import Any

from pairsmith.documents import Document, parse_json, validate
from pairsmith.errors import InputError
from pairsmith.flow.operation_names import require_operations
from pairsmith.flow.requests import SimulatedCore
from pairsmith.protocols.asking import AnsweringCore, holds, prime_curve
from pairsmith.protocols.library import decide
from pairsmith.protocols.text import integer, read_sized_hex

OPERATION = "kzg-verify"
_FILE = "the opening's file"
_NAMES = ("the commitment", "z", "y", "the proof")


class _File(Document):
    commitment: str
    z: Any
    y: Any
    proof: str


def check_kzg(core: SimulatedCore, text: str) -> bool:
    require_operations(core.manifest, [OPERATION])
    curve, file = prime_curve(core), validate(_File, parse_json(text, _FILE), _FILE)
    point_bytes, scalar_bytes = curve.beat_bits // 8, curve.scalar_bits // 8
    opening = [
        read_sized_hex(file.commitment, _NAMES[0], point_bytes),
        _read_scalar(file.z, "z", scalar_bytes),
        _read_scalar(file.y, "y", scalar_bytes),
        read_sized_hex(file.proof, _NAMES[3], point_bytes),
    ]
    return decide(core, "kzg_verify_proof", opening, lambda each: opening_holds(each, opening))


def opening_holds(core: AnsweringCore, opening: Sequence[bytes]) -> bool:
    """For the commitment, z, y and the proof."""
    values = [(name, (int.from_bytes(value),)) for name, value in zip(_NAMES, opening, strict=True)]
    return holds(core, OPERATION, values)


def _read_scalar(given: object, name: str, size: int) -> bytes:
    """Bytes in hex, as EIP-4844 has them, or a decimal number."""
    if isinstance(given, str):
        if not re.fullmatch("0|[1-9][0-9]*", digits := given.strip()):
            return read_sized_hex(given, name, size)
        if len(digits) == 2 * size:
            raise InputError(f"{name} could be decimal or hex; write it in hex, after 0x")
    try:
        return integer(given).to_bytes(size)
    except ValueError as error:
        raise InputError(f"{name} {error}") from None
    except OverflowError:
        raise InputError(f"{name} is not between 0 and r - 1") from None
