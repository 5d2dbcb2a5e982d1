"""Short chains of products for a fixed exponent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

_LARGEST_DIGITS = (1, 3, 5, 7, 9, 11, 13, 15, 31)


def sparse_digits(n: int, largest: int = 1, *, signed: bool = True) -> list[int]:
    """Binary digits of n, lowest first: mostly zeros, and otherwise odd and at most `largest` in size."""
    if n < 0:
        return [-digit for digit in sparse_digits(-n, largest)]
    choices = [sign * size for size in range(1, largest + 1, 2) for sign in ((1, -1) if signed else (1,))]
    digits = []
    while n:
        if n % 2 == 0:
            digit = 0
        elif n <= largest:
            digit = n
        elif n == 3:
            # 4 − 1 would be a digit longer, and no sparser.
            digit = 1
        else:
            digit = max((d for d in choices if d < n), key=lambda d: (n - d) & (d - n))
        digits.append(digit)
        n = (n - digit) // 2
    return digits


@dataclass(frozen=True)
class Powers(Generic[T]):
    """Powers in a group, from the lowest digit up, with one bucket for each size of digit (Yao's method).

    That takes as many products as a sliding window, but the squarings never wait for one.
    """

    multiply: Callable[[T, T], T]
    square: Callable[[T, int], T]
    """Square a given number of times."""
    invert: Callable[[T], T] | None
    """Where inversion is cheap, digits are signed."""
    product_cost: int
    """In squarings."""
    largest: int = _LARGEST_DIGITS[-1]
    """Of the digits. Each odd number up to it may take a bucket."""

    def power(self, x: T, n: int) -> T:
        sizes = (size for size in _LARGEST_DIGITS if size <= self.largest)
        recodings = [sparse_digits(n, size, signed=self.invert is not None) for size in sizes]
        return self._apply(x, min(recodings, key=self._cost))

    def _cost(self, digits: list[int]) -> int:
        cost = 0

        def spend(amount: int) -> int:
            nonlocal cost
            cost += amount
            return cost

        counter: Powers[int] = Powers(lambda *_: spend(self.product_cost), lambda _, n: spend(n), abs, 0)
        counter._apply(0, digits)
        return cost

    def _apply(self, x: T, digits: list[int]) -> T:
        buckets: dict[int, T] = {}
        reached = 0
        for position, digit in enumerate(digits):
            if digit:
                x, reached = self.square(x, position - reached), position
                term = self.invert(x) if digit < 0 and self.invert else x
                buckets[abs(digit)] = self._times(buckets.get(abs(digit)), term)
        # Bucket d enters `suffix` once, and `halves` (d − 1)/2 times.
        suffix = halves = None
        for size in range(max(buckets), 0, -2):
            if suffix is not None:
                halves = self._times(halves, suffix)
            if size in buckets:
                suffix = self._times(suffix, buckets[size])
        assert suffix is not None
        return suffix if halves is None else self.multiply(suffix, self.square(halves, 1))

    def _times(self, total: T | None, factor: T) -> T:
        return factor if total is None else self.multiply(total, factor)
