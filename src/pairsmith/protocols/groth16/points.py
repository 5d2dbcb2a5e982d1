"""What a key and a proof hold, whichever program wrote them. Each point keeps its name in the file."""

from typing import NamedTuple

from pairsmith.curves.verifier_keys import Groth16Key
from pairsmith.protocols.asking import NamedPoint


class VerifyingKey(NamedTuple):
    alpha: NamedPoint
    beta: NamedPoint
    gamma: NamedPoint
    delta: NamedPoint
    bases: list[NamedPoint]
    """The IC points: the constant term, then one for each public input."""

    @property
    def points(self) -> list[NamedPoint]:
        return [self.alpha, self.beta, self.gamma, self.delta, *self.bases]

    def unnamed(self) -> Groth16Key:
        alpha, beta, gamma, delta, *bases = (point.beats for point in self.points)
        return Groth16Key(alpha, beta, gamma, delta, tuple(bases))


class Proof(NamedTuple):
    a: NamedPoint
    b: NamedPoint
    c: NamedPoint


def infinity(name: str, beats: tuple[int, ...]) -> NamedPoint:
    """The point at infinity of the group whose points have that many beats."""
    return NamedPoint(name, (0,) * len(beats))
