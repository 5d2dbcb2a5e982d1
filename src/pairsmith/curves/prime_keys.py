"""From the keys of a curve file to a validated BN or BLS12 curve."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pairsmith.curves.conventions import Conventions, Generators, Table, read_isogeny
from pairsmith.curves.families import find_z, gives_integer_p
from pairsmith.curves.fields import check_prime
from pairsmith.curves.generators import check_generators
from pairsmith.curves.keys import Keys, Number, NumberPair, brief, check_derived, sign_advice
from pairsmith.curves.maps import Isogeny, check_isogeny
from pairsmith.curves.points import Weierstrass
from pairsmith.curves.prime import PrimeCurve
from pairsmith.curves.prime_towers import with_b, with_tower
from pairsmith.errors import InputError, unknown

# Below this, r is so small that a Miller loop can run into infinity.
MIN_Z = 4


class PrimeKeys(Keys):
    family: str
    z: Number | None = None
    b: Number | None = None
    beta: Number | None = None
    xi: NumberPair | None = None
    twist: str | None = None
    p: Number | None = None
    r: Number | None = None
    generators: Generators | None = None
    g1_isogeny: Table | None = None
    g2_isogeny: Table | None = None


def prime_curve(keys: PrimeKeys) -> PrimeCurve:
    """Validate a BN or BLS12 curve, and take the smallest b, β and ξ that work where they are left out."""
    curve = _from_parameters(keys)
    own = Conventions(
        _own_generators(curve, keys.generators),
        _own_isogeny("g1_isogeny", keys.g1_isogeny, curve.g1_isogeny, curve.equation, curve.field.context)
        if keys.g1_isogeny is not None
        else None,
        _own_isogeny("g2_isogeny", keys.g2_isogeny, curve.g2_isogeny, curve.twist_equation, curve.fp2)
        if keys.g2_isogeny is not None
        else None,
    )
    return replace(curve, own=own)


def _own_generators(curve: PrimeCurve, given: tuple[int, ...] | None) -> tuple[int, ...] | None:
    if given is None or given == curve.generators:
        return None
    try:
        check_generators(curve, given)
    except InputError as error:
        raise InputError(f"generators: {error}") from None
    return given


def _own_isogeny(
    key: str, table: dict[str, Any], usual: Isogeny | None, equation: Weierstrass, field: Any
) -> Isogeny | None:
    try:
        isogeny = read_isogeny(table, int(field.prime()), field.degree())
        if isogeny == usual:
            return None
        check_isogeny(isogeny, equation, field)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
    return isogeny


def _from_parameters(keys: PrimeKeys) -> PrimeCurve:
    twist = None if keys.twist is None else keys.twist.strip().upper()
    if twist not in (None, "M", "D"):
        raise unknown("twist", str(keys.twist), ("M", "D"))
    keys = keys.model_copy(update={"twist": twist})
    if keys.z is None:
        key, prime = ("r", keys.r) if keys.p is None else ("p", keys.p)
        if prime is None:
            raise InputError("the key 'z' is missing; p or r may stand in for it")
        return _complete(keys, find_z(keys.family, key, prime))
    try:
        return _complete(keys, keys.z)
    except InputError as error:
        merit = _merit_of_other_sign(keys, keys.z)
        raise InputError(f"{error}{sign_advice(keys.z, merit) if merit else ''}") from None


def _merit_of_other_sign(keys: PrimeKeys, z: int) -> str | None:
    """The first test that a refused z fails, if −z passes it."""

    def passes(step: Callable[[PrimeKeys, int], PrimeCurve], candidate: int) -> bool:
        try:
            step(keys, candidate)
        except InputError:
            return False
        return True

    for step, merit in ((_draft, "gives a curve"), (_with_primes, "agrees with it")):
        if not passes(step, z):
            return merit if passes(step, -z) else None
    return "agrees with every other key" if passes(_complete, -z) else None


def _draft(keys: PrimeKeys, z: int) -> PrimeCurve:
    """The curve of z, so far without its b and its tower."""
    if abs(z) < MIN_Z:
        raise InputError(f"z = {z} is too small; |z| must be at least {MIN_Z}")
    if not gives_integer_p(keys.family, z):
        raise InputError(f"z = {brief(z)} gives no integer p: BLS12 needs z = 1 mod 3")
    draft = PrimeCurve(keys.name, keys.family, z, b=0, beta=0, xi=(0, 0), twist="M")
    for key, prime in (("p", draft.p), ("r", draft.r)):
        check_prime(f"z = {brief(z)} gives no curve: {key}", prime)
    return draft


def _with_primes(keys: PrimeKeys, z: int) -> PrimeCurve:
    draft = _draft(keys, z)
    check_derived("p", keys.p, draft.p, "z")
    check_derived("r", keys.r, draft.r, "p" if keys.z is None else "z")
    return draft


def _complete(keys: PrimeKeys, z: int) -> PrimeCurve:
    return with_tower(with_b(_with_primes(keys, z), keys.b), keys.beta, keys.xi, keys.twist)
