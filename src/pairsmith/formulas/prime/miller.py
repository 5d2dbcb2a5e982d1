"""The Miller loop, software-pipelined: each routine multiplies one line into f while it computes the next."""

from itertools import pairwise
from typing import NamedTuple

from pairsmith.formulas.element import routine
from pairsmith.formulas.prime import fp12, twist
from pairsmith.formulas.prime.chains import sparse_digits
from pairsmith.formulas.prime.fp12 import Fp12, Line
from pairsmith.formulas.prime.ladder import DOUBLINGS_AN_ITERATION, Ladder, g1_double
from pairsmith.formulas.prime.tower import Tower
from pairsmith.formulas.prime.twist import Affine, Projective, Target
from pairsmith.formulas.stage import MILLER_LOOP, stage


class Loop(NamedTuple):
    """T, and the Miller value f·line, or f²·line if the line is a tangent."""

    f: Fp12
    line: Line
    t: Projective


@stage(MILLER_LOOP, "multiples and images of P and Q")
def miller_loop(tower: Tower, p: Affine, q: Affine, ladder: Ladder | None) -> tuple[Fp12, Projective]:
    """The optimal ate pairing's Miller value, up to factors that the final exponent removes, and the last T.

    For a negative scalar the loop runs on −Q, which gives the conjugate, as the definition asks.
    """
    z, is_bn = tower.curve.z, tower.curve.family == "bn"
    n = 6 * z + 2 if is_bn else z
    # What each step adds to T; None is a doubling.
    steps: list[Affine | None] = []
    for digit in reversed(sparse_digits(n)[:-1]):
        steps += [None, q.signed(digit)] if digit else [None]
    if is_bn:
        steps += [twist.psi(tower, q, 1), twist.psi(tower, q, 2).signed(-1)]

    at = Target(p.x, p.y, p.x * 3)
    # f is 1 at first, so the first line becomes f without a product.
    t, first_line = point_step(tower, q.signed(n).projective(), None, at)
    t, line = point_step(tower, t, steps[1], at)
    loop = Loop(fp12.from_line(tower, first_line), line, t)
    for previous, addend in pairwise(steps[1:]):
        if ladder and previous is None:
            loop, doubled = iteration_with_ladder(tower, loop, addend, at, ladder.lend())
            ladder.take_back(doubled)
        else:
            loop = iteration(tower, loop, previous is None, addend, at)
    return absorb(tower, loop.f, loop.line, steps[-1] is None), loop.t


def _step_name(addend: Affine | None) -> str:
    return "2T and its tangent" if addend is None else "T + Q and its chord"


def _product_name(is_tangent: bool) -> str:
    return "f²·l" if is_tangent else "f·l"


@routine(lambda _tower, _t, addend, _at: _step_name(addend))
def point_step(tower: Tower, t: Projective, addend: Affine | None, at: Target) -> tuple[Projective, Line]:
    return twist.double(tower, t, at) if addend is None else twist.add(tower, t, addend, at)


@routine(lambda _tower, _f, _line, is_tangent: _product_name(is_tangent))
def absorb(tower: Tower, f: Fp12, line: Line, is_tangent: bool) -> Fp12:
    return fp12.twice_times_line(tower, fp12.twice_square(tower, f) if is_tangent else f, line)


@routine(lambda _tower, _loop, is_tangent, addend, _at: f"{_product_name(is_tangent)}; {_step_name(addend)}")
def iteration(tower: Tower, loop: Loop, is_tangent: bool, addend: Affine | None, at: Target) -> Loop:
    t, line = point_step(tower, loop.t, addend, at)
    return Loop(absorb(tower, loop.f, loop.line, is_tangent), line, t)


@routine(lambda _tower, _loop, addend, *_: f"{_product_name(True)}; {_step_name(addend)}; doublings in G1")
def iteration_with_ladder(
    tower: Tower, loop: Loop, addend: Affine | None, at: Target, point: Projective
) -> tuple[Loop, Projective]:
    for _ in range(DOUBLINGS_AN_ITERATION):
        point = g1_double(tower.curve.b, point)
    return iteration(tower, loop, True, addend, at), point
