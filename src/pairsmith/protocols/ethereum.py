"""Ethereum's curve precompiles, from call data to return data: EIPs 196, 197, 2537 and 4844."""

import re
from hashlib import sha256
from typing import NamedTuple

from pairsmith.errors import InputError
from pairsmith.flow.operation_names import require_operations
from pairsmith.flow.requests import SimulatedCore
from pairsmith.operations import precompiles
from pairsmith.operations.precompiles import (
    POINT_EVALUATION,
    PRECOMPILES,
    WORD_BYTES,
    Precompile,
    has_ethereum_setup,
)
from pairsmith.packets import PAIRING, Wire
from pairsmith.protocols import kzg
from pairsmith.protocols.asking import (
    AnsweringCore,
    NamedPoint,
    ask,
    packets_of,
    prime_curve,
    product_is_one,
    require_canonical,
    with_c1_first,
)
from pairsmith.protocols.library import compute
from pairsmith.protocols.suitability import require_full_checks, require_preset
from pairsmith.protocols.text import integer, read_hex
from pairsmith.reference.wires import bytes_to_beats, split
from pairsmith.text import counted

_TRUE, _FALSE = (1).to_bytes(WORD_BYTES), bytes(WORD_BYTES)
_NAMES = {
    "pairing": ("the G1 point of pair {}", "the G2 point of pair {}"),
    "sum": ("point {}",),
    "msm": ("the point of term {}", "the scalar of term {}"),
    "map": ("the input",),
}


class PrecompileResult(NamedTuple):
    valid: bool
    """False for a product of pairings that is not 1, and for a false KZG proof."""
    output: bytes
    """The return data. A false KZG proof has none."""


class _FalseProof(InputError):
    """Point evaluation has no output for false: it fails."""


def call_precompile(core: SimulatedCore, address: int | str | None, call_data: str) -> PrecompileResult:
    """With no address, the pairing precompile of the core's curve. The call data is in hex."""
    precompile = _choose(core, address)
    call_data = call_data.removeprefix("\ufeff")
    if not call_data.strip():
        # A failed download leaves such a file, and on bn254 it would be true.
        raise InputError("the file of call data is empty; for a call with no data, write 0x")
    data = read_hex(call_data, "the call data")
    arguments = [bytes([precompile.address]), data]
    if precompile == POINT_EVALUATION:
        opening = _read_opening(data)
        try:
            output = compute(core, "ethereum_call", arguments, lambda each: _evaluate_point(each, opening))
        except _FalseProof:
            return PrecompileResult(False, b"")
    else:
        values = _read_values(core, precompile, data)
        output = compute(core, "ethereum_call", arguments, lambda each: _output(each, precompile, values))
    return PrecompileResult(output != _FALSE, output)


def _choose(core: SimulatedCore, address: int | str | None) -> Precompile:
    if address is None:
        purpose, choices = "the Ethereum precompile", [p for p in PRECOMPILES if p.operation == PAIRING]
    else:
        number = _read_address(address)
        purpose, choices = f"precompile {number:#04x}", [p for p in PRECOMPILES if p.address == number]
        if not choices:
            raise InputError("no curve precompile has that address; they are 0x06 to 0x08 and 0x0a to 0x11")
    by_preset = {each.format.preset: each for each in choices}
    precompile = by_preset[require_preset(core, purpose, list(by_preset))]
    if precompile.operation == PAIRING:
        require_full_checks(core, purpose)
    else:
        require_operations(core.manifest, [precompile.operation])
    if precompile == POINT_EVALUATION and not has_ethereum_setup(core.curve, core.manifest.load_keys()):
        raise InputError(f"{purpose} needs Ethereum's KZG setup; build the core without --kzg-setup")
    return precompile


def _read_address(given: int | str) -> int:
    if isinstance(given, str) and re.fullmatch("0+1[0-9]", given.strip()):
        raise InputError("the address could be decimal or hex; write it in hex, after 0x")
    try:
        return integer(given)
    except ValueError as error:
        raise InputError(f"the address {error}") from None


def _read_values(core: AnsweringCore, precompile: Precompile, data: bytes) -> list[NamedPoint]:
    curve, size, record = prime_curve(core), precompile.format.coordinate_bytes, precompile.record_bytes
    data, beats = _whole_records(precompile, data), list[int]()
    for start in range(0, len(data), record):
        scalars = start + precompile.coordinates * size
        beats += bytes_to_beats(data[start:scalars], size)
        beats += bytes_to_beats(data[scalars : start + record], WORD_BYTES)
    if max(beats, default=0) >> curve.beat_bits:
        raise InputError(
            f"{precompile.proposal} needs the top 16 bytes of each element to be zero; is it BN254 call data?"
        )
    names, values = _NAMES[precompile.operation.rpartition("-")[2]], []
    for index, (part, value) in enumerate(split(packets_of(core, precompile.operation), beats)):
        number, place = divmod(index, len(names))
        named = NamedPoint(
            names[place].format(number + 1), with_c1_first(value) if precompile.format.c1_first else value
        )
        values.append(named if part.wire is Wire.SCALAR else require_canonical(curve, named))
    return values


def _whole_records(precompile: Precompile, data: bytes) -> bytes:
    record, is_lenient = precompile.record_bytes, precompile.format.is_lenient
    if precompile.repeats:
        if len(data) % record or not (data or is_lenient):
            raise _wrong_length(
                precompile, data, f"{'a' if is_lenient else 'a positive'} multiple of {record}"
            )
        return data
    if len(data) != record and not is_lenient:
        raise _wrong_length(precompile, data, str(record))
    return data[:record].ljust(record, b"\0")


def _wrong_length(precompile: Precompile, data: bytes, wanted: str) -> InputError:
    taker = f"{precompile.proposal}'s {precompile.address:#04x}"
    return InputError(f"the call data has {counted(len(data), 'byte')}, and {taker} takes {wanted}")


def _output(core: AnsweringCore, precompile: Precompile, values: list[NamedPoint]) -> bytes:
    if precompile.operation == PAIRING:
        return _TRUE if not values or product_is_one(core, values) else _FALSE
    point = ask(core, precompile.operation, values)
    return b"".join(beat.to_bytes(precompile.format.coordinate_bytes) for beat in point)


def _read_opening(data: bytes) -> list[bytes]:
    if len(data) != 192:
        raise _wrong_length(POINT_EVALUATION, data, "192")
    versioned_hash, z, y, commitment, proof = data[:32], data[32:64], data[64:96], data[96:144], data[144:]
    if versioned_hash != bytes([precompiles.KZG_VERSION]) + sha256(commitment).digest()[1:]:
        raise InputError("the versioned hash is not the commitment's")
    return [commitment, z, y, proof]


def _evaluate_point(core: AnsweringCore, opening: list[bytes]) -> bytes:
    if not kzg.opening_holds(core, opening):
        raise _FalseProof
    return precompiles.BLOB_ELEMENTS.to_bytes(WORD_BYTES) + prime_curve(core).r.to_bytes(WORD_BYTES)
