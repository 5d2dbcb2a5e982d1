"""Single adders: a carry chain, and the row of full adders that may come before one."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial

from amaranth.hdl import Cat, Const, Value

from pairsmith.gateware.arithmetic.bits import lowest_bit, majority, ones
from pairsmith.gateware.arithmetic.net import Cell, Net, Wire, WithWires, side_by_side
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner
from pairsmith.gateware.arithmetic.span import Span


def chain(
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
    """a + b + carry, or a − b, on one carry chain, however long that takes."""
    bits = span.width
    inverted = sum(
        ones(wires.length, wires.place) for net in (a, b) for wires in net.slices if wires.inverted
    )
    # Where only one operand has bits, they go straight into the chain.
    both = a.varying & (b.varying | b.fixed) | b.varying & (-1 if subtract else a.fixed) | inverted
    luts = 0 if shares_luts else (both & ones(bits)).bit_count() + inverted.bit_count() / 2
    if pipe.clock.family.lut_inputs == 4:
        luts = bits + inverted.bit_count()

    def make(cycle: int) -> Cell:
        sources = tuple(net.at(cycle) for net in (a, b, carry))
        ready, origin = chain_entry(pipe, [net.below(bits) for net in sources])
        settled = ready + inverter_delay(pipe, sources) + pipe.adder_delay(2)
        apart = bool(carry.mask) or not all(net.from_registers for net in sources)
        adds_one = subtract or (carry.fixed and not shares_luts)
        logic = partial(_added_with_one, bits, subtract) if adds_one else partial(_added, bits, apart)
        # The bit that keeps adders apart is left in the chain only if it brings in a carry.
        origin = min(origin, 0) - 1 if subtract or carry.mask else min(origin, lowest_bit(a.mask & b.mask))
        return Cell(
            pipe.section, name, span, cycle, sources, WithWires(logic), False, settled, origin, luts=luts
        )

    return pipe.place(make, (a, b, carry)).net


def full_adders(pipe: Pipeliner, name: str, nets: Sequence[Net], span: Span, carry: Net) -> tuple[Net, Net]:
    """Two numbers with the sum of three and a flag: a carry-save adder."""
    bits = span.width if any(net.signed for net in nets) else min(span.width, max(net.width for net in nets))
    carrying = majority(*(net.varying for net in nets)) & ones(bits)
    words = [net.below(bits) for net in nets]

    def make(cycle: int) -> Cell:
        sources = tuple(net.at(cycle) for net in words)
        ready, origin = chain_entry(pipe, sources, fanout=3)
        # A row of carries shares the LUTs of the chain that follows.
        luts = carrying.bit_count() * (1 if pipe.clock.family.lut_inputs > 4 else 2)
        settled = ready + pipe.delays.lut + pipe.delays.ripple(bits - origin)
        logic, rows = WithWires(partial(_full_adder_rows, bits)), Span.of_bits(2 * bits)
        cell = Cell(pipe.section, f"{name}_csa", rows, cycle, sources, logic, False, settled, luts=luts)
        cell.fields = ("sum", bits), ("carry", bits)
        return cell

    # The chain should follow in the same cycle, so it is that which must fit.
    cycle = max(net.cycle for net in words if net.slices)
    cell = make(cycle)
    room = pipe.widest(2, ready=pipe.arrival(cell.net))
    fanout = max((wires.cell.fanout for net in words for wires in net.slices), default=2)
    if room < min(span.width, pipe.widest(3, fanout)) and not all(
        net.at(cycle).from_registers for net in words
    ):
        cell = make(cycle + 1)
    may_carry = majority(*(net.mask for net in words)).bit_length()
    carries = cell.net.above(bits).below(may_carry).shifted(1)
    return cell.net.below(bits), side_by_side([carry, carries]).below(span.width)


def chain_entry(pipe: Pipeliner, nets: Sequence[Net], fanout: int = 0) -> tuple[float, float]:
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


def inverter_delay(pipe: Pipeliner, nets: Sequence[Net]) -> float:
    """One operand passes the chain's LUT by, so if it is inverted it needs a LUT of its own."""
    needed = any(wires.inverted and wires.length > 1 for net in nets for wires in net.slices)
    return needed * (pipe.delays.wire(2) - pipe.delays.carry_in + pipe.delays.carry_data)


def resized(value: Value, bits: int) -> Value:
    """The low bits of a value, extended as an assignment would."""
    missing = bits - len(value)
    if not missing and not value.shape().signed:
        return value
    if missing <= 0:
        return value[:bits]
    return Cat(value, value[-1].replicate(missing) if value.shape().signed else Const(0, missing))


def _full_adder_rows(bits: int, wire: Wire, *words: Value) -> Value:
    a, b, c = (wire(f"in{index}", resized(word, bits)) for index, word in enumerate(words))
    return Cat(a ^ b ^ c, majority(a, b, c))


def _added(bits: int, apart: bool, wire: Wire, a: Value, b: Value, carry: Value) -> Value:
    """Yosys merges adders in series into a larger tree of full adders. A spare low bit keeps them `apart`."""
    a, b = resized(a, bits), resized(b, bits)
    return wire("chain", (Cat(carry, a) + Cat(carry, b))[: 1 + bits])[1:] if apart else (a + b)[:bits]


def _added_with_one(bits: int, subtract: bool, wire: Wire, a: Value, b: Value, _: Value) -> Value:
    """a − b, or a + b + 1. The lowest bit's carry takes two places, so its sum needs no part of the chain.

    Yosys would make that sum and the chain's input from one LUT and an inverter, on the longest path.
    """
    a, b = resized(a, bits), resized(b, bits)
    spread = Cat(a[0], 1, a[1:])
    upper = spread - Cat(~a[0], b) if subtract else spread + Cat(a[0], b)
    return Cat(a[0] ^ b[0] if subtract else a[0] == b[0], wire("chain", upper[: 1 + bits])[2:])
