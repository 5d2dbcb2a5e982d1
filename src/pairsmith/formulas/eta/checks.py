"""Whether the points of a request are on the curve."""

from pairsmith.curves import SupersingularCurve
from pairsmith.formulas.element import E
from pairsmith.formulas.stage import POINT_CHECKS, stage

RESIDUES = 2


@stage(POINT_CHECKS, "equation of the curve")
def residues(curve: SupersingularCurve, request: tuple[E, ...], roots: bool = False) -> tuple[E, ...]:
    """For P and for Q, an element that is zero exactly if the point is on the curve. Each takes a product.

    With `roots` it is the cube root of the usual one, for a machine that cannot cube.
    """

    def residue(x: E, y: E) -> E:
        b = x.constant(curve.b)
        if curve.characteristic == 2:
            return x.frobenius(1) * x + (y.frobenius(1) + y + x + b)
        if roots:
            return (y * y + x).frobenius(-1) - (x + b)
        return y * y - (x.frobenius(1) - x + b)

    return residue(*request[:2]), residue(*request[2:])
