"""Write the firmware's inputs as a C header: inputs.py FILE. They come from arkworks, not from pairsmith."""

import hashlib
import sys
import textwrap
from pathlib import Path

from py_arkworks_bls12381 import G1Point, G2Point, Scalar

COMMITTEE_SIZE = 512
COMPRESSED_KEYS = 4
SIGNATURE_TAG = b"BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_"
# [τ]₁ of Ethereum's KZG ceremony.
TAU_G1 = "ad3eb50121139aa34db1d545093ac9374ab7bca2c0f3bf28e27c8dcd8fc7cb42d25926fc0c97b336e9f0fb35e5a04c81"


def digest(label):
    return hashlib.sha256(label.encode()).digest()


def scalar(label):
    return Scalar.from_be_bytes_mod_order(digest(label))


def sign(secret, message):
    return (G2Point.hash_to_curve(message, SIGNATURE_TAG) * secret).to_compressed_bytes()


def one_signature():
    secret, root = scalar("validator"), digest("an attestation")
    return {"key": (G1Point() * secret).to_compressed_bytes(), "root": root, "signature": sign(secret, root)}


def committee():
    """Every member signs, which is the most work to verify."""
    secrets = [scalar(f"member {number}") for number in range(COMMITTEE_SIZE)]
    keys, root = [G1Point() * secret for secret in secrets], digest("a block")
    return {
        "keys": b"".join(key.to_compressed_bytes() for key in keys[:COMPRESSED_KEYS]),
        "points": b"".join(key.to_xy_bytes_be() for key in keys),
        "signers": b"\xff" * (COMMITTEE_SIZE // 8),
        "root": root,
        "signature": sign(sum(secrets, Scalar(0)), root),
    }


def opening():
    """Of f(X) = a + bX at z. The proof commits to (f(X) − f(z)) / (X − z), which is b."""
    a, b, z = scalar("a"), scalar("b"), scalar("z")
    tau = G1Point.from_compressed_bytes(bytes.fromhex(TAU_G1))
    return {
        "commitment": (G1Point() * a + tau * b).to_compressed_bytes(),
        "z": z.to_be_bytes(),
        "y": (a + b * z).to_be_bytes(),
        "proof": (G1Point() * b).to_compressed_bytes(),
    }


def array(name, data):
    """Aligned, as a receive buffer would be, and writable, so that the firmware can change a byte."""
    values = textwrap.fill(", ".join(f"{byte:#04x}" for byte in data), 108)
    return f"static uint8_t {name}[{len(data)}] __attribute__((aligned(4))) = {{\n{values}\n}};\n"


if __name__ == "__main__":
    cases = {"single": one_signature(), "committee": committee(), "kzg": opening()}
    arrays = [array(f"{case}_{name}", data) for case, parts in cases.items() for name, data in parts.items()]
    Path(sys.argv[1]).write_text("\n".join(["#include <stdint.h>\n", *arrays]))
