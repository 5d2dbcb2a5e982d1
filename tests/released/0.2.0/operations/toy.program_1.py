"""A user's program, for `--program`."""

from typing import NamedTuple

from pairsmith.language import Flag, Fp, Repeated, Status, operation, require


class Evaluation(NamedTuple):
    default: Fp
    is_root: Flag


@operation(examples=lambda curve, rng: [(2, 1, curve.p - 2)])
def horner(x: Fp, coefficient: Repeated[Fp]) -> Evaluation:
    """A polynomial at x, /* highest */ coefficient | first."""
    value = coefficient.fold(lambda total, each: total * x + each, Fp.of(0))
    return Evaluation(value, value.is_zero())


@operation(examples=lambda curve, rng: [(9, 3)])
def is_square_of(square: Fp, root: Fp) -> Flag:
    """Whether a root, which may not be zero, is right."""
    require(~root.is_zero(), Status.OFF_CURVE)
    return (root * root - square).is_zero()
