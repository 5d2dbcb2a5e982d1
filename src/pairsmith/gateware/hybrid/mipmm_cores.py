"""MIPMM's two multiplier cores. Each gives every product the same number of cycles after its factors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from amaranth import Value

from pairsmith.gateware.arithmetic.adders import add
from pairsmith.gateware.arithmetic.bits import divide_up
from pairsmith.gateware.arithmetic.net import Net, aligned
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.tiles import PartialProduct, tiled, tiling

_ROW = 4
"""DSPs whose own adders are used in series."""

_SETS = {3: (0, 3, 6, 9, 12, 15, 18, 21), 4: (1, 5, 8, 13, 17, 20)}
"""For each set of DSPs, by its cycles for a product: the steps on which it is handed factors."""
_SHARED_INTERVAL = 24


@dataclass(frozen=True)
class MultiplierCore:
    """A core that takes 14 pairs of factors, on these steps out of every `interval`."""

    steps: Sequence[int]
    interval: int
    build: Callable[[Pipeliner, Net, Net], Net]
    method: str
    """For the header of its module."""


def _pipelined(pipe: Pipeliner, x: Net, y: Net) -> Net:
    """Eleven DSPs, for digits of 64 bits. A sum of four is a bit wider, and LUTs take that row."""
    dsp, span = pipe.clock.family.dsp, x.span * y.span
    x, y = aligned([x, y])
    if tiling(dsp, x.span >> 1, y.span).dsps == tiling(dsp, x.span, y.span).dsps:
        return add(pipe, "product", *tiled(pipe, [PartialProduct(x, y)], _ROW), span=span)

    def masked(word: Value, bit: Value) -> Value:
        return word & bit.as_signed()

    lowest_row = pipe.logic("lowest_row", masked, (y, x.bit(0)), y.span * x.bit(0).span)
    return add(pipe, "product", lowest_row, *tiled(pipe, [PartialProduct(x.above(1), y, 1)], _ROW), span=span)


def _shared(pipe: Pipeliner, x: Net, y: Net) -> Net:
    """One row of four DSPs and one of three, each making whole products, so that neither ever idles."""
    x, y = aligned([x, y])
    results = {
        passes: _limb_by_limb(
            pipe.module(f"in_{passes}_passes", f"x*y, from one of {passes} limbs of y on each cycle"),
            x,
            y,
            passes,
            steps,
        )
        for passes, steps in _SETS.items()
    }
    # Each product is read at `first` plus its step, which must be late enough for the slowest.
    first = 1 + max(
        result.cycle + index * passes - step
        for passes, result in results.items()
        for index, step in enumerate(_SETS[passes])
    )
    held = []
    for passes, result in results.items():
        # A result is held for `passes` cycles, which must reach to when it is read.
        result = result.at(first + _lateness(_SETS[passes], passes) - passes)
        takes = range(result.cycle, result.cycle + _SHARED_INTERVAL, passes)
        held.append(pipe.held(f"from_{passes}_passes", result, _SHARED_INTERVAL, takes))
    schedule = {first + step: choice for choice, steps in enumerate(_SETS.values()) for step in steps}
    return pipe.select("product", held, schedule)


def _limb_by_limb(pipe: Pipeliner, x: Net, y: Net, passes: int, steps: Sequence[int]) -> Net:
    """x times one limb of y a cycle. The products come every `passes` cycles."""
    starts = range(0, _SHARED_INTERVAL, passes)
    begin = x.cycle + 1 + _lateness(steps, passes)

    def evenly_spaced(name: str, net: Net) -> Net:
        waiting = pipe.held(f"{name}_waiting", net, _SHARED_INTERVAL, (net.cycle + step for step in steps))
        return pipe.held(name, waiting.on(begin), _SHARED_INTERVAL, (begin + start for start in starts))

    x, y = evenly_spaced("x", x), evenly_spaced("y", y)
    bits = divide_up(y.width, passes)
    *lower, top = (y.above(index * bits) for index in range(passes))
    schedule = {y.cycle + start + index: index for start in starts for index in range(passes)}
    limb = pipe.select("y_limb", [*(net.below(bits) for net in lower), top], schedule)
    row = add(pipe, "row", *tiled(pipe, [PartialProduct(x, limb)], _ROW)).registered()
    rows = (row.on(row.cycle + index).shifted(index * bits) for index in range(passes))
    return add(pipe, "product", *rows, span=x.span * y.span)


def _lateness(steps: Sequence[int], passes: int) -> int:
    """How far the steps fall behind one every `passes` cycles from step 0."""
    return max(step - index * passes for index, step in enumerate(steps))


PIPELINED = MultiplierCore(
    range(14), 14, _pipelined, "It takes a product on every cycle. Each tile is one DSP."
)
SHARED = MultiplierCore(
    sorted(step for steps in _SETS.values() for step in steps),
    _SHARED_INTERVAL,
    _shared,
    "Two sets of DSPs take turns, and each makes whole products.",
)
