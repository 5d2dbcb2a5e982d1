"""Ethereum's curve precompiles: the operation behind each, and the layout of its call data."""

from typing import NamedTuple

from pairsmith.curves import Curve, PrimeCurve
from pairsmith.curves.ethereum_setup import TAU_G2
from pairsmith.curves.verifier_keys import VerifierKeys
from pairsmith.packets import PAIRING
from pairsmith.reference.wires import beats_to_bytes, compress

WORD_BYTES = 32
BLOB_ELEMENTS = 4096
KZG_VERSION = 1
"""The first byte of a versioned hash."""


class CallDataFormat(NamedTuple):
    """How the precompiles of one curve write their values."""

    preset: str
    coordinate_bytes: int
    c1_first: bool
    is_lenient: bool
    """One record is padded with zeros or cut, and a list of them may be empty."""


class Precompile(NamedTuple):
    """A record of its call data is some coordinates, then some scalars. Point evaluation's is its own."""

    address: int
    name: str
    proposal: str
    format: CallDataFormat
    operation: str
    coordinates: int = 0
    scalars: int = 0
    results: int = 0
    """The coordinates that it returns."""
    repeats: bool = False

    @property
    def record_bytes(self) -> int:
        return self.coordinates * self.format.coordinate_bytes + self.scalars * WORD_BYTES


_BN254 = CallDataFormat("bn254", 32, c1_first=True, is_lenient=True)
_BLS12 = CallDataFormat("bls12-381", 64, c1_first=False, is_lenient=False)
POINT_EVALUATION = Precompile(0x0A, "POINT_EVALUATION", "EIP-4844", _BLS12, "kzg-verify")
PRECOMPILES = (
    Precompile(0x06, "ADD", "EIP-196", _BN254, "g1-sum", 4, results=2),
    Precompile(0x07, "MUL", "EIP-196", _BN254, "g1-msm", 2, scalars=1, results=2),
    Precompile(0x08, "PAIRING", "EIP-197", _BN254, PAIRING, 6, repeats=True),
    POINT_EVALUATION,
    Precompile(0x0B, "G1_ADD", "EIP-2537", _BLS12, "g1-sum", 4, results=2),
    Precompile(0x0C, "G1_MSM", "EIP-2537", _BLS12, "g1-msm", 2, scalars=1, results=2, repeats=True),
    Precompile(0x0D, "G2_ADD", "EIP-2537", _BLS12, "g2-sum", 8, results=4),
    Precompile(0x0E, "G2_MSM", "EIP-2537", _BLS12, "g2-msm", 4, scalars=1, results=4, repeats=True),
    Precompile(0x0F, "PAIRING", "EIP-2537", _BLS12, PAIRING, 6, repeats=True),
    Precompile(0x10, "MAP_FP_TO_G1", "EIP-2537", _BLS12, "g1-map", 1, results=2),
    Precompile(0x11, "MAP_FP2_TO_G2", "EIP-2537", _BLS12, "g2-map", 2, results=4),
)


def has_ethereum_setup(curve: Curve, keys: VerifierKeys) -> bool:
    if not (isinstance(curve, PrimeCurve) and keys.kzg_setup):
        return False
    return beats_to_bytes(curve, compress(curve, keys.kzg_setup)).hex() == TAU_G2
