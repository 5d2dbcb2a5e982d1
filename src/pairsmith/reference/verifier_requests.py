"""Requests for the verifiers, with true ones wherever the key lets them be made."""

from random import Random

from pairsmith.curves import PrimeCurve
from pairsmith.curves.ethereum_setup import TAU_G1, TAU_G2, suits_ethereum_setup
from pairsmith.curves.points import Point
from pairsmith.curves.verifier_keys import Groth16Key
from pairsmith.packets import COMPRESSED_WIRES, Wire
from pairsmith.reference.group_requests import cancelling_element, random_element, uniforms
from pairsmith.reference.logarithms import g2_logarithm
from pairsmith.reference.maps import map_to_group
from pairsmith.reference.operations import combination, generator, input_sum
from pairsmith.reference.packet_requests import small_order_points
from pairsmith.reference.requests import Request, groups
from pairsmith.reference.wires import decode, encode_point

Requests = dict[str, Request]


def signatures(curve: PrimeCurve, side: int, rng: Random) -> tuple[Requests, Requests]:
    """The usual requests and the edges, for signatures in G1 (side 0) or G2."""
    group, key_group = groups(curve)[side], groups(curve)[1 - side]
    u = cancelling_element(curve, side, rng)
    v, other = (random_element(curve, side, rng) for _ in range(2))
    secret = rng.randrange(1, curve.r)
    key = key_group.equation.multiply(generator(curve, 1 - side), secret)
    signature = group.equation.multiply(map_to_group(curve, side, [u, v]), secret)

    def request(key: Point, signature: Point, second: object = v) -> Request:
        return (
            *encode_point(curve, COMPRESSED_WIRES[1 - side], key),
            *encode_point(curve, COMPRESSED_WIRES[side], signature),
            *uniforms(curve, u, second),
        )

    usual = {"a true signature": request(key, signature), "another message": request(key, signature, other)}
    edges = {
        "the signature negated": request(key, group.equation.negate(signature)),
        # The equation holds in both, and only the key tells them apart.
        "key and signature are infinity": request(None, None),
        "hash and signature are infinity": request(key, None, -u),
    }
    for order, small in small_order_points(group, rng).items():
        edges[f"a true signature plus a point of order {order}"] = request(
            key, group.equation.add(signature, small)
        )
    return usual, edges


def openings(curve: PrimeCurve, setup: Request, rng: Random) -> tuple[Requests, Requests]:
    """The same for KZG. A constant polynomial opens under any setup, and a line wherever [τ]₁ is known."""
    g1, tau, r = generator(curve, 0), _tau_in_g1(curve, setup), curve.r
    z, y = rng.randrange(r), rng.randrange(r)
    slope = rng.randrange(1, r) if tau else 0

    def opening(z: int, y: int, slope: int, claim: int) -> Request:
        """Of y + slope·(X − z), said to be `claim` at z."""
        commitment = combination(curve.equation, [g1, tau], [(y - slope * z) % r, slope])
        first, last = (
            encode_point(curve, Wire.COMPRESSED_G1, point)
            for point in (commitment, curve.equation.multiply(g1, slope))
        )
        return (*first, z, claim, *last)

    usual = {"a true opening": opening(z, y, slope, y), "another value": opening(z, y, slope, (y + 1) % r)}
    edges = {
        "a constant polynomial": opening(z, y, 0, y),
        "the zero polynomial": opening(z, 0, 0, 0),
        "the zero polynomial, said to be 1": opening(z, 0, 0, 1),
        "a true opening at 0": opening(0, y, slope, y),
        "a true opening of 0, said to be r": opening(z, 0, slope, r),
    }
    if (trapdoor := g2_logarithm(curve, curve.generators[2:], setup)) is not None:
        edges["a true opening at τ"] = opening(trapdoor, y, slope, y)
    return usual, edges


def proofs(curve: PrimeCurve, key: Groth16Key, rng: Random) -> tuple[Requests, Requests]:
    """The same for Groth16. A true proof needs a witness, or else γ as a known multiple of δ."""
    r, count = curve.r, len(key.bases) - 1
    alpha, beta, delta = (
        decode(curve, Wire.G1, key.alpha),
        *(decode(curve, Wire.G2, q) for q in (key.beta, key.delta)),
    )
    ratio = g2_logarithm(curve, key.delta, key.gamma)

    def proof(inputs: list[int], shift: int = 0) -> Request:
        s, t = rng.randrange(1, r), rng.randrange(1, r)
        a = curve.equation.multiply(alpha, pow(s, -1, r))
        b = combination(curve.twist_equation, [beta, delta], [s, s * t % r])
        c = combination(curve.equation, [alpha, input_sum(curve, key, inputs)], [t + shift, -(ratio or 0)])
        points = zip((Wire.G1, Wire.G2, Wire.G1), (a, b, c), strict=True)
        return (*(beat for wire, point in points for beat in encode_point(curve, wire, point)), *inputs)

    inputs = [rng.randrange(r) for _ in range(count)]
    usual = {"a false proof": proof(inputs, shift=1)}
    edges = {"every point is infinity": (*(0,) * 8, *inputs)}
    if ratio is not None:
        usual = {"a true proof": proof(inputs)} | usual
    if count:
        edges |= {"every input is 0": proof([0] * count), "every input is r − 1": proof([r - 1] * count)}
        edges["a proof for a last input of 0, given r"] = (*proof([*inputs[:-1], 0])[:-1], r)
    return usual, edges


def _tau_in_g1(curve: PrimeCurve, setup: Request) -> Point:
    if suits_ethereum_setup(curve):
        ethereum = divmod(int(TAU_G2, 16), 1 << curve.beat_bits)
        if setup == encode_point(curve, Wire.G2, decode(curve, Wire.COMPRESSED_G2, ethereum)):
            point: Point = decode(curve, Wire.COMPRESSED_G1, [int(TAU_G1, 16)])
            return point
    trapdoor = g2_logarithm(curve, curve.generators[2:], setup)
    return None if trapdoor is None else curve.equation.multiply(generator(curve, 0), trapdoor)
