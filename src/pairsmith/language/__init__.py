"""The language in which operations are written. One definition evaluates in Python and compiles for a core.

    @operation
    def scale(point: G1, k: Scalar) -> G1:
        return point * k

docs/language.md is its manual.
"""

from pairsmith.language.fields import Fp, Fp2
from pairsmith.language.groups import G1, G2, CurvePoint, TwistPoint
from pairsmith.language.maps import map_to_curve, map_to_twist
from pairsmith.language.multiples import linear_combination
from pairsmith.language.operation import Operation, operation
from pairsmith.language.pairings import GT, pairing_product
from pairsmith.language.request import Repeated
from pairsmith.language.scalars import Scalar
from pairsmith.language.scope import current_curve
from pairsmith.language.values import Flag, repeat, require, routine, select
from pairsmith.language.wires import CompressedG1, CompressedG2, ReducedScalar, Uniform
from pairsmith.status import Status

__all__ = [
    "G1",
    "G2",
    "GT",
    "CompressedG1",
    "CompressedG2",
    "CurvePoint",
    "Flag",
    "Fp",
    "Fp2",
    "Operation",
    "ReducedScalar",
    "Repeated",
    "Scalar",
    "Status",
    "TwistPoint",
    "Uniform",
    "current_curve",
    "linear_combination",
    "map_to_curve",
    "map_to_twist",
    "operation",
    "pairing_product",
    "repeat",
    "require",
    "routine",
    "select",
]
