"""Timelock decryption: Boneh and Franklin's FullIdent, with a drand round as the identity.

    pairsmith build bls12-381 --program examples/programs/timelock.py -o build/timelock

A ciphertext is (U, V, W), and the round's signature is the key that opens it. The host only hashes:

    sigma = V xor H2(timelock-open(signature, U))
    message = W xor H4(sigma)
    keep the message only if timelock-check(U, H3(sigma, message))
"""

from pairsmith.language import (
    G2,
    GT,
    CompressedG1,
    CompressedG2,
    Flag,
    ReducedScalar,
    Status,
    operation,
    pairing_product,
    require,
)


def ciphertexts(curve, rng):
    """A true request for `timelock-check`, and a false one."""

    @operation
    def commit(r: ReducedScalar) -> CompressedG2:
        return G2.generator() * r

    r = rng.randrange(1, curve.r - 1)
    _, u = commit.evaluate(curve, [r])
    return [(*u, r), (*u, r + 1)]


@operation
def timelock_open(signature: CompressedG1, u: CompressedG2) -> GT:
    """The shared secret of a timelock ciphertext, from its round's signature."""
    # At infinity the secret would be 1, whatever the round.
    require(~(signature.is_infinite() | u.is_infinite()), Status.SUBGROUP)
    return pairing_product([(signature, u)])


@operation(examples=ciphertexts)
def timelock_check(u: CompressedG2, r: ReducedScalar) -> Flag:
    """Whether U is r times the generator, as it is for an honest ciphertext."""
    return u.equals(G2.generator() * r)
