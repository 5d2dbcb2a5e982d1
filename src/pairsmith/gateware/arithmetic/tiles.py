"""Products of any width from DSP-sized tiles."""

import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from amaranth.hdl import Value

from pairsmith.devices.families import Dsp
from pairsmith.gateware.arithmetic.bits import divide_up
from pairsmith.gateware.arithmetic.net import BitSlice, Cell, Net, side_by_side
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.span import Span, summed

CHAIN = 3
"""DSPs whose own adders are used in series. Each past the first costs a cycle and saves LUTs."""
_SIGN_PINS = 6
"""The wide port has five more pins than its factor has bits."""


class PartialProduct(NamedTuple):
    """x·y·2^shift."""

    x: Net
    y: Net
    shift: int = 0
    name: str = ""
    """What tells it from the others of a sum."""


class _Tile(NamedTuple):
    """One DSP's x·y·2^shift, of a piece of each factor of a partial product."""

    x: Net
    y: Net
    shift: int
    product: str
    name: str
    """With the lowest bits of its pieces, in the order of the partial product's factors."""


class Tiling(NamedTuple):
    """One factor is cut into rows, each as wide as either port of a DSP, and the other to fit the rest."""

    dsps: int
    swapped: bool
    """Whether it is y that is cut into rows."""
    rows: tuple[int, ...]


def tiling(dsp: Dsp, x: Span, y: Span) -> Tiling:
    """The one with the fewest DSPs."""
    return _tiling(dsp, _magnitude(x), _magnitude(y))


@cache
def _tiling(dsp: Dsp, x_bits: int, y_bits: int) -> Tiling:
    wide, narrow = dsp.wide - 1, dsp.narrow - 1
    plans = []
    for swapped, (cut, other) in enumerate(((x_bits, y_bits), (y_bits, x_bits))):
        for count in range(divide_up(cut, wide) + 1):
            rows = (wide,) * count + (narrow,) * divide_up(cut - count * wide, narrow)
            dsps = sum(divide_up(other, wide + narrow - row) for row in rows)
            plans.append(Tiling(dsps, bool(swapped), rows))
    return min(plans, key=lambda plan: (plan.dsps, len(set(plan.rows)), len(plan.rows)))


def limbs(net: Net, bits: int) -> list[Net]:
    """Unsigned limbs of `bits`, lowest first, under a top one that has any sign as one more bit."""
    return [limb for limb, _ in _cut(net, [bits] * divide_up(_magnitude(net.span), bits))]


def tiled(pipe: Pipeliner, products: Sequence[PartialProduct], longest: int = CHAIN) -> list[Net]:
    """Nets with the sum of `products`. Neighbouring tiles are added inside their DSPs."""
    dsp = pipe.clock.family.dsp
    tiles = sorted((tile for whole in products for tile in _tiles(dsp, whole)), key=lambda tile: tile.shift)
    chains: list[list[_Tile]] = []
    for tile in tiles:
        if dsp.adds and chains and len(chains[-1]) < longest and tile.shift - chains[-1][-1].shift < dsp.wide:
            chains[-1].append(tile)
        else:
            chains.append([tile])
    loads: Counter[BitSlice] = Counter()
    for net in (net for tile in tiles for net in tile[:2] if net.slices):
        loads[_top_bit(net)] += _SIGN_PINS if net.signed and net.width > dsp.narrow else 1
    return [_chained(pipe, chain, loads).shifted(chain[0].shift) for chain in chains]


def _top_bit(net: Net) -> BitSlice:
    wires = net.slices[-1]
    return BitSlice(wires.cell, wires.start + wires.length - 1, 1, 0)


def _ready_cycle(pipe: Pipeliner, factor: Net, loads: Counter[BitSlice]) -> int:
    """The first cycle for a DSP to take a factor. One that many share also needs each DSP's own register."""
    delays = pipe.delays
    wire = delays.wire(loads[_top_bit(factor)] if factor.slices else 0) + delays.block_wire
    is_slow = (
        pipe.clock.family.dsp.adds and delays.flip_flop + wire + delays.dsp_multiplier > pipe.clock.period
    )
    return factor.registered().cycle + is_slow


