"""A loop with one body, which can be run, compiled as a program, or laid out as a datapath."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pairsmith.formulas.element import E

Elements = tuple[Any, ...]


@dataclass(frozen=True)
class Loop:
    """`points` move on by themselves at each iteration, and `state` gathers what they contribute."""

    iterations: int
    begin: Callable[[Elements, int], Elements]
    """The first points, from a request, with the Frobenius map applied this many times."""
    advance: Callable[[Elements], Elements]
    """The next points."""
    seed: Callable[[Elements], Elements]
    """The first state, from the first points."""
    step: Callable[[Elements, Elements], Elements]
    """The next state, from the state and the points."""
    results: int
    """How many elements at the front of the last state are the result."""
    coefficients: Callable[[Elements], Elements] = tuple
    """The value's coefficients, from those results."""

    def run(self, request: tuple[E, ...]) -> tuple[E, ...]:
        points = self.begin(request, 0)
        state = self.seed(points)
        for _ in range(self.iterations):
            state, points = self.step(state, points), self.advance(points)
        return state[: self.results]
