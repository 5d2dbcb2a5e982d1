"""What can be learnt of a number's prime factors in a moment, however large it is."""

from functools import cache
from math import gcd, inf

from flint import fmpz

TRIAL_LIMIT = 1 << 17
_QUICK_BITS = 96
_SIEVE_LIMIT = 700
_SMOOTH_BITS = ((600, 50), (1500, 40), (inf, 32))
"""Up to each size of number, the size of the factors that are looked for."""


def is_prime(number: int) -> bool:
    return bool(fmpz(number).is_probable_prime())


def are_primes(*numbers: int) -> bool:
    """Quicker than one at a time, as a small factor of any spares the long test of all."""
    sieved = all(number <= _SIEVE_LIMIT or gcd(number, _primorial(_SIEVE_LIMIT)) == 1 for number in numbers)
    return sieved and all(map(is_prime, numbers))


def partial_factors(number: int) -> tuple[list[int], int]:
    """The distinct primes found, in order, and the part left: 1, or a composite with no small factor."""
    primes = _factor(gcd(number, _primorial(TRIAL_LIMIT)))
    for prime in primes:
        while number % prime == 0:
            number //= prime
    if number.bit_length() <= _QUICK_BITS:
        return primes + _factor(number), 1
    return ([*primes, number], 1) if is_prime(number) else (primes, number)


def largest_prime_factor(number: int) -> int | None:
    """The largest prime factor, or None where finding it would take real factoring."""
    primes, rest = partial_factors(number)
    return primes[-1] if rest == 1 else None


def largest_prime_found(number: int) -> int:
    """The largest prime factor that a few seconds of Lenstra's method bring out, or 1."""
    effort = next(bits for most, bits in _SMOOTH_BITS if number.bit_length() <= most)
    return max(
        (int(part) for part, _ in fmpz(number).factor_smooth(effort, 0) if is_prime(int(part))), default=1
    )


def _factor(number: int) -> list[int]:
    return sorted(int(prime) for prime, _ in fmpz(number).factor())


@cache
def _primorial(limit: int) -> int:
    return int(fmpz.primorial_ui(limit))  # type: ignore[arg-type]  # The stub takes it for a method.
