"""What each step of the optimal ate pairing's loop does to T."""

from functools import cache
from typing import NamedTuple

from pairsmith.curves import PrimeCurve
from pairsmith.formulas.prime.chains import sparse_digits


class Addend(NamedTuple):
    """±ψ^power(Q)."""

    sign: int
    power: int = 0


@cache
def loop_steps(curve: PrimeCurve) -> tuple[Addend | None, ...]:
    """None is a doubling. T starts as Q with the sign of z."""
    is_bn = curve.family == "bn"
    steps: list[Addend | None] = []
    for digit in reversed(sparse_digits(6 * curve.z + 2 if is_bn else curve.z)[:-1]):
        steps += [None, Addend(digit)] if digit else [None]
    return (*steps, Addend(1, 1), Addend(-1, 2)) if is_bn else tuple(steps)
