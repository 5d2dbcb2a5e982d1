"""Sums on carry chains: of two or three operands, of any width, and trees of them."""

import math
from collections import ChainMap, Counter
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from functools import partial
from itertools import combinations, pairwise, product
from typing import NamedTuple

from amaranth.hdl import Cat, Const, Value

from pairsmith.devices.families import CARRY_CELL_BITS
from pairsmith.gateware.arithmetic.net import Cell, Net, constant, lowest_bit, side_by_side
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.span import FLAG, Span, summed

_LEAST_SEGMENT = 24
"""Rather than cut a wide sum finer than this, its operands wait for the next cycle."""
_ZERO, _ONE = constant(0), constant(1)
_Rank = tuple[int, float, int, int]
"""The cycle in which an adder could take a term, and when in it; then where the term's bits lie."""


class Summand(NamedTuple):
    """±net."""

    net: Net
    negative: bool = False

    def __neg__(self) -> "Summand":
        return Summand(self.net, not self.negative)

    @property
    def span(self) -> Span:
        return -self.net.span if self.negative else self.net.span


def even_edges(start: int, end: int, widest: int) -> list[int]:
    """The ends of the fewest segments of nearly equal width that cover bits start..end."""
    count = -((start - end) // widest)
    return [start + (end - start) * index // count for index in range(count + 1)]


def add(pipe: Pipeliner, name: str, *nets: Net, minus: Sequence[Net] = (), span: Span | None = None) -> Net:
    """The sum of `nets` less that of `minus`. Where they are related, `span` gives a tighter range."""
    return total(pipe, name, [*map(Summand, nets), *(Summand(net, True) for net in minus)], span)


def total(pipe: Pipeliner, name: str, terms: Iterable[Summand], span: Span | None = None) -> Net:
    """A tree of adders. With a `span` that is too narrow, the sum is modulo its power of two."""
    terms = [term for term in terms if term.net.span != _ZERO.span] or [Summand(_ZERO)]
    if all(term.negative for term in terms):
        terms.append(Summand(_ZERO))
    (last,) = reduced(pipe, name, terms, 1, span)
    return last.net.narrowed(span) if span else last.net


def reduced(
    pipe: Pipeliner, name: str, terms: Iterable[Summand], most: int, span: Span | None = None
) -> list[Summand]:
    """At most this many terms with the same sum. The earliest are added first, and then the nearest."""
    usable = pipe.clock.period - pipe.adder_delay(2) - pipe.delays.setup

    def rank(term: Summand) -> _Rank:
        net = term.net
        if not net.slices:
            return -1, 0, 0, 0
        arrival = 0 if net.from_registers else pipe.arrival(net)
        cycle, arrival = (net.cycle + 1, 0) if arrival > usable else (net.cycle, arrival)
        return cycle, arrival, net.start, net.width

    waiting = [(rank(term), term) for term in terms]
    while len(waiting) > most:
        waiting.sort(key=lambda entry: entry[0])
        group = _strangers(pipe, waiting)
        if len(group) > 2 and (
            len(waiting) == most + 1 or not _takes_three(pipe, group, waiting[2][0][0] > waiting[1][0][0])
        ):
            group = group[:2]
        del waiting[: len(group)]
        _meet(pipe.meetings, group)
        negative = all(term.negative for term in group)
        net = _sum(pipe, name, [-term for term in group] if negative else group, None if waiting else span)
        waiting.append((rank(Summand(net)), Summand(net, negative)))
    return [term for _, term in waiting]


def with_carry(pipe: Pipeliner, name: str, nets: Sequence[Net], carries: Sequence[Net], span: Span) -> Net:
    """The sum of one to three nets and of flags, which take no adder: one flag, or with three nets two."""
    if len(nets) > 2:
        nets, carries = _full_adders(pipe, name, nets, span, (*carries, _ZERO, _ZERO)[1]), carries[:1]
    a, b = (*nets, _ZERO)[:2]
    return _two(pipe, name, a, b, (*carries, _ZERO)[0], span)


def add_or_subtract(
    pipe: Pipeliner, name: str, a: Net, b: Net, subtract: Net, span: Span, use: Net = _ONE
) -> Net:
    """a − b when one flag is high, and a + b otherwise. With `use` low, b counts as zero."""
    bits, inputs = span.width, (a, b, subtract, use)

    def addend(word: Value, negated: Value, used: Value) -> Value:
        return _fitted(word, bits) & used.replicate(bits) ^ negated.replicate(bits)

    def logic(x: Value, y: Value, negated: Value, used: Value) -> Value:
        # x + y is x − ~y − 1. So the chain takes x as it is, and y's logic shares the bit's LUT.
        return (Cat(0, _fitted(x, bits)) - Cat(~negated, addend(y, ~negated, used)))[1 : 1 + bits]

    def make(cycle: int) -> Cell:
        sources = tuple(net.at(cycle) for net in inputs)
        ready, origin = _entry(pipe, sources[:2])
        ready = max(ready, *(pipe.arrival(flag, bits) for flag in sources[2:]))
        settled = ready + pipe.adder_delay(2)
        return Cell(
            pipe.name, name, span, cycle, sources, logic, False, settled, min(origin, 0) - 1, luts=bits
        )

    if pipe.clock.family.lut_inputs > 4 and pipe.fits(cell := pipe.place(make, inputs)):
        return cell.net
    flipped = pipe.logic(f"{name}_addend", addend, inputs[1:], Span.of_bits(bits))
    return with_carry(pipe, name, [a, flipped], [subtract], span)


def _strangers(pipe: Pipeliner, waiting: list[tuple[_Rank, Summand]]) -> list[Summand]:
    """Bring two or three terms to the front: of equally early ones, those whose bits have not met yet.

    Synthesis would share the gate of two such bits between both adders, which makes each a level deeper.
    """
    group = [waiting[0][1]]
    for place in range(1, min(len(waiting), 3)):
        cycle = waiting[place][0][0]
        for index in [at for at in range(place, len(waiting)) if waiting[at][0][0] == cycle]:
            if _meet(ChainMap({}, pipe.meetings), [*group, waiting[index][1]]):
                waiting.insert(place, waiting.pop(index))
                break
        else:
            return [term for _, term in waiting[:2]]
        group.append(waiting[place][1])
    return group


def _meet(meetings: MutableMapping[tuple[Cell, Cell, int], int], group: Sequence[Summand]) -> bool:
    """Note which bits an adder joins, and say whether all of them meet for the first time."""
    is_new = True
    for one, other in combinations(group, 2):
        for key, bits in _meetings(one.net, other.net):
            is_new &= not meetings.get(key, 0) & bits
            meetings[key] = meetings.get(key, 0) | bits
    return is_new


def _meetings(one: Net, other: Net) -> Iterator[tuple[tuple[Cell, Cell, int], int]]:
    """For each two slices in the same places: their cells and their distance, and the bits of the first."""
    for x, y in product(*([wires for wires in net.slices if wires.cell.fanout > 2] for net in (one, other))):
        low, high = max(x.place, y.place), min(x.place + x.length, y.place + y.length)
        for first, second in ((x, y), (y, x)) if low < high else ():
            start = first.start - first.place
            yield (
                (first.cell, second.cell, start - second.start + second.place),
                (1 << high - low) - 1 << start + low,
            )


def _takes_three(pipe: Pipeliner, group: Sequence[Summand], third_is_late: bool) -> bool:
    """Three at once save a level, unless that alone makes the sum too wide for a cycle."""
    bits = max(term.net.width for term in group) + 2 - sorted(term.net.start for term in group)[1]
    return not third_is_late and not pipe.widest(3) < bits <= pipe.widest(2) + 1


def _sum(pipe: Pipeliner, name: str, terms: Sequence[Summand], span: Span | None) -> Net:
    """Of two or three terms, one of them positive. Low bits that only that one reaches pass the adder by."""
    span = span or summed(term.span for term in terms)
    if not any(term.negative for term in terms) and _disjoint([term.net.mask for term in terms]):
        return side_by_side(term.net for term in terms).narrowed(span)
    first, *others = sorted(
        terms, key=lambda term: (term.negative, term.net.start if term.net.mask else math.inf)
    )
    skip = min(min(term.net.start for term in others if term.net.mask), span.width - 1)
    upper, a = span >> skip, first.net.above(skip)
    rest = [Summand(term.net.above(skip), term.negative) for term in others]
    difference = None
    if len(rest) == 1 and rest[0].negative:
        difference = _chain(pipe, name, a, rest[0].net, _ZERO, upper, subtract=True)
    if difference and pipe.fits(difference.slices[0].cell):
        sum_ = difference
    else:
        rows = [_complement(net, upper.width) if negative else net for net, negative in rest]
        sum_ = with_carry(pipe, name, [a, *rows], [_ONE for term in rest if term.negative], upper)
    return side_by_side([first.net.below(skip), sum_.shifted(skip)]).narrowed(span) if skip else sum_


def _fanout(terms: Sequence[Summand]) -> int:
    return max((wires.cell.fanout for term in terms for wires in term.net.slices), default=2)


def _disjoint(masks: Sequence[int]) -> bool:
    return not any(mask & other for index, mask in enumerate(masks) for other in masks[:index])


def _complement(net: Net, bits: int) -> Net:
    """−net − 1, modulo 2^bits."""
    word = net.below(bits)
    ones = ~(word.wired | word.fixed) % (1 << bits)
    slices = tuple(wires._replace(inverted=not wires.inverted) for wires in word.slices)
    return Net(Span.of_bits(bits), net.cycle, slices, ones)


def _full_adders(pipe: Pipeliner, name: str, nets: Sequence[Net], span: Span, carry: Net) -> tuple[Net, Net]:
    """Two numbers with the sum of three and a flag."""
    bits = min(span.width, max(net.width for net in nets)) if not any(n.signed for n in nets) else span.width
    a, b, c = (net.wired | (-1 << net.width if net.signed else 0) for net in nets)
    shared = (a & b | a & c | b & c) % (1 << bits)
    words = [net.below(bits) for net in nets]

    def make(cycle: int) -> Cell:
        sources = tuple(net.at(cycle) for net in words)
        ready, origin = _entry(pipe, sources, fanout=3)
        # A row of carries shares the LUTs of the chain that follows.
        luts = shared.bit_count() * (1 if pipe.clock.family.lut_inputs > 4 else 2)
        settled, both = ready + pipe.delays.lut, Span.of_bits(2 * bits)
        logic = partial(_full_adder_rows, bits)
        cell = Cell(pipe.name, f"{name}_rows", both, cycle, sources, logic, False, settled, luts=luts)
        cell.settled = settled + pipe.delays.ripple(bits - origin)
        return cell

    # The chain should follow in the same cycle, so it is that which must fit.
    cycle = max(net.cycle for net in words if net.slices)
    cell = make(cycle)
    room = pipe.widest(2, ready=pipe.arrival(cell.net))
    if room < min(span.width, pipe.widest(3, _fanout([*map(Summand, words)]))) and not all(
        net.at(cycle).from_registers for net in words
    ):
        cell = make(cycle + 1)
    may_carry = (words[0].mask & words[1].mask | (words[0].mask | words[1].mask) & words[2].mask).bit_length()
    carries = cell.net.above(bits).below(may_carry).shifted(1)
    return cell.net.below(bits), side_by_side([carry, carries]).below(span.width)


def _full_adder_rows(bits: int, *words: Value) -> Value:
    a, b, c = (_fitted(word, bits) for word in words)
    return Cat(a ^ b ^ c, a & b | a & c | b & c)


def _two(pipe: Pipeliner, name: str, a: Net, b: Net, carry: Net, span: Span) -> Net:
    """On one chain if that fits a cycle. Otherwise each segment is added alone, and then takes its carry."""
    inputs, bits = (a, b, carry), span.width
    ready = _entry(pipe, [net.below(bits).at(net.cycle + 1) for net in inputs])[0] + _inverter(pipe, inputs)
    widest = pipe.widest(2, ready=ready) - bool(carry.mask)
    cycle = max(net.cycle for net in inputs if net.slices)
    now = pipe.widest(2, ready=max(pipe.arrival(net.at(cycle)) for net in inputs) + _inverter(pipe, inputs))
    if bits <= widest:
        return _chain(pipe, name, a, b, carry, span)
    longest = (min(now - 1, widest) if now >= _LEAST_SEGMENT else widest) - 1
    # A sign that feeds a hundred places leaves no time for any chain, but a segment has only a few of them.
    longest = longest if longest > 0 else _LEAST_SEGMENT
    # A segment above an operand's sign may be slower than its width suggests.
    for size in range(longest, 0, -CARRY_CELL_BITS):
        edges = even_edges(0, bits, size)
        pieces = [
            [net.above(start).below(end - start).at(cycle) for net in (a, b)]
            for start, end in pairwise(edges)
        ]
        spans = [Span.of_bits(end - start + (end < bits)) for start, end in pairwise(edges)]
        segments = [
            _chain(pipe, name, x, y, _ZERO if index else carry, whole)
            for index, ((x, y), whole) in enumerate(zip(pieces, spans, strict=True))
        ]
        if size < _LEAST_SEGMENT or all(pipe.fits(segment.slices[0].cell) for segment in segments):
            break
    for segment in segments:
        # Where an operand has no bits, this register is one of a row that could become a shift register.
        segment.slices[0].cell.delayed().kept = True
    generates = [segment.bit(whole.width - 1) for segment, whole in zip(segments[:-1], spans, strict=False)]
    # These chains share their LUTs with the segments'.
    passes = [
        _chain(pipe, f"{name}_passing", x, y, _ONE, whole, shares_luts=True).bit(whole.width - 1)
        for (x, y), whole in zip(pieces[1:-1], spans[1:], strict=False)
    ]
    carries = _lookahead(pipe, name, generates, passes)
    digits = [segments[0].below(edges[1])]
    for segment, carried, (start, end) in zip(segments[1:], carries, pairwise(edges[1:]), strict=True):
        digit = _chain(
            pipe, f"{name}_carried", segment.below(end - start), carried, _ZERO, Span.of_bits(end - start)
        )
        digits.append(digit.shifted(start))
    return side_by_side(digits).narrowed(span)


def _lookahead(pipe: Pipeliner, name: str, generates: Sequence[Net], passes: Sequence[Net]) -> list[Net]:
    """The carry out of each segment, from one short chain. Between two segments, a bit shows the carry."""
    if not passes:
        return list(generates)
    gaps = constant(sum(2 << 2 * index for index in range(len(passes))))
    a = side_by_side(flag.shifted(2 * index) for index, flag in enumerate(generates[1:]))
    b = side_by_side([gaps, *(flag.shifted(2 * index) for index, flag in enumerate(passes))])
    sums = _chain(pipe, f"{name}_lookahead", a, b, generates[0], Span.of_bits(2 * len(passes)))
    shown = (sums.bit(2 * index + 1) for index in range(len(passes)))
    return [generates[0], *(pipe.logic(f"{name}_carry", Value.__invert__, [bit], FLAG) for bit in shown)]


def _chain(
    pipe: Pipeliner,
    name: str,
    a: Net,
    b: Net,
    carry: Net,
    span: Span,
    *,
    subtract: bool = False,
    shares_luts: bool = False,
) -> Net:
    bits = span.width
    inverted = sum(
        (1 << wires.length) - 1 << wires.place for n in (a, b) for wires in n.slices if wires.inverted
    )
    varying = [net.wired | (-1 << net.width if net.signed else 0) for net in (a, b)]
    # Where only one operand has bits, they go straight into the chain.
    both = varying[0] & (varying[1] | b.fixed) | varying[1] & (-1 if subtract else a.fixed) | inverted
    luts = 0 if shares_luts else (both % (1 << bits)).bit_count() + inverted.bit_count() / 2
    if pipe.clock.family.lut_inputs == 4:
        luts = bits + inverted.bit_count()

    def make(cycle: int) -> Cell:
        sources = tuple(net.at(cycle) for net in (a, b, carry))
        ready, origin = _entry(pipe, [net.below(bits) for net in sources])
        settled = ready + _inverter(pipe, sources) + pipe.adder_delay(2)
        apart = bool(carry.mask) or not all(net.from_registers for net in sources)
        adds_one = subtract or (carry.fixed and not shares_luts)
        logic = partial(_added_with_one, bits, subtract) if adds_one else partial(_added, bits, apart)
        # The bit that keeps adders apart is left in the chain only if it brings in a carry.
        origin = min(origin, 0) - 1 if subtract or carry.mask else min(origin, lowest_bit(a.mask & b.mask))
        return Cell(pipe.name, name, span, cycle, sources, logic, False, settled, origin, luts=luts)

    return pipe.place(make, (a, b, carry)).net


def _entry(pipe: Pipeliner, nets: Sequence[Net], fanout: int = 0) -> tuple[float, float]:
    """When the lowest bits of some nets arrive, and from which place up a carry makes the others later."""
    slices = [wires for net in nets for wires in net.slices]
    origin = min((wires.cell.origin - wires.start + wires.place for wires in slices), default=math.inf)
    # A sign feeds every place above its own, but its carry has less far to go.
    signs = Counter((wires.cell, wires.start) for wires in slices if wires.length == 1)
    times = (
        pipe.reach(wires, max(fanout, 2 * signs[wires.cell, wires.start] + 2))
        - pipe.delays.ripple(wires.place)
        if wires.length == 1 and signs[wires.cell, wires.start] > 1
        else pipe.reach(wires, fanout)
        for wires in slices
    )
    return max(times, default=0), origin


def _inverter(pipe: Pipeliner, nets: Sequence[Net]) -> float:
    """One operand passes the chain's LUT by, so if it is inverted it needs a LUT of its own."""
    needed = any(wires.inverted and wires.length > 1 for net in nets for wires in net.slices)
    return needed * (pipe.delays.wire(2) - pipe.delays.carry_in + pipe.delays.carry_data)


def _added(bits: int, apart: bool, a: Value, b: Value, carry: Value) -> Value:
    """Yosys merges adders in series into a larger tree of full adders. A spare low bit keeps them `apart`."""
    a, b = _fitted(a, bits), _fitted(b, bits)
    return (Cat(carry, a) + Cat(carry, b))[1 : 1 + bits] if apart else (a + b)[:bits]


def _added_with_one(bits: int, subtract: bool, a: Value, b: Value, _: Value) -> Value:
    """a − b, or a + b + 1. The lowest bit's carry takes two places, so its sum needs no part of the chain.

    Yosys would make that sum and the chain's input from one LUT and an inverter, on the longest path.
    """
    a, b = _fitted(a, bits), _fitted(b, bits)
    if subtract:
        return Cat(a[0] ^ b[0], (Cat(a[0], 1, a[1:]) - Cat(~a[0], b))[2 : 1 + bits])
    return Cat(a[0] == b[0], (Cat(a[0], 1, a[1:]) + Cat(a[0], b))[2 : 1 + bits])


def _fitted(value: Value, bits: int) -> Value:
    """The low bits of a value, extended as an assignment would."""
    missing = bits - len(value)
    if missing <= 0:
        return value[:bits]
    return Cat(value, value[-1].replicate(missing) if value.shape().signed else Const(0, missing))
