"""The points of the curve and of the twist, and their subgroups of order r."""

from pairsmith.language.fields import Fp, Fp2
from pairsmith.language.multiples import SubgroupPoint, phi, psi
from pairsmith.language.points import Point, times_z
from pairsmith.language.scope import current_curve
from pairsmith.language.values import Flag


class CurvePoint(Point[Fp]):
    """Any point of y² = x³ + b over Fp."""

    over = Fp

    def is_in_group(self) -> Flag:
        """On a BLS12 curve, φ(P) = −[z²]P (Scott, ePrint 2021/1130)."""
        if current_curve().family == "bn":
            return Flag.of(True)
        return CurvePoint(phi(self.held)).equals(-CurvePoint(times_z(times_z(self.held))))

    def clear_cofactor(self) -> "G1":
        """The multiple by RFC 9380's h_eff, which is 1 − z on a BLS12 curve."""
        is_bn = current_curve().family == "bn"
        return G1((self if is_bn else self - CurvePoint(times_z(self.held))).held)


class TwistPoint(Point[Fp2]):
    """Any point of the twist over Fp2."""

    over = Fp2

    def _psi(self, power: int = 1) -> "TwistPoint":
        return TwistPoint(psi(self.held, power))

    def _times_z(self) -> "TwistPoint":
        return TwistPoint(times_z(self.held))

    def is_in_group(self) -> Flag:
        """ψ(Q) = [z]Q, or on a BN curve [6z²]Q (El Housni, Guillevic and Piellard, ePrint 2022/352)."""
        multiple = self._times_z()
        return self._psi().equals(multiple._times_z() * 6 if current_curve().family == "bn" else multiple)

    def clear_cofactor(self) -> "G2":
        """The multiple by h_eff: after Budroni and Pintore on BLS12, and Fuentes-Castañeda et al. on BN."""
        q, zq = TwistPoint(self.held), self._times_z()
        if current_curve().family == "bn":
            return G2((zq + (zq * 3)._psi() + zq._psi(2) + q._psi(3)).held)
        both = zq + q._psi()
        return G2((both._times_z() + ((q * 2)._psi(2) - both - q)).held)


class G1(SubgroupPoint[Fp], CurvePoint):
    @classmethod
    def generator(cls) -> "G1":
        return cls.of(current_curve().generators[:2])


class G2(SubgroupPoint[Fp2], TwistPoint):
    @classmethod
    def generator(cls) -> "G2":
        return cls.of(current_curve().generators[2:])
