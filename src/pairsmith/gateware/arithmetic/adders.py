"""Trees of adders, which take the earliest summands first."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pairsmith.gateware.arithmetic.bits import ones
from pairsmith.gateware.arithmetic.chains import chain
from pairsmith.gateware.arithmetic.net import ONE, ZERO, Net, side_by_side
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.span import Span, summed
from pairsmith.gateware.arithmetic.wide_adders import with_carry


class Summand(NamedTuple):
    """±net."""

    net: Net
    negative: bool = False

    def __neg__(self) -> "Summand":
        return Summand(self.net, not self.negative)

    @property
    def span(self) -> Span:
        return -self.net.span if self.negative else self.net.span


class _Waiting(NamedTuple):
    """A summand that no adder has taken yet."""

    summand: Summand
    level: int
    """Of the adder that made it. The tree's inputs have level 0."""
    cycle: int
    """The first in which an adder could take it."""
    order: tuple[float, int, int]
    """When in that cycle, and then where its bits lie."""


def add(pipe: Pipeliner, name: str, *nets: Net, minus: Sequence[Net] = (), span: Span | None = None) -> Net:
    """The sum of `nets` less that of `minus`. Where they are related, `span` gives a tighter range."""
    return total(pipe, name, [*map(Summand, nets), *(Summand(net, True) for net in minus)], span)


def total(pipe: Pipeliner, name: str, summands: Iterable[Summand], span: Span | None = None) -> Net:
    """A tree of adders. With a `span` that is too narrow, the sum is modulo its power of two."""
    summands = [summand for summand in summands if summand.net.span != ZERO.span] or [Summand(ZERO)]
    if all(summand.negative for summand in summands):
        summands.append(Summand(ZERO))
    (last,) = compressed(pipe, name, summands, 1, span)
    return last.net.narrowed(span) if span else last.net


def compressed(
    pipe: Pipeliner, name: str, summands: Iterable[Summand], most: int, span: Span | None = None
) -> list[Summand]:
    """At most this many summands with the same sum. The earliest are added first, and then the nearest.

    An adder is named by its level and its number in that level, but one that gives the whole sum is `name`.
    """
    usable = pipe.clock.period - pipe.adder_delay(2) - pipe.delays.setup

    def queued(summand: Summand, level: int) -> _Waiting:
        net = summand.net
        if not net.slices:
            return _Waiting(summand, level, -1, (0, 0, 0))
        arrival = 0 if net.from_registers else pipe.arrival(net)
        cycle, arrival = (net.cycle + 1, 0) if arrival > usable else (net.cycle, arrival)
        return _Waiting(summand, level, cycle, (arrival, net.start, net.width))

    waiting = [queued(summand, 0) for summand in summands]
    adders: Counter[int] = Counter()
    while len(waiting) > most:
        waiting.sort(key=lambda entry: (entry.cycle, entry.order))
        count = _bring_unjoined_forward(pipe, waiting)
        if count > 2 and (len(waiting) == most + 1 or not _takes_three(pipe, waiting[:3])):
            count = 2
        group = [entry.summand for entry in waiting[:count]]
        level = 1 + max(entry.level for entry in waiting[:count])
        del waiting[:count]
        pipe.joined_bits.note([summand.net for summand in group])
        negative = all(summand.negative for summand in group)
        operands = [-summand for summand in group] if negative else group
        if waiting:
            net = _adder(pipe, f"{name}_level{level}_add{adders[level]}", operands, None)
        else:
            net = _adder(pipe, name, operands, span)
        adders[level] += 1
        waiting.append(queued(Summand(net, negative), level))
    return [entry.summand for entry in waiting]


def _bring_unjoined_forward(pipe: Pipeliner, waiting: list[_Waiting]) -> int:
    """Of equally early summands, put first those whose bits no adder has joined. Give how many: 2 or 3."""
    group = [waiting[0].summand.net]
    for place in range(1, min(len(waiting), 3)):
        cycle = waiting[place].cycle
        for index in [at for at in range(place, len(waiting)) if waiting[at].cycle == cycle]:
            if pipe.joined_bits.are_new([*group, waiting[index].summand.net]):
                waiting.insert(place, waiting.pop(index))
                break
        else:
            return 2
        group.append(waiting[place].summand.net)
    return len(group)


def _takes_three(pipe: Pipeliner, group: Sequence[_Waiting]) -> bool:
    """Three at once save a level, unless the third is late, or alone makes the sum too wide for a cycle."""
    nets = [entry.summand.net for entry in group]
    bits = max(net.width for net in nets) + 2 - sorted(net.start for net in nets)[1]
    return group[2].cycle <= group[1].cycle and not pipe.widest(3) < bits <= pipe.widest(2) + 1


def _adder(pipe: Pipeliner, name: str, summands: Sequence[Summand], span: Span | None) -> Net:
    """Of two or three summands, one of them positive. Low bits that only that one reaches pass it by."""
    span = span or summed(summand.span for summand in summands)
    if not any(negative for _, negative in summands) and _disjoint([net.mask for net, _ in summands]):
        return side_by_side(net for net, _ in summands).narrowed(span)
    first, *others = sorted(
        summands, key=lambda summand: (summand.negative, summand.net.start if summand.net.mask else math.inf)
    )
    skip = min(min(net.start for net, _ in others if net.mask), span.width - 1)
    upper, a = span >> skip, first.net.above(skip)
    rest = [Summand(net.above(skip), negative) for net, negative in others]
    difference = None
    if len(rest) == 1 and rest[0].negative:
        difference = chain(pipe, name, a, rest[0].net, ZERO, upper, subtract=True)
    if difference and pipe.fits(difference.cell):
        sum_ = difference
    else:
        rows = [_complement(net, upper.width) if negative else net for net, negative in rest]
        sum_ = with_carry(pipe, name, [a, *rows], [ONE for _, negative in rest if negative], upper)
    return side_by_side([first.net.below(skip), sum_.shifted(skip)]).narrowed(span) if skip else sum_


def _disjoint(masks: Sequence[int]) -> bool:
    return not any(mask & other for index, mask in enumerate(masks) for other in masks[:index])


def _complement(net: Net, bits: int) -> Net:
    """−net − 1, modulo 2^bits."""
    word = net.below(bits)
    constant_ones = ~(word.wired | word.fixed) & ones(bits)
    slices = tuple(wires._replace(inverted=not wires.inverted) for wires in word.slices)
    return Net(Span.of_bits(bits), net.cycle, slices, constant_ones)
