"""Folds and polynomial reduction, a coefficient a cycle. Every hybrid multiplier ends in these."""

from collections.abc import Sequence
from dataclasses import dataclass

from pairsmith.gateware.arithmetic.adders import Summand, add, total
from pairsmith.gateware.arithmetic.multiples import Multiples, shifted_copies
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


def product_module(pipe: Pipeliner, method: str) -> Pipeliner:
    """Where Phase I lies."""
    return pipe.module(
        "product", "the polynomial product a(z)*b(z), a coefficient a cycle", f"This is Phase I. {method}"
    )


def remainder(
    pipe: Pipeliner, name: str, radix: Radix, number: Net, *carries: Net, span: Span | None = None
) -> Net:
    """number mod 2^bits - offset·⌊number / 2^bits⌋ + carries."""
    low, high = number.below(radix.bits), number.above(radix.bits)
    others = [*shifted_copies(high, -radix.offset), *map(Summand, carries)]
    high.load(2 * len(others))
    if others and high.width + radix.offset.bit_length() < radix.bits:
        # Narrow terms are cheaper to add among themselves.
        others = [Summand(total(pipe, f"{name}_correction", others))]
    return total(pipe, name, [*others, Summand(low)], span)


def fold(parent: Pipeliner, name: str, radix: Radix, stream: CoefficientStream) -> CoefficientStream:
    """`Radix.fold` of a stream, in a module of this name."""
    pipe = parent.module(
        name,
        "the same polynomial's value with smaller coefficients, one a cycle",
        f"Each coefficient x passes the carry x >> {radix.bits} to the next, and keeps its low bits less"
        f" {radix.offset} times that carry.",
    )
    spans, overflow = radix.fold(stream.spans)
    channels = aligned(stream.channels)
    names = ("lower_", "upper_") if channels[1:] else ("",)
    first, highs = channels[0].cycle, [channel.above(radix.bits) for channel in channels]
    last = first + len(spans) - 1
    handover = first + radix.digits - 1 if highs[1:] else last
    carries = [pipe.gated(f"{names[0]}carry", highs[0], range(first, handover))]
    if highs[1:]:
        handing = pipe.timeline.during([handover], highs[0].width).on(first)
        carries.append(pipe.mux("upper_carry", handing, *highs).at(first + 1))
    folded = [
        remainder(pipe, f"{half}coefficient", radix, channel, carry.on(first), span=hull(spans))
        for half, channel, carry in zip(names, channels, carries, strict=True)
    ]
    return CoefficientStream(folded, spans, [*stream.overflows, highs[-1].narrowed(overflow).on(last)])


def serialised(pipe: Pipeliner, name: str, nets: Sequence[Net]) -> Net:
    """A stream of nets that all come on one cycle, starting on the next."""
    held = [pipe.held(f"{name}_{index}_held", net, len(nets)) for index, net in enumerate(nets)]
    return pipe.select(name, held, {held[0].cycle + index: index for index in range(len(held))})


def filtered(pipe: Pipeliner, stream: Net, weights: Sequence[int], steps: int) -> list[Net]:
    """The running sums of a stream's multiples."""
    multiples = Multiples(pipe, stream)
    stream.load(2 * len(weights))
    return convolved(pipe, [multiples.summand(weight) for weight in weights], steps)


def clear(pipe: Pipeliner, radix: Radix, stream: CoefficientStream) -> CoefficientStream:
    """`Radix.clear` of a stream. One filter divides by the modulus from the low end, and one multiplies."""
    count, spans, channels = radix.digits, radix.clear(stream.spans), aligned(stream.channels)

    def taps(weights: Sequence[int]) -> str:
        return f"It is a filter whose taps are {', '.join(map(str, weights))}."

    part = pipe.module(
        "quotient", f"q(z) = c(z)/f(z) mod z^{count}, a coefficient a cycle", taps(radix.reciprocal)
    )
    quotient = filtered(part, channels[0], radix.reciprocal, count)[0]
    part = pipe.module("multiple", "the upper coefficients of q(z)*f(z)", taps(radix.polynomial[1:]))
    sums = filtered(part, quotient, radix.polynomial[1:], count)
    # Only the last step's sums count. Each lies within the span of a cleared coefficient and its own.
    wrapping = Span.of_bits(hull([*spans, Span(-1, 0)]).width, signed=True)
    subtrahend = serialised(part, "upper", [net.narrowed(wrapping).on(net.cycle + count - 1) for net in sums])
    high = channels[-1].on(channels[-1].cycle + count)
    part = pipe.module("difference", f"(c(z) - q(z)*f(z))/z^{count}, a coefficient a cycle")
    difference = add(part, "coefficient", high, minus=[subtrahend], span=hull(spans))
    return CoefficientStream([difference], spans, stream.overflows)


def collect(pipe: Pipeliner, stream: CoefficientStream, top: Span) -> list[Net]:
    """The stream's digits, each on its own cycle, and then the top digit that its overflows make."""
    (channel,) = stream.channels
    digits = [channel.on(channel.cycle + index) for index in range(len(stream.spans))]
    part = pipe.module("top_digit", "the top digit, which is the sum of the folds' last carries")
    return [*digits, add(part, "sum", *stream.overflows, span=top)]


def reduce(parent: Pipeliner, radix: Radix, stream: CoefficientStream, top: Span) -> list[Net]:
    """Phases II to IV: the digits of a product, from its coefficients."""
    pipe = parent.module(
        "reduction",
        f"the digits of c(z)/z^{radix.digits} modulo f(z), from the product c(z)",
        "Phase II folds twice, Phase III subtracts the multiple of f(z) that clears the low coefficients, and"
        " Phase IV folds once more.",
    )
    for index in range(FOLDS):
        stream = fold(pipe, f"fold_{index}", radix, stream)
    return collect(pipe, fold(pipe, "last_fold", radix, clear(pipe, radix, stream)), top)
