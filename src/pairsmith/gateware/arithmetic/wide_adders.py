"""Sums of two or three operands of any width. One too wide for a cycle is cut into segments."""

from collections.abc import Sequence
from itertools import pairwise

from amaranth.hdl import Cat, Value

from pairsmith.devices.families import CARRY_CELL_BITS
from pairsmith.gateware.arithmetic.bits import even_edges
from pairsmith.gateware.arithmetic.chains import chain, chain_entry, full_adders, inverter_delay, resized
from pairsmith.gateware.arithmetic.net import ONE, ZERO, Cell, Net, Wire, WithWires, constant, side_by_side
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.section import bit_range
from pairsmith.gateware.arithmetic.span import FLAG, Span

SEGMENTED_METHOD = (
    "A sum too wide for a cycle is added in segments, each alone at first. A lookahead then finds the carry"
    " into each."
)
"""For the header of a module that holds a wide sum."""
_LEAST_SEGMENT = 24
"""Rather than cut a wide sum finer than this, its operands wait for the next cycle."""


def with_carry(pipe: Pipeliner, name: str, nets: Sequence[Net], carries: Sequence[Net], span: Span) -> Net:
    """The sum of one to three nets and of flags, which take no adder: one flag, or with three nets two."""
    carry, second_carry = (*carries, ZERO, ZERO)[:2]
    if len(nets) > 2:
        nets = full_adders(pipe, name, nets, span, second_carry)
    a, b = (*nets, ZERO)[:2]
    inputs = a, b, carry
    registered = [net.below(span.width).at(net.cycle + 1) for net in inputs]
    ready = chain_entry(pipe, registered)[0] + inverter_delay(pipe, inputs)
    widest = pipe.widest(2, ready=ready) - bool(carry.mask)
    if span.width <= widest:
        return chain(pipe, name, a, b, carry, span)
    return _segmented(pipe, name, a, b, carry, span, widest)


def add_or_subtract(
    pipe: Pipeliner, name: str, a: Net, b: Net, subtract: Net, span: Span, use: Net = ONE
) -> Net:
    """a − b when one flag is high, and a + b otherwise. With `use` low, b counts as zero."""
    bits, inputs = span.width, (a, b, subtract, use)

    def addend(word: Value, negated: Value, used: Value) -> Value:
        return resized(word, bits) & used.replicate(bits) ^ negated.replicate(bits)

    @WithWires
    def logic(wire: Wire, x: Value, y: Value, negated: Value, used: Value) -> Value:
        # x + y is x − ~y − 1. So the chain takes x as it is, and y's logic shares the bit's LUT.
        difference = Cat(0, resized(x, bits)) - Cat(~negated, addend(y, ~negated, used))
        return wire("chain", difference[: 1 + bits])[1:]

    def make(cycle: int) -> Cell:
        sources = tuple(net.at(cycle) for net in inputs)
        ready, origin = chain_entry(pipe, sources[:2])
        ready = max(ready, *(pipe.arrival(flag, bits) for flag in sources[2:]))
        settled, origin = ready + pipe.adder_delay(2), min(origin, 0) - 1
        return Cell(pipe.section, name, span, cycle, sources, logic, False, settled, origin, luts=bits)

    if pipe.clock.family.lut_inputs > 4 and pipe.fits(cell := pipe.place(make, inputs)):
        return cell.net
    flipped = pipe.logic(f"{name}_addend", addend, inputs[1:], Span.of_bits(bits))
    return with_carry(pipe, name, [a, flipped], [subtract], span)


def _segmented(pipe: Pipeliner, name: str, a: Net, b: Net, carry: Net, span: Span, widest: int) -> Net:
    """Each segment is added alone. A lookahead then finds the carry into each, and a second chain adds it."""
    inputs, bits = (a, b, carry), span.width
    cycle = max(net.cycle for net in inputs if net.slices)
    ready = max(pipe.arrival(net.at(cycle)) for net in inputs) + inverter_delay(pipe, inputs)
    widest_now = pipe.widest(2, ready=ready)
    longest = (min(widest_now - 1, widest) if widest_now >= _LEAST_SEGMENT else widest) - 1
    # A sign that feeds a hundred places leaves no time for any chain, but a segment has only a few of them.
    longest = longest if longest > 0 else _LEAST_SEGMENT
    # A segment above an operand's sign may be slower than its width suggests.
    for size in range(longest, 0, -CARRY_CELL_BITS):
        places = list(pairwise(even_edges(0, bits, size)))
        names = [f"{name}_{bit_range(start, end)}" for start, end in places]
        pieces = [[net.above(start).below(end - start).at(cycle) for net in (a, b)] for start, end in places]
        spans = [Span.of_bits(end - start + (end < bits)) for start, end in places]
        segments = [
            chain(pipe, f"{names[index]}_alone", x, y, ZERO if index else carry, spans[index])
            for index, (x, y) in enumerate(pieces)
        ]
        if size < _LEAST_SEGMENT or all(pipe.fits(segment.cell) for segment in segments):
            break
    for segment in segments:
        # Where an operand has no bits, this register is one of a row that could become a shift register.
        segment.cell.delayed().kept = True
    generates = [segment.bit(whole.width - 1) for segment, whole in zip(segments[:-1], spans, strict=False)]
    # A segment propagates a carry if its sum plus one overflows. These chains share the segments' LUTs.
    propagates = [
        chain(pipe, f"{label}_plus_one", x, y, ONE, whole, shares_luts=True).bit(whole.width - 1)
        for label, (x, y), whole in list(zip(names, pieces, spans, strict=True))[1:-1]
    ]
    digits = [segments[0].below(places[0][1])]
    for index, carried in enumerate(_lookahead(pipe, name, generates, propagates), 1):
        start, end = places[index]
        alone = segments[index].below(end - start)
        digits.append(
            chain(pipe, names[index], alone, carried, ZERO, Span.of_bits(end - start)).shifted(start)
        )
    return side_by_side(digits).narrowed(span)


def _lookahead(pipe: Pipeliner, name: str, generates: Sequence[Net], propagates: Sequence[Net]) -> list[Net]:
    """The carry out of each segment, from one short chain with two places for each.

    The first place adds the segment's two flags, so it carries just when the segment does. The second adds
    0 and 1, so it passes that carry on, and its own sum is the carry inverted.
    """
    if not propagates:
        return list(generates)
    second_places = constant(sum(2 << 2 * index for index in range(len(propagates))))
    a = side_by_side(flag.shifted(2 * index) for index, flag in enumerate(generates[1:]))
    b = side_by_side([second_places, *(flag.shifted(2 * index) for index, flag in enumerate(propagates))])
    sums = chain(pipe, f"{name}_lookahead", a, b, generates[0], Span.of_bits(2 * len(propagates)))
    later = (
        pipe.logic(f"{name}_carry_out{index + 1}", Value.__invert__, [sums.bit(2 * index + 1)], FLAG)
        for index in range(len(propagates))
    )
    return [generates[0], *later]
