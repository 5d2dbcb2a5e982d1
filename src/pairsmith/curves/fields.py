"""Base fields, and how a beat encodes their elements."""

from dataclasses import dataclass
from functools import cache
from math import gcd
from typing import Any

from flint import fmpz_mod_poly_ctx, fq_default_ctx, nmod_poly

from pairsmith.curves.factors import TRIAL_LIMIT, is_prime, largest_prime_factor
from pairsmith.curves.keys import Keys, Number, Polynomial, brief, check_derived, sign_advice
from pairsmith.curves.polynomials import field_polynomial, format_polynomial, parse_polynomial
from pairsmith.errors import InputError

MAX_PRIME_BITS = 1024
MAX_EXTENSION_DEGREE = 12


@cache
def field_context(characteristic: int, modulus: tuple[int, ...] = (0, 1)) -> Any:
    """The python-flint field F[x]/(modulus), for a modulus known to be irreducible."""
    if len(modulus) == 2:
        return fq_default_ctx(characteristic, 1, check_prime=False)
    return fq_default_ctx(
        modulus=fmpz_mod_poly_ctx(characteristic)(list(modulus)),
        # Left to itself, flint picks logarithm tables for small fields, which need a primitive modulus.
        fq_type="FQ_NMOD" if characteristic < 1 << 32 else "FQ",
        check_prime=False,
        check_modulus=False,
    )


@dataclass(frozen=True)
class PolynomialField:
    """F(2^m) or F(3^m), and optionally an extension of it. Beats and `context` are those of F(p^m)."""

    characteristic: int
    modulus: tuple[int, ...]
    """Monic, lowest first, each coefficient in 0..characteristic − 1."""
    extension: tuple[int, ...] | None = None
    """The modulus of the extension, over F2 or F3, in the same form."""
    name: str = "field"

    @property
    def degree(self) -> int:
        return len(self.modulus) - 1

    @property
    def extension_degree(self) -> int:
        return len(self.extension) - 1 if self.extension else 1

    @property
    def coefficient_bits(self) -> int:
        return self.characteristic - 1

    @property
    def element_bits(self) -> int:
        return self.degree * self.coefficient_bits

    @property
    def polynomial(self) -> str:
        return format_polynomial([-1 if coefficient == 2 else coefficient for coefficient in self.modulus])

    @property
    def extension_polynomial(self) -> str | None:
        return format_polynomial(self.extension) if self.extension else None

    @property
    def context(self) -> Any:
        return field_context(self.characteristic, self.modulus)

    def is_canonical(self, beat: int) -> bool:
        return 0 <= beat < 1 << self.element_bits and max(self._coefficients(beat)) < self.characteristic

    def decode(self, beat: int) -> Any:
        return self.context(self._coefficients(beat))

    def encode(self, element: Any) -> int:
        return sum(int(value) << self.coefficient_bits * i for i, value in enumerate(element.to_list()))

    def keys(self) -> dict[str, Any]:
        """The keys from which `field_from_keys` rebuilds this field."""
        keys = {"name": self.name, "characteristic": self.characteristic, "polynomial": self.polynomial}
        return keys | ({"extension": self.extension_polynomial} if self.extension else {})

    def _coefficients(self, beat: int) -> list[int]:
        bits = self.coefficient_bits
        return [beat >> bits * i & (1 << bits) - 1 for i in range(self.degree)]


@dataclass(frozen=True)
class PrimeField:
    """Fp, and where p comes from a family, the polynomial in z that hybrid multipliers reduce by."""

    p: int
    z: int | None = None
    modulus: tuple[int, ...] | None = None
    """Integer coefficients, lowest first, starting with ±1. The value at z is a small multiple of p."""
    name: str = "field"

    @property
    def characteristic(self) -> int:
        return self.p

    @property
    def element_bits(self) -> int:
        return self.p.bit_length()

    @property
    def context(self) -> Any:
        return field_context(self.p)

    def is_canonical(self, beat: int) -> bool:
        return 0 <= beat < self.p

    def decode(self, beat: int) -> Any:
        return self.context(beat)

    def encode(self, element: Any) -> int:
        return int(element)

    def keys(self) -> dict[str, Any]:
        """The keys from which `field_from_keys` rebuilds this field."""
        keys = {"name": self.name, "p": hex(self.p)}
        if self.modulus:
            keys |= {"z": str(self.z), "modulus": format_polynomial(self.modulus, "z")}
        return keys


Field = PolynomialField | PrimeField


