"""The units and registers of a loop's plan, and the control signals that step them."""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import pairwise
from operator import xor

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.curves import PolynomialField
from pairsmith.gateware.arithmetic.bits import even_edges
from pairsmith.gateware.description import describe
from pairsmith.gateware.eta.modulo import DatapathPlan
from pairsmith.gateware.eta.modulo.body import Role, When
from pairsmith.gateware.eta.modulo.plan import ActiveCycles, DelayRegister, Feed, FunctionalUnit, OperandPort
from pairsmith.gateware.eta.polynomial import FrobeniusMap, KaratsubaMultiplier, add, negate

MAP_POWERS = {Role.POWER: 1, Role.ROOT: -1}
MAP_DEPTH = 3
"""A Frobenius map with more LUT levels than this is pipelined."""
_SLICE_BITS = 50
_JOBS = {
    Role.SUM: "Adds the values that its ports choose",
    Role.PRODUCT: "Multiplies the values that its two ports choose",
    Role.POWER: "Raises the value that its port chooses to the power of the characteristic",
    Role.ROOT: "Takes the root, by the characteristic, of the value that its port chooses",
    Role.OUTPUT: "Gives the coefficient of the loop's value that its port chooses",
}


def unit_latencies(field: PolynomialField, multiplier: KaratsubaMultiplier) -> Mapping[Role, int]:
    """Each is one more than its circuit's own: for the multiplier's operands, or for a map's result."""
    maps = {role: FrobeniusMap(field, power, MAP_DEPTH).latency + 1 for role, power in MAP_POWERS.items()}
    return {Role.PRODUCT: multiplier.latency + 1, **maps}


class Datapath(wiring.Component):
    """The Miller loop's units and the registers between them, which start iterations at a fixed period.

    It runs for ever, and has no state but its pipeline.

    Members
    -------
    phase : In(period)
        The cycle within the period, one-hot.
    first : In(span)
        Bit i is high on cycle i of a request's first iteration.
    request : In(element_bits).array(inputs)
        The coordinates of P and Q, which only the first iteration reads.
    result : Out(element_bits)
        Each coefficient of the loop's value in turn.
    """

    def __init__(self, field: PolynomialField, plan: DatapathPlan, multiplier: KaratsubaMultiplier) -> None:
        self._field, self._plan, self._multiplier = field, plan, multiplier
        gates = [
            cycles or ()
            for unit in plan.units
            for port in unit.ports
            for cycles in (*(feed.cycles for feed in port.feeds), *port.constants.values())
        ]
        span = max(plan.last_input_read, *(time for cycles in gates for time, when in cycles if when))
        end = max(plan.output_times) + 1
        self.latency = f"An iteration starts every {plan.period} cycles, and its last value takes {end}."
        super().__init__(
            {
                "phase": In(plan.period),
                "first": In(span + 1),
                "request": In(field.element_bits).array(len(plan.inputs)),
                "result": Out(field.element_bits),
            }
        )

    @property
    def luts(self) -> int:
        """The cost model's four-input LUTs: the multiplier, the maps, the adders and every port."""
        field, units = self._field, self._plan.units
        maps = {role: FrobeniusMap(field, power, MAP_DEPTH).luts for role, power in MAP_POWERS.items()}
        adders = sum(unit.role is Role.SUM and len(unit.ports) == 2 for unit in units)
        ports = sum(port.luts for unit in units for port in unit.ports)
        words = (adders + ports) * field.element_bits
        return self._multiplier.luts + sum(maps.get(unit.role, 0) for unit in units) + words

    @property
    def flip_flops(self) -> int:
        units = self._plan.units
        gated = sum(
            feed.early and feed.cycles is not None
            for unit in units
            for port in unit.ports
            for feed in port.feeds
        )
        return (
            self._multiplier.flip_flops
            + (len(units) + 1 + len(self._plan.delays) + gated) * self._field.element_bits
        )

    def elaborate(self, platform: object) -> Module:
        m, plan = Module(), self._plan
        meanings = {unit.name: f"The latest result of {unit.name}." for unit in plan.units}
        meanings |= {delay.name: f"A value from {delay.source}, kept for later." for delay in plan.delays}
        registers = {
            name: (Signal(self._field.element_bits, name=f"{name}_value", reset_less=True), meaning)
            for name, meaning in meanings.items()
        }
        for name, word in zip(plan.inputs, self.request, strict=True):
            registers[name] = word, f"A coordinate of the request, which the listing calls {name}."

        def part() -> _DatapathPart:
            return _DatapathPart(self._field, self.phase, self.first, registers)

        for unit in plan.units:
            m.submodules[unit.name] = part().functional_unit(unit, self._multiplier)
            if unit.role is Role.OUTPUT:
                m.d.comb += self.result.eq(registers[unit.name][0])
        if plan.delays:
            m.submodules.delay_lines = part().delay_lines(plan.delays)
        return m


