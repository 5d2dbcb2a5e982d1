"""The constants of RFC 9380's maps from a field to a curve."""

from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Any

from flint import fq_default_poly_ctx

from pairsmith.curves.points import Weierstrass
from pairsmith.errors import InputError

if TYPE_CHECKING:
    from pairsmith.curves.prime import PrimeCurve

Coefficients = tuple[int, ...]
"""A field element: (c0,) in Fp and (c0, c1) in Fp2, each from 0 to p − 1."""

CONSTANTS = ("a", "b", "z")
POLYNOMIALS = ("x_numerator", "x_denominator", "y_numerator", "y_denominator")
_SECURITY_BITS = 128


@dataclass(frozen=True)
class Isogeny:
    """Simplified SWU with the constant z lands on y² = x³ + a·x + b, and this carries that curve onto ours.

    (x, y) goes to (x_numerator/x_denominator, y·y_numerator/y_denominator), all polynomials in x, or to
    infinity where the denominators vanish. Coefficients are lowest first, with each denominator's leading 1.
    """

    a: Coefficients
    b: Coefficients
    z: Coefficients
    x_numerator: tuple[Coefficients, ...]
    x_denominator: tuple[Coefficients, ...]
    y_numerator: tuple[Coefficients, ...]
    y_denominator: tuple[Coefficients, ...]

    def keys(self) -> dict[str, Any]:
        """Its table in a curve file."""

        def written(element: Coefficients) -> str | list[str]:
            return hex(element[0]) if len(element) == 1 else list(map(hex, element))

        constants = {key: written(getattr(self, key)) for key in CONSTANTS}
        return constants | {key: list(map(written, getattr(self, key))) for key in POLYNOMIALS}


def check_isogeny(isogeny: Isogeny, equation: Weierstrass, field: Any) -> None:
    """Refuse one that does not lead to this curve, or that RFC 9380's section 6.6.2 cannot use."""
    ring: Any = fq_default_poly_ctx(field)
    a, b, z = (field(list(getattr(isogeny, key))) for key in CONSTANTS)
    if a == 0 or b == 0:
        raise InputError("simplified SWU needs a and b other than 0")
    if 4 * a**3 + 27 * b**2 == 0:
        raise InputError("a and b give a singular curve")
    for key in POLYNOMIALS:
        leading = field(list(getattr(isogeny, key)[-1]))
        if key.endswith("denominator") and leading != 1:
            raise InputError(f"{key} must end with its leading 1; coefficients are lowest first")
        if leading == 0:
            raise InputError(f"{key} must not end with 0; coefficients are lowest first")
    x_top, x_bottom, y_top, y_bottom = (
        ring([field(list(element)) for element in getattr(isogeny, key)]) for key in POLYNOMIALS
    )
    cubic = ring([b, a, field(0), field(1)])
    if cubic * y_top**2 * x_bottom**3 != (x_top**3 + x_bottom**3 * equation.a6) * y_bottom**2:
        raise InputError("it does not map y^2 = x^3 + a*x + b onto this curve")
    if x_top.degree() <= x_bottom.degree():
        raise InputError("it does not map infinity to infinity")
    # With a common factor, a denominator would vanish outside the kernel.
    if x_top.gcd(x_bottom).degree() or y_top.gcd(y_bottom).degree():
        raise InputError("a numerator and its denominator have a common factor")

    exceptional = b / (z * a) if z != 0 else z
    for holds, condition in (
        (z != 0 and not z.is_square(), "must not be a square"),
        (z != -1, "must not be -1"),
        ((cubic - z).is_irreducible(), "must make x^3 + a*x + b - z irreducible"),
        (
            (exceptional**3 + a * exceptional + b).is_square(),
            "must make x^3 + a*x + b a square at x = b/(z*a)",
        ),
    ):
        if not holds:
            raise InputError(f"z {condition}")


def svdw_z(equation: Weierstrass, field: Any) -> Any:
    """Shallue and van de Woestijne's Z, by RFC 9380's appendix H.1: the first of 1, −1, 2, … that serves."""

    def serves(z: Any) -> bool:
        right, slope = equation.right_side(z), 3 * z * z + 4 * equation.a4
        if right == 0 or slope == 0 or not (-slope / (4 * right)).is_square():
            return False
        return bool(right.is_square() or equation.right_side(-z / 2).is_square())

    return next(filter(serves, (field(sign * size) for size in count(1) for sign in (1, -1))))


def uniform_bytes(curve: "PrimeCurve") -> int:
    """The bytes in each half of a uniform: half of RFC 9380's L, or as many as always stay below p."""
    return -(-expanded_bytes(curve) // 2)


def expanded_bytes(curve: "PrimeCurve") -> int:
    """Those of expand_message for an element: RFC 9380's L, or on a toy curve what a uniform holds."""
    return min(-(-(curve.element_bits + _SECURITY_BITS) // 8), (curve.element_bits - 1) // 8 * 2)
