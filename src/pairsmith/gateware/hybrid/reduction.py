"""Folds and polynomial reduction, a coefficient a cycle. Every hybrid multiplier ends in these."""

from collections.abc import Sequence
from dataclasses import dataclass

from pairsmith.gateware.arithmetic.adders import Summand, add, total
from pairsmith.gateware.arithmetic.multiples import Multiples, copies
from pairsmith.gateware.arithmetic.net import Net, aligned
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.running import convolved
from pairsmith.gateware.arithmetic.span import Span, hull
from pairsmith.gateware.hybrid.radix import FOLDS, Radix


@dataclass(frozen=True)
class CoefficientStream:
    """A polynomial whose coefficient i comes i cycles after the cycle of its channels.

    With two channels, the second carries the coefficients from the n-th on, so that the next polynomial
    may start after n cycles.
    """

    channels: Sequence[Net]
    spans: Sequence[Span]
    overflows: Sequence[Net] = ()
    """What the folds so far have carried out of the last coefficient."""


def remainder(pipe: Pipeliner, radix: Radix, number: Net, *carries: Net, span: Span | None = None) -> Net:
    """number mod 2^bits - offset·⌊number / 2^bits⌋ + carries."""
    low, high = number.below(radix.bits), number.above(radix.bits)
    others = [*copies(high, -radix.offset), *map(Summand, carries)]
    high.load(2 * len(others))
    if others and high.width + radix.offset.bit_length() < radix.bits:
        # Narrow terms are cheaper to add among themselves.
        others = [Summand(total(pipe, "correction", others))]
    return total(pipe, "remainder", [*others, Summand(low)], span)


def fold(pipe: Pipeliner, radix: Radix, stream: CoefficientStream) -> CoefficientStream:
    """`Radix.fold` of a stream."""
    spans, overflow = radix.fold(stream.spans)
    channels = aligned(stream.channels)
    first, highs = channels[0].cycle, [channel.above(radix.bits) for channel in channels]
    last = first + len(spans) - 1
    handover = first + radix.digits - 1 if highs[1:] else last
    carries = [pipe.gated("carry", highs[0], range(first, handover))]
    if highs[1:]:
        handing = pipe.timeline.during([handover], highs[0].width).on(first)
        carries.append(pipe.mux("high_carry", handing, *highs).at(first + 1))
    folded = [
        remainder(pipe, radix, channel, carry.on(first), span=hull(spans))
        for channel, carry in zip(channels, carries, strict=True)
    ]
    return CoefficientStream(folded, spans, [*stream.overflows, highs[-1].narrowed(overflow).on(last)])


def drain(pipe: Pipeliner, name: str, nets: Sequence[Net]) -> Net:
    """A stream of nets that all come on one cycle, starting on the next."""
    held = [pipe.held(name, net, len(nets)) for net in nets]
    return pipe.select(name, held, {held[0].cycle + index: index for index in range(len(held))})


def filtered(pipe: Pipeliner, stream: Net, weights: Sequence[int], steps: int) -> list[Net]:
    """The running sums of a stream's multiples."""
    multiples = Multiples(pipe, stream)
    stream.load(2 * len(weights))
    return convolved(pipe, [multiples.term(weight) for weight in weights], steps)


def clear(pipe: Pipeliner, radix: Radix, stream: CoefficientStream) -> CoefficientStream:
    """`Radix.clear` of a stream. One filter divides by the modulus from the low end, and one multiplies."""
    count, spans, channels = radix.digits, radix.clear(stream.spans), aligned(stream.channels)
    quotient = filtered(pipe, channels[0], radix.reciprocal, count)[0]
    sums = filtered(pipe, quotient, radix.polynomial[1:], count)
    # Only the last step's sums count. Each lies within the span of a cleared coefficient and its own.
    ring = Span.of_bits(hull([*spans, Span(-1, 0)]).width, signed=True)
    subtrahend = drain(pipe, "subtrahend", [net.narrowed(ring).on(net.cycle + count - 1) for net in sums])
    high = channels[-1].on(channels[-1].cycle + count)
    return CoefficientStream(
        [add(pipe, "cleared", high, minus=[subtrahend], span=hull(spans))], spans, stream.overflows
    )


def collect(pipe: Pipeliner, stream: CoefficientStream, top: Span) -> list[Net]:
    """The stream's digits, each on its own cycle, and then the top digit that its overflows make."""
    (channel,) = stream.channels
    digits = [channel.on(channel.cycle + index) for index in range(len(stream.spans))]
    return [*digits, add(pipe, "top", *stream.overflows, span=top)]


def reduce(pipe: Pipeliner, radix: Radix, stream: CoefficientStream, top: Span) -> list[Net]:
    """Phases II to IV: the digits of a product, from its coefficients."""
    for index in range(FOLDS):
        stream = fold(pipe.part(f"fold_{index}"), radix, stream)
    stream = clear(pipe.part("clear"), radix, stream)
    last = pipe.part("last_fold")
    return collect(last, fold(last, radix, stream), top)
