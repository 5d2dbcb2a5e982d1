"""The Miller loop of a product of pairings, whose pairs share one f and so its squarings.

It is software-pipelined: each routine multiplies one line into f while it computes the next.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from pairsmith.formulas.control import routine
from pairsmith.formulas.flags import either, select
from pairsmith.formulas.prime import fp12, twist
from pairsmith.formulas.prime.fixed_lines import FixedPair, fixed_lines
from pairsmith.formulas.prime.fp12 import Fp12, Line
from pairsmith.formulas.prime.ladder import Ladder, g1_doublings
from pairsmith.formulas.prime.steps import Addend, loop_steps
from pairsmith.formulas.prime.tower import Tower
from pairsmith.formulas.prime.twist import Affine, EvaluationPoint, Projective
from pairsmith.formulas.stage import MILLER_LOOP, stage
from pairsmith.formulas.task import Batch

_OWN_WORK = "multiples and images of P and Q"


class MillerState(NamedTuple):
    """T, and the Miller value f·line, or f²·line if the line is a tangent."""

    f: Fp12
    line: Line
    t: Projective


class PairState(NamedTuple):
    """One pair's part in the loop: T, and the line that is next to go into f."""

    at: EvaluationPoint
    q: Affine
    line: Line
    t: Projective
    ladder: Ladder | None
    payload: Any
    """Whatever the caller wants back."""


def finite_pair(
    tower: Tower, p: Affine, p_is_infinite: Any, q: Affine, q_is_infinite: Any
) -> tuple[EvaluationPoint, Affine]:
    """What stands for a pair in the loop. With either at infinity, lines are evaluated at (0, 1).

    There they lie in Fp4 and are not zero, so the final exponent sends them to 1.
    """
    x0, x1, y0, y1 = map(p.x.constant, tower.curve.generators[2:])
    x, y = select(either(p_is_infinite, q_is_infinite), (p.x.constant(0), p.x.constant(1)), tuple(p))
    at = EvaluationPoint(x, y, x * 3)
    return at, select(q_is_infinite, Affine(tower.join2(x0, x1), tower.join2(y0, y1)), q)


@stage(MILLER_LOOP, _OWN_WORK)
def first_step(
    tower: Tower, at: EvaluationPoint, q: Affine, ladder: Ladder | None = None, payload: Any = ()
) -> PairState:
    """A pair's first doubling and its tangent.

    For a negative scalar the loop runs on −Q, which gives the conjugate, as the definition asks.
    """
    t, line = point_step(tower, q.signed(tower.curve.z).projective(), None, at)
    return PairState(at, q, line, t, ladder, payload)


@stage(MILLER_LOOP, _OWN_WORK)
def miller_loop(
    tower: Tower, first: PairState | None, others: Batch, fixed: Sequence[FixedPair] = ()
) -> tuple[Fp12, PairState | None, Batch]:
    """The optimal ate pairings' Miller value, up to factors that the final exponent removes.

    The pairs come back with it. Without a `first` there are no `others`.
    """
    steps = loop_steps(tower.curve)
    f: Any = None
    upcoming = fixed_lines(tower, fixed, 0)
    for number, step in enumerate(steps):
        following = steps[number + 1 :][:1]
        steps_ladder = bool(number) and step is None
        # These are evaluated a step early, so that no product waits for them.
        lines, upcoming = upcoming, fixed_lines(tower, fixed, number + 1) if following else ()
        is_tangent = step is None
        if first:
            f, first = _advance(tower, is_tangent, following, steps_ladder, f, first)
            f, others = others.scan(partial(_advance, tower, False, following, steps_ladder), f)
            is_tangent = False
        for line in lines:
            f = fp12.from_line(tower, line) if f is None else multiply_by_line(tower, f, line, is_tangent)
            is_tangent = False
    return f, first, others


