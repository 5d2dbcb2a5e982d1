"""Requests at the edges of the sums, sums of products, maps and hashes."""

from random import Random
from typing import Any

from pairsmith.curves import PrimeCurve
from pairsmith.curves.points import Point
from pairsmith.packets import COMPRESSED_WIRES
from pairsmith.reference.maps import curve_map, roots
from pairsmith.reference.operations import GROUP_WIRES, generator
from pairsmith.reference.packet_requests import joined, small_order_points
from pairsmith.reference.requests import Request, groups
from pairsmith.reference.wires import coefficients, encode_point, encode_uniform

_DRAWS = 64
"""The rarest branch of a map takes a quarter of its inputs."""


def group_edges(curve: PrimeCurve, side: int, job: str, rng: Random) -> dict[str, Request]:
    if job == "decompress":
        return {"the generator": encode_point(curve, COMPRESSED_WIRES[side], generator(curve, side))}
    return {"sum": _sums, "msm": _sums_of_products, "map": _maps, "hash": _hashes}[job](curve, side, rng)


def random_element(curve: PrimeCurve, side: int, rng: Random) -> Any:
    return groups(curve)[side].field([rng.randrange(curve.p) for _ in range(side + 1)])


def cancelling_element(curve: PrimeCurve, side: int, rng: Random) -> Any:
    """A random u whose image is opposite to that of −u. SVDW takes some to another x."""
    to_curve, equation = curve_map(curve, side), groups(curve)[side].equation
    while True:
        u = random_element(curve, side, rng)
        if to_curve(-u) == equation.negate(to_curve(u)):
            return u


def uniforms(curve: PrimeCurve, *elements: Any) -> Request:
    return joined(encode_uniform(curve, part) for element in elements for part in coefficients(element))


def _sums(curve: PrimeCurve, side: int, rng: Random) -> dict[str, Request]:
    group = groups(curve)[side]
    add, negate = group.equation.add, group.equation.negate
    p, q = group.member(rng), group.member(rng)
    assert p is not None
    cube_root = roots(group.field, [1, 1, 1])[0]
    sums: dict[str, list[Point]] = {
        "a double": [p, p],
        "a point and its negative": [p, negate(p)],
        "through infinity": [p, negate(p), q],
        "infinity last": [p, None],
        "a double of the running sum": [p, q, add(p, q)],
        "opposite y and another x": [p, (p[0] * cube_root, -p[1])],
    }
    for order, small in small_order_points(group, rng).items():
        sums[f"twice a point of order {order}"] = [small, small]
        sums[f"two that differ by a point of order {order}"] = [p, add(p, small), q]
    wire = GROUP_WIRES[side]
    return {label: joined(encode_point(curve, wire, each) for each in terms) for label, terms in sums.items()}


def _sums_of_products(curve: PrimeCurve, side: int, rng: Random) -> dict[str, Request]:
    group, k = groups(curve)[side], rng.randrange(1, curve.r)
    p = group.member(rng)
    sums: dict[str, list[tuple[Point, int]]] = {
        "scalar is 1": [(p, 1)],
        # An endomorphism's eigenvalue, where a split scalar has a half of 0.
        "scalar is z²": [(p, curve.z**2)],
        "equal terms": [(p, k), (p, k)],
        "terms that cancel": [(p, k), (p, curve.r - k)],
        "infinity, then a term": [(None, k), (p, k)],
    }
    if group.cofactor > 1:
        sums["a term, then 0 times a point outside its subgroup"] = [(p, k), (group.outsider(rng), 0)]
    return {
        label: joined((*encode_point(curve, GROUP_WIRES[side], point), scalar) for point, scalar in terms)
        for label, terms in sums.items()
    }


def _maps(curve: PrimeCurve, side: int, rng: Random) -> dict[str, Request]:
    to_curve = curve_map(curve, side)
    by_branch = {to_curve.branch(u): u for u in (random_element(curve, side, rng) for _ in range(_DRAWS))}
    inputs = {f"the map takes x{branch + 1}": by_branch[branch] for branch in sorted(by_branch)}
    if side:
        # Only then does the sign of u come from c1.
        inputs |= {"c0 is 0, and c1 odd": curve.fp2([0, 1]), "c0 is 0, and c1 even": curve.fp2([0, 2])}
    return {label: coefficients(u) for label, u in (inputs | to_curve.exceptions()).items()}


def _hashes(curve: PrimeCurve, side: int, rng: Random) -> dict[str, Request]:
    u = cancelling_element(curve, side, rng)
    halves = {"equal halves": (u, u), "halves that cancel": (u, -u), "both halves are 0": (0 * u, 0 * u)}
    for index, (label, special) in enumerate(curve_map(curve, side).exceptions().items()):
        halves[label] = (u, special) if index % 2 else (special, u)
    return {label: uniforms(curve, *pair) for label, pair in halves.items()}
