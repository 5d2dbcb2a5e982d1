"""`pairing`: a Miller loop and the checks for each batch of pairs, then one final exponentiation."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from pairsmith.curves import PrimeCurve
from pairsmith.errors import unknown
from pairsmith.formulas.flags import both, is_below, select, status_of
from pairsmith.formulas.prime import checks, fp12
from pairsmith.formulas.prime.cyclotomic import Cyclotomic
from pairsmith.formulas.prime.final import final_exponentiation
from pairsmith.formulas.prime.fp12 import Fp12
from pairsmith.formulas.prime.ladder import Ladder
from pairsmith.formulas.prime.miller import PairState, finite_pair, first_step, miller_loop
from pairsmith.formulas.prime.published import published_miller
from pairsmith.formulas.prime.quadratic import tower_of
from pairsmith.formulas.prime.style import Style
from pairsmith.formulas.prime.tower import Tower
from pairsmith.formulas.prime.twist import Affine, EvaluationPoint, Projective
from pairsmith.formulas.stage import PACKETS, POINT_CHECKS, in_stage, stage
from pairsmith.formulas.task import Batch, Beats, ListedBatch, Reply, Request, Task, imported
from pairsmith.status import HIGHEST_STATUS, Status

_PRODUCT = "product of the pairs"
Passed = tuple[Any, ...]
"""For each status that the program can give, a flag: whether every pair so far has passed its test."""


class _ProductState(NamedTuple):
    product: Fp12
    passed: Passed


class _PointPair(NamedTuple):
    at: EvaluationPoint
    q: Affine
    p: Affine | None
    """Where it needs a subgroup test. The generator stands for infinity."""


def pairing_task(curve: PrimeCurve, pairing: str, checks: str, exact: bool, style: Style) -> Task:
    """The product of any number of pairings, to the power `gt_power(curve, exact)`."""
    if pairing not in curve.pairings:
        raise unknown("pairing", pairing, curve.pairings)
    if checks not in HIGHEST_STATUS:
        raise unknown("checks", checks, HIGHEST_STATUS)
    least = Status.NONCANONICAL if style.tests_beats else Status.OFF_CURVE
    statuses = tuple(map(Status, range(least, HIGHEST_STATUS[checks] + 1)))
    return Task(0, curve.request_beats, _Pairing(tower_of(curve, style), pairing, statuses, exact).reply)


@dataclass(frozen=True)
class _Pairing:
    tower: Tower
    pairing: str
    statuses: tuple[Status, ...]
    exact: bool

    @property
    def loop(self) -> str:
        """The pairing whose Miller loop runs."""
        return self.pairing if self.tower.style.published else "optimal-ate"

    def reply(self, request: Request) -> Reply[Any]:
        """The product of the Miller values of all the pairs, raised to the final exponent, and the status."""
        with in_stage(self.reply, _PRODUCT, "setting it to 1"):
            one = request.element.constant(1)
            state = _ProductState(Fp12.one(self.tower, one), (one,) * len(self.statuses))
            state = request.fold(partial(self._batch, request), state)
        with in_stage(self.reply, PACKETS, "loading a constant of Fp"):
            value = final_exponentiation(self.tower, self.exact, state.product)
            if self.loop != self.pairing:
                value = _from_optimal_ate(value, self.pairing)
            status = status_of(dict(zip(self.statuses, state.passed, strict=True))) if self.statuses else None
            return Reply(value.with_factor(1).held.reply_order(self.tower), status).exported()

    @stage(_PRODUCT, "tests for infinity")
    def _batch(self, request: Request, state: _ProductState, beats: Beats) -> _ProductState:
        """Test the pairs of one batch, and multiply their Miller value into the product."""
        tower, others = self.tower, ListedBatch()
        if tower.style.published:
            passed, (at, q, p) = self._pair(state.passed, beats)
            f, t = published_miller(tower, self.pairing, at, q)
            passed = self._in_groups(passed, p, self._ladder(p), q, t)
        else:
            passed, first = self._pair_state(state.passed, beats)
            further: Batch = others
            if tower.style.batch > 1:
                passed, further = request.gather(self._pair_state, passed, tower.style.batch - 1)
            f, last, further = miller_loop(tower, first, further)
            assert last
            if Status.SUBGROUP in self.statuses:
                passed, _ = further.scan(self._ended, self._ended(passed, last)[0])
        return _ProductState(fp12.multiply(tower, state.product, f), passed)

    def _noted(self, passed: Passed, status: Status, flag: Any) -> Passed:
        pairs = zip(self.statuses, passed, strict=True)
        return tuple(both(before, flag) if each is status else before for each, before in pairs)

    def _pair(self, passed: Passed, beats: Beats) -> tuple[Passed, _PointPair]:
        """Import a pair, test its beats and its equations, and put finite points in place of infinity."""
        tower, curve, group = self.tower, self.tower.curve, imported(beats)
        if Status.NONCANONICAL in self.statuses:
            passed = self._noted(
                passed, Status.NONCANONICAL, both(*(is_below(beat, curve.p) for beat in beats))
            )
        p, q = Affine(*group[:2]), Affine(tower.join2(*group[2:4]), tower.join2(*group[4:]))
        p_is_infinite = tower.is_zero2(tower.join2(*p))
        q_is_infinite = tower.is_zero2(tower.join2(tower.norm2(q.x), tower.norm2(q.y)))
        at, q = finite_pair(tower, p, p_is_infinite, q, q_is_infinite)
        if Status.OFF_CURVE in self.statuses:
            with in_stage(self._pair, POINT_CHECKS, "equations of the curves and subgroups"):
                p = select(p_is_infinite, Affine(*map(p.x.constant, curve.generators[:2])), p)
                flag = both(checks.on_curve(tower, p), checks.on_twist(tower, q))
                passed = self._noted(passed, Status.OFF_CURVE, flag)
        # BN curves have no points but those of G1.
        return passed, _PointPair(
            at, q, p if Status.SUBGROUP in self.statuses and curve.family == "bls12" else None
        )

    def _ladder(self, p: Affine | None) -> Ladder | None:
        return Ladder.at(self.tower.curve.b, self.tower.curve.z, p) if p else None

    def _pair_state(self, passed: Passed, beats: Beats) -> tuple[Passed, PairState]:
        passed, (at, q, p) = self._pair(passed, beats)
        return passed, first_step(self.tower, at, q, self._ladder(p), p)

    def _ended(self, passed: Passed, pair: PairState) -> tuple[Passed, tuple[()]]:
        return self._in_groups(passed, pair.payload, pair.ladder, pair.q, pair.t), ()

    @stage(POINT_CHECKS, "equations of the curves and subgroups")
    def _in_groups(
        self, passed: Passed, p: Affine | None, ladder: Ladder | None, q: Affine, t: Projective
    ) -> Passed:
        """Whether P is in G1 and Q in G2, from the multiples that the Miller loop has left.

        Source: Scott (ePrint 2021/1130); El Housni, Guillevic and Piellard (ePrint 2022/352); Dai, Lin, Zhao
        and Zhou (ePrint 2022/348).
        """
        if Status.SUBGROUP not in self.statuses:
            return passed
        flags = [checks.in_g1(self.tower, p, ladder)] if p and ladder else []
        return self._noted(passed, Status.SUBGROUP, both(*flags, checks.in_g2(self.tower, q, t, self.loop)))


@stage("power of the optimal ate pairing", "loading a constant of Fp")
def _from_optimal_ate(value: Cyclotomic, pairing: str) -> Cyclotomic:
    """The ate or R-ate pairing on a BN curve, as a short power of the optimal one, whose loop it shares.

    Each pairing belongs to a polynomial h with h(p) ≡ 0 mod r, and a multiple of h gives that power. The
    optimal one has h = 6z + 2 + p − p² + p³. Modulo p⁴ − p² + 1, the ate pairing's 6z² − p is h·(2z − h/6).
    """
    return value * value.frobenius(1) if pairing == "r-ate" else value ** (2 * value.tower.curve.z)
