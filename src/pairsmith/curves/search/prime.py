"""BN and BLS12 curves whose z has few signed binary digits, as each one costs a line and some products."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from math import log2
from operator import itemgetter

from pairsmith.curves.factors import are_primes
from pairsmith.curves.families import MODULI, gives_integer_p, prime_at
from pairsmith.curves.fields import MAX_PRIME_BITS, PrimeField
from pairsmith.curves.prime import PrimeCurve
from pairsmith.curves.prime_keys import MIN_Z, PrimeKeys, prime_curve
from pairsmith.curves.search.sizes import OnCandidate

FURTHER_CANDIDATES = 30_000
"""After the first curve, so many more z are tried for one with a cheaper tower."""


@dataclass(frozen=True)
class PrimeSearch:
    family: str
    folds: Callable[[PrimeField], bool] | None = None
    """If given, z = ±2^n + s for a short s, and this says whether a multiplier can fold it."""
    limit: int = MAX_PRIME_BITS

    @property
    def title(self) -> str:
        return f"{self.family} curve{' to fold' if self.folds else ''}"

    def sizes(self) -> Mapping[int, int]:
        sizes = range(self._bits(MIN_Z), self.limit + 1)
        if not self.folds:
            return {bits: bits for bits in sizes}
        # Next to a power of two, only every fourth or sixth size occurs.
        powers = range(2, self._largest_z(self.limit).bit_length())
        return {self._bits(1 << n): n for n in powers if self._bits(1 << n) in sizes}

    def find(self, parameter: int, on_candidate: OnCandidate) -> PrimeCurve | None:
        """The first by weight, or one soon after it whose tower saves more than its z costs."""
        if self.folds:
            middle, reach = 1 << parameter, 1 << parameter // 2
            bits, low, high = self._bits(middle), middle - reach, middle + reach
        else:
            # At −z, p is a little different, so one more is tried at each end.
            bits, low, high = parameter, self._largest_z(parameter - 1), self._largest_z(parameter) + 1
        found, left = list[tuple[float, PrimeCurve]](), FURTHER_CANDIDATES
        for weight, z in _by_weight(max(low, MIN_Z), high):
            on_candidate()
            if curve := self._curve(z, bits):
                found.append((weight + _tower_cost(curve), curve))
            left -= bool(found)
            if found and (not left or min(cost for cost, _ in found) <= weight):
                break
        return min(found, key=itemgetter(0))[1] if found else None

    def _bits(self, z: int) -> int:
        return prime_at(self.family, "p", z).bit_length()

    def _largest_z(self, bits: int) -> int:
        """Of those whose p has at most this many bits."""
        z = 0
        for power in reversed(range(bits // (len(MODULI[self.family]) - 1) + 2)):
            if self._bits(z + (1 << power)) <= bits:
                z += 1 << power
        return z

    def _curve(self, z: int, bits: int) -> PrimeCurve | None:
        if not gives_integer_p(self.family, z):
            return None
        p, r = (prime_at(self.family, key, z) for key in "pr")
        if p.bit_length() != bits or not are_primes(r, p):
            return None
        if self.folds and not self.folds(PrimeField(p, z, MODULI[self.family])):
            return None
        return prime_curve(PrimeKeys(name=f"found-{self.family}-{bits}", family=self.family, z=z))


def _tower_cost(curve: PrimeCurve) -> float:
    """In digits of z, roughly: each product in Fp2 adds a multiple by β, and each in Fp4 one by ξ."""
    return log2(curve.beta**2 * max(curve.xi))


def _by_weight(low: int, high: int) -> Iterator[tuple[int, int]]:
    """Each z of a size from `low` to `high`, after its weight, the lightest first."""
    for weight in range(1, high.bit_length() // 2 + 2):
        for size in of_weight(weight, low, high):
            yield from ((weight, size), (weight, -size))


def of_weight(weight: int, low: int, high: int, top: int | None = None) -> Iterator[int]:
    """Each integer from `low` to `high` whose non-adjacent form has `weight` digits, none above 2^`top`."""
    if not weight:
        yield from [0] * (low <= 0 <= high)
        return
    top = max(-low, high).bit_length() if top is None else top
    for power in range(2 * weight - 2, top + 1):
        reach = (1 << power) // 3  # of all the lower digits together
        for digit in (1 << power, -1 << power):
            if digit - reach <= high and low <= digit + reach:
                rests = of_weight(weight - 1, low - digit, high - digit, power - 2)
                yield from (digit + rest for rest in rests)
