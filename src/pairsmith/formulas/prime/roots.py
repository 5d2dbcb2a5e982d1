"""Square roots in Fp, by one power and then Tonelli and Shanks's steps, in constant time."""

from typing import Any

from pairsmith.curves import PrimeCurve
from pairsmith.formulas.control import repeat, routine, side_by_side
from pairsmith.formulas.flags import negation
from pairsmith.formulas.prime.chains import Powers

Row = tuple[Any, ...]
"""One element for each root that is being taken."""

_WIDTH = 4
"""A signature needs this many roots at once. As a rule, as many products start while one is in flight."""
_MOST_SQUARINGS = 4
_LARGEST_DIGIT = 7


@side_by_side("square roots", _WIDTH, is_padded=True)
def inverse_root(curve: PrimeCurve, xs: Row) -> tuple[tuple[Any, Any], ...]:
    """For each x: whether it is a square, and 1/√x if so or else 1/√(βx). Zero is a square, and gives zero.

    For p − 1 = 2^s·q, the guess y starts as x^((q − 1)/2). The error y²x is then a 2^s-th root of unity, and
    each step clears one bit of its logarithm.
    """
    p = curve.p
    s = _two_adicity(p - 1)
    half = (p >> s) // 2
    ys = (
        Powers(_products, _squared, None, 1, _LARGEST_DIGIT).power(xs, half)
        if half
        else (xs[0].constant(1),) * len(xs)
    )
    errors = _products(_products(ys, ys), xs)
    unity = pow(curve.beta, p >> s, p)
    # The first step multiplies x by β, and the others multiply y alone.
    factors = [pow(curve.beta, half, p), *(pow(unity, 1 << step, p) for step in range(s - 1))]
    flips = []
    for step, factor in enumerate(factors):
        constants = xs[0].constant(factor), xs[0].constant(pow(unity, 1 << step, p))
        flipped, ys, errors = _corrected(_squared(errors, s - 1 - step), ys, errors, *constants)
        flips.append(flipped)
    return tuple(zip(map(negation, flips[0]), ys, strict=True))


def _two_adicity(number: int) -> int:
    """How often 2 divides it."""
    lowest_bit = number & -number
    return lowest_bit.bit_length() - 1


@routine("products in Fp")
def _products(lefts: Row, rights: Row) -> Row:
    """Products in Fp, side by side."""
    return tuple(left * right for left, right in zip(lefts, rights, strict=True))


@routine("squarings in Fp")
def _squarings(xs: Row, times: int) -> Row:
    """Each x^(2^times) in Fp, side by side."""
    for _ in range(times):
        xs = _products(xs, xs)
    return xs


def _squared(xs: Row, times: int) -> Row:
    runs, rest = divmod(times, _MOST_SQUARINGS)
    xs = repeat(runs, lambda row: _squarings(row, _MOST_SQUARINGS), xs)
    return _squarings(xs, rest) if rest else xs


@routine("a bit of a root's error")
def _corrected(signs: Row, ys: Row, errors: Row, y_factor: Any, error_factor: Any) -> tuple[Row, Row, Row]:
    """One of Tonelli and Shanks's steps: where a sign is −1, multiply the root and its error by constants."""
    flips = tuple((sign + sign.constant(1)).is_zero() for sign in signs)

    def scaled(row: Row, factor: Any) -> Row:
        return tuple(flip.select(each * factor, each) for flip, each in zip(flips, row, strict=True))

    return flips, scaled(ys, y_factor), scaled(errors, error_factor)
