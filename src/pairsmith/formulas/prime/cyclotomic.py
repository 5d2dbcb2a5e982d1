"""The cyclotomic subgroup of Fp12, of order p⁴ − p² + 1, where squares and inverses are cheap.

Granger and Scott (PKC 2010) square a + b·w + c·w² as (3a² − 2ā) + (3s·c² + 2b̄)·w + (3b² − 2c̄)·w². On three
times the element, the same formula has no factors of 3. So an element is held times a known factor, which
products merely multiply up, and which is set right only where a squaring or the reply needs it.
"""

from dataclasses import dataclass, replace

from pairsmith.formulas.control import routine
from pairsmith.formulas.element import Compound, elements_of
from pairsmith.formulas.prime import fp12
from pairsmith.formulas.prime.chains import Powers
from pairsmith.formulas.prime.fp12 import Fp12
from pairsmith.formulas.prime.tower import Tower

SQUARING_FACTOR = 3


@routine(lambda _tower, _f, times: "cyclotomic squaring" if times == 1 else f"{times} cyclotomic squarings")
def cyclotomic_squarings(tower: Tower, f: Fp12, times: int) -> Fp12:
    """3·x^(2^times), from f = 3x, for x in the cyclotomic subgroup.

    Source: Granger and Scott (PKC 2010).
    """
    for _ in range(times):
        f = Fp12(
            tower.square4(f.a) - f.a.conjugate() * 2,
            tower.times_s(tower.square4(f.c)) + f.b.conjugate() * 2,
            tower.square4(f.b) - f.c.conjugate() * 2,
        )
    return f


@dataclass(frozen=True)
class Cyclotomic(Compound):
    """The element held/factor."""

    tower: Tower
    held: Fp12
    factor: int

    def with_factor(self, factor: int) -> "Cyclotomic":
        if factor == self.factor:
            return self
        ratio = elements_of(self.held)[0].constant(factor * pow(self.factor, -1, self.tower.curve.p))
        return Cyclotomic(self.tower, fp12.scale(self.held, ratio), factor)

    def __mul__(self, other: "Cyclotomic") -> "Cyclotomic":
        product = fp12.multiply(self.tower, self.held, other.held)
        return Cyclotomic(self.tower, product, self.factor * other.factor % self.tower.curve.p)

    def __truediv__(self, other: "Cyclotomic") -> "Cyclotomic":
        return self * other.inverse()

    def __pow__(self, exponent: int) -> "Cyclotomic":
        powers = Powers(Cyclotomic.__mul__, Cyclotomic.square, Cyclotomic.inverse, product_cost=3)
        if exponent < 0:
            return (self**-exponent).inverse()
        return powers.power(self.with_factor(SQUARING_FACTOR), exponent)

    def inverse(self) -> "Cyclotomic":
        return replace(self, held=fp12.conjugate(self.held))

    def frobenius(self, power: int) -> "Cyclotomic":
        return replace(self, held=fp12.frobenius(self.tower, self.held, power))

    def square(self, times: int = 1) -> "Cyclotomic":
        held = self.with_factor(SQUARING_FACTOR).held
        run = self.tower.style.squarings
        while times:
            while run > times:
                run //= 2
            held, times = cyclotomic_squarings(self.tower, held, run), times - run
        return Cyclotomic(self.tower, held, SQUARING_FACTOR)
