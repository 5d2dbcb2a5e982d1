"""The JSON that Go writes for gnark's types: affine points, with Fp2 as A0 + A1·u and infinity all zero."""

from typing import Any

from pydantic import Field

from pairsmith.curves import PrimeCurve
from pairsmith.documents import Document, has_key, validate
from pairsmith.errors import InputError
from pairsmith.protocols.asking import NamedPoint
from pairsmith.protocols.groth16.points import Proof, VerifyingKey
from pairsmith.protocols.text import Integer

_LEAST_SIGNED = -65535
_HAS_COMMITMENTS = "has gnark's commitments, an extension of Groth16 that pairsmith does not check"


class _G1(Document):
    X: Integer
    Y: Integer

    def coordinates(self) -> tuple[int, ...]:
        return self.X, self.Y


class _Fp2(Document):
    A0: Integer
    A1: Integer


class _G2(Document):
    X: _Fp2
    Y: _Fp2

    def coordinates(self) -> tuple[int, ...]:
        return self.X.A0, self.X.A1, self.Y.A0, self.Y.A1


class _KeyInG1(Document):
    Alpha: _G1
    K: list[_G1] = Field(min_length=1, fail_fast=True)


class _KeyInG2(Document):
    Beta: _G2
    Gamma: _G2
    Delta: _G2


class _Key(Document):
    G1: _KeyInG1
    G2: _KeyInG2
    CommitmentKeys: list[Any] | None = None
    PublicAndCommitmentCommitted: list[Any] | None = None


class _Proof(Document):
    Ar: _G1
    Bs: _G2
    Krs: _G1
    Commitments: list[Any] | None = None
    CommitmentPok: _G1 | None = None


def is_key(document: object) -> bool:
    # A witness may have a variable called G1, too.
    return (
        isinstance(document, dict)
        and has_key(document, "G1")
        and any(has_key(group, "Alpha", "Gamma") for group in document.values())
    )


def is_proof(document: object) -> bool:
    return has_key(document, "Krs") or (has_key(document, "Ar") and has_key(document, "Bs"))


def read_key(curve: PrimeCurve, document: object) -> VerifyingKey:
    key = validate(_Key, document, "the key")
    if key.CommitmentKeys or key.PublicAndCommitmentCommitted:
        raise InputError(f"the key {_HAS_COMMITMENTS}")
    return VerifyingKey(
        _point(curve, "G1.Alpha", key.G1.Alpha),
        _point(curve, "G2.Beta", key.G2.Beta),
        _point(curve, "G2.Gamma", key.G2.Gamma),
        _point(curve, "G2.Delta", key.G2.Delta),
        [_point(curve, f"G1.K[{index}]", base) for index, base in enumerate(key.G1.K)],
    )


def read_proof(curve: PrimeCurve, document: object) -> Proof:
    proof = validate(_Proof, document, "the proof")
    if proof.Commitments or (proof.CommitmentPok and any(proof.CommitmentPok.coordinates())):
        raise InputError(f"the proof {_HAS_COMMITMENTS}")
    return Proof(
        _point(curve, "Ar", proof.Ar), _point(curve, "Bs", proof.Bs), _point(curve, "Krs", proof.Krs)
    )


def witness_values(witness: object) -> list[object]:
    """The variables of a public witness, in the file's order. Secret ones are left out or null."""
    values: list[object] = []

    def collect(node: object) -> None:
        if isinstance(node, dict | list):
            for child in node.values() if isinstance(node, dict) else node:
                collect(child)
        elif node is not None:
            values.append(node)

    collect(witness)
    return values


def unsigned(element: int, modulus: int) -> int:
    """gnark prints the last few elements of a field as negative numbers."""
    return element + modulus if _LEAST_SIGNED <= element < 0 else element


def _point(curve: PrimeCurve, name: str, point: _G1 | _G2) -> NamedPoint:
    modulus = curve.p
    return NamedPoint(name, tuple(unsigned(coordinate, modulus) for coordinate in point.coordinates()))
