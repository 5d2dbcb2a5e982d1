"""[z²]P on the base curve, for the G1 test of BLS12, in steps that the Miller loop takes beside its own."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from pairsmith.formulas.control import routine
from pairsmith.formulas.element import Compound
from pairsmith.formulas.prime import complete
from pairsmith.formulas.prime.chains import sparse_digits
from pairsmith.formulas.prime.twist import Affine, Projective
from pairsmith.formulas.stage import POINT_CHECKS, stage

DOUBLINGS_AN_ITERATION = 2


class _LadderStep(Enum):
    DOUBLE = auto()
    ADD = auto()
    SUBTRACT = auto()
    NEXT_PASS = auto()
    """The total becomes the base."""


_STEPS_OF_A_DIGIT = {
    0: (_LadderStep.DOUBLE,),
    1: (_LadderStep.DOUBLE, _LadderStep.ADD),
    -1: (_LadderStep.DOUBLE, _LadderStep.SUBTRACT),
}
_DOUBLINGS = (_LadderStep.DOUBLE,) * DOUBLINGS_AN_ITERATION


g1_double = routine("doubling in G1")(complete.double)
g1_add = routine("addition in G1")(complete.add)


@routine("doublings in G1")
def g1_doublings(b: int, point: Projective) -> Projective:
    """4T on the base curve, by two doublings.

    Source: Renes, Costello and Batina (Eurocrypt 2016).
    """
    for _ in range(DOUBLINGS_AN_ITERATION):
        point = complete.double(b, point)
    return point


@dataclass(frozen=True)
class Ladder(Compound):
    """Two passes of double-and-add over |z|. The caller does the doublings that come two in a row."""

    b: int
    steps: tuple[_LadderStep, ...]
    """Those still to take."""
    base: Projective
    total: Projective

    @classmethod
    def at(cls, b: int, z: int, point: Affine) -> "Ladder":
        steps = [step for digit in reversed(sparse_digits(abs(z))[:-1]) for step in _STEPS_OF_A_DIGIT[digit]]
        return cls(b, (*steps, _LadderStep.NEXT_PASS, *steps), point.projective(), point.projective())

    def before_doublings(self) -> "Ladder":
        """When its total is next to be doubled twice. What comes of that goes to `after_doublings`."""
        ladder = self
        while ladder.steps and ladder.steps[:DOUBLINGS_AN_ITERATION] != _DOUBLINGS:
            ladder = ladder._stepped()
        return ladder

    def after_doublings(self, doubled: Projective) -> "Ladder":
        # The loop may outlast the ladder, and its routine then doubles in vain.
        return replace(self, steps=self.steps[DOUBLINGS_AN_ITERATION:], total=doubled) if self.steps else self

    def result(self) -> Projective:
        ladder = self
        while ladder.steps:
            ladder = ladder._stepped()
        return ladder.total

    @stage(POINT_CHECKS)
    def _stepped(self) -> "Ladder":
        """One doubling or addition on the way to [z²]P, for P's subgroup test."""
        step, base, rest = self.steps[0], self.base, replace(self, steps=self.steps[1:])
        if step is _LadderStep.NEXT_PASS:
            return replace(rest, base=self.total)
        if step is _LadderStep.DOUBLE:
            return replace(rest, total=g1_double(self.b, self.total))
        addend = base if step is _LadderStep.ADD else base._replace(y=-base.y)
        return replace(rest, total=g1_add(self.b, self.total, addend))
