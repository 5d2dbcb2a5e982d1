"""Fan's digit-serial hybrid multiplier: Algorithm 4, on a single digit multiplier."""

from collections.abc import Sequence

from pairsmith.gateware.arithmetic.adders import Summand, add, total
from pairsmith.gateware.arithmetic.multiples import Multiples
from pairsmith.gateware.arithmetic.net import Net
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner, feed
from pairsmith.gateware.arithmetic.span import Span, hull
from pairsmith.gateware.hybrid.digit_format import DigitFormat
from pairsmith.gateware.hybrid.karatsuba import RecursiveKaratsuba
from pairsmith.gateware.hybrid.radix import FOLDS, Radix
from pairsmith.gateware.hybrid.reduction import CoefficientStream, collect, fold, remainder


def hmm_serial(
    pipe: Pipeliner, form: DigitFormat, a: Sequence[Net], b: Sequence[Net]
) -> tuple[list[Net], int]:
    """The product's digits, and the interval: n rows of n cycles, or as many as reducing a row takes."""
    radix, count = form.radix, len(a)
    rows = radix.serial_rows(form.spans, form.spans)
    running = hull([Span(0, 0), *(span for row in rows for span in row)])
    period = max(count, _loop_cycles(pipe, form, running))
    slots = [(row * period + column, row, column) for row in range(count) for column in range(count)]
    digits = pipe.module("digits", "a digit of a and one of b on each cycle of a row")
    a_digit = _digit_stream(digits, "a", a, {cycle: column for cycle, _, column in slots}, count * period)
    b_digit = _digit_stream(digits, "b", b, {cycle: row for cycle, row, _ in slots}, count * period)
    product = _multiply(pipe, radix, a_digit, b_digit)

    part = pipe.module(
        "row",
        "(r(z) + a(z)*b_i - q*f(z))/z, a coefficient a cycle",
        "Here r(z) is the last row's result, and q is the lowest coefficient after two folds.",
    )
    previous = part.state("previous_row", running, product.cycle)
    reduced = _reduce_row(part, radix, product, previous.net, period).narrowed(running)
    # The first row and the top column start from zero, whatever a reset has left in the loop.
    wanted = [product.cycle + cycle - 1 for cycle, row, column in slots if row and column < count - 1]
    feed(
        previous,
        reduced.at(product.cycle + period - 1),
        pipe.timeline.during(wanted, running.width, inverted=True),
    )

    stream = CoefficientStream(
        [reduced.narrowed(hull(rows[-1])).on(reduced.cycle + (count - 1) * period)], rows[-1]
    )
    for index in range(FOLDS):
        stream = fold(pipe, f"fold_{index}", radix, stream)
    return collect(pipe, stream, radix.serial_product(form.spans, form.spans)[-1]), count * period


def _digit_stream(
    pipe: Pipeliner, name: str, digits: Sequence[Net], order: dict[int, int], cycles: int
) -> Net:
    held = [pipe.held(f"{name}{index}_held", digit, cycles) for index, digit in enumerate(digits)]
    return pipe.select(name, held, {cycle + 1: index for cycle, index in order.items()})


def _multiply(pipe: Pipeliner, radix: Radix, a: Net, b: Net) -> Net:
    karatsuba = RecursiveKaratsuba.cheapest(pipe.clock.family.dsp, a.span, b.span, radix.bits)
    pipe = pipe.module("digit_product", "a digit of a times a digit of b", karatsuba.method)
    xs, ys = karatsuba.factors(pipe, "a", a), karatsuba.factors(pipe, "b", b)
    return karatsuba.product(pipe, xs, ys).narrowed(a.span * b.span).registered()


def _reduce_row(pipe: Pipeliner, radix: Radix, product: Net, previous: Net, period: int) -> Net:
    """Steps 3 to 6 for every row: the stream of the n - 1 coefficients that a row leaves."""
    starts = range(0, radix.digits * period, period)
    row = quotient = add(pipe, "with_product", product, previous).registered()
    carries = []
    for index in range(FOLDS):
        carries.append(quotient.above(radix.bits))
        quotient = remainder(pipe, f"q_fold_{index}", radix, quotient).registered()
    multiples = Multiples(pipe, quotient, name="q_times")
    columns = [[multiples.summand(f)] if f else [] for f in radix.polynomial[1:]]
    columns[0].append(Summand(add(pipe, "carries", *carries), True))
    used = [column for column, terms in enumerate(columns) if terms]
    totals = [total(pipe, f"multiple_{column + 1}", columns[column]) for column in used]
    ready = max(net.cycle for net in totals)
    held = [
        pipe.held(
            f"multiple_{column + 1}_held", net.at(ready), len(starts) * period, (ready + s for s in starts)
        )
        for column, net in zip(used, totals, strict=True)
    ]
    schedule = {ready + 1 + start + column: index for start in starts for index, column in enumerate(used)}
    chosen = pipe.select("multiple", held, schedule)
    late = chosen.cycle - ready - 1
    subtrahend = pipe.gated("subtrahend", chosen, (cycle + late for cycle in schedule))
    return add(pipe, "coefficient", row.on(row.cycle + 1), minus=[subtrahend])


def _loop_cycles(pipe: Pipeliner, form: DigitFormat, running: Span) -> int:
    """The least period that lets a row's first coefficient reach the next row, found by a trial."""
    digit = hull(form.spans)
    product, previous = (pipe.state("trial", span, 0).net for span in (digit * digit, running))
    return _reduce_row(pipe, form.radix, product, previous, form.radix.digits).cycle + 1
