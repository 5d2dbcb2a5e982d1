"""The MIPMM multiplier: a five-term Karatsuba on one signed multiplier core, then Fan's reduction."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from pairsmith.gateware.arithmetic.adders import add
from pairsmith.gateware.arithmetic.bits import ever_finer_edges
from pairsmith.gateware.arithmetic.net import Net
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner, feed
from pairsmith.gateware.arithmetic.span import Span, hull, summed
from pairsmith.gateware.arithmetic.wide_adders import add_or_subtract
from pairsmith.gateware.hybrid.digit_format import DigitFormat
from pairsmith.gateware.hybrid.mipmm_cores import MultiplierCore
from pairsmith.gateware.hybrid.radix import convolve
from pairsmith.gateware.hybrid.reduction import CoefficientStream, product_module, reduce

PRODUCTS = ("0", "1", "01", "2", "02", "3", "23", "13", "0123", "4", "04", "014", "24", "234")
"""Each multiplies the sum of these digits of a by the same sum of b's."""

COEFFICIENTS = (
    {"0": 1},
    {"01": 1, "0": -1, "1": -1},
    {"02": 1, "0": -1, "2": -1, "1": 1},
    {"0123": 1, "01": -1, "23": -1, "02": -1, "13": -1, "0": 1, "1": 1, "2": 1, "3": 1},
    {"04": 1, "0": -1, "4": -1, "13": 1, "1": -1, "3": -1, "2": 1},
    {"014": 1, "01": -1, "04": -1, "0": 1, "23": 1, "2": -1, "3": -1},
    {"24": 1, "2": -1, "4": -1, "3": 1},
    {"234": 1, "23": -1, "24": -1, "2": 1},
    {"4": 1},
)
"""The sign with which each product counts in each coefficient of a·b."""


def mipmm(
    pipe: Pipeliner, form: DigitFormat, a: Sequence[Net], b: Sequence[Net], core: MultiplierCore
) -> tuple[list[Net], int]:
    """The product's digits, and the interval."""
    steps, interval = dict(zip(PRODUCTS, core.steps, strict=True)), core.interval
    product = product_module(pipe, f"A five-term Karatsuba makes it of {len(PRODUCTS)} products.")
    order = f"In order, they are of the digits {', '.join(PRODUCTS)}."
    x, y = (
        _digit_sums(
            product.module(f"{name}_sums", f"the sums of digits of {name}", order), digits, steps, interval
        )
        for name, digits in (("a", a), ("b", b))
    )
    products = core.build(
        product.module("core", "each sum of a's digits times that of b's", core.method), x, y
    )
    method = "Each coefficient has an accumulator, which adds or subtracts the products as they come."
    recombination = product.module("recombination", "the coefficients of a(z)*b(z), one a cycle", method)
    coefficients = _recombine(recombination, form, products, steps)
    top = form.radix.parallel_product(form.spans, form.spans)[-1]
    return reduce(pipe, form.radix, coefficients, top), interval


def _digit_sums(pipe: Pipeliner, digits: Sequence[Net], steps: Mapping[str, int], interval: int) -> Net:
    """The stream of one operand's factors, each on its step."""
    chosen = []
    for index, digit in enumerate(digits):
        held = pipe.held(f"digit_{index}_held", digit, interval)
        wanted = (held.cycle + step for product, step in steps.items() if str(index) in product)
        chosen.append(pipe.gated(f"digit_{index}_if_used", held, wanted))
    span = hull(summed(digits[int(index)].span for index in product) for product in PRODUCTS)
    return add(pipe, "sum", *chosen, span=span)


def _recombine(
    pipe: Pipeliner, form: DigitFormat, product: Net, steps: Mapping[str, int]
) -> CoefficientStream:
    """An accumulator for each coefficient, read in turn as early as the last of them allows.

    A product too wide to accumulate in a cycle is cut into pieces, each with room for its own overflow.
    """
    spans, product = convolve(form.spans, form.spans), product.registered()
    product.load(len(COEFFICIENTS))
    signs = [{product.cycle + steps[part]: sign for part, sign in parts.items()} for parts in COEFFICIENTS]
    first = 1 + max(max(arrivals) - degree for degree, arrivals in enumerate(signs))
    for edges in ever_finer_edges(product.width):
        pieces = [
            _coefficients(
                pipe.segment(start, end) if edges[2:] else pipe, product.piece(start, end), signs, first
            )
            for start, end in pairwise(edges)
        ]
        if all(pieces):
            placed = [piece.shifted(start) for piece, start in zip(pieces, edges, strict=False) if piece]
            return CoefficientStream([add(pipe, "joined", *placed, span=hull(spans))], spans)
    raise AssertionError("no adder settles in a cycle")


def _coefficients(pipe: Pipeliner, stream: Net, signs: Sequence[Mapping[int, int]], first: int) -> Net | None:
    """The stream of the accumulators' sums from cycle `first`, if they all settle in a cycle."""
    sums = []
    for degree, arrivals in enumerate(signs):
        if not (accumulated := _accumulator(pipe, f"c{degree}", stream, arrivals, first + degree)):
            return None
        sums.append(accumulated)
    return pipe.select("coefficient", sums, {first + degree: degree for degree in range(len(sums))})


def _accumulator(pipe: Pipeliner, name: str, stream: Net, signs: Mapping[int, int], read: int) -> Net | None:
    """The signed sum of a stream's elements on some cycles, kept until `read`. None if too wide."""
    begins = min(signs)
    if len(signs) == 1:
        return pipe.held(name, stream.on(begins), read - begins)
    # Sums on the way lie within the span too, as each part's includes zero.
    state = pipe.state(
        name, summed(hull([stream.span * sign, Span(0, 0)]) for sign in signs.values()), begins
    )
    bits, timeline = state.span.width, pipe.timeline
    use, negate = (
        timeline.during((cycle for cycle, sign in signs.items() if sign in wanted), bits).on(begins)
        for wanted in ((1, -1), (-1,))
    )
    update = add_or_subtract(pipe, f"{name}_next", state.net, stream.on(begins), negate, state.span, use)
    if update.cycle > begins:
        return None
    feed(state, update, timeline.during(range(begins, read), bits, inverted=True))
    return state.net
