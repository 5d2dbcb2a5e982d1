"""Groth16 claims made from known discrete logarithms, in the JSON of each program that writes them."""

import json
from typing import NamedTuple

LOGARITHMS = {"alpha": 2, "beta": 3, "gamma": 5, "delta": 7}


class Claim(NamedTuple):
    """Each point is its beats, all zero for infinity."""

    curve: str
    key: list[tuple[int, ...]]
    bases: list[tuple[int, ...]]
    proof: list[tuple[int, ...]]
    inputs: tuple[int, ...]


def claim(core, inputs=(7, 0), constant=0, **logarithms):
    """A key, a proof and public inputs that satisfy the equation. IC₀ has the logarithm `constant`."""
    alpha, beta, gamma, delta = (LOGARITHMS | logarithms).values()
    bases, order = [constant, 19, 23, 29][: len(inputs) + 1], core.curve.r
    total = sum(base * value for base, value in zip(bases, (1, *inputs), strict=True))
    b, c = 13, 11
    a = (alpha * beta + total * gamma + c * delta) * pow(b, -1, order)

    def point(side, scalar):
        return tuple(core.multiple(side, scalar % order)) if scalar else (0,) * (2 + 2 * side)

    return Claim(
        core.curve.name,
        [point(0, alpha), point(1, beta), point(1, gamma), point(1, delta)],
        [point(0, base) for base in bases],
        [point(0, a), point(1, b), point(0, c)],
        inputs,
    )


def snarkjs(claim):
    def point(beats):
        half = len(beats) // 2
        zero, one = ["0"] * half, ["1", "0"][:half]
        words = [*map(str, beats)]
        parts = [words[:half], words[half:], one] if any(beats) else [zero, one, zero]
        return parts if half == 2 else [part[0] for part in parts]

    header = {"protocol": "groth16", "curve": {"bn254": "bn128", "bls12-381": "bls12381"}[claim.curve]}
    key = _named(["vk_alpha_1", "vk_beta_2", "vk_gamma_2", "vk_delta_2"], map(point, claim.key))
    return {
        "key": header | key | {"nPublic": len(claim.inputs), "IC": [*map(point, claim.bases)]},
        "proof": header | _named(["pi_a", "pi_b", "pi_c"], map(point, claim.proof)),
        "public": [*map(str, claim.inputs)],
    }


def gnark(claim):
    def point(beats):
        words = [str(beat) if beat else 0 for beat in beats]
        if len(words) == 4:
            words = [_named(["A0", "A1"], words[:2]), _named(["A0", "A1"], words[2:])]
        return _named("XY", words)

    alpha, *others = map(point, claim.key)
    proof = _named(["Ar", "Bs", "Krs"], map(point, claim.proof))
    return {
        "key": {
            "G1": {"Alpha": alpha, "K": [*map(point, claim.bases)]},
            "G2": _named(["Beta", "Gamma", "Delta"], others),
            "CommitmentKeys": None,
            "PublicAndCommitmentCommitted": [],
        },
        "proof": proof | {"Commitments": [], "CommitmentPok": point((0, 0))},
        "public": dict(zip("ZYX", claim.inputs, strict=False)),
    }


def zokrates(claim):
    """As its backend ark writes them, with x = 0 and y = 1 for infinity."""

    def point(beats):
        infinity = (0, 1) if len(beats) == 2 else (0, 0, 1, 0)
        words = [f"0x{beat:064x}" for beat in (beats if any(beats) else infinity)]
        return words if len(words) == 2 else [words[:2], words[2:]]

    header = {"scheme": "g16", "curve": {"bn254": "bn128", "bls12-381": "bls12_381"}[claim.curve]}
    inputs = [f"0x{value:064x}" for value in claim.inputs]
    return {
        "key": header | _named(LOGARITHMS, map(point, claim.key)) | {"gamma_abc": [*map(point, claim.bases)]},
        "proof": header | {"proof": _named("abc", map(point, claim.proof)), "inputs": inputs},
        "public": inputs,
    }


def texts(files):
    return [json.dumps(document) for document in files.values()]


def _named(names, values):
    return dict(zip(names, values, strict=True))
