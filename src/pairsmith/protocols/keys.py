"""The files of the keys that a core is built for: a KZG setup and a Groth16 verification key."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pairsmith.curves import PrimeCurve
from pairsmith.curves.ethereum_setup import default_kzg_setup
from pairsmith.curves.verifier_keys import Beats, Groth16Key, VerifierKeys
from pairsmith.errors import InputError
from pairsmith.packets import Wire
from pairsmith.protocols.groth16 import snarkjs
from pairsmith.protocols.groth16.files import read_lone_key, snarkjs_curve
from pairsmith.protocols.groth16.verifier import warn_if_forgeable
from pairsmith.protocols.text import read_hex
from pairsmith.reference.wires import (
    beats_to_bytes,
    bytes_to_beats,
    compress,
    decode,
    encode_point,
    wire_refusal,
)
from pairsmith.text import STANDARD_INPUT, counted, file_label, read_text

MOST_PUBLIC_INPUTS = 64
MAX_FILE_BYTES = 4 << 20
_SETUP = "the KZG setup"
T = TypeVar("T")


def load_verifier_keys(
    curve: PrimeCurve, kzg_setup: Path | None, groth16_key: Path | None
) -> tuple[VerifierKeys, dict[str, str]]:
    """The keys, and a canonical text of each that was given, under its argument's name.

    With no file, a curve with bls12-381's parameters and generators gets Ethereum's KZG setup.
    """
    if kzg_setup == groth16_key == STANDARD_INPUT:
        raise InputError("standard input can hold only one of the KZG setup and the Groth16 key")
    setup, key, texts = None, None, {}
    if kzg_setup is not None:
        setup = _load(curve, kzg_setup, _read_setup)
        texts["kzg_setup"] = _setup_text(curve, setup)
    elif default := default_kzg_setup(curve):
        setup = _read_setup(curve, default)
    if groth16_key is not None:
        key = _load(curve, groth16_key, _read_groth16_key)
        texts["groth16_key"] = json.dumps(snarkjs.key_document(snarkjs_curve(curve), key), indent=1) + "\n"
    return VerifierKeys(setup, key), texts


def _load(curve: PrimeCurve, path: Path, read: Callable[[PrimeCurve, str], T]) -> T:
    text = read_text(path, MAX_FILE_BYTES)
    try:
        return read(curve, text)
    except InputError as error:
        raise InputError(f"{file_label(path)}: {error}") from None


def _read_setup(curve: PrimeCurve, text: str) -> Beats:
    if not curve.has_compression:
        raise InputError(
            f"{curve.name} takes no KZG setup: compressed points need three spare bits in a beat"
        )
    size = curve.beat_bits // 8
    wanted = f"it must be [τ]₂ alone, compressed, which on {curve.name} is {2 * size} bytes in hex"
    try:
        content = read_hex(text, _SETUP)
    except InputError as error:
        raise InputError(f"{error}; {wanted}") from None
    if len(content) != 2 * size:
        raise InputError(f"{_SETUP} has {counted(len(content), 'byte')}; {wanted}")
    compressed = bytes_to_beats(content, size)
    _require_finite_member(curve, Wire.COMPRESSED_G2, compressed, _SETUP)
    setup = encode_point(curve, Wire.G2, decode(curve, Wire.COMPRESSED_G2, compressed))
    # A ceremony's file lists [1]₂ just before [τ]₂.
    if setup[:2] == curve.generators[2:4]:
        raise InputError(
            f"{_SETUP} is G2's generator or its negative, so anyone can forge; [τ]₂ is the next power"
        )
    return setup


def _setup_text(curve: PrimeCurve, setup: Beats) -> str:
    return beats_to_bytes(curve, compress(curve, setup)).hex() + "\n"


def _read_groth16_key(curve: PrimeCurve, text: str) -> Groth16Key:
    key = read_lone_key(curve, text)
    if (inputs := len(key.bases) - 1) > MOST_PUBLIC_INPUTS:
        raise InputError(f"the key has {inputs} public inputs, and a core takes at most {MOST_PUBLIC_INPUTS}")
    for name, beats in key.points:
        _require_finite_member(curve, Wire.G1 if len(beats) == Wire.G1.beats else Wire.G2, beats, name)
    warn_if_forgeable(key)
    return key.unnamed()


def _require_finite_member(curve: PrimeCurve, wire: Wire, beats: Beats, name: str) -> None:
    if refusal := wire_refusal(curve, wire, beats, name):
        raise InputError(refusal.reason)
    if decode(curve, wire, beats) is None:
        raise InputError(f"{name} is the point at infinity")
