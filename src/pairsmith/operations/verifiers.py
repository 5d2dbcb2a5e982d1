"""Signatures and proofs, from the bytes on the wire to a verdict."""

from typing import Annotated

from pairsmith.curves.verifier_keys import Beats, Groth16Key
from pairsmith.language import (
    G1,
    G2,
    CompressedG1,
    CompressedG2,
    Flag,
    Operation,
    ReducedScalar,
    linear_combination,
    operation,
    pairing_product,
)
from pairsmith.operations.groups import G1Hash, G2Hash


@operation
def bls_verify(key: CompressedG1, signature: CompressedG2, message: G2Hash) -> Flag:
    """Whether a BLS signature in G2 is valid."""
    product = pairing_product([(key, message.point()), (-G1.generator(), signature)])
    return product.is_one() & ~key.is_infinite()


@operation
def bls_verify_g1(key: CompressedG2, signature: CompressedG1, message: G1Hash) -> Flag:
    """Whether a BLS signature in G1 is valid."""
    product = pairing_product([(message.point(), key), (signature, -G2.generator())])
    return product.is_one() & ~key.is_infinite()


def kzg_verifier(setup: Beats) -> Operation:
    @operation
    def kzg_verify(commitment: CompressedG1, z: ReducedScalar, y: ReducedScalar, proof: CompressedG1) -> Flag:
        """Whether a KZG proof opens a commitment to y at z, as EIP-4844's verify_kzg_proof.

        The equation is e(C − [y]G, H) = e(π, [τ − z]H). With z moved across, both points of G2 are constant.
        """
        opened = commitment + linear_combination([(proof, z), (-G1.generator(), y)])
        return pairing_product([(opened, -G2.generator()), (proof, G2.of(setup))]).is_one()

    return kzg_verify


def groth16_verifier(key: Groth16Key) -> Operation:
    count = len(key.bases) - 1

    @operation
    def groth16_verify(a: G1, b: G2, c: G1, public: Annotated[tuple[ReducedScalar, ...], count]) -> Flag:
        """Whether a Groth16 proof is valid, for the key that the core was built with."""
        total, *bases = map(G1.of, key.bases)
        if bases:
            total += linear_combination(zip(bases, public, strict=True))
        beta, gamma, delta = (-G2.of(point) for point in (key.beta, key.gamma, key.delta))
        return pairing_product([(a, b), (G1.of(key.alpha), beta), (total, gamma), (c, delta)]).is_one()

    return groth16_verify
