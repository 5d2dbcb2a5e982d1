"""The two halves of a pairing, for either characteristic, and the tasks that processors make of them."""

from collections.abc import Sequence

from pairsmith.curves import SupersingularCurve
from pairsmith.formulas.control import routine
from pairsmith.formulas.element import E
from pairsmith.formulas.eta.binary_exponent import binary_exponentiation
from pairsmith.formulas.eta.binary_loop import binary_loop
from pairsmith.formulas.eta.checks import residues
from pairsmith.formulas.eta.ternary_exponent import ternary_exponentiation
from pairsmith.formulas.eta.ternary_loop import ternary_loop
from pairsmith.formulas.loop import Elements, Loop
from pairsmith.formulas.stage import MILLER_LOOP, stage
from pairsmith.formulas.task import Reply, Task


def miller_loop(curve: SupersingularCurve, pairing: str, published: bool = False) -> Loop:
    """The loop of `pairing`, which is "eta" or "tate", over the request xP, yP, xQ, yQ."""
    tate = pairing == "tate"
    return ternary_loop(curve, tate, published) if curve.characteristic == 3 else binary_loop(curve, tate)


@stage("final exponentiation", "power (q^k − 1)/#E(Fq)")
def final_exponentiation(
    curve: SupersingularCurve, loop: Loop, results: tuple[E, ...], roots: bool = False
) -> tuple[E, ...]:
    """The Miller value to the power (q^k − 1)/#E(Fq), from the loop's results.

    In characteristic 3, `roots` trades cubings for cube roots.

    Source: Beuchat, Detrey, Estibals, Okamoto and Rodríguez-Henríquez (2011).
    """
    if curve.characteristic == 3:
        return ternary_exponentiation(curve, roots, loop.coefficients(results))
    return binary_exponentiation(curve, loop.coefficients(results))


def pairing_task(curve: SupersingularCurve, pairing: str, checked: bool = False) -> Task:
    """The whole pairing without a single root, so that a machine needs only the Frobenius map.

    Every iteration raises all that it holds to the power p. P then stands still, and Q takes two steps.
    The request is raised beforehand by as much as completes a whole turn of the map. If `checked`, the
    reply begins with the points' `residues`.
    """
    loop, m = miller_loop(curve, pairing), curve.m

    @routine("iteration")
    def iteration(state: Elements, points: Elements) -> tuple[Elements, Elements]:
        """Multiply one line into the Miller value, raise that to the power p, and move Q on.

        Source: Beuchat, Detrey, Estibals, Okamoto and Rodríguez-Henríquez (2011), rearranged to need no
        roots.
        """
        xp, yp, xq, yq = points
        return _raised(loop.step(state, points), 1), (xp, yp, xq.frobenius(2), yq.frobenius(2))

    @stage(MILLER_LOOP, "first points and line")
    def finish(request: Elements) -> Reply[E]:
        """The first points and line of the Miller loop, its iterations, and the final exponentiation."""
        points = loop.begin(request, -loop.iterations % m or m)
        state = loop.seed(points)
        for _ in range(loop.iterations):
            state, points = iteration(state, points)
        value = final_exponentiation(curve, loop, state[: loop.results])
        return Reply(residues(curve, request) + value if checked else value)

    return Task.of_elements(curve.request_beats, finish)


def exponent_task(
    curve: SupersingularCurve, loop: Loop, order: Sequence[int], roots: bool, checked: bool
) -> Task:
    """What follows a datapath whose beat i is result `order[i]`.

    If `checked`, the request comes before those beats, and its `residues` before the reply.
    """
    echoed = curve.request_beats if checked else 0

    def finish(beats: Elements) -> Reply[E]:
        results = tuple(beats[echoed + order.index(i)] for i in range(len(order)))
        value = final_exponentiation(curve, loop, results, roots)
        return Reply(residues(curve, beats[:echoed], roots) + value if checked else value)

    return Task.of_elements(echoed + len(order), finish)


def _raised(elements: tuple[E, ...], power: int) -> tuple[E, ...]:
    return tuple(element.frobenius(power) for element in elements)