class PolynomialFieldKeys(Keys):
    characteristic: Number
    polynomial: Polynomial
    m: Number | None = None
    extension: Polynomial | None = None


class PrimeFieldKeys(Keys):
    p: Number | None = None
    z: Number | None = None
    modulus: str | None = None


def polynomial_field(keys: PolynomialFieldKeys) -> PolynomialField:
    """Validate F(2^m) or F(3^m) and its extension."""
    if keys.characteristic not in (2, 3):
        raise InputError(f"characteristic must be 2 or 3, not {brief(keys.characteristic)}")
    modulus = _irreducible(keys.polynomial, "polynomial", keys.characteristic)
    m = len(modulus) - 1
    check_derived("m", keys.m, m, "the polynomial")
    if keys.extension is None:
        return PolynomialField(keys.characteristic, modulus, name=keys.name)
    extension = _irreducible(keys.extension, "extension", keys.characteristic)
    degree = len(extension) - 1
    if degree > MAX_EXTENSION_DEGREE:
        raise InputError(f"extension has degree {degree}, above the limit of {MAX_EXTENSION_DEGREE}")
    if gcd(degree, m) != 1:
        raise InputError(
            f"extension is reducible over F({keys.characteristic}^{m}): its degree shares a factor with {m}"
        )
    return PolynomialField(keys.characteristic, modulus, extension, keys.name)


def _irreducible(given: str | int, key: str, characteristic: int) -> tuple[int, ...]:
    coefficients = field_polynomial(given, key, characteristic)
    if coefficients[-1] % characteristic == 0:
        raise InputError(f"the leading coefficient of {key} is zero in characteristic {characteristic}")
    if len(coefficients) < 3:
        raise InputError(f"{key} must have degree 2 or more")
    _, [(factor, _), *_] = nmod_poly([k % characteristic for k in coefficients], characteristic).factor()
    if factor.degree() < len(coefficients) - 1:
        text = given.strip() if isinstance(given, str) else format_polynomial(coefficients)
        raise InputError(f"{key} {text[:60]!r} is reducible over F{characteristic}")
    return tuple(int(coefficient) for coefficient in factor.coeffs())


def prime_field(keys: PrimeFieldKeys) -> PrimeField:
    """Validate Fp, given as p, or as z and a polynomial whose value is a small multiple of p."""
    if keys.z is None or keys.modulus is None:
        if keys.p is None or keys.z is not None or keys.modulus is not None:
            raise InputError("a prime field needs p, or both z and modulus")
        check_prime("p", keys.p)
        return PrimeField(keys.p, name=keys.name)
    modulus = parse_polynomial(keys.modulus, "modulus")
    if len(modulus) < 3 or abs(modulus[0]) != 1 or modulus[-1] == 0:
        raise InputError("modulus must have degree 2 or more and the constant term 1 or -1")
    if (keys.z.bit_length() - 1) * (len(modulus) - 1) > MAX_PRIME_BITS:
        raise InputError(f"z and modulus give a p above the limit of {MAX_PRIME_BITS} bits")
    try:
        return PrimeField(_prime_of(modulus, keys.z, keys.p), keys.z, modulus, keys.name)
    except InputError as error:
        try:
            _prime_of(modulus, -keys.z, keys.p)
        except InputError:
            raise error from None
        merit = "gives a field" if keys.p is None else "agrees with p"
        raise InputError(f"{error}{sign_advice(keys.z, merit)}") from None


def _prime_of(modulus: tuple[int, ...], z: int, given: int | None) -> int:
    multiple = value_at(modulus, z)
    if multiple < 3:
        raise InputError("modulus must be above 2 at z")
    p = largest_prime_factor(multiple)
    if p is None or multiple // p >= TRIAL_LIMIT:
        raise InputError("modulus at z is not a small multiple of a prime")
    check_prime("p", p)
    check_derived("p", given, p, "modulus at z")
    return p


def value_at(coefficients: tuple[int, ...], z: int) -> int:
    return sum(coefficient * z**power for power, coefficient in enumerate(coefficients))


def check_prime(what: str, number: int) -> None:
    """Refuse a number that is too large, or not an odd prime by the Baillie-PSW test."""
    if number.bit_length() > MAX_PRIME_BITS:
        raise InputError(f"{what} has {number.bit_length()} bits, above the limit of {MAX_PRIME_BITS}")
    if number < 3 or not is_prime(number):
        raise InputError(f"{what} = {brief(number)} is {'composite' if number > 3 else 'not an odd prime'}")
