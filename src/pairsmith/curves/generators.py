"""The generators of G1 and G2: the test of those that a file gives, and the rule for a curve with none."""

from functools import cache
from itertools import count
from typing import TYPE_CHECKING, Any

from pairsmith.curves.points import Weierstrass
from pairsmith.errors import InputError

if TYPE_CHECKING:
    from pairsmith.curves.prime import PrimeCurve


def check_generators(curve: "PrimeCurve", beats: tuple[int, ...]) -> None:
    for number, beat in enumerate(beats, 1):
        if not 0 <= beat < curve.p:
            raise InputError(f"number {number} is not from 0 to p - 1")
    for name, equation, field, parts in (
        ("G1", curve.equation, curve.field.context, beats[:2]),
        ("G2", curve.twist_equation, curve.fp2, beats[2:]),
    ):
        half = len(parts) // 2
        point = (field(list(parts[:half])), field(list(parts[half:])))
        if not any(parts):
            raise InputError(f"{name}'s is the point at infinity")
        if not equation.contains(point):
            swapped = (field(list(parts[:half][::-1])), field(list(parts[half:][::-1])))
            advice = (
                "; it is with c0 and c1 exchanged, so write c0 first" if equation.contains(swapped) else ""
            )
            raise InputError(f"{name}'s is not on its curve{advice}")
        if equation.multiply(point, curve.r) is not None:
            raise InputError(f"{name}'s is outside its subgroup")


@cache
def default_generators(curve: "PrimeCurve") -> tuple[int, ...]:
    """The cofactor times the first point that serves, with x = 1, 2, … in G1 and x = u, 1 + u, … in G2."""
    return (
        *_first_member(curve.equation, curve.field.context(1), curve.g1_cofactor),
        *_first_member(curve.twist_equation, curve.fp2.gen(), curve.g2_cofactor),
    )


def _first_member(equation: Weierstrass, start: Any, cofactor: int) -> tuple[int, ...]:
    points = filter(None, (equation.lift(start + step) for step in count()))
    # The smaller y, by c1 and then c0, as flint promises neither root.
    smaller = ((x, min(y, -y, key=lambda root: _parts(root)[::-1])) for x, y in points)
    x, y = next(filter(None, (equation.multiply(point, cofactor) for point in smaller)))
    return (*_parts(x), *_parts(y))


def _parts(element: Any) -> tuple[int, ...]:
    return tuple(map(int, element.to_list()))
