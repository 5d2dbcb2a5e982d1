"""The Groth16 equation, and the keys under which it proves nothing."""

import itertools

from pairsmith.curves import PrimeCurve
from pairsmith.curves.points import Point
from pairsmith.errors import InputError, notify
from pairsmith.flow.requests import SimulatedCore
from pairsmith.protocols.groth16.files import CURVES, read_files
from pairsmith.protocols.groth16.points import VerifyingKey
from pairsmith.protocols.product import NamedPoint, negated, product_is_one, require_core
from pairsmith.status import Status


def check_groth16(core: SimulatedCore, key: str, proof: str, public: str) -> bool:
    """Whether e(A, B) = e(α, β)·e(ΣxᵢICᵢ, γ)·e(C, δ), from the text of the three files."""
    curve = require_core(core, "Groth16", CURVES)
    vk, (a, b, c), inputs = read_files(curve, key, proof, public)
    _require_finite(vk)
    total = _input_sum(curve, vk.bases, inputs)
    valid = product_is_one(core, [negated(curve, a), b, c, vk.delta, vk.alpha, vk.beta, total, vk.gamma])
    warn_if_forgeable(vk)
    return valid


def _require_finite(key: VerifyingKey) -> None:
    for symbol, point in {"α": key.alpha, "β": key.beta, "γ": key.gamma, "δ": key.delta}.items():
        if not any(point.beats):
            raise InputError(f"the key's {symbol}, {point.name}, is the point at infinity, which is unsound")


def warn_if_forgeable(key: VerifyingKey) -> None:
    """If two of β, γ and δ are equal or opposite, their pairings merge, and a proof needs no witness."""
    points = {"γ": key.gamma.beats, "δ": key.delta.beats, "β": key.beta.beats}
    for (symbol, point), (other_symbol, other) in itertools.combinations(points.items(), 2):
        if point[:2] == other[:2]:
            relation = f"{symbol} = {'' if point == other else '−'}{other_symbol}"
            notify(f"the key has {relation}, which lets anyone forge a proof")
            return


def _input_sum(curve: PrimeCurve, bases: list[NamedPoint], inputs: list[int]) -> NamedPoint:
    """The core never sees the IC points, so the host checks them. A sum can hide a point outside G1."""
    equation, decode = curve.equation, curve.field.decode
    points: list[Point] = []
    for name, (x, y) in bases:
        points.append((decode(x), decode(y)) if x or y else None)
        if not equation.contains(points[-1]):
            raise InputError(Status.OFF_CURVE.text(name))
        if curve.g1_cofactor > 1 and equation.multiply(points[-1], curve.r) is not None:
            raise InputError(Status.SUBGROUP.text(name))
    total = None
    for point, scalar in zip(points, (1, *inputs), strict=True):
        total = equation.add(total, equation.multiply(point, scalar))
    return NamedPoint("the sum of the IC points", tuple(map(int, total or (0, 0))))
