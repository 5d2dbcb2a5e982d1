"""The JSON of ZoKrates' scheme g16: affine points, with Fp2 as [c0, c1]."""

from pydantic import Field

from pairsmith.curves import PrimeCurve
from pairsmith.documents import Document, has_key, validate
from pairsmith.protocols.asking import NamedPoint
from pairsmith.protocols.groth16.points import Proof, VerifyingKey, infinity
from pairsmith.protocols.text import Integer

_G1 = tuple[Integer, Integer]
_G2 = tuple[_G1, _G1]


class _Key(Document):
    alpha: _G1
    beta: _G2
    gamma: _G2
    delta: _G2
    gamma_abc: list[_G1] = Field(min_length=1, fail_fast=True)


class _Proof(Document):
    a: _G1
    b: _G2
    c: _G1


def is_key(document: object) -> bool:
    return has_key(document, "gamma_abc")


def is_proof(document: object) -> bool:
    return all(has_key(document, name) for name in _Proof.model_fields)


def read_key(curve: PrimeCurve, document: object) -> VerifyingKey:
    key = validate(_Key, document, "the key")
    return VerifyingKey(
        _g1(curve, "alpha", key.alpha),
        _g2(curve, "beta", key.beta),
        _g2(curve, "gamma", key.gamma),
        _g2(curve, "delta", key.delta),
        [_g1(curve, f"gamma_abc[{index}]", base) for index, base in enumerate(key.gamma_abc)],
    )


def read_proof(curve: PrimeCurve, document: object) -> Proof:
    proof = validate(_Proof, document, "the proof")
    return Proof(
        _g1(curve, "proof.a", proof.a), _g2(curve, "proof.b", proof.b), _g1(curve, "proof.c", proof.c)
    )


def _g1(curve: PrimeCurve, name: str, point: _G1) -> NamedPoint:
    return _point(name, point, infinities=[(0, 1), (_infinity_flag(curve), 0)])


def _g2(curve: PrimeCurve, name: str, point: _G2) -> NamedPoint:
    return _point(name, (*point[0], *point[1]), infinities=[(0, 0, 1, 0), (0, _infinity_flag(curve), 0, 0)])


def _point(name: str, beats: tuple[int, ...], infinities: list[tuple[int, ...]]) -> NamedPoint:
    """For infinity, the backend ark writes x = 0 and y = 1, and bellman leaves its flag in x."""
    return infinity(name, beats) if beats in infinities else NamedPoint(name, beats)


def _infinity_flag(curve: PrimeCurve) -> int:
    """The second bit of an element's first byte."""
    return 0x40 << 8 * (curve.element_bits // 8)
