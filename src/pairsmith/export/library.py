"""The C library beside a folder's driver: the protocols that its core has the operations for."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from flint import fmpz

from pairsmith.curves import Curve, PrimeCurve, is_preset
from pairsmith.curves.maps import expanded_bytes, uniform_bytes
from pairsmith.export.manifest import CoreManifest
from pairsmith.export.templates import render
from pairsmith.operations import precompiles, signatures
from pairsmith.operations.precompiles import POINT_EVALUATION, PRECOMPILES, Precompile, has_ethereum_setup
from pairsmith.packets import PAIRING


class LibraryError(IntEnum):
    """They follow the driver's own, from −1 to −3. Compiled programs hold these values."""

    INFINITY = -4
    SECRET_KEY = -5
    SCHEME = -6
    REPEATED_MESSAGE = -7
    HASH = -8
    ADDRESS = -9
    VERSIONED_HASH = -10
    FALSE_PROOF = -11

    @property
    def text(self) -> str:
        return {
            LibraryError.INFINITY: "a key has the point at infinity",
            LibraryError.SECRET_KEY: "the secret key is not from 1 to r - 1",
            LibraryError.SCHEME: "the tag's scheme does not have this function",
            LibraryError.REPEATED_MESSAGE: "two messages are the same, which the basic scheme forbids",
            LibraryError.HASH: "the hash function failed",
            LibraryError.ADDRESS: "the core serves no precompile at this address",
            LibraryError.VERSIONED_HASH: "the versioned hash is not the commitment's",
            LibraryError.FALSE_PROOF: "the proof is false",
        }[self]


@dataclass(frozen=True)
class Library:
    """What a core can serve. A function is named as in C, without the core's name before it."""

    manifest: CoreManifest
    curve: Curve

    @cached_property
    def functions(self) -> list[str]:
        if not isinstance(self.curve, PrimeCurve):
            return []
        has = self._has_operations
        others = {
            "hash_to_g1": has("g1-hash"),
            "hash_to_g2": has("g2-hash"),
            "kzg_verify_proof": has("kzg-verify"),
            "groth16_verify": has("groth16-verify"),
            "groth16_verify_with_key": has("g1-msm") and self.manifest.checks == "full",
            "ethereum_call": bool(self.precompiles),
        }
        offered = [name for name in signatures.FUNCTIONS if self._key_groups(name)]
        if offered or others["hash_to_g1"] or others["hash_to_g2"]:
            offered.append("expand_message")
        return offered + [name for name, is_offered in others.items() if is_offered]

    def has(self, function: str) -> bool:
        return function in self.functions

    def only_for(self, function: str) -> str | None:
        """The group of the keys, for a BLS function that serves just one of the two."""
        groups = self._key_groups(function) if function in signatures.FUNCTIONS else []
        return groups[0].upper() if len(groups) == 1 else None

    @cached_property
    def precompiles(self) -> list[Precompile]:
        def is_served(precompile: Precompile) -> bool:
            if precompile.operation == PAIRING:
                return self.manifest.checks == "full"
            return self._has_operations(precompile.operation) and (
                precompile != POINT_EVALUATION or has_ethereum_setup(self.curve, self.manifest.load_keys())
            )

        return [each for each in PRECOMPILES if is_preset(self.curve, each.format.preset) and is_served(each)]

    @property
    def evaluates_points(self) -> bool:
        return POINT_EVALUATION in self.precompiles

    @property
    def has_ethereum_suite(self) -> bool:
        return is_preset(self.curve, "bls12-381")

    @property
    def decompresses_proofs(self) -> bool:
        return self._has_operations("g1-decompress", "g2-decompress")

    @property
    def errors(self) -> list[LibraryError]:
        return list(LibraryError) if self.functions else []

    def files(self, check: str) -> dict[str, str]:
        """By their paths in the folder. `check` is the driver's test of a product of pairings."""
        if not self.functions:
            return {}
        assert isinstance(self.curve, PrimeCurve)
        protocols = {function.partition("_")[0] for function in self.functions}
        modules = ["encoding", *sorted(protocols & {"bls", "kzg", "groth16", "ethereum"})]
        modules += ["bls_suite"] * ("bls" in protocols) + ["hash"] * self.has("expand_message")
        modules += ["sha256"] * (self.has("expand_message") or self.evaluates_points)
        names = ["bytes.h", *(f"{module}.{suffix}" for module in modules for suffix in "hc")]
        names += ["bls_sign.c"] * self.has("bls_public_key")
        top = self.manifest.top
        values = {
            **{"library": self, "manifest": self.manifest, "top": top, "curve": self.curve, "check": check},
            **{"expanded_bytes": expanded_bytes(self.curve), "uniform_bytes": uniform_bytes(self.curve)},
            **{"sha256_initial": _fractions_of_roots(2, 8), "sha256_constants": _fractions_of_roots(3, 64)},
            **{"kzg_version": precompiles.KZG_VERSION, "blob_elements": precompiles.BLOB_ELEMENTS},
            **{"ethereum_tag": signatures.ETHEREUM_TAG, "verifiers": signatures.VERIFIERS},
            "batches": self.manifest.bus == "dma",
        }
        return {f"driver/{top}_{name}": render(f"library/{name}", **values) for name in names}

    def _has_operations(self, *names: str) -> bool:
        return set(names) <= (self.manifest.operations or {}).keys()

    def _key_groups(self, function: str) -> list[str]:
        """Those for whose keys the core has a BLS function's operations."""
        is_unsafe = function in signatures.SECRET_FUNCTIONS and self.manifest.wipe_cycles is None
        if is_unsafe or not (isinstance(self.curve, PrimeCurve) and self.curve.has_compression):
            return []
        return [
            group
            for group in signatures.KEY_GROUPS
            if self._has_operations(*signatures.needs(function, group))
        ]


def _fractions_of_roots(degree: int, count: int) -> list[int]:
    """The first 32 bits after the point of the roots of the first primes, as in FIPS 180-4."""
    primes = [number for number in map(fmpz, range(2, 312)) if number.is_prime()][:count]
    return [int((prime << 32 * degree).root(degree)) % (1 << 32) for prime in primes]
