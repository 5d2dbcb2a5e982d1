"""Fan's digit-serial hybrid multiplier: Algorithm 4, on a single digit multiplier."""

from collections.abc import Sequence

from pairsmith.gateware.arithmetic.adders import Term, add, total
from pairsmith.gateware.arithmetic.multiples import Multiples
from pairsmith.gateware.arithmetic.net import Net
from pairsmith.gateware.arithmetic.span import Span, hull
from pairsmith.gateware.arithmetic.stage import Stage, feed
from pairsmith.gateware.hybrid.karatsuba import Karatsuba
from pairsmith.gateware.hybrid.layout import Layout
from pairsmith.gateware.hybrid.radix import FOLDS, Radix
from pairsmith.gateware.hybrid.reduction import Stream, collect, fold, remainder


def hmm_serial(stage: Stage, layout: Layout, a: Sequence[Net], b: Sequence[Net]) -> tuple[list[Net], int]:
    """The product's digits, and the interval: n rows of n cycles, or as many as reducing a row takes."""
    radix, count = layout.radix, len(a)
    rows = radix.serial_rows(layout.spans, layout.spans)
    running = hull([Span(0, 0), *(span for row in rows for span in row)])
    period = max(count, _loop_cycles(stage, layout, running))
    slots = [(row * period + column, row, column) for row in range(count) for column in range(count)]
    a_digit = _digit_stream(stage, "a", a, {cycle: column for cycle, _, column in slots}, count * period)
    b_digit = _digit_stream(stage, "b", b, {cycle: row for cycle, row, _ in slots}, count * period)
    product = _multiply(stage.part("digit_product"), radix, a_digit, b_digit)

    part = stage.part("row")
    previous = part.state("previous_row", running, product.cycle)
    reduced = _reduce_row(part, radix, product, previous.net, period).narrowed(running)
    # The first row and the top column start from zero, whatever a reset has left in the loop.
    wanted = [product.cycle + cycle - 1 for cycle, row, column in slots if row and column < count - 1]
    feed(
        previous,
        reduced.at(product.cycle + period - 1),
        stage.timeline.during(wanted, running.width, inverted=True),
    )

    stream = Stream([reduced.narrowed(hull(rows[-1])).on(reduced.cycle + (count - 1) * period)], rows[-1])
    for index in range(FOLDS):
        stream = fold(stage.part(f"fold_{index}"), radix, stream)
    return collect(stage, stream, radix.serial_product(layout.spans, layout.spans)[-1]), count * period


def _digit_stream(stage: Stage, name: str, digits: Sequence[Net], order: dict[int, int], cycles: int) -> Net:
    held = [stage.held(name, digit, cycles) for digit in digits]
    return stage.select(f"{name}_digit", held, {cycle + 1: index for cycle, index in order.items()})


def _multiply(stage: Stage, radix: Radix, a: Net, b: Net) -> Net:
    karatsuba = Karatsuba.cheapest(stage.clock.family.dsp, a.span, b.span, radix.bits)
    xs, ys = (karatsuba.factors(stage, "difference", digit) for digit in (a, b))
    return karatsuba.product(stage, xs, ys).narrowed(a.span * b.span).registered()


def _reduce_row(stage: Stage, radix: Radix, product: Net, previous: Net, period: int) -> Net:
    """Steps 3 to 6 for every row: the stream of the n - 1 coefficients that a row leaves."""
    starts = range(0, radix.digits * period, period)
    row = quotient = add(stage, "row", product, previous).registered()
    carries = []
    for _ in range(FOLDS):
        carries.append(quotient.above(radix.bits))
        quotient = remainder(stage, radix, quotient).registered()
    multiples = Multiples(stage, quotient)
    columns = [[multiples.term(f)] if f else [] for f in radix.polynomial[1:]]
    columns[0].append(Term(add(stage, "carries", *carries), True))
    used = [column for column, terms in enumerate(columns) if terms]
    totals = [total(stage, "multiple", columns[column]) for column in used]
    ready = max(net.cycle for net in totals)
    held = [
        stage.held("multiple", net.at(ready), len(starts) * period, (ready + s for s in starts))
        for net in totals
    ]
    schedule = {ready + 1 + start + column: index for start in starts for index, column in enumerate(used)}
    chosen = stage.select("chosen", held, schedule)
    late = chosen.cycle - ready - 1
    subtrahend = stage.gated("subtrahend", chosen, (cycle + late for cycle in schedule))
    return add(stage, "reduced", row.on(row.cycle + 1), minus=[subtrahend])


def _loop_cycles(stage: Stage, layout: Layout, running: Span) -> int:
    """The least period that lets a row's first coefficient reach the next row, found by a trial."""
    digit = hull(layout.spans)
    product, previous = (stage.state("trial", span, 0).net for span in (digit * digit, running))
    return _reduce_row(stage, layout.radix, product, previous, layout.radix.digits).cycle + 1
