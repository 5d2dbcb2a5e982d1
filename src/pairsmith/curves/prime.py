"""BN and BLS12 curves: y² = x³ + b over Fp, with a sextic twist over Fp2."""

from dataclasses import dataclass
from typing import Any, ClassVar

from pairsmith.curves.conventions import Conventions, inherited
from pairsmith.curves.families import MODULI, prime_at
from pairsmith.curves.fields import PrimeField, field_context, value_at
from pairsmith.curves.generators import default_generators
from pairsmith.curves.maps import Isogeny
from pairsmith.curves.points import Weierstrass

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
