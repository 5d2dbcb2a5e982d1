"""Arithmetic in G1 and G2, as Ethereum's precompiles and RFC 9380 have it."""

from typing import NamedTuple

from pairsmith.language import (
    G1,
    G2,
    CompressedG1,
    CompressedG2,
    CurvePoint,
    Fp,
    Fp2,
    Repeated,
    Scalar,
    TwistPoint,
    Uniform,
    map_to_curve,
    map_to_twist,
    operation,
)


class G1Term(NamedTuple):
    point: G1
    scalar: Scalar


class G2Term(NamedTuple):
    point: G2
    scalar: Scalar


class G1Hash(NamedTuple):
    """expand_message's output, for G1."""

    u0: Uniform
    u1: Uniform

    def point(self) -> G1:
        return (map_to_curve(self.u0) + map_to_curve(self.u1)).clear_cofactor()


class G2Hash(NamedTuple):
    u0_c0: Uniform
    u0_c1: Uniform
    u1_c0: Uniform
    u1_c1: Uniform

    def point(self) -> G2:
        return (map_to_twist(Fp2.of(*self[:2])) + map_to_twist(Fp2.of(*self[2:]))).clear_cofactor()


@operation
def g1_sum(point: Repeated[CurvePoint]) -> CurvePoint:
    """The sum of points of the curve."""
    return point.fold(CurvePoint.__add__, CurvePoint.infinity(), inline=True)


@operation
def g2_sum(point: Repeated[TwistPoint]) -> TwistPoint:
    """The sum of points of the twist."""
    return point.fold(TwistPoint.__add__, TwistPoint.infinity(), inline=True)


@operation
def g1_msm(term: Repeated[G1Term]) -> G1:
    """The sum of the products of points of G1 by scalars."""
    return term.fold(lambda total, each: total + each.point * each.scalar, G1.infinity())


@operation
def g2_msm(term: Repeated[G2Term]) -> G2:
    """The sum of the products of points of G2 by scalars."""
    return term.fold(lambda total, each: total + each.point * each.scalar, G2.infinity())


@operation
def g1_decompress(point: CompressedG1) -> G1:
    """A point of G1 from its compressed form."""
    return point


@operation
def g2_decompress(point: CompressedG2) -> G2:
    """A point of G2 from its compressed form."""
    return point


@operation
def g1_map(u: Fp) -> G1:
    """RFC 9380's map to G1, with the cofactor cleared."""
    return map_to_curve(u).clear_cofactor()


@operation
def g2_map(u: Fp2) -> G2:
    """RFC 9380's map to G2, with the cofactor cleared."""
    return map_to_twist(u).clear_cofactor()


@operation
def g1_hash(message: G1Hash) -> G1:
    """RFC 9380's hash to G1, from expand_message's output on."""
    return message.point()


@operation
def g2_hash(message: G2Hash) -> G2:
    """RFC 9380's hash to G2, from expand_message's output on."""
    return message.point()
