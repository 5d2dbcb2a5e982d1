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
from pairsmith.gateware.hybrid.reduction import CoefficientStream, product_module, reduce, serialised


def hmm(pipe: Pipeliner, form: DigitFormat, a: Sequence[Net], b: Sequence[Net]) -> tuple[list[Net], int]:
    """The product's digits, and the interval: a row of n digit multipliers takes a digit of b each cycle."""
    radix = form.radix
    product = product_module(pipe, "Each cycle takes one digit of b, and multiplies every digit of a by it.")
    method = "Each row of digit products is added to the last, moved down a place."
    accumulator = product.module("accumulator", "the coefficients of a(z)*b(z), one a cycle", method)
    coefficients = _accumulate(accumulator, form, _row(product, form, a, b))
    return reduce(pipe, radix, coefficients, radix.parallel_product(form.spans, form.spans)[-1]), len(b)


def _row(pipe: Pipeliner, form: DigitFormat, a: Sequence[Net], b: Sequence[Net]) -> list[Net]:
    """For each digit of a, the stream of its products with the digits of b."""
    count, dsp = len(b), pipe.clock.family.dsp
    digits = pipe.module("b_digits", "one digit of b a cycle, and the differences of its limbs")
    waiting = [digits.held(f"held_{index}", digit, count) for index, digit in enumerate(b[1:], 1)]
    b_digit = digits.select("digit", [b[0], *waiting], {cycle: cycle for cycle in range(count)})
    karatsuba = RecursiveKaratsuba.cheapest(dsp, a[0].span, b_digit.span, form.radix.bits)
    b_factors = karatsuba.factors(digits, "digit", b_digit)
    products = []
    for index, digit in enumerate(a):
        name, gives, span = (
            f"times_a{index}",
            f"digit {index} of a times each digit of b",
            digit.span * b_digit.span,
        )
        if tiling(dsp, digit.span, b_digit.span).dsps <= karatsuba.dsps(dsp, digit.span, b_digit.span):
            part = pipe.module(name, gives, "Each tile is one DSP.")
            tiles = tiled(part, [PartialProduct(part.held("a_held", digit, count), b_digit)])
            products.append(add(part, "sum", *tiles, span=span))
        else:
            part = pipe.module(name, gives, karatsuba.method)
            factors = zip(karatsuba.factor_names("a"), karatsuba.factors(part, "a", digit), strict=True)
            a_factors = [part.held(f"{name}_held", factor, count) for name, factor in factors]
            products.append(karatsuba.product(part, a_factors, b_factors).narrowed(span))
    return products


def _accumulate(pipe: Pipeliner, form: DigitFormat, products: Sequence[Net]) -> CoefficientStream:
    """Each row is added to the last, moved down a place. The lowest sum is final; the rest are at the end."""
    count, spans = len(products), convolve(form.spans, form.spans)
    low, *others = convolved(pipe, list(map(Summand, products)), count)
    finals = [
        net.narrowed(span).on(low.cycle + count - 1) for net, span in zip(others, spans[count:], strict=True)
    ]
    high = serialised(pipe, "upper", finals)
    return CoefficientStream([low.narrowed(hull(spans[:count])), high.on(high.cycle - count)], spans)
