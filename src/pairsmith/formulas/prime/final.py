"""The final exponentiation, to the power gt_power·(p¹² − 1)/r."""

import operator
from typing import Any

from pairsmith.curves import PrimeCurve
from pairsmith.formulas.control import procedure
from pairsmith.formulas.prime import fp12
from pairsmith.formulas.prime.chains import Powers
from pairsmith.formulas.prime.cyclotomic import SQUARING_FACTOR, Cyclotomic
from pairsmith.formulas.prime.fp12 import Fp12
from pairsmith.formulas.prime.tower import Tower
from pairsmith.formulas.stage import stage

_hard_part = stage("final exponentiation, hard part", "loading a constant of Fp")


def gt_power(curve: PrimeCurve, exact: bool) -> int:
    """The reply is the exact pairing to this power, which is that of arkworks unless `exact`."""
    if exact:
        return 1
    z = curve.z
    return 2 * z * (6 * z * z + 3 * z + 1) % curve.r if curve.family == "bn" else 3


@procedure("final exponentiation")
def final_exponentiation(tower: Tower, exact: bool, f: Fp12) -> Cyclotomic:
    """f^((p¹² − 1)/r), or unless `exact` a fixed power of that: the easy part, and then the hard part."""
    easy, z = _easy_part(tower, f), tower.curve.z
    if tower.curve.family == "bls12":
        return _bls12(easy, z, exact)
    return _bn_exact(easy, z) if exact else _bn_multiple(easy, z)


@stage("final exponentiation, easy part", "inversion and division")
def _easy_part(tower: Tower, f: Fp12) -> Cyclotomic:
    """f^((p⁶ − 1)(p² + 1)). The division comes last, when the divisor has shrunk into Fp2."""
    cofactor, norm4 = fp12.adjugate(tower, f)
    norm2 = tower.norm4(norm4)
    reciprocal = tower.conjugate2(norm2) * (_inverse(tower, tower.norm2(norm2)) * SQUARING_FACTOR)
    g = fp12.multiply(tower, fp12.conjugate(f), cofactor)
    g = fp12.multiply(tower, g, fp12.frobenius(tower, g, 2))
    return Cyclotomic(tower, Fp12(*(tower.scale4(part, reciprocal) for part in g)), SQUARING_FACTOR)


def _inverse(tower: Tower, x: Any) -> Any:
    if tower.style.inverter:
        return x.inverse()

    def square(value: Any, times: int) -> Any:
        for _ in range(times):
            value = value * value
        return value

    # In one block, the products fill cycles in which the multiplier would wait for a square.
    return Powers(operator.mul, square, None, product_cost=1).power(x, tower.curve.p - 2)


@_hard_part
def _bn_multiple(f: Cyclotomic, z: int) -> Cyclotomic:
    """f to a multiple of (p⁴ − p² + 1)/r, on a BN curve.

    Names give the exponent of f.

    Source: Fuentes-Castañeda, Knapp and Rodríguez-Henríquez (SAC 2011).
    """
    f_2z = (f**z).square()
    f_6z = (f_2z.square() * f_2z).with_factor(SQUARING_FACTOR)
    f_6zz = f_6z**z
    a = f_6zz.square() ** z * f_6zz * f_6z
    b = a / f_2z
    return a * f_6zz * f * b.frobenius(1) * a.frobenius(2) * (b / f).frobenius(3)


@_hard_part
def _bn_exact(f: Cyclotomic, z: int) -> Cyclotomic:
    """f^((p⁴ − p² + 1)/r) on a BN curve, as y0·y1²·y2⁶·y3¹²·y4¹⁸·y5³⁰·y6³⁶.

    Here y1 to y6 are inverted.

    Source: Scott et al. (Pairing 2009).
    """
    f_z = f**z
    f_zz = f_z**z
    f_zzz = f_zz**z
    y0 = f.frobenius(1) * f.frobenius(2) * f.frobenius(3)
    y2 = f_zz.frobenius(2).inverse()
    y3 = f_z.frobenius(1)
    y4 = f_z * f_zz.frobenius(1)
    y6 = f_zzz * f_zzz.frobenius(1)
    first = y6.square() * y4 * f_zz
    second = ((y3 * f_zz * first).square() * first * y2).square()
    return y0 / ((second * f).square() * second)


@_hard_part
def _bls12(f: Cyclotomic, z: int, exact: bool) -> Cyclotomic:
    """f to the power 3(p⁴ − p² + 1)/r = (z − 1)²(z + p)(z² + p² − 1) + 3, or if `exact` a third of that.

    Source: Hayashida, Hayasaka and Teruya (2020).
    """
    g = f ** ((z - 1) // 3 if exact else z - 1)
    g = g ** (z - 1)
    g = g**z * g.frobenius(1)
    rest = g.frobenius(2) / g * (f if exact else f.square() * f)
    return (g**z) ** z * rest
