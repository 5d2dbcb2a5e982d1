"""Fan's parallel hybrid multiplier: Algorithm 3, laid out as in Section 5."""

from collections.abc import Sequence

from pairsmith.gateware.arithmetic.adders import Term, add
from pairsmith.gateware.arithmetic.net import Net
from pairsmith.gateware.arithmetic.running import convolved
from pairsmith.gateware.arithmetic.span import hull
from pairsmith.gateware.arithmetic.stage import Stage
from pairsmith.gateware.arithmetic.tiles import Product, tiled, tiling
from pairsmith.gateware.hybrid.karatsuba import Karatsuba
from pairsmith.gateware.hybrid.layout import Layout
from pairsmith.gateware.hybrid.radix import convolve
from pairsmith.gateware.hybrid.reduction import Stream, drain, reduce


def hmm(stage: Stage, layout: Layout, a: Sequence[Net], b: Sequence[Net]) -> tuple[list[Net], int]:
    """The product's digits, and the interval: a row of n digit multipliers takes a digit of b each cycle."""
    radix = layout.radix
    coefficients = _accumulate(stage.part("accumulator"), layout, _row(stage, layout, a, b))
    return reduce(stage, radix, coefficients, radix.parallel_product(layout.spans, layout.spans)[-1]), len(b)


def _row(stage: Stage, layout: Layout, a: Sequence[Net], b: Sequence[Net]) -> list[Net]:
    """For each digit of a, the stream of its products with the digits of b."""
    count, dsp = len(b), stage.clock.family.dsp
    waiting = [stage.held("b", digit, count) for digit in b[1:]]
    b_digit = stage.select("b_digit", [b[0], *waiting], {cycle: cycle for cycle in range(count)})
    karatsuba = Karatsuba.cheapest(dsp, a[0].span, b_digit.span, layout.radix.bits)
    b_factors = karatsuba.factors(stage, "b_difference", b_digit)
    products = []
    for index, digit in enumerate(a):
        part = stage.part(f"digit_product_{index}")
        span = digit.span * b_digit.span
        if tiling(dsp, digit.span, b_digit.span).dsps <= karatsuba.dsps(dsp, digit.span, b_digit.span):
            tiles = tiled(part, [Product(part.held("a_digit", digit, count), b_digit)])
            products.append(add(part, "tiles", *tiles, span=span))
        else:
            a_factors = [
                part.held("a_factor", x, count) for x in karatsuba.factors(part, "a_difference", digit)
            ]
            products.append(karatsuba.product(part, a_factors, b_factors).narrowed(span))
    return products


def _accumulate(stage: Stage, layout: Layout, products: Sequence[Net]) -> Stream:
    """Each row is added to the last, moved down a place. The lowest sum is final; the rest are at the end."""
    count, spans = len(products), convolve(layout.spans, layout.spans)
    low, *others = convolved(stage, list(map(Term, products)), count)
    finals = [
        net.narrowed(span).on(low.cycle + count - 1) for net, span in zip(others, spans[count:], strict=True)
    ]
    high = drain(stage, "waiting", finals)
    return Stream([low.narrowed(hull(spans[:count])), high.on(high.cycle - count)], spans)
