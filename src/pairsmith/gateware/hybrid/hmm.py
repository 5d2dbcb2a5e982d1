"""Fan's parallel hybrid multiplier: Algorithm 3, laid out as in Section 5."""

from collections.abc import Sequence

from pairsmith.gateware.arithmetic.adders import Summand, add
from pairsmith.gateware.arithmetic.net import Net
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.running import convolved
from pairsmith.gateware.arithmetic.span import hull
from pairsmith.gateware.arithmetic.tiles import PartialProduct, tiled, tiling
from pairsmith.gateware.hybrid.digit_format import DigitFormat
from pairsmith.gateware.hybrid.karatsuba import RecursiveKaratsuba
from pairsmith.gateware.hybrid.radix import convolve
from pairsmith.gateware.hybrid.reduction import CoefficientStream, drain, reduce


def hmm(pipe: Pipeliner, form: DigitFormat, a: Sequence[Net], b: Sequence[Net]) -> tuple[list[Net], int]:
    """The product's digits, and the interval: a row of n digit multipliers takes a digit of b each cycle."""
    radix = form.radix
    coefficients = _accumulate(pipe.part("accumulator"), form, _row(pipe, form, a, b))
    return reduce(pipe, radix, coefficients, radix.parallel_product(form.spans, form.spans)[-1]), len(b)


def _row(pipe: Pipeliner, form: DigitFormat, a: Sequence[Net], b: Sequence[Net]) -> list[Net]:
    """For each digit of a, the stream of its products with the digits of b."""
    count, dsp = len(b), pipe.clock.family.dsp
    waiting = [pipe.held("b", digit, count) for digit in b[1:]]
    b_digit = pipe.select("b_digit", [b[0], *waiting], {cycle: cycle for cycle in range(count)})
    karatsuba = RecursiveKaratsuba.cheapest(dsp, a[0].span, b_digit.span, form.radix.bits)
    b_factors = karatsuba.factors(pipe, "b_difference", b_digit)
    products = []
    for index, digit in enumerate(a):
        part = pipe.part(f"digit_product_{index}")
        span = digit.span * b_digit.span
        if tiling(dsp, digit.span, b_digit.span).dsps <= karatsuba.dsps(dsp, digit.span, b_digit.span):
            tiles = tiled(part, [PartialProduct(part.held("a_digit", digit, count), b_digit)])
            products.append(add(part, "tiles", *tiles, span=span))
        else:
            a_factors = [
                part.held("a_factor", x, count) for x in karatsuba.factors(part, "a_difference", digit)
            ]
            products.append(karatsuba.product(part, a_factors, b_factors).narrowed(span))
    return products


def _accumulate(pipe: Pipeliner, form: DigitFormat, products: Sequence[Net]) -> CoefficientStream:
    """Each row is added to the last, moved down a place. The lowest sum is final; the rest are at the end."""
    count, spans = len(products), convolve(form.spans, form.spans)
    low, *others = convolved(pipe, list(map(Summand, products)), count)
    finals = [
        net.narrowed(span).on(low.cycle + count - 1) for net, span in zip(others, spans[count:], strict=True)
    ]
    high = drain(pipe, "waiting", finals)
    return CoefficientStream([low.narrowed(hull(spans[:count])), high.on(high.cycle - count)], spans)
