"""BN and BLS12 curves: y² = x³ + b over Fp, with a sextic twist over Fp2."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, ClassVar

from flint import fmpz

from pairsmith.curves.conventions import Conventions, Generators, Table, inherited, read_isogeny
from pairsmith.curves.families import MODULI, find_z, gives_integer_p, prime_at
from pairsmith.curves.fields import PrimeField, check_prime, field_context, value_at
from pairsmith.curves.generators import check_generators, default_generators
from pairsmith.curves.keys import Keys, Number, NumberPair, brief, check_derived, sign_advice
from pairsmith.curves.maps import Isogeny, check_isogeny
from pairsmith.curves.points import Weierstrass
from pairsmith.errors import InputError, unknown

# Below this, r is so small that a Miller loop can run into infinity.
MIN_Z = 4
_SEARCH_LIMIT = 256
_FLAG_BITS = 3
_NONE_GIVEN = Conventions()
# The least bits of p, against the tower number field sieve in Fp12, and of r, against Pollard's rho.
_SECURITY = (
    (440, 256, "128 bits or more"),
    (370, 240, "about 120 bits"),
    (250, 200, "about 100 bits"),
    (160, 0, "weak: under 100 bits"),
    (0, 0, "none: a toy"),
)


@dataclass(frozen=True)
class PrimeCurve:
    """A curve with its tower: Fp2 = Fp[u]/(u² − β), Fp6 = Fp2[v]/(v³ − ξ) and Fp12 = Fp6[w]/(w² − v)."""

    name: str
    family: str
    z: int
    b: int
    beta: int
    xi: tuple[int, int]
    twist: str
    """M for y² = x³ + b·ξ, or D for y² = x³ + b/ξ."""
    own: Conventions = _NONE_GIVEN
    """The generators and isogenies that differ from those which the parameters would bring."""

    request_beats: ClassVar[int] = 6
    reply_beats: ClassVar[int] = 12
    embedding_degree: ClassVar[int] = 12
    broken: ClassVar[bool] = False

    @property
    def p(self) -> int:
        return prime_at(self.family, "p", self.z)

    @property
    def r(self) -> int:
        return prime_at(self.family, "r", self.z)

    @property
    def g1_cofactor(self) -> int:
        return 1 if self.family == "bn" else (self.z - 1) ** 2 // 3

    @property
    def g2_cofactor(self) -> int:
        if self.family == "bn":
            return 2 * self.p - self.r
        return value_at((13, -4, -4, 6, -4, 0, 5, -4, 1), self.z) // 9

    @property
    def pairings(self) -> tuple[str, ...]:
        return ("optimal-ate", "r-ate", "ate") if self.family == "bn" else ("optimal-ate",)

    @property
    def security(self) -> str:
        p_bits, r_bits = self.p.bit_length(), self.r.bit_length()
        return next(level for least_p, least_r, level in _SECURITY if p_bits >= least_p and r_bits >= least_r)

    @property
    def field(self) -> PrimeField:
        return PrimeField(self.p, self.z, MODULI[self.family], self.name)

    @property
    def element_bits(self) -> int:
        return self.p.bit_length()

    @property
    def fp2(self) -> Any:
        """Fp2 as a python-flint field."""
        return field_context(self.p, (-self.beta % self.p, 0, 1))

    @property
    def equation(self) -> Weierstrass:
        return Weierstrass(self.field.context(self.b))

    @property
    def twist_equation(self) -> Weierstrass:
        xi = self.fp2(list(self.xi))
        return Weierstrass(self.b * (xi if self.twist == "M" else xi.inverse()))

    @property
    def parameters(self) -> tuple[str, int, int, int, tuple[int, int], str]:
        """All that fixes the groups and the pairing, whatever the name and the generators."""
        return self.family, self.z, self.b, self.beta, self.xi, self.twist

    @property
    def generators(self) -> tuple[int, ...]:
        """The six beats of G1's and G2's, as in a request."""
        return self.own.generators or self._inherited.generators or default_generators(self)

    @property
    def g1_isogeny(self) -> Isogeny | None:
        """That of simplified SWU, or None where the map is Shallue and van de Woestijne's."""
        return self.own.g1_isogeny or self._inherited.g1_isogeny

    @property
    def g2_isogeny(self) -> Isogeny | None:
        return self.own.g2_isogeny or self._inherited.g2_isogeny

    @property
    def beat_bits(self) -> int:
        """Those of p, rounded up to whole bytes."""
        return -(-self.element_bits // 8) * 8

    @property
    def scalar_bits(self) -> int:
        """Those of r, rounded up to whole bytes."""
        return -(-self.r.bit_length() // 8) * 8

    @property
    def has_compression(self) -> bool:
        """Whether a beat has room above p for the three flags of a compressed point."""
        return self.beat_bits - self.element_bits >= _FLAG_BITS

    @property
    def _inherited(self) -> Conventions:
        return inherited(self.parameters, self.p)

    def keys(self) -> dict[str, Any]:
        """The keys from which `curve_from_keys` rebuilds this curve: every parameter, and what is `own`."""
        keys: dict[str, Any] = {
            "name": self.name,
            "family": self.family,
            "z": str(self.z),
            "p": hex(self.p),
            "r": hex(self.r),
            "b": _portable(self.b),
            "beta": _portable(self.beta),
            "xi": [_portable(part) for part in self.xi],
            "twist": self.twist,
        }
        if self.own.generators:
            keys["generators"] = list(map(hex, self.own.generators))
        isogenies = {"g1_isogeny": self.own.g1_isogeny, "g2_isogeny": self.own.g2_isogeny}
        return keys | {key: isogeny.keys() for key, isogeny in isogenies.items() if isogeny}


def _portable(number: int) -> int | str:
    """Many JSON readers round integers above 2^53."""
    return number if abs(number) < 1 << 53 else hex(number)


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
    return _with_tower(_with_b(_with_primes(keys, z), keys.b), keys.beta, keys.xi, keys.twist)


def _with_b(draft: PrimeCurve, given: int | None) -> PrimeCurve:
    p = draft.p
    tried = {0}
    for b in count(1) if given is None else [_nearest_zero(given, p)]:
        # Values of b with the same sextic character give isomorphic curves.
        character = pow(b, (p - 1) // 6, p)
        curve = replace(draft, b=b)
        if character not in tried and _has_order(
            curve.equation, curve.field.context, curve.g1_cofactor, curve.r
        ):
            return curve
        tried.add(character)
    raise InputError(f"b = {brief(b)} gives the wrong group order; b = {_with_b(draft, None).b} works")


def _with_tower(
    draft: PrimeCurve, beta: int | None, xi: tuple[int, int] | None, twist: str | None
) -> PrimeCurve:
    p = draft.p
    twists: dict[int, str] = {}
    for tower in _towers(draft, beta, xi):
        # The twist that holds G2 depends only on the sextic character of ξ, which has two values.
        character = _sextic_character(tower.xi, tower.beta, p)
        if not twists:
            right = _has_order(tower.twist_equation, tower.fp2, tower.g2_cofactor, tower.r)
            twists = {character: "M" if right else "D", pow(character, -1, p): "D" if right else "M"}
        if twist in (None, twists[character]):
            return replace(tower, twist=twists[character])
    if twists:
        other = "D" if twist == "M" else "M"
        raise InputError(f"twist {twist} has the wrong group order for this b and xi; twist {other} works")
    raise InputError("xi makes no field: it is a square or a cube in Fp2")


def _towers(draft: PrimeCurve, beta: int | None, xi: tuple[int, int] | None) -> Iterator[PrimeCurve]:
    """The towers that are fields: β = −1, −2, … and ξ = u, 1 + u, 2 + u, … where they are not given."""
    p = draft.p

    def is_non_square(value: int) -> bool:
        return bool(fmpz(value % p).jacobi(p) == -1)

    if beta is not None and not is_non_square(beta):
        raise InputError(f"beta = {brief(beta)} makes no field: it is a square in Fp")
    betas = range(-1, -_SEARCH_LIMIT, -1) if beta is None else [_nearest_zero(beta, p)]
    for candidate in filter(is_non_square, betas):
        xis = (
            ((k, 1) for k in range(p)) if xi is None else [(_nearest_zero(xi[0], p), _nearest_zero(xi[1], p))]
        )
        for element in xis:
            character = _sextic_character(element, candidate, p)
            if (character * character - character + 1) % p == 0:
                yield replace(draft, beta=candidate, xi=element)


def _sextic_character(xi: tuple[int, int], beta: int, p: int) -> int:
    """ξ^((p² − 1)/6), through the norm. It has order 6 just when ξ is neither a square nor a cube."""
    return int(pow(fmpz((xi[0] ** 2 - beta * xi[1] ** 2) % p), (p - 1) // 6, p))


def _has_order(equation: Weierstrass, field: Any, cofactor: int, r: int) -> bool:
    """Whether the curve has cofactor·r points. Among a curve's twists, a point of order r settles it."""
    for k in range(_SEARCH_LIMIT):
        point = equation.multiply(equation.lift(field.gen() + k), cofactor)
        if point is not None:
            return equation.multiply(point, r) is None
    return False


def _nearest_zero(value: int, p: int) -> int:
    return (value + p // 2) % p - p // 2
