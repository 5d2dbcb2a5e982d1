"""A BBS signature check from its scalars, after CoreVerify in draft-irtf-cfrg-bbs-signatures.

    pairsmith build bls12-381 --program examples/programs/bbs.py -o build/bbs

The host hashes the domain and each message to a scalar. A request then has one term for each point of
B = P1 + domain·Q1 + m1·H1 + …, of which the first is P1 with the scalar 1.
"""

from typing import NamedTuple

from pairsmith.language import (
    G1,
    G2,
    CompressedG1,
    CompressedG2,
    Flag,
    ReducedScalar,
    Repeated,
    operation,
    pairing_product,
)


class Term(NamedTuple):
    generator: G1
    scalar: ReducedScalar


def signatures(curve, rng):
    """A valid signature on one message, and the same on another."""

    @operation
    def multiples(k: ReducedScalar) -> tuple[G1, CompressedG1, CompressedG2]:
        point = G1.generator() * k
        return point, point, G2.generator() * k

    def of(k):
        _, beats = multiples.evaluate(curve, [k % curve.r])
        return beats[:2], beats[2:3], beats[3:]

    secret, e, domain, message, *logarithms = (rng.randrange(1, curve.r // 2) for _ in range(7))
    terms = list(zip(logarithms, (1, domain, message), strict=True))
    a = sum(k * scalar for k, scalar in terms) * pow(secret + e, -1, curve.r)
    request = (*of(secret)[2], *of(a)[1], e, *(beat for k, scalar in terms for beat in (*of(k)[0], scalar)))
    return [request, (*request[:-1], message + 1)]


@operation(examples=signatures)
def bbs_verify(key: CompressedG2, a: CompressedG1, e: ReducedScalar, term: Repeated[Term]) -> Flag:
    """Whether (A, e) is a BBS signature on the messages' scalars."""
    b = term.fold(lambda total, each: total + each.generator * each.scalar, G1.infinity())
    holds = pairing_product([(a, key), (a * e - b, G2.generator())]).is_one()
    return holds & ~(key.is_infinite() | a.is_infinite() | e.is_below(1))