def _tiles(dsp: Dsp, whole: PartialProduct) -> Iterator[_Tile]:
    plan = tiling(dsp, whole.x.span, whole.y.span)
    x, y = (whole.y, whole.x) if plan.swapped else (whole.x, whole.y)
    for (piece, place), row in zip(_cut(x, _from_the_top(x, plan.rows)), plan.rows, strict=True):
        across = dsp.wide + dsp.narrow - 2 - row
        for other, offset in _cut(y, _from_the_top(y, [across] * divide_up(_magnitude(y.span), across))):
            name = f"tile_{offset}_{place}" if plan.swapped else f"tile_{place}_{offset}"
            yield _Tile(piece, other, whole.shift + place + offset, whole.name, name)


def _from_the_top(net: Net, widths: Sequence[int]) -> Sequence[int]:
    """A signed piece should fill its port, or its sign would have to reach every spare bit of every DSP."""
    spare = sum(widths) - _magnitude(net.span)
    return [widths[0] - spare, *widths[1:]] if net.signed and spare < widths[0] else widths


def _chained(pipe: Pipeliner, chain: Sequence[_Tile], loads: Counter[BitSlice]) -> Net:
    """A chain may take tiles of several partial products. It lies in the group of its first."""
    if first := chain[0].product:
        pipe = pipe.group(first, f"the chains of DSPs that begin with a tile of {first}")
    chain = [
        tile if tile.product == first else tile._replace(name=f"with_{tile.product}_{tile.name}")
        for tile in chain
    ]
    delays = pipe.delays
    output = delays.dsp_out + delays.block_wire
    # A product alone leaves its DSP through the adder. If that is too slow, the last register takes it.
    passed = output + delays.dsp_adder + delays.wire(1)
    after = (
        delays.dsp_adder if chain[1:] else pipe.adder_delay(3) + delays.ripple(sum(pipe.clock.family.dsp[:2]))
    )
    waits = pipe.clock.family.dsp.adds and passed + after + delays.setup > pipe.clock.period
    lags = [max(index - 1 + waits, 0) for index in range(len(chain))]
    start = max(
        _ready_cycle(pipe, net, loads) - lag
        for tile, lag in zip(chain, lags, strict=True)
        for net in tile[:2]
    )
    total, *rest = (_multiplied(pipe, tile, start + lag) for tile, lag in zip(chain, lags, strict=True))

    def in_last_register(tile: _Tile, *nets: Net) -> Net:
        span, cycle = summed(net.span for net in nets), nets[-1].cycle + 1
        return Cell(
            pipe.section, f"{tile.name}_sum", span, cycle, nets, _added, settled=output, in_dsp=True
        ).net

    if waits:
        total = in_last_register(chain[0], total)
    finished: list[Net] = []
    place = 0
    for tile, net in zip(chain[1:], rest, strict=True):
        step = tile.shift - chain[0].shift - place
        if step:
            finished.append(total.below(step).shifted(place))
        total, place = in_last_register(tile, total.above(step), net), place + step
    return side_by_side([*finished, total.shifted(place)])


def _multiplied(pipe: Pipeliner, tile: _Tile, cycle: int) -> Net:
    x, y, delays = tile.x.at(cycle), tile.y.at(cycle), pipe.delays
    for wires in (*x.slices, *y.slices):
        _keep_after_logic(wires.cell)
    cell = Cell(pipe.section, tile.name, x.span * y.span, cycle + 1, (x, y), operator.mul, dsps=1)
    if pipe.clock.family.dsp.adds:
        cell.settled, cell.in_dsp = delays.dsp_out + delays.block_wire + delays.dsp_adder, True
    return cell.net


def _keep_after_logic(register: Cell) -> None:
    """Synthesis moves a factor's registers into the DSP, which is further from the logic that feeds them."""
    while register.earlier and register.earlier.registered:
        register = register.earlier
    register.kept |= bool(register.earlier) or not all(net.from_registers for net in register.inputs)


def _added(first: Value, *others: Value) -> Value:
    return sum(others, first)


def _cut(net: Net, widths: Sequence[int]) -> Iterator[tuple[Net, int]]:
    """Pieces and their places. All are unsigned but the last, which takes whatever is left."""
    place = 0
    for width in widths[:-1]:
        yield net.above(place).below(width), place
        place += width
    yield net.above(place), place


def _magnitude(span: Span) -> int:
    return max(1, span.width - (span.low < 0))
