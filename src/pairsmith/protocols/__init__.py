"""Real protocols on a simulated core, which does all the arithmetic that it has operations for.

Each function returns the verdict, and raises InputError for input that has none.
"""

from pairsmith.protocols.bls import check_bls
from pairsmith.protocols.drand import check_drand
from pairsmith.protocols.ethereum import PrecompileResult, call_precompile
from pairsmith.protocols.groth16 import check_groth16
from pairsmith.protocols.kzg import check_kzg

__all__ = ["PrecompileResult", "call_precompile", "check_bls", "check_drand", "check_groth16", "check_kzg"]