def _advance(
    tower: Tower,
    is_tangent: bool,
    following: Sequence[Addend | None],
    steps_ladder: bool,
    f: Fp12 | None,
    pair: PairState,
) -> tuple[Fp12, PairState]:
    """Multiply in a pair's line, and take its next step if it has one. If asked, its G1 ladder steps too."""
    at, q, line, t, ladder, _ = pair
    if not following:
        assert f is not None
        return multiply_by_line(tower, f, line, is_tangent), pair
    addend = following[0] and twist.psi(tower, q, following[0].power).signed(following[0].sign)
    if f is None:  # it is 1, so the line becomes f without a product
        t, following_line = point_step(tower, t, addend, at)
        state = MillerState(fp12.from_line(tower, line), following_line, t)
    elif not is_tangent and tower.style.is_multiplier_bound:
        t, following_line = point_step(tower, t, addend, at)
        state = MillerState(multiply_by_line(tower, f, line, False), following_line, t)
        if ladder and steps_ladder:
            ladder = ladder.before_doublings()
            ladder = ladder.after_doublings(g1_doublings(tower.curve.b, ladder.total))
    elif ladder and steps_ladder:
        ladder = ladder.before_doublings()
        state, doubled = iteration_with_ladder(
            tower, MillerState(f, line, t), is_tangent, addend, at, ladder.total
        )
        ladder = ladder.after_doublings(doubled)
    else:
        state = iteration(tower, MillerState(f, line, t), is_tangent, addend, at)
    return state.f, pair._replace(line=state.line, t=state.t, ladder=ladder)


def _step_name(addend: Affine | None) -> str:
    return "2T and its tangent" if addend is None else "T + Q and its chord"


def _product_name(is_tangent: bool) -> str:
    return "f²·l" if is_tangent else "f·l"


@routine(lambda _tower, _t, addend, _at: _step_name(addend))
def point_step(
    tower: Tower, t: Projective, addend: Affine | None, at: EvaluationPoint
) -> tuple[Projective, Line]:
    """2T and the tangent at T, or T + Q and their chord, with the line evaluated at P.

    Source: Costello, Lange and Naehrig (PKC 2010).
    """
    return twist.double(tower, t, at) if addend is None else twist.add(tower, t, addend, at)


@routine(lambda _tower, _f, _line, is_tangent: _product_name(is_tangent))
def multiply_by_line(tower: Tower, f: Fp12, line: Line, is_tangent: bool) -> Fp12:
    """f·l, or f²·l if the line l is a tangent, times a constant that the final exponent removes.

    Source: Chung and Hasan's SQR3 (ARITH 2007) for f².
    """
    return fp12.twice_times_line(tower, fp12.twice_square(tower, f) if is_tangent else f, line)


def _iteration_name(
    _tower: Tower, _state: MillerState, is_tangent: bool, addend: Affine | None, *_: Any
) -> str:
    return f"{_product_name(is_tangent)}; {_step_name(addend)}"


@routine(_iteration_name)
def iteration(
    tower: Tower, state: MillerState, is_tangent: bool, addend: Affine | None, at: EvaluationPoint
) -> MillerState:
    """Multiply the last step's line into f, and compute the next T and its line.

    Source: Costello, Lange and Naehrig (PKC 2010) for T and its line; Chung and Hasan's SQR3 (ARITH 2007) for
    f².
    """
    t, line = point_step(tower, state.t, addend, at)
    return MillerState(multiply_by_line(tower, state.f, state.line, is_tangent), line, t)


@routine(lambda *arguments: f"{_iteration_name(*arguments)}; doublings in G1")
def iteration_with_ladder(
    tower: Tower,
    state: MillerState,
    is_tangent: bool,
    addend: Affine | None,
    at: EvaluationPoint,
    point: Projective,
) -> tuple[MillerState, Projective]:
    """An iteration of the Miller loop, beside two doublings for P's subgroup test.

    Source: Costello, Lange and Naehrig (PKC 2010) for T and its line; Chung and Hasan's SQR3 (ARITH 2007) for
    f²; Renes, Costello and Batina (Eurocrypt 2016) for the doublings.
    """
    point = g1_doublings(tower.curve.b, point)
    return iteration(tower, state, is_tangent, addend, at), point
