"""The supersingular curves of the ηT pairing, with the signs of Beuchat et al. (2011), Table I."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from pairsmith.curves.factors import TRIAL_LIMIT, is_prime, largest_prime_factor, partial_factors
from pairsmith.curves.fields import PolynomialField, PolynomialFieldKeys, polynomial_field
from pairsmith.curves.keys import Keys, Number, Polynomial, brief
from pairsmith.curves.points import Weierstrass
from pairsmith.errors import InputError

MIN_DEGREE = 5


@dataclass(frozen=True)
class SupersingularCurve:
    """y² = x³ − x + b over F(3^m) with b = ±1, or y² + y = x³ + x + b over F(2^m) with b = 0 or 1."""

    name: str
    field: PolynomialField
    b: int
    order: int | None = None
    """The largest prime factor of `group_order`, where it was given or is quickly found."""

    family: ClassVar[str] = "supersingular"
    pairings: ClassVar[tuple[str, ...]] = ("eta", "tate")
    request_beats: ClassVar[int] = 4
    broken: ClassVar[bool] = True
    security: ClassVar[str] = "broken: quasi-polynomial discrete logarithms"

    @property
    def characteristic(self) -> int:
        return self.field.characteristic

    @property
    def m(self) -> int:
        return self.field.degree

    @property
    def element_bits(self) -> int:
        return self.field.element_bits

    @property
    def embedding_degree(self) -> int:
        return 2 * self.characteristic

    @property
    def reply_beats(self) -> int:
        return self.embedding_degree

    @property
    def mu(self) -> int:
        """μ, in characteristic 3."""
        return 1 if self.m % 12 in (1, 11) else -1

    @property
    def lambda_(self) -> int:
        """λ, in characteristic 3."""
        return 1 if self.m % 12 in (7, 11) else -1

    @property
    def nu(self) -> int:
        """ν, which each characteristic defines in its own way."""
        if self.characteristic == 2:
            return 1 - 2 * self.delta
        return 1 if self.m % 12 in (5, 11) else -1

    @property
    def delta(self) -> int:
        """δ, in characteristic 2."""
        return self.b if self.m % 8 in (1, 7) else 1 - self.b

    @property
    def alpha(self) -> int:
        """α, in characteristic 2."""
        return int(self.m % 4 == 1)

    @property
    def beta(self) -> int:
        """β, in characteristic 2."""
        return self.b if self.m % 8 in (1, 3) else 1 - self.b

    @property
    def group_order(self) -> int:
        """N, the number of points over the base field."""
        sign = self.nu if self.characteristic == 2 else self.mu * self.b
        return int(self.characteristic**self.m + 1 + sign * self.characteristic ** ((self.m + 1) // 2))

    @property
    def equation(self) -> Weierstrass:
        b = self.field.context(self.b)
        return Weierstrass(b, a4=1, a3=1) if self.characteristic == 2 else Weierstrass(b, a4=-1)

    def keys(self) -> dict[str, Any]:
        """Every key, derived ones included, from which `curve_from_keys` rebuilds this curve."""
        keys = {
            "name": self.name,
            "family": self.family,
            "characteristic": self.characteristic,
            "m": self.m,
            "polynomial": self.field.polynomial,
            "b": self.b,
        }
        return keys | ({"order": hex(self.order)} if self.order else {})


class SupersingularKeys(Keys):
    family: str
    characteristic: Number
    polynomial: Polynomial
    b: Number
    m: Number | None = None
    order: Number | None = None


def supersingular_curve(keys: SupersingularKeys) -> SupersingularCurve:
    """Validate a supersingular curve."""
    field = polynomial_field(PolynomialFieldKeys(**keys.model_dump(exclude={"family", "b", "order"})))
    p, m = field.characteristic, field.degree
    if m < MIN_DEGREE or m % 2 == 0 or m % p == 0:
        rule = "odd" if p == 2 else "prime to 6"
        raise InputError(f"m = {m}: in characteristic {p}, m must be {rule} and at least {MIN_DEGREE}")
    b = -1 if (p, keys.b) == (3, 2) else keys.b
    if b not in ((0, 1) if p == 2 else (1, -1)):
        raise InputError(
            f"b must be {'0 or 1' if p == 2 else '1 or -1'} in characteristic {p}, not {brief(b)}"
        )
    curve = SupersingularCurve(keys.name, field, b)
    if keys.order is None:
        return replace(curve, order=largest_prime_factor(curve.group_order))
    check_order(keys.order, curve.group_order)
    return replace(curve, order=keys.order)


def check_order(order: int, points: int) -> None:
    """Refuse all but the largest prime factor. A cofactor below `order` needs no factoring to tell."""
    claim = f"order = {brief(order)}"
    if order < 2 or points % order:
        raise InputError(f"{claim} does not divide the number of points, {brief(points)}")
    if not is_prime(order):
        raise InputError(f"{claim} is composite; it is the largest prime factor of the number of points")
    primes, rest = partial_factors(points // order)
    if max(primes, default=0) > order or (rest > 1 and order < TRIAL_LIMIT):
        raise InputError(f"{claim} is not the largest prime factor of the number of points")
    if rest > order * TRIAL_LIMIT:
        raise InputError(f"{claim} leaves a cofactor that may hold a larger prime; leave the key out")
