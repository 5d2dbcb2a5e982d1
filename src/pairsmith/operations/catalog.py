"""The operations by name and code, and the choice of those that a core gets."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pairsmith.curves import Curve, PrimeCurve
from pairsmith.curves.ethereum_setup import default_kzg_setup
from pairsmith.curves.verifier_keys import Groth16Key, VerifierKeys
from pairsmith.errors import InputError, one_of, plain
from pairsmith.language import Operation
from pairsmith.language.operation import PRIME_ONLY
from pairsmith.operations import groups, verifiers
from pairsmith.packets import PAIRING, USERS_CODES

ALL = "all"


class KeySource(NamedTuple):
    """How an operation that is built for one key gets it."""

    option: str
    field: str
    """Of `VerifierKeys`."""
    make: Callable[[Any], Operation]
    default: Callable[[Curve], str | None] = lambda _: None
    """The text of the key that a curve gets without the option, if it gets one."""


class BuiltIn(NamedTuple):
    code: int
    operation: Operation
    """If it is `keyed`, that of an empty key, which serves only for its description."""
    keyed: KeySource | None = None

    @property
    def summary(self) -> str:
        return self.operation.summary


_KZG = KeySource("--kzg-setup", "kzg_setup", verifiers.kzg_verifier, default_kzg_setup)
_GROTH16 = KeySource("--groth16-key", "groth16", verifiers.groth16_verifier)
# Drivers hold these codes, so none may change.
BUILT_IN = {
    each.operation.name: each
    for each in (
        BuiltIn(1, groups.g1_sum),
        BuiltIn(2, groups.g2_sum),
        BuiltIn(3, groups.g1_msm),
        BuiltIn(4, groups.g2_msm),
        BuiltIn(5, groups.g1_decompress),
        BuiltIn(6, groups.g2_decompress),
        BuiltIn(7, groups.g1_map),
        BuiltIn(8, groups.g2_map),
        BuiltIn(9, groups.g1_hash),
        BuiltIn(10, groups.g2_hash),
        BuiltIn(11, verifiers.bls_verify),
        BuiltIn(12, verifiers.bls_verify_g1),
        BuiltIn(13, _KZG.make(()), _KZG),
        BuiltIn(14, _GROTH16.make(Groth16Key((), (), (), (), ((),))), _GROTH16),
    )
}


def objection(name: str, curve: Curve) -> str | None:
    """Why a curve cannot have a built-in operation, whatever its keys, or None if it can."""
    return BUILT_IN[name].operation.objection(curve) if isinstance(curve, PrimeCurve) else PRIME_ONLY


def choose(
    curve: PrimeCurve, names: Sequence[str], keys: VerifierKeys, programs: Sequence[Operation]
) -> dict[int, Operation]:
    """By code: those that `--ops` names, and then the users' own. `pairing` is not among them."""
    asked = {one_of("operation", name, (*BUILT_IN, ALL, PAIRING)) for name in names}
    chosen = {}
    for name, (code, made, keyed) in BUILT_IN.items():
        key, reason = keyed and getattr(keys, keyed.field), objection(name, curve)
        if keyed and key is None:
            reason = reason or f"it needs {keyed.option} FILE"
        if name in asked and reason:
            raise InputError(f"{curve.name} cannot have {name}: {reason}")
        if asked & {name, ALL} and not reason:
            chosen[code] = keyed.make(key) if keyed else made
    if len(programs) > len(USERS_CODES):
        raise InputError(f"the programs have {len(programs)} operations, and a core takes {len(USERS_CODES)}")
    taken = {*BUILT_IN, ALL, PAIRING}
    for code, own in zip(USERS_CODES, programs, strict=False):
        place = f"{own.function.__code__.co_filename}:{own.function.__code__.co_firstlineno}"
        if plain(own.name) in taken:
            raise InputError(f"{place}: the name {own.name} is taken by another operation")
        if reason := own.objection(curve):
            raise InputError(f"{place}: {curve.name} cannot have {own.name}: {reason}")
        taken.add(own.name)
        chosen[code] = own
    return chosen
