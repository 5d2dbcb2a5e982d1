"""Run real protocols on the core in an output folder.

Each function takes the text of the protocol's files, and raises `InputError` for input that has no verdict.
A `Notice` warning tells of what a verdict does not, such as a key under which anyone can forge.
"""

from pathlib import Path

from pairsmith import protocols
from pairsmith.flow.progress import Progress, silent
from pairsmith.flow.requests import open_core


def check_ethereum(
    folder: str | Path, call_data: str, *, simulator: str | None = None, progress: Progress = silent
) -> bool:
    """The result of the pairing precompile for the core's curve, on call data in hex."""
    return call_precompile(folder, None, call_data, simulator=simulator, progress=progress).valid


def call_precompile(
    folder: str | Path,
    address: int | str | None,
    call_data: str,
    *,
    simulator: str | None = None,
    progress: Progress = silent,
) -> protocols.PrecompileResult:
    """Any of Ethereum's curve precompiles, on call data in hex. None is the pairing's address."""
    return protocols.call_precompile(open_core(folder, simulator, progress), address, call_data)


def check_bls(
    folder: str | Path,
    signed: str,
    *,
    dst: str | bytes | None = None,
    simulator: str | None = None,
    progress: Progress = silent,
) -> bool:
    """Whether a BLS signature is valid, from JSON text with its keys and messages. `dst` is the tag."""
    tag = dst.encode(errors="surrogateescape") if isinstance(dst, str) else dst
    return protocols.check_bls(open_core(folder, simulator, progress), signed, tag)


def check_kzg(
    folder: str | Path, opening: str, *, simulator: str | None = None, progress: Progress = silent
) -> bool:
    """Whether a KZG proof is valid, from JSON text with `commitment`, `z`, `y` and `proof`."""
    return protocols.check_kzg(open_core(folder, simulator, progress), opening)


def check_groth16(
    folder: str | Path,
    key: str,
    proof: str,
    public: str,
    *,
    simulator: str | None = None,
    progress: Progress = silent,
) -> bool:
    """Whether a Groth16 proof is valid, from the JSON text of snarkjs, rapidsnark, gnark or ZoKrates."""
    return protocols.check_groth16(open_core(folder, simulator, progress), key, proof, public)


def check_drand(
    folder: str | Path, info: str, beacon: str, *, simulator: str | None = None, progress: Progress = silent
) -> bool:
    """Whether a drand beacon is valid, from the JSON text of the chain's info and of the beacon."""
    return protocols.check_drand(open_core(folder, simulator, progress), info, beacon)
