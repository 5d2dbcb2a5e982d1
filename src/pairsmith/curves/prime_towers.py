"""Choose or check a BN or BLS12 curve's b, its tower of fields and its twist."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from flint import fmpz

from pairsmith.curves.keys import brief
from pairsmith.curves.points import Weierstrass
from pairsmith.curves.prime import PrimeCurve
from pairsmith.errors import InputError

_SEARCH_LIMIT = 256


def with_b(draft: PrimeCurve, given: int | None) -> PrimeCurve:
    """The curve with the given b, or the least positive one, that has the family's number of points."""
    p = draft.p
    tried = {0}
    for b in count(1) if given is None else [_nearest_zero(given, p)]:
        # Values of b with the same sextic character give isomorphic curves.
        character = pow(b, (p - 1) // 6, p)
        curve = replace(draft, b=b)
        if character not in tried and _has_order(
            curve.equation, curve.field.context, curve.g1_cofactor, curve.r
        ):
            return curve
        tried.add(character)
    raise InputError(f"b = {brief(b)} gives the wrong group order; b = {with_b(draft, None).b} works")


def with_tower(
    draft: PrimeCurve, beta: int | None, xi: tuple[int, int] | None, twist: str | None
) -> PrimeCurve:
    """The curve with the first tower, of those that agree with what is given, whose twist holds G2."""
    p = draft.p
    twists: dict[int, str] = {}
    for tower in _towers(draft, beta, xi):
        # The twist that holds G2 depends only on the sextic character of ξ, which has two values.
        character = _sextic_character(tower.xi, tower.beta, p)
        if not twists:
            right = _has_order(tower.twist_equation, tower.fp2, tower.g2_cofactor, tower.r)
            twists = {character: "M" if right else "D", pow(character, -1, p): "D" if right else "M"}
        if twist in (None, twists[character]):
            return replace(tower, twist=twists[character])
    if twists:
        other = "D" if twist == "M" else "M"
        raise InputError(f"twist {twist} has the wrong group order for this b and xi; twist {other} works")
    raise InputError("xi makes no field: it is a square or a cube in Fp2")


def _towers(draft: PrimeCurve, beta: int | None, xi: tuple[int, int] | None) -> Iterator[PrimeCurve]:
    """The towers that are fields: β = −1, −2, … and ξ = u, 1 + u, 2 + u, … where they are not given."""
    p = draft.p

    def is_non_square(value: int) -> bool:
        return bool(fmpz(value % p).jacobi(p) == -1)

    if beta is not None and not is_non_square(beta):
        raise InputError(f"beta = {brief(beta)} makes no field: it is a square in Fp")
    betas = range(-1, -_SEARCH_LIMIT, -1) if beta is None else [_nearest_zero(beta, p)]
    for candidate in filter(is_non_square, betas):
        xis = (
            ((k, 1) for k in range(p)) if xi is None else [(_nearest_zero(xi[0], p), _nearest_zero(xi[1], p))]
        )
        for element in xis:
            character = _sextic_character(element, candidate, p)
            if (character * character - character + 1) % p == 0:
                yield replace(draft, beta=candidate, xi=element)


def _sextic_character(xi: tuple[int, int], beta: int, p: int) -> int:
    """ξ^((p² − 1)/6), through the norm. It has order 6 just when ξ is neither a square nor a cube."""
    return int(pow(fmpz((xi[0] ** 2 - beta * xi[1] ** 2) % p), (p - 1) // 6, p))


def _has_order(equation: Weierstrass, field: Any, cofactor: int, r: int) -> bool:
    """Whether the curve has cofactor·r points. Among a curve's twists, a point of order r settles it."""
    for k in range(_SEARCH_LIMIT):
        point = equation.multiply(equation.lift(field.gen() + k), cofactor)
        if point is not None:
            return equation.multiply(point, r) is None
    return False


def _nearest_zero(value: int, p: int) -> int:
    return (value + p // 2) % p - p // 2
