"""Supersingular curves over fields of prime degree, with a polynomial under which roots are short sums."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, product

from flint import fmpz_mod_poly_ctx, nmod_poly

from pairsmith.curves.factors import is_prime, largest_prime_found
from pairsmith.curves.fields import PolynomialField
from pairsmith.curves.polynomials import MAX_DEGREE
from pairsmith.curves.search.sizes import OnCandidate
from pairsmith.curves.supersingular import MIN_DEGREE, SupersingularCurve, check_order
from pairsmith.errors import InputError

SIEVED_DEGREES = 24
"""Few polynomials have no factor up to this degree, and to look for those costs less than the whole test."""


@dataclass(frozen=True)
class SupersingularSearch:
    characteristic: int

    @property
    def title(self) -> str:
        return f"eta{self.characteristic} curve"

    @property
    def limit(self) -> int:
        return self._bits(MAX_DEGREE)

    def sizes(self) -> Mapping[int, int]:
        """At a composite degree, the points over each subfield would take a factor from the order.

        In characteristic 3, at m ≡ ±5 (mod 12), the discriminant of every friendly polynomial is −1. By
        Stickelberger's theorem it then has an even number of factors.
        """
        degrees = filter(is_prime, range(MIN_DEGREE, MAX_DEGREE + 1))
        return {self._bits(m): m for m in degrees if self.characteristic == 2 or m % 12 in (1, 11)}

    def _bits(self, degree: int) -> int:
        return int(self.characteristic**degree - 1).bit_length()

    def find(self, parameter: int, on_candidate: OnCandidate) -> SupersingularCurve | None:
        p, m = self.characteristic, parameter
        for exponents in _exponents(p, m):
            # −f(−x) is as good as f, and has the other constant term.
            for coefficients in product(range(1, p), repeat=len(exponents)):
                on_candidate()
                terms = {m: 1, 0: p - 1, **dict(zip(exponents, coefficients, strict=True))}
                modulus = [terms.get(power, 0) for power in range(m + 1)]
                if _is_irreducible(p, modulus):
                    return _with_best_b(PolynomialField(p, tuple(modulus), name=f"found-eta{p}-{m}"))
        return None


def _exponents(p: int, m: int) -> Iterator[tuple[int, ...]]:
    """Those between m and 0, the friendliest first.

    If all are congruent to m modulo p, then x times a p-th power is a constant, so x has a short p-th root.
    """
    friendly = range(m % p, m, p)
    # By Swan's theorem, a binary trinomial of degree ±3 (mod 8) is reducible unless k is 2 or m − 2.
    yield from ((k,) for k in friendly if p == 3 or m % 8 in (1, 7) or k == m - 2)
    if p == 2:
        # Beuchat et al. (2011), Section IV-A.6. In their range, a coefficient of a root has three terms.
        odd = sorted(range(1, (m + 1) // 2, 2), key=lambda d: not 2 * m - 1 <= 7 * d <= 7 * (2 * m + 1) / 5)
        yield from ((m - d, m - 2 * d, d) for d in odd if m != 3 * d)
    for count, highest in enumerate(friendly):
        # In characteristic 2, lower ones are barren at those same degrees.
        if p == 3 or 3 * highest > m:
            yield from ((highest, *others) for others in combinations(friendly[:count], 2))


def _is_irreducible(p: int, modulus: list[int]) -> bool:
    f = nmod_poly(modulus, p)
    x = power = nmod_poly([0, 1], p)
    for _ in range(min(SIEVED_DEGREES, f.degree() // 2)):
        power = power.pow_mod(p, f)
        if f.gcd(power - x).degree():
            return False
    return bool(fmpz_mod_poly_ctx(p)([*modulus]).is_irreducible())


def _with_best_b(field: PolynomialField) -> SupersingularCurve:
    """It has an `order` unless what could not be factored may hold a larger prime."""
    curves = [SupersingularCurve(field.name, field, b) for b in (1, 0 if field.characteristic == 2 else -1)]
    order, curve = max(((largest_prime_found(each.group_order), each) for each in curves), key=lambda x: x[0])
    with suppress(InputError):
        check_order(order, curve.group_order)
        return replace(curve, order=order)
    return curve
