"""Products of pairings, and their values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from pairsmith.formulas.element import elements_of
from pairsmith.formulas.evaluate import Evaluated
from pairsmith.formulas.prime import checks, fp12
from pairsmith.formulas.prime.final import final_exponentiation
from pairsmith.formulas.prime.fixed_lines import FixedPair
from pairsmith.formulas.prime.fp12 import Fp12
from pairsmith.formulas.prime.ladder import Ladder
from pairsmith.formulas.prime.miller import PairState, finite_pair, first_step, miller_loop
from pairsmith.formulas.prime.style import Style
from pairsmith.formulas.prime.tower import Tower
from pairsmith.formulas.prime.twist import Affine, Projective
from pairsmith.formulas.stage import POINT_CHECKS, in_stage
from pairsmith.formulas.task import ListedBatch
from pairsmith.language.fields import Fp, Fp2
from pairsmith.language.groups import G1, G2
from pairsmith.language.scope import scope, tower
from pairsmith.language.values import Flag, Value, expect, pure_routine, require, select
from pairsmith.status import Status


@dataclass(frozen=True, eq=False, repr=False)
class GT(Value):
    """An element of Fp12, as a rule a pairing's value. `*` multiplies two."""

    held: Fp12

    @classmethod
    def one(cls) -> "GT":
        return cls(Fp12.one(tower(), scope().element))

    @classmethod
    def of(cls, parts: Sequence[Fp]) -> "GT":
        """From twelve, in the order of a reply."""
        return cls(Fp12.from_reply_order(tower(), [expect(Fp, part).held for part in parts]))

    def parts(self) -> tuple[Fp, ...]:
        return tuple(map(Fp, self.held.reply_order(tower())))

    def __mul__(self, other: "GT") -> "GT":
        return GT(fp12.multiply(tower(), self.held, other.held)) if isinstance(other, GT) else NotImplemented

    def conjugate(self) -> "GT":
        """The inverse of a pairing's value."""
        return GT(fp12.conjugate(self.held))

    def equals(self, other: "GT") -> Flag:
        return _comparison_in_Fp12(self, expect(GT, other))

    def is_one(self) -> Flag:
        return self.equals(GT.one())


@pure_routine
def _comparison_in_Fp12(f: GT, g: GT) -> Flag:
    """Whether f = g."""
    gaps = (Fp2(part) for a, b in zip(f.held, g.held, strict=True) for part in a - b)
    return reduce(Flag.__and__, map(Fp2.is_zero, gaps))


def pairing_product(pairs: Iterable[tuple[G1, G2]]) -> GT:
    """The product of the optimal ate pairings, to the power that `pairing` gives without `--exact`.

    The pairs share their squarings. A constant point of G2 has its lines computed beforehand, and a pair of
    two constants its whole Miller value.
    """
    constant, fixed, variable = [], [], []
    for p, q in pairs:
        if expect(G2, q).known and expect(G1, p).known:
            constant.append(FixedPair(Projective(*map(Evaluated, (*p.known, p.known[0] ** 0))), _beats(q)))
        elif q.known and tower().style.tables:
            fixed.append(FixedPair(Projective(*elements_of(p)), _beats(q)))
        else:
            variable.append(_pair_state(expect(G1, p), q))
    values = [_known_value(constant)] if constant else []
    if variable or fixed:
        values.append(_miller_value(variable, fixed))
    if not values:
        return GT.one()
    return GT(final_exponentiation(tower(), False, reduce(GT.__mul__, values).held).with_factor(1).held)


def _miller_value(variable: Sequence[PairState], fixed: Sequence[FixedPair]) -> GT:
    """The Miller value of a product of pairings, with the subgroup tests that the loop can do on its way.

    Those are each Q's, and that of a lone untested point of G1. Two points of G1 are as quick to test side
    by side, after it.
    """
    curve, first = tower().curve, variable[0] if variable else None
    untested = [point for point in scope().untested if isinstance(point, G1)]
    p = None
    if first and len(untested) == 1 and curve.family == "bls12" and _claims_test(untested[0]):
        p = _affine(select(untested[0].is_infinite(), G1.generator(), untested[0]), is_normal=True)
        first = first._replace(ladder=Ladder.at(curve.b, curve.z, p))
    f, first, others = miller_loop(tower(), first, ListedBatch(tuple(variable[1:])), fixed)
    assert isinstance(others, ListedBatch)
    with in_stage(_miller_value, POINT_CHECKS):
        for pair in (first, *others.items):
            if pair and pair.payload:
                require(_subgroup_test_in_G2(pair.q, pair.t), Status.SUBGROUP)
        if p and first and first.ladder:
            require(Flag(checks.in_g1(tower(), p, first.ladder)), Status.SUBGROUP)
    return GT(f)


def _claims_test(point: G1 | G2) -> bool:
    """Whether its subgroup test was still to come. The caller must then do it."""
    untested = scope().untested
    others = [each for each in untested if each is not point]
    was_untested, untested[:] = len(others) < len(untested), others
    return was_untested


def _beats(q: G2) -> tuple[int, ...]:
    return tuple(int(part) for coordinate in q.known for part in coordinate.to_list())


def _pair_state(p: G1, q: G2) -> PairState:
    """Its payload is whether the last T is to give Q's subgroup test, which is then nearly free."""
    points = (
        each for point in (p, q) for each in (_affine(point, point.is_normal), point.is_infinite().element)
    )
    at, finite = _stand_ins_for_infinity(*points)
    return first_step(tower(), at, finite, payload=_claims_test(q))


def _affine(point: G1 | G2, is_normal: bool) -> Affine:
    """Of a finite point."""
    x, y = point.held[:2] if is_normal else point.affine()
    return Affine(x.held, y.held)


@pure_routine
def _stand_ins_for_infinity(*points: Any) -> Any:
    """A pair of finite points whose pairing is that of P and Q, either of which may be infinity."""
    return finite_pair(tower(), *points)


@pure_routine
def _subgroup_test_in_G2(q: Affine, t: Projective) -> Flag:
    """Whether Q is in G2, from the last point T of its Miller loop.

    Source: El Housni, Guillevic and Piellard (ePrint 2022/352); Dai, Lin, Zhao and Zhou (ePrint 2022/348).
    """
    return Flag(checks.in_g2(tower(), q, t, "optimal-ate"))


def _known_value(pairs: Sequence[FixedPair]) -> GT:
    plain = Tower(tower().curve, Style())
    f, _, _ = miller_loop(plain, None, ListedBatch(), pairs)
    return GT.of([Fp.of(int(part)) for part in f.reply_order(plain)])
