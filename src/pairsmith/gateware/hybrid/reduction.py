"""Folds and polynomial reduction, a coefficient a cycle. Every hybrid multiplier ends in these."""

from collections.abc import Sequence
from dataclasses import dataclass

from pairsmith.gateware.arithmetic.adders import Term, add, total
from pairsmith.gateware.arithmetic.multiples import Multiples, copies
from pairsmith.gateware.arithmetic.net import Net, aligned
from pairsmith.gateware.arithmetic.running import convolved
from pairsmith.gateware.arithmetic.span import Span, hull
from pairsmith.gateware.arithmetic.stage import Stage
from pairsmith.gateware.hybrid.radix import FOLDS, Radix


@dataclass(frozen=True)
class Stream:
    """A polynomial whose coefficient i comes i cycles after the cycle of its lanes.

    With two lanes, the second carries the coefficients from the n-th on, so that the next polynomial
    may start after n cycles.
    """

    lanes: Sequence[Net]
    spans: Sequence[Span]
    overflows: Sequence[Net] = ()
    """What the folds so far have carried out of the last coefficient."""


def remainder(stage: Stage, radix: Radix, number: Net, *carries: Net, span: Span | None = None) -> Net:
    """number mod 2^bits - offset·⌊number / 2^bits⌋ + carries."""
    low, high = number.below(radix.bits), number.above(radix.bits)
    others = [*copies(high, -radix.offset), *map(Term, carries)]
    high.load(2 * len(others))
    if others and high.width + radix.offset.bit_length() < radix.bits:
        # Narrow terms are cheaper to add among themselves.
        others = [Term(total(stage, "correction", others))]
    return total(stage, "remainder", [*others, Term(low)], span)


def fold(stage: Stage, radix: Radix, stream: Stream) -> Stream:
    """`Radix.fold` of a stream."""
    spans, overflow = radix.fold(stream.spans)
    lanes = aligned(stream.lanes)
    first, highs = lanes[0].cycle, [lane.above(radix.bits) for lane in lanes]
    last = first + len(spans) - 1
    handover = first + radix.digits - 1 if highs[1:] else last
    carries = [stage.gated("carry", highs[0], range(first, handover))]
    if highs[1:]:
        handing = stage.timeline.during([handover], highs[0].width).on(first)
        carries.append(stage.mux("high_carry", handing, *highs).at(first + 1))
    folded = [
        remainder(stage, radix, lane, carry.on(first), span=hull(spans))
        for lane, carry in zip(lanes, carries, strict=True)
    ]
    return Stream(folded, spans, [*stream.overflows, highs[-1].narrowed(overflow).on(last)])


def drain(stage: Stage, name: str, nets: Sequence[Net]) -> Net:
    """A stream of nets that all come on one cycle, starting on the next."""
    held = [stage.held(name, net, len(nets)) for net in nets]
    return stage.select(name, held, {held[0].cycle + index: index for index in range(len(held))})


def filtered(stage: Stage, stream: Net, weights: Sequence[int], steps: int) -> list[Net]:
    """The running sums of a stream's multiples."""
    multiples = Multiples(stage, stream)
    stream.load(2 * len(weights))
    return convolved(stage, [multiples.term(weight) for weight in weights], steps)


def clear(stage: Stage, radix: Radix, stream: Stream) -> Stream:
    """`Radix.clear` of a stream. One filter divides by the modulus from the low end, and one multiplies."""
    count, spans, lanes = radix.digits, radix.clear(stream.spans), aligned(stream.lanes)
    quotient = filtered(stage, lanes[0], radix.reciprocal, count)[0]
    sums = filtered(stage, quotient, radix.polynomial[1:], count)
    # Only the last step's sums count. Each lies within the span of a cleared coefficient and its own.
    ring = Span.of_bits(hull([*spans, Span(-1, 0)]).width, signed=True)
    subtrahend = drain(stage, "subtrahend", [net.narrowed(ring).on(net.cycle + count - 1) for net in sums])
    high = lanes[-1].on(lanes[-1].cycle + count)
    return Stream(
        [add(stage, "cleared", high, minus=[subtrahend], span=hull(spans))], spans, stream.overflows
    )


def collect(stage: Stage, stream: Stream, top: Span) -> list[Net]:
    """The stream's digits, each on its own cycle, and then the top digit that its overflows make."""
    (lane,) = stream.lanes
    digits = [lane.on(lane.cycle + index) for index in range(len(stream.spans))]
    return [*digits, add(stage, "top", *stream.overflows, span=top)]


def reduce(stage: Stage, radix: Radix, stream: Stream, top: Span) -> list[Net]:
    """Phases II to IV: the digits of a product, from its coefficients."""
    for index in range(FOLDS):
        stream = fold(stage.part(f"fold_{index}"), radix, stream)
    stream = clear(stage.part("clear"), radix, stream)
    last = stage.part("last_fold")
    return collect(last, fold(last, radix, stream), top)
