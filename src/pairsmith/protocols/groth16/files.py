"""Tell the three files of a Groth16 check apart, and hand each to the reader of its format."""

import contextlib
from typing import NamedTuple, Protocol

from pairsmith.curves import PrimeCurve, load_curve
from pairsmith.documents import Document, parse_json, validate
from pairsmith.errors import InputError, notify, unknown
from pairsmith.protocols.asking import NamedPoint, require_canonical
from pairsmith.protocols.groth16 import gnark, snarkjs, zokrates
from pairsmith.protocols.groth16.inputs import INPUTS, bundled_inputs, has_inputs, read_inputs
from pairsmith.protocols.groth16.points import Proof, VerifyingKey

CURVES = ("bn254", "bls12-381")
_CURVE_NAMES = {"bn128": "bn254", "bn254": "bn254", "altbn128": "bn254", "bls12381": "bls12-381"}
_SNARKJS_NAMES = {"bn254": "bn128", "bls12-381": "bls12381"}
_KEY, _PROOF = "the key", "the proof"
_PLACES = _KEY, _PROOF, INPUTS
_ORDER = "the order is KEY PROOF PUBLIC"


class _Format(Protocol):
    def is_key(self, document: object) -> bool: ...
    def is_proof(self, document: object) -> bool: ...
    def read_key(self, curve: PrimeCurve, document: object) -> VerifyingKey: ...
    def read_proof(self, curve: PrimeCurve, document: object) -> Proof: ...


_FORMATS: tuple[_Format, ...] = (snarkjs, gnark, zokrates)


class _Header(Document):
    protocol: str = "groth16"
    scheme: str = "g16"
    curve: str | None = None


class Claim(NamedTuple):
    key: VerifyingKey
    proof: Proof
    inputs: list[int]


def read_files(curve: PrimeCurve, key_text: str, proof_text: str, inputs_text: str) -> Claim:
    """Every number of the claim is canonical, and it has one input for each IC point after the first."""
    key_file, proof_file, inputs_file = map(_parse, (key_text, proof_text, inputs_text), _PLACES)
    if _is_bundle(inputs_file) and _content(proof_file) == _PROOF:
        inputs_file = bundled_inputs(inputs_file)
    _check_places(key_file, proof_file, inputs_file)
    key, proof = _read_key(curve, key_file), _read_proof(curve, proof_file)
    from_gnark = gnark.is_key(key_file) or gnark.is_proof(_bare_proof(proof_file))
    inputs = read_inputs(inputs_file, len(key.bases) - 1, curve.r, from_gnark)
    if _is_bundle(proof_file):
        own_inputs = None
        with contextlib.suppress(InputError):
            own_inputs = read_inputs(bundled_inputs(proof_file), len(inputs), curve.r, from_gnark)
        if own_inputs != inputs:
            notify("the proof's file holds other inputs; the verdict is on PUBLIC's")
    return Claim(key, proof, inputs)


def read_lone_key(curve: PrimeCurve, text: str) -> VerifyingKey:
    """A key with canonical coordinates, for any prime curve."""
    document = _parse(text, _KEY)
    if _content(document) == _PROOF:
        raise InputError("the file given as the key holds a proof")
    return _read_key(curve, document)


def snarkjs_curve(curve: PrimeCurve) -> str:
    """What a key calls this curve."""
    return _SNARKJS_NAMES.get(_preset_of(curve) or "", curve.name)


def _preset_of(curve: PrimeCurve) -> str | None:
    """The one of CURVES that has this curve's parameters, whatever it is called."""
    presets = (preset for preset in map(load_curve, CURVES) if isinstance(preset, PrimeCurve))
    return next((preset.name for preset in presets if preset.parameters == curve.parameters), None)


def _spelling(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _parse(text: str, what: str) -> object:
    # rapidsnark before 0.0.8 writes its whole buffer.
    return parse_json(text.rstrip("\0 \t\r\n"), what)


def _bare_proof(document: object) -> object:
    """The object with a proof's three points, be it the document or its `proof`, or None."""
    if snarkjs.is_proof(document) or gnark.is_proof(document):
        return document
    # ZoKrates' a, b and c count only in there: a gnark witness may well have those variables.
    for name, member in document.items() if isinstance(document, dict) else ():
        if name.casefold() == "proof" and any(form.is_proof(member) for form in _FORMATS):
            return member
    return None


def _is_bundle(document: object) -> bool:
    return _content(document) == _PROOF and has_inputs(document)


def _content(document: object) -> str:
    """Which of the three a file is. Public inputs have no mark of their own."""
    if any(form.is_key(document) for form in _FORMATS):
        return _KEY
    return INPUTS if _bare_proof(document) is None else _PROOF


def _check_places(*files: object) -> None:
    held = dict(zip(_PLACES, map(_content, files), strict=True))
    misplaced = {place: content for place, content in held.items() if content != place}
    for place, content in misplaced.items():
        if misplaced.get(content) == place:
            raise InputError(f"{place} and {content} are swapped; {_ORDER}")
    for place, content in misplaced.items():
        if content != INPUTS:
            raise InputError(f"the file given as {place} holds {content}; {_ORDER}")


def _check_header(curve: PrimeCurve, document: object, what: str) -> None:
    header = validate(_Header, document, what)
    for kind, name in (("protocol", header.protocol), ("scheme", header.scheme)):
        if name.strip().lower() not in ("groth16", "g16"):
            raise InputError(f"{what} is for the {kind} {name[:40]!r}, not groth16")
    if header.curve is None or (name := _spelling(header.curve)) == _spelling(curve.name):
        return
    preset = _preset_of(curve)
    if name in _CURVE_NAMES:
        if _CURVE_NAMES[name] != preset:
            raise InputError(f"{what} is for {_CURVE_NAMES[name]}, but the core is for {curve.name}")
    elif preset:
        raise unknown(f"curve in {what}", header.curve, _CURVE_NAMES)
    else:
        raise InputError(f"{what} is for the curve {header.curve[:64]!r}, but the core is for {curve.name}")


def _check_curve(curve: PrimeCurve, point: NamedPoint, what: str) -> None:
    """gnark and rapidsnark name no curve, but a point of G1 shows it."""
    x, y = point.beats
    if (x**3 + curve.b - y**2) % curve.p == 0 and max(x, y) < curve.p:
        return
    for other in map(load_curve, CURVES):
        assert isinstance(other, PrimeCurve)
        if other.parameters != curve.parameters and (x**3 + other.b - y**2) % other.p == 0:
            raise InputError(f"{what} is for {other.name}, but the core is for {curve.name}")


def _read_key(curve: PrimeCurve, document: object) -> VerifyingKey:
    _check_header(curve, document, _KEY)
    form = next((form for form in _FORMATS if form.is_key(document)), None)
    if form is None:
        raise InputError("the key has no vk_alpha_1 (snarkjs), G1.Alpha (gnark) or gamma_abc (ZoKrates)")
    key = form.read_key(curve, document)
    _check_curve(curve, key.alpha, _KEY)
    for point in key.points:
        require_canonical(curve, point)
    return key


def _read_proof(curve: PrimeCurve, document: object) -> Proof:
    _check_header(curve, document, _PROOF)
    points = _bare_proof(document)
    if points is None:
        raise InputError("the proof has no pi_a (snarkjs), Ar (gnark) or proof with a, b and c (ZoKrates)")
    _check_header(curve, points, _PROOF)
    proof = next(form for form in _FORMATS if form.is_proof(points)).read_proof(curve, points)
    _check_curve(curve, proof.a, _PROOF)
    return Proof(*(require_canonical(curve, point) for point in proof))
