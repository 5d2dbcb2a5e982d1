"""The units and registers of a loop's layout, and the control signals that step them."""

from collections.abc import Mapping
from functools import reduce
from itertools import pairwise
from operator import xor
from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.curves import PolynomialField
from pairsmith.gateware.arithmetic.adders import even_edges
from pairsmith.gateware.eta.modulo import Layout
from pairsmith.gateware.eta.modulo.body import Role, When
from pairsmith.gateware.eta.modulo.layout import Feed, Moments, Port, Unit
from pairsmith.gateware.eta.polynomial import FrobeniusMap, KaratsubaMultiplier, add, negate

MAP_POWERS = {Role.POWER: 1, Role.ROOT: -1}
MAP_DEPTH = 3
"""A Frobenius map with more LUT levels than this is pipelined."""
_SLICE_BITS = 50


def unit_latencies(field: PolynomialField, multiplier: KaratsubaMultiplier) -> Mapping[Role, int]:
    """Each is one more than its circuit's own: for the multiplier's operands, or for a map's result."""
    maps = {role: FrobeniusMap(field, power, MAP_DEPTH).latency + 1 for role, power in MAP_POWERS.items()}
    return {Role.PRODUCT: multiplier.latency + 1, **maps}


class Datapath(wiring.Component):
    """Runs one iteration every `layout.period` cycles, for ever, and has no state but its pipeline.

    `phase` is one-hot: the cycle within the period. Bit i of `first` is high on cycle i of a request's first
    iteration, which is when `request` is read. `result` follows each of `layout.output_times` by a cycle.
    """

    def __init__(self, field: PolynomialField, layout: Layout, multiplier: KaratsubaMultiplier) -> None:
        self._field, self._layout, self._multiplier = field, layout, multiplier
        gates = [
            moments or ()
            for unit in layout.units
            for port in unit.ports
            for moments in (*(feed.moments for feed in port.feeds), *port.constants.values())
        ]
        span = max(layout.last_input_read, *(time for moments in gates for time, when in moments if when))
        super().__init__(
            {
                "phase": In(layout.period),
                "first": In(span + 1),
                "request": In(field.element_bits).array(len(layout.inputs)),
                "result": Out(field.element_bits),
            }
        )

    @property
    def luts(self) -> int:
        """The cost model's four-input LUTs: the multiplier, the maps, the adders and every port."""
        field, units = self._field, self._layout.units
        maps = {role: FrobeniusMap(field, power, MAP_DEPTH).luts for role, power in MAP_POWERS.items()}
        adders = sum(unit.role is Role.SUM and len(unit.ports) == 2 for unit in units)
        ports = sum(port.luts for unit in units for port in unit.ports)
        words = (adders + ports) * field.element_bits
        return self._multiplier.luts + sum(maps.get(unit.role, 0) for unit in units) + words

    @property
    def flip_flops(self) -> int:
        units = self._layout.units
        gated = sum(
            feed.early and feed.moments is not None
            for unit in units
            for port in unit.ports
            for feed in port.feeds
        )
        return (
            self._multiplier.flip_flops
            + (len(units) + 1 + len(self._layout.delays) + gated) * self._field.element_bits
        )

    def elaborate(self, platform: object) -> Module:
        m, layout = Module(), self._layout
        self._registers: dict[str, Any] = dict(zip(layout.inputs, self.request, strict=True))
        for name in [unit.name for unit in layout.units] + [delay.name for delay in layout.delays]:
            self._registers[name] = self._word(f"{name}_value")
        for delay in layout.delays:
            with m.If(self._control(m, delay.loads)):
                m.d.sync += self._registers[delay.name].eq(self._registers[delay.source])
        for unit in layout.units:
            self._add_unit(m, unit)
        return m

    def _word(self, name: str) -> Signal:
        return Signal(self._field.element_bits, name=name, reset_less=True)

    def _control(self, m: Module, moments: Moments, inverted: bool = False) -> Signal:
        """A register of its own that is high at these moments, or if `inverted` at all others."""
        terms = []
        for time, when in sorted(moments):
            if when is not When.FIRST:
                terms.append(self.phase[(time - 1) % self._layout.period])
            if when is not When.ALWAYS:
                terms.append(self.first[time - 1])
        control = Signal(name="control", reset_less=True, attrs={"keep": 1})
        m.d.sync += control.eq(Cat(terms).xor() ^ inverted)
        return control

    def _mask(self, m: Module, moments: Moments) -> Value:
        """A word of such flags. More logic follows them, so each slice has a register."""
        slices = pairwise(even_edges(0, self._field.element_bits, _SLICE_BITS))
        return Cat(self._control(m, moments).replicate(end - start) for start, end in slices)

    def _add_unit(self, m: Module, unit: Unit) -> None:
        field, result, delay = self._field, self._registers[unit.name], 0
        ports = [
            self._port(m, port, f"{unit.name}_{side}") for port, side in zip(unit.ports, "ab", strict=False)
        ]
        if unit.role is Role.PRODUCT:
            m.submodules.multiplier = multiplier = self._multiplier
            a, b = self._word("multiplicand_a"), self._word("multiplicand_b")
            m.d.sync += [a.eq(ports[0]), b.eq(ports[1])]
            m.d.comb += [multiplier.a.eq(a), multiplier.b.eq(b), result.eq(multiplier.product)]
            return
        value = add(m, field, *ports) if len(ports) == 2 else ports[0]
        if unit.role is Role.OUTPUT:
            m.d.comb += self.result.eq(result)
        elif unit.role in MAP_POWERS:
            m.submodules[unit.name] = frobenius = FrobeniusMap(field, MAP_POWERS[unit.role], MAP_DEPTH)
            m.d.comb += frobenius.operand.eq(value)
            value, delay = frobenius.result, frobenius.latency
        with m.If(self._control(m, frozenset((time + delay, When.ALWAYS) for time in unit.times))):
            m.d.sync += result.eq(value)

    def _port(self, m: Module, port: Port, name: str) -> Value:
        field = self._field
        # Kept, or synthesis would draw the port and the logic after it out into one long chain.
        word = Signal(field.element_bits, name=name, attrs={"keep": 1} if port.feeds[1:] else {})
        feeds = [self._feed(m, feed, f"{name}{index}") for index, feed in enumerate(port.feeds)]
        m.d.comb += word.eq(reduce(xor, feeds) if feeds else 0)
        if not port.constants:
            return word
        # The constants 1 and 2 are the lowest two bits of a word.
        bits = [
            self._control(m, port.constants[value]) if value in port.constants else Const(0, 1)
            for value in range(1, field.characteristic)
        ]
        prime_field = PolynomialField(field.characteristic, (0, 1))
        return Cat(add(m, prime_field, word[: len(bits)], Cat(bits)), word[len(bits) :])

    def _feed(self, m: Module, feed: Feed, name: str) -> Value:
        word: Value = self._registers[feed.register]
        if feed.moments is not None and feed.early:
            gated = self._word(name)
            m.d.sync += gated.eq(Mux(self._control(m, feed.moments, inverted=True), 0, word))
            word = gated
        elif feed.moments is not None:
            word = word & self._mask(m, feed.moments)
        return word if feed.sign > 0 else negate(self._field, word)
