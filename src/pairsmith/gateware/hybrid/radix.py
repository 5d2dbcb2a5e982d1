"""The algorithms on digits. On integers they give the gateware's exact digits, and on spans their bounds.

Fan, Vercauteren and Verbauwhede, "Efficient hardware implementation of Fp-arithmetic for pairing-friendly
curves", IEEE Transactions on Computers, 2012.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pairsmith.gateware.arithmetic.span import Number, summed

BN_MODULUS = (1, 6, 24, 36, 36)

FOLDS = 2
"""The folds that bring a coefficient of a product down to about the size of a digit."""


@dataclass(frozen=True)
class Radix:
    """The base 2^bits + offset, and a polynomial in it with constant term 1, whose value is ±`modulus`."""

    bits: int
    offset: int
    polynomial: tuple[int, ...]

    @staticmethod
    def of(z: int, polynomial: Sequence[int]) -> "Radix":
        """The base |z|. The sign of z moves into the odd coefficients, so no gateware depends on it.

        A constant term of −1 (Lemma 1) changes every sign, as f and −f have the same multiples.
        """
        base, sign = abs(z), -1 if z < 0 else 1
        bits = (base * 4 // 3).bit_length() - 1
        signed = tuple(f * polynomial[0] * sign**i for i, f in enumerate(polynomial))
        return Radix(bits, base - (1 << bits), signed)

    @property
    def base(self) -> int:
        return (1 << self.bits) + self.offset

    @property
    def digits(self) -> int:
        return len(self.polynomial)

    @cached_property
    def modulus(self) -> int:
        return abs(self.value(self.polynomial))

    def value(self, digits: Sequence[int]) -> int:
        total = 0
        for digit in reversed(digits):
            total = total * self.base + digit
        return total

    def expand(self, value: int) -> list[int]:
        """Digits in [0, base), and the rest of the value as the top digit."""
        digits = []
        for _ in range(self.digits - 1):
            value, digit = divmod(value, self.base)
            digits.append(digit)
        return [*digits, value]

    def split(self, number: Number) -> tuple[Number, Number]:
        """One round of Algorithm 5: a carry and a remainder, with number = carry·base + remainder."""
        carry = number >> self.bits
        return carry, number % (1 << self.bits) - carry * self.offset

    def fold(self, coefficients: Sequence[Number]) -> tuple[list[Number], Number]:
        """Split all coefficients at once and pass each carry up. The last carry is returned apart."""
        carry, lowest = self.split(coefficients[0])
        digits = [lowest]
        for coefficient in coefficients[1:]:
            passed = carry
            carry, remainder = self.split(coefficient)
            digits.append(remainder + passed)
        return digits, carry

    @cached_property
    def reciprocal(self) -> list[int]:
        """1/f mod z^n."""
        series = [1]
        while len(series) < self.digits:
            series.append(-sum(f * g for f, g in zip(self.polynomial[1:], reversed(series), strict=False)))
        return series

    @cached_property
    def clearing(self) -> list[list[int]]:
        """The matrix from the low coefficients c to the high coefficients of q·f, for q = c/f mod z^n."""
        count = self.digits
        quotients = ([0] * position + self.reciprocal[: count - position] for position in range(count))
        columns = (convolve(quotient, list(self.polynomial))[count:] for quotient in quotients)
        return [list(row) for row in zip(*columns, strict=True)]

    def clear(self, coefficients: Sequence[Number]) -> list[Number]:
        """Phase III: subtract the multiple of the modulus that clears n coefficients, and drop them."""
        low, high = coefficients[: self.digits], coefficients[self.digits :]
        return [
            kept - summed(c * weight for c, weight in zip(low, row, strict=True))
            for kept, row in zip(high, self.clearing, strict=True)
        ]

    def parallel_product(self, a: Sequence[Number], b: Sequence[Number]) -> list[Number]:
        """Algorithm 3, with folds for its divisions: the digits of a·b/base^n."""
        coefficients, overflows = convolve(a, b), []
        for _ in range(FOLDS):
            coefficients, overflow = self.fold(coefficients)
            overflows.append(overflow)
        digits, overflow = self.fold(self.clear(coefficients))
        return [*digits, summed([*overflows, overflow])]

    def serial_rows(self, a: Sequence[Number], b: Sequence[Number]) -> list[list[Number]]:
        """Steps 2 to 7 of Algorithm 4: the n - 1 coefficients that each digit of b leaves."""
        rows: list[list[Number]] = []
        for digit in b:
            row = [x * digit for x in a]
            if rows:
                row[:-1] = [x + y for x, y in zip(row, rows[-1], strict=False)]
            quotient, carries = row[0], []
            for _ in range(FOLDS):
                carry, quotient = self.split(quotient)
                carries.append(carry)
            row = [x - quotient * f for x, f in zip(row[1:], self.polynomial[1:], strict=True)]
            rows.append([summed([row[0], *carries]), *row[1:]])
        return rows

    def serial_product(self, a: Sequence[Number], b: Sequence[Number]) -> list[Number]:
        """Algorithm 4, with folds for its divisions: the digits of a·b/base^n."""
        digits, overflows = self.serial_rows(a, b)[-1], []
        for _ in range(FOLDS):
            digits, overflow = self.fold(digits)
            overflows.append(overflow)
        return [*digits, summed(overflows)]

    def from_binary(self, chunks: Sequence[Number]) -> list[Number]:
        """The digits of a number given in base 2^bits, by Horner's rule with 2^bits = base - offset."""
        digits = [chunks[-1]]
        for chunk in reversed(chunks[:-1]):
            shifted = [chunk, *digits]
            next_digits = []
            for index, digit in enumerate(digits):
                carry, remainder = self.split(shifted[index] - digit * self.offset)
                shifted[index + 1] += carry
                next_digits.append(remainder)
            digits = [*next_digits, shifted[-1]]
        return digits


def convolve(a: Sequence[Number], b: Sequence[Number]) -> list[Number]:
    """The coefficients of the product of two polynomials."""
    return [
        summed(x * b[degree - i] for i, x in enumerate(a) if 0 <= degree - i < len(b))
        for degree in range(len(a) + len(b) - 1)
    ]
