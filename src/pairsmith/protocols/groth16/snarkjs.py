"""The JSON of snarkjs and rapidsnark: Jacobian points, with Fp2 as [c0, c1]."""

from typing import Any

from pydantic import Field

from pairsmith.curves import PrimeCurve
from pairsmith.curves.verifier_keys import Beats, Groth16Key
from pairsmith.documents import Document, has_key, validate
from pairsmith.errors import InputError
from pairsmith.protocols.asking import NamedPoint
from pairsmith.protocols.groth16.points import Proof, VerifyingKey, infinity
from pairsmith.protocols.text import Integer
from pairsmith.status import Status

_G1 = tuple[Integer, Integer, Integer]
_G2 = tuple[tuple[Integer, Integer], tuple[Integer, Integer], tuple[Integer, Integer]]


class _Key(Document):
    vk_alpha_1: _G1
    vk_beta_2: _G2
    vk_gamma_2: _G2
    vk_delta_2: _G2
    IC: list[_G1] = Field(min_length=1, fail_fast=True)
    nPublic: Integer | None = None


class _Proof(Document):
    pi_a: _G1
    pi_b: _G2
    pi_c: _G1


def is_key(document: object) -> bool:
    return has_key(document, "vk_alpha_1", "vk_gamma_2")


def is_proof(document: object) -> bool:
    return has_key(document, "pi_a", "pi_b")


def read_key(curve: PrimeCurve, document: object) -> VerifyingKey:
    key = validate(_Key, document, "the key")
    if key.nPublic not in (None, len(key.IC) - 1):
        raise InputError(f"the key's nPublic disagrees with its {len(key.IC)} IC points")
    return VerifyingKey(
        _affine("vk_alpha_1", key.vk_alpha_1),
        _affine("vk_beta_2", key.vk_beta_2),
        _affine("vk_gamma_2", key.vk_gamma_2),
        _affine("vk_delta_2", key.vk_delta_2),
        [_affine(f"IC[{index}]", base) for index, base in enumerate(key.IC)],
    )


def read_proof(curve: PrimeCurve, document: object) -> Proof:
    proof = validate(_Proof, document, "the proof")
    return Proof(*(_affine(name, point) for name, point in proof))


def key_document(curve_name: str, key: Groth16Key) -> dict[str, Any]:
    """A key of finite points, as snarkjs writes it, less the pairing of α and β."""
    return {
        "protocol": "groth16",
        "curve": curve_name,
        "nPublic": len(key.bases) - 1,
        "vk_alpha_1": _jacobian(key.alpha),
        "vk_beta_2": _jacobian(key.beta),
        "vk_gamma_2": _jacobian(key.gamma),
        "vk_delta_2": _jacobian(key.delta),
        "IC": list(map(_jacobian, key.bases)),
    }


def _jacobian(beats: Beats) -> list[Any]:
    words = list(map(str, beats))
    return [*words, "1"] if len(words) == 2 else [words[:2], words[2:], ["1", "0"]]


def _affine(name: str, jacobian: tuple[Any, Any, Any]) -> NamedPoint:
    x, y, z = (part if isinstance(part, tuple) else (part,) for part in jacobian)
    beats = (*x, *y)
    if not any(z):
        return infinity(name, beats)
    if z not in ((1,), (1, 0)):
        raise InputError(f"{name} must have z = 1, or z = 0 for infinity")
    if not any(beats):
        # The core would take these coordinates for infinity.
        raise InputError(Status.OFF_CURVE.text(name))
    return NamedPoint(name, beats)
