"""What a core must answer to a request for one of the built-in operations."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from pairsmith.curves import PrimeCurve
from pairsmith.curves.points import Point, Weierstrass
from pairsmith.curves.verifier_keys import Groth16Key, VerifierKeys
from pairsmith.errors import InputError, unknown
from pairsmith.packets import COMPRESSED_WIRES, Packets, Part, Wire, beats_of
from pairsmith.reference import prime
from pairsmith.reference.maps import map_to_group
from pairsmith.reference.requests import groups
from pairsmith.reference.wires import decode, encode_point, packet_refusal, split

OPERATIONS = (
    *(f"{group}-{job}" for job in ("sum", "msm", "decompress", "map", "hash") for group in ("g1", "g2")),
    *("bls-verify", "bls-verify-g1", "kzg-verify", "groth16-verify"),
)
GROUP_WIRES = (Wire.G1, Wire.G2)
SIGNATURE_SIDES = {"bls-verify": 1, "bls-verify-g1": 0}
"""The group of the signature and the hash: 0 for G1, 1 for G2."""
GT_ONE = (1, *(0,) * 11)
_VERDICT = (Part("verdict", Wire.VERDICT),)


def operation_packets(curve: PrimeCurve, name: str, keys: VerifierKeys) -> Packets:
    """Refuses an operation that this curve or these keys do not allow."""
    if name not in OPERATIONS:
        raise unknown("operation", name, OPERATIONS)
    packets = _verifier_packets(name, keys) if "verify" in name else _group_packets(*side_and_job(name))
    if not curve.has_compression and any(part.wire in COMPRESSED_WIRES for part in packets.head):
        raise InputError(f"{curve.name} has no {name}: compressed points need three spare bits in a beat")
    return packets


def expected_operation(
    curve: PrimeCurve, name: str, request: Sequence[int], keys: VerifierKeys
) -> tuple[int, tuple[int, ...]]:
    """The status and the beats of the reply."""
    packets = operation_packets(curve, name, keys)
    if refusal := packet_refusal(curve, packets, request):
        return int(refusal.status), (0,) * beats_of(packets.reply)
    values = [decode(curve, part.wire, beats) for part, beats in split(packets, request)]
    if name in SIGNATURE_SIDES:
        return 0, (int(_signature_holds(curve, SIGNATURE_SIDES[name], *values)),)
    if name == "kzg-verify":
        assert keys.kzg_setup
        return 0, (int(_opening_holds(curve, decode(curve, Wire.G2, keys.kzg_setup), *values)),)
    if name == "groth16-verify":
        assert keys.groth16
        return 0, (int(_proof_holds(curve, keys.groth16, *values)),)
    return 0, encode_point(curve, packets.reply[0].wire, _point(curve, *side_and_job(name), values))


def side_and_job(name: str) -> tuple[int, str]:
    """1 and `sum` for `g2-sum`."""
    group, job = name.split("-")
    return ("g1", "g2").index(group), job


def generator(curve: PrimeCurve, side: int) -> Point:
    return prime.points(curve, curve.generators)[side]


def combination(equation: Weierstrass, points: Sequence[Point], scalars: Sequence[int]) -> Point:
    products = (equation.multiply(point, scalar) for point, scalar in zip(points, scalars, strict=True))
    return reduce(equation.add, products, None)


def hashed(curve: PrimeCurve, side: int, uniforms: Sequence[Any]) -> Point:
    """hash_to_curve, from two elements of Fp or the four coefficients of two of Fp2."""
    field, size = groups(curve)[side].field, side + 1
    elements = [field(list(map(int, uniforms[start : start + size]))) for start in (0, size)]
    return map_to_group(curve, side, elements)


def input_sum(curve: PrimeCurve, key: Groth16Key, inputs: Sequence[int]) -> Point:
    return combination(curve.equation, [decode(curve, Wire.G1, base) for base in key.bases], [1, *inputs])


def _uniforms(side: int) -> tuple[Part, ...]:
    names = (("u0", "u1"), ("u0_c0", "u0_c1", "u1_c0", "u1_c1"))[side]
    return tuple(Part(name, Wire.UNIFORM) for name in names)


def _group_packets(side: int, job: str) -> Packets:
    point, any_point = GROUP_WIRES[side], (Wire.CURVE_POINT, Wire.TWIST_POINT)[side]
    reply = (Part("point", point),)
    return {
        "sum": Packets((), (Part("point", any_point),), (Part("sum", any_point),)),
        "msm": Packets((), (Part("point", point), Part("scalar", Wire.SCALAR)), (Part("sum", point),)),
        "decompress": Packets((Part("point", COMPRESSED_WIRES[side]),), (), reply),
        "map": Packets((Part("u", (Wire.FP, Wire.FP2)[side]),), (), reply),
        "hash": Packets(_uniforms(side), (), reply),
    }[job]


def _verifier_packets(name: str, keys: VerifierKeys) -> Packets:
    if name in SIGNATURE_SIDES:
        side = SIGNATURE_SIDES[name]
        points = (Part("key", COMPRESSED_WIRES[1 - side]), Part("signature", COMPRESSED_WIRES[side]))
        return Packets(points + _uniforms(side), (), _VERDICT)
    if name == "kzg-verify":
        if keys.kzg_setup is None:
            raise InputError("kzg-verify needs a KZG setup")
        point, scalar = Wire.COMPRESSED_G1, Wire.REDUCED_SCALAR
        opening = (Part("commitment", point), Part("z", scalar), Part("y", scalar), Part("proof", point))
        return Packets(opening, (), _VERDICT)
    if keys.groth16 is None:
        raise InputError("groth16-verify needs a Groth16 key")
    inputs = (Part(f"input_{number}", Wire.REDUCED_SCALAR) for number in range(1, len(keys.groth16.bases)))
    return Packets((Part("a", Wire.G1), Part("b", Wire.G2), Part("c", Wire.G1), *inputs), (), _VERDICT)


def _point(curve: PrimeCurve, side: int, job: str, values: list[Any]) -> Point:
    equation = groups(curve)[side].equation
    if job == "msm":
        return combination(equation, values[::2], values[1::2])
    if job == "map":
        return map_to_group(curve, side, values)
    if job == "hash":
        return hashed(curve, side, values)
    # A decompression is the sum of its one point.
    return reduce(equation.add, values, None)


def _pairings(curve: PrimeCurve, *pairs: Sequence[Point]) -> tuple[int, ...]:
    beats = [encode_point(curve, Wire.G1, p) + encode_point(curve, Wire.G2, q) for p, q in pairs]
    return prime.reply(curve, beats, "optimal-ate", 1)


def _signature_holds(curve: PrimeCurve, side: int, key: Point, signature: Point, *uniforms: Any) -> bool:
    left, right = [key, hashed(curve, side, uniforms)], [generator(curve, 1 - side), signature]
    if side == 0:
        left, right = left[::-1], right[::-1]
    return key is not None and _pairings(curve, left) == _pairings(curve, right)


def _opening_holds(curve: PrimeCurve, tau: Point, commitment: Point, z: int, y: int, proof: Point) -> bool:
    g1, g2 = generator(curve, 0), generator(curve, 1)
    numerator = combination(curve.equation, [commitment, g1], [1, -y])
    divisor = combination(curve.twist_equation, [tau, g2], [1, -z])
    return _pairings(curve, (numerator, g2)) == _pairings(curve, (proof, divisor))


def _proof_holds(curve: PrimeCurve, key: Groth16Key, a: Point, b: Point, c: Point, *inputs: int) -> bool:
    alpha = decode(curve, Wire.G1, key.alpha)
    beta, gamma, delta = (decode(curve, Wire.G2, beats) for beats in (key.beta, key.gamma, key.delta))
    right = _pairings(curve, (alpha, beta), (input_sum(curve, key, inputs), gamma), (c, delta))
    return _pairings(curve, (a, b)) == right
