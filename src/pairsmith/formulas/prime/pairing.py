"""A whole request: a Miller loop and the checks for each pair, then one final exponentiation."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from pairsmith.curves import PrimeCurve
from pairsmith.errors import unknown
from pairsmith.formulas.element import select
from pairsmith.formulas.prime import checks, fp12
from pairsmith.formulas.prime.cyclotomic import Cyclotomic
from pairsmith.formulas.prime.final import final_exponentiation
from pairsmith.formulas.prime.fp12 import Fp12
from pairsmith.formulas.prime.ladder import Ladder
from pairsmith.formulas.prime.miller import miller_loop
from pairsmith.formulas.prime.published import published_miller
from pairsmith.formulas.prime.quadratic import QuadraticTower
from pairsmith.formulas.prime.style import Style
from pairsmith.formulas.prime.tower import Pair, Tower
from pairsmith.formulas.prime.twist import Affine
from pairsmith.formulas.stage import PACKETS, POINT_CHECKS, stage
from pairsmith.formulas.task import Fold, Reply, Task
from pairsmith.status import HIGHEST_STATUS, Status

# For each level of checks, the status that each of its tests gives when it fails, lowest first.
_STATUSES = {level: range(Status.OFF_CURVE, highest + 1) for level, highest in HIGHEST_STATUS.items()}
_PRODUCT = "product of the pairs"


class State(NamedTuple):
    product: Fp12
    passed: tuple[Any, ...]
    """For each test, a flag: whether every point so far has passed it."""


def pairing_task(curve: PrimeCurve, pairing: str, checks: str, exact: bool, style: Style) -> Task:
    """The product of any number of pairings, to the power `gt_power(curve, exact)`."""
    if pairing not in curve.pairings:
        raise unknown("pairing", pairing, curve.pairings)
    if checks not in _STATUSES:
        raise unknown("checks", checks, _STATUSES)
    tower = QuadraticTower(curve, style) if style.quadratic else Tower(curve, style)
    formulas = _Pairing(tower, pairing, checks, exact)
    return Task(curve.request_beats, formulas.finish, Fold(formulas.initial, formulas.step))


@dataclass(frozen=True)
class _Pairing:
    tower: Tower
    pairing: str
    level: str
    exact: bool

    @property
    def loop(self) -> str:
        """The pairing whose Miller loop runs."""
        return self.pairing if self.tower.style.published else "optimal-ate"

    @stage(_PRODUCT, "setting it to 1")
    def initial(self, element: Any) -> State:
        return State(Fp12.one(self.tower, element), tuple(element.constant(1) for _ in _STATUSES[self.level]))

    @stage(_PRODUCT, "tests for infinity")
    def step(self, state: State, group: tuple[Any, ...]) -> State:
        tower, curve = self.tower, self.tower.curve
        p, q = Affine(*group[:2]), Affine(tower.join2(*group[2:4]), tower.join2(*group[4:]))
        # BN curves have no points but those of G1.
        ladder = Ladder(curve.b, curve.z, p) if self.level == "full" and curve.family == "bls12" else None
        if tower.style.published:
            f, t = published_miller(tower, self.pairing, p, q)
        else:
            f, t = miller_loop(tower, p, q, ladder)

        # Only zero has norm zero, so one test serves for several elements.
        p_is_infinite = tower.norm2(tower.join2(*p)).is_zero()
        q_is_infinite = tower.norm2(tower.join2(tower.norm2(q.x), tower.norm2(q.y))).is_zero()

        def both(p_passes: Any, q_passes: Any) -> Any:
            one = p.x.constant(1)
            return select(p_is_infinite, one, p_passes) * select(q_is_infinite, one, q_passes)

        passed = []
        with stage(POINT_CHECKS, "equations of the curves and subgroups"):
            if self.level != "none":
                passed.append(both(checks.on_curve(tower, p), checks.on_twist(tower, q)))
            if self.level == "full":
                in_g1 = checks.in_g1(tower, p, ladder) if ladder else p.x.constant(1)
                passed.append(both(in_g1, checks.in_g2(tower, q, t, self.loop)))

        # The loop made nonsense of a point at infinity, which 1 replaces.
        is_finite = checks.negation(p_is_infinite) * checks.negation(q_is_infinite)
        a, b, c = (part * is_finite for part in f)
        a = Pair(a.c0 + tower.join2(checks.negation(is_finite), p.x.constant(0)), a.c1)
        product = fp12.multiply(tower, state.product, Fp12(a, b, c))
        with stage(POINT_CHECKS, "verdict"):
            return State(
                product, tuple(before * now for before, now in zip(state.passed, passed, strict=True))
            )

    @stage(PACKETS, "loading a constant of Fp")
    def finish(self, state: State) -> Reply[Any]:
        value = final_exponentiation(self.tower, state.product, self.exact)
        if self.loop != self.pairing:
            value = _from_optimal_ate(value, self.pairing)
        elements = value.with_factor(1).held.reply_order(self.tower)
        if not state.passed:
            return Reply(elements)
        status = elements[0].constant(0)
        for code, passed in reversed(list(zip(_STATUSES[self.level], state.passed, strict=True))):
            status = select(passed, status, passed.constant(code))
        return Reply(elements, status)


@stage("power of the optimal ate pairing", "loading a constant of Fp")
def _from_optimal_ate(value: Cyclotomic, pairing: str) -> Cyclotomic:
    """The other pairings on a BN curve are short powers of the optimal one, so all three share its loop.

    Each pairing belongs to a polynomial h with h(p) ≡ 0 mod r, and a multiple of h gives that power. The
    optimal one has h = 6z + 2 + p − p² + p³. Modulo p⁴ − p² + 1, the ate pairing's 6z² − p is h·(2z − h/6).
    """
    return value * value.frobenius(1) if pairing == "r-ate" else value ** (2 * value.tower.curve.z)
