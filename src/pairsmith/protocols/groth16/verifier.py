"""The Groth16 equation, and the keys under which it proves nothing."""

import itertools
from collections.abc import Sequence

from pairsmith.curves import PrimeCurve
from pairsmith.curves.points import Point
from pairsmith.errors import InputError, notify
from pairsmith.flow.requests import SimulatedCore
from pairsmith.protocols.asking import (
    AnsweringCore,
    NamedPoint,
    ask,
    holds,
    negated,
    prime_curve,
    product_is_one,
    with_c1_first,
)
from pairsmith.protocols.groth16.files import Claim, read_files
from pairsmith.protocols.groth16.points import VerifyingKey
from pairsmith.protocols.library import decide
from pairsmith.protocols.suitability import has_operation, require_full_checks
from pairsmith.reference.wires import beats_to_bytes
from pairsmith.status import Status

_OWN_KEY, _MULTIPLES = "groth16-verify", "g1-msm"
_SUM = "the sum of the IC points"


def check_groth16(core: SimulatedCore, key: str, proof: str, public: str) -> bool:
    """Whether e(A, B) = e(α, β)·e(ΣxᵢICᵢ, γ)·e(C, δ), from the text of the three files."""
    if not isinstance(curve := core.curve, PrimeCurve):
        raise InputError(f"Groth16 needs a core for a BN or BLS12 curve, not for {curve.name}")
    claim = read_files(curve, key, proof, public)
    _require_finite(claim.key)
    inputs = b"".join(number.to_bytes(curve.scalar_bits // 8) for number in claim.inputs)
    arguments = [_serialised(curve, claim.proof), inputs]
    has_own_key = has_operation(core, _OWN_KEY)
    if has_own_key and core.manifest.load_keys().groth16 == claim.key.unnamed():
        valid = decide(core, "groth16_verify", arguments, lambda each: _holds_for_own_key(each, claim))
    else:
        require_full_checks(core, "Groth16 with another key than the core's" if has_own_key else "Groth16")
        arguments.insert(0, _serialised(curve, claim.key.points))
        valid = decide(core, "groth16_verify_with_key", arguments, lambda each: _holds(each, claim))
    warn_if_forgeable(claim.key)
    return valid


def _serialised(curve: PrimeCurve, points: Sequence[NamedPoint]) -> bytes:
    return b"".join(beats_to_bytes(curve, with_c1_first(point.beats)) for point in points)


def _holds_for_own_key(core: AnsweringCore, claim: Claim) -> bool:
    return holds(core, _OWN_KEY, [*claim.proof, *(("a public input", (number,)) for number in claim.inputs)])


def _holds(core: AnsweringCore, claim: Claim) -> bool:
    curve, (key, (a, b, c), inputs) = prime_curve(core), claim
    if has_operation(core, _MULTIPLES):
        terms = zip(key.bases, (("a public input", (number,)) for number in (1, *inputs)), strict=True)
        total = NamedPoint(_SUM, ask(core, _MULTIPLES, [value for term in terms for value in term]))
    else:
        total = _sum_on_host(curve, key.bases, inputs)
    return product_is_one(core, [negated(curve, a), b, c, key.delta, key.alpha, key.beta, total, key.gamma])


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


def _sum_on_host(curve: PrimeCurve, bases: list[NamedPoint], inputs: list[int]) -> NamedPoint:
    """This core never sees the IC points, so the host checks them. A sum can hide a point outside G1."""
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
    return NamedPoint(_SUM, tuple(map(int, total or (0, 0))))
