"""The toy curves' known KZG openings and Groth16 proofs, as the library's arguments and outcome, by label."""

from operation_cores import known_operations

from pairsmith.reference.wires import beats_to_bytes


def kzg_cases():
    curve, _, operations = known_operations("bls12-toy")
    return {
        label: ((_points(curve, [commitment]), *_scalars(curve, z, y), _points(curve, [proof])), outcome)
        for label, (commitment, z, y, proof), outcome in _outcomes(operations["kzg-verify"])
    }


def groth16_cases(name):
    curve, _, operations = known_operations(name)
    return {
        label: (
            (_points(curve, beats[:2], beats[2:6], beats[6:8]), b"".join(_scalars(curve, *beats[8:]))),
            end,
        )
        for label, beats, end in _outcomes(operations["groth16-verify"])
        if max(beats[8:]) < 1 << curve.scalar_bits
    }


def groth16_key(name):
    curve, keys, _ = known_operations(name)
    return _points(curve, *keys.groth16[:4], *keys.groth16.bases)


def _outcomes(cases):
    return [(label, beats, status.name if status else reply == (1,)) for label, beats, status, reply in cases]


def _points(curve, *points):
    """In G2, c1 comes first."""
    ordered = ([each[at] for at in (1, 0, 3, 2)] if len(each) == 4 else each for each in points)
    return b"".join(beats_to_bytes(curve, each) for each in ordered)


def _scalars(curve, *scalars):
    return [scalar.to_bytes(curve.scalar_bits // 8) for scalar in scalars]