class _DatapathPart:
    """Builds one module of the datapath. `registers` has each signal of the plan, and what it means."""

    def __init__(
        self,
        field: PolynomialField,
        phase: Signal,
        first: Signal,
        registers: Mapping[str, tuple[Signal, str]],
    ) -> None:
        self._field, self._phase, self._first, self._registers = field, phase, first, registers
        self._m = Module()
        self._ports = {
            phase.name: "The cycle within the period, one-hot.",
            first.name: "Bit i is high on cycle i of a request's first iteration.",
        }

    def delay_lines(self, delays: Sequence[DelayRegister]) -> Module:
        m = self._m
        for delay in delays:
            with m.If(self._strobe(f"loads_{delay.name}", delay.loads)):
                m.d.sync += self._register(delay.name).eq(self._register(delay.source))
        return describe(
            m,
            job="Keeps results until they are read. A name tells their unit, and their age in cycles.",
            latency="Each register loads on fixed cycles of the period.",
            ports=self._ports,
        )

    def functional_unit(self, unit: FunctionalUnit, multiplier: KaratsubaMultiplier) -> Module:
        m, field, result = self._m, self._field, self._register(unit.name)
        ports = [self._port(port, f"port_{side}") for port, side in zip(unit.ports, "ab", strict=False)]
        if unit.role is Role.PRODUCT:
            m.submodules.karatsuba = multiplier
            a, b, delay = self._word("factor_a"), self._word("factor_b"), multiplier.latency
            m.d.sync += [a.eq(ports[0]), b.eq(ports[1])]
            m.d.comb += [multiplier.a.eq(a), multiplier.b.eq(b), result.eq(multiplier.product)]
        else:
            value, delay = add(m, field, ports[0], ports[1]) if len(ports) == 2 else ports[0], 0
            if unit.role in MAP_POWERS:
                m.submodules.frobenius = frobenius = FrobeniusMap(field, MAP_POWERS[unit.role], MAP_DEPTH)
                m.d.comb += frobenius.operand.eq(value)
                value, delay = frobenius.result, frobenius.latency
            ends = frozenset((time + delay, When.ALWAYS) for time in unit.times)
            with m.If(self._strobe("takes_result", ends)):
                m.d.sync += result.eq(value)
        cycles = f"cycle{'s' if unit.times[1:] else ''} {', '.join(map(str, unit.times))}"
        # In characteristic 2 one port makes a whole sum. In characteristic 3 it can only choose.
        only_holds = unit.role is Role.SUM and len(ports) == 1 and field.characteristic == 3
        action = "Takes and holds the value that its port chooses" if only_holds else _JOBS[unit.role]
        job = f"{action}, on {cycles} of each iteration. A port is the exclusive or of its feeds."
        return describe(m, job=job, latency=delay + 1, ports=self._ports)

    def _register(self, name: str) -> Signal:
        signal, meaning = self._registers[name]
        self._ports[signal.name] = meaning
        return signal

    def _word(self, name: str) -> Signal:
        return Signal(self._field.element_bits, name=name, reset_less=True)

    def _strobe(self, name: str, cycles: ActiveCycles, inverted: bool = False) -> Signal:
        """A register of its own that is high on these cycles, or if `inverted` on all others."""
        # "Every iteration but the first" is the exclusive or of "every iteration" and "the first".
        terms = []
        for time, when in sorted(cycles):
            if when is not When.FIRST:
                terms.append(self._phase[(time - 1) % len(self._phase)])
            if when is not When.ALWAYS:
                terms.append(self._first[time - 1])
        strobe = Signal(name=name, reset_less=True, attrs={"keep": 1})
        self._m.d.sync += strobe.eq(Cat(terms).xor() ^ inverted)
        return strobe

    def _mask(self, name: str, cycles: ActiveCycles) -> Value:
        """A word of such strobes. More logic follows them, so each slice has a register."""
        slices = pairwise(even_edges(0, self._field.element_bits, _SLICE_BITS))
        return Cat(
            self._strobe(f"{name}_from{start}", cycles).replicate(end - start) for start, end in slices
        )

    def _port(self, port: OperandPort, name: str) -> Value:
        m, field = self._m, self._field
        # Kept, or synthesis would draw the port and the logic after it out into one long chain.
        word = Signal(field.element_bits, name=name, attrs={"keep": 1} if port.feeds[1:] else {})
        feeds = [self._feed(feed, f"{name}_feed{index}") for index, feed in enumerate(port.feeds)]
        m.d.comb += word.eq(reduce(xor, feeds) if feeds else 0)
        if not port.constants:
            return word
        # The constants 1 and 2 are the lowest two bits of a word.
        bits = [
            self._strobe(f"{name}_adds{value}", port.constants[value])
            if value in port.constants
            else Const(0, 1)
            for value in range(1, field.characteristic)
        ]
        prime_field = PolynomialField(field.characteristic, (0, 1))
        lowest = add(m, prime_field, word[: len(bits)], Cat(bits), f"{name}_constant_term")
        return Cat(lowest, word[len(bits) :])

    def _feed(self, feed: Feed, name: str) -> Value:
        word: Value = self._register(feed.register)
        if feed.cycles is not None and feed.early:
            gated = self._word(name)
            self._m.d.sync += gated.eq(Mux(self._strobe(f"{name}_off", feed.cycles, inverted=True), 0, word))
            word = gated
        elif feed.cycles is not None:
            word = word & self._mask(f"{name}_on", feed.cycles)
        return word if feed.sign > 0 else negate(self._field, word)
