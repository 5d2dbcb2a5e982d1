"""The pipeliner: it places each cell in the earliest cycle in which the family's delays let it settle."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from amaranth.hdl import Mux, Value

from pairsmith.devices import Clock, Delays
from pairsmith.devices.families import CARRY_CELL_BITS
from pairsmith.gateware.arithmetic.net import BitSlice, Cell, Net
from pairsmith.gateware.arithmetic.section import Section, bit_range
from pairsmith.gateware.arithmetic.shared_gates import JoinedBits
from pairsmith.gateware.arithmetic.span import FLAG, Span, hull
from pairsmith.gateware.arithmetic.timeline import Timeline


@dataclass(frozen=True)
class Pipeliner:
    """Makes the cells of one section of a circuit."""

    section: Section
    clock: Clock
    timeline: Timeline
    joined_bits: JoinedBits = field(default_factory=JoinedBits)

    def module(self, name: str, gives: str, method: str = "", latency: str = "") -> "Pipeliner":
        """For a part of this section that is a module in the HDL. `Section` says what the texts are."""
        return replace(self, section=Section(name, self.section, gives, method, latency))

    def group(self, name: str, gives: str) -> "Pipeliner":
        """For a part that is a prefix to its signals' names, and a module only if this section is large."""
        return replace(self, section=Section(name, self.section, gives, is_module=False))

    def segment(self, start: int, end: int) -> "Pipeliner":
        """For the group that sums bits start..end of what this section gives."""
        return self.group(
            bit_range(start, end), f"the segment at bits {start} to {end - 1} of {self.section.gives}"
        )

    @property
    def delays(self) -> Delays:
        return self.clock.family.delays

    def adder_delay(self, operands: int) -> float:
        """From the operands to the lowest sums. A third operand takes a level of full adders first."""
        delays = self.delays
        chain = delays.lut + delays.carry_in + delays.carry_out - delays.carry_cell
        return chain + (operands > 2) * (delays.lut + delays.wire(3))

    def widest(self, operands: int = 2, fanout: int = 2, ready: float | None = None) -> int:
        """The widest sum that settles in a cycle, of operands that come from flip-flops or at `ready`."""
        delays = self.delays
        start = delays.flip_flop + delays.wire(fanout) if ready is None else ready
        slack = self.clock.period - start - self.adder_delay(operands) - delays.setup
        return max(int(slack // delays.carry_cell + 1) * CARRY_CELL_BITS, 0)

    def reach(self, wires: BitSlice, fanout: int = 0) -> float:
        """When the lowest bits of a slice's cell get to a reader."""
        cell, delays = wires.cell, self.delays
        settled = delays.flip_flop if cell.settled is None else cell.settled
        return settled + delays.wire(max(cell.fanout, fanout))

    def arrival(self, net: Net, fanout: int = 0) -> float:
        """When every bit of a net has got to a reader."""
        ripple = self.delays.ripple
        return max(
            (
                self.reach(wires, fanout) + ripple(wires.start + wires.length - wires.cell.origin)
                for wires in net.slices
            ),
            default=0,
        )

    def logic_delay(self, levels: int) -> float:
        return levels * self.delays.lut + (levels - 1) * self.delays.wire(1)

    def fits(self, cell: Cell) -> bool:
        return cell_period(cell, self.delays) <= self.clock.period

    def place(self, make: Callable[[int], Cell], inputs: Sequence[Net]) -> Cell:
        """The cell that `make` gives for the cycle of the last input, or if that is too slow for the next."""
        cycle = max((net.cycle for net in inputs if net.slices), default=0)
        cell = make(cycle)
        if not self.fits(cell) and cell_period(later := make(cycle + 1), self.delays) < cell_period(
            cell, self.delays
        ):
            return later
        return cell

    def logic(
        self,
        name: str,
        function: Callable[..., Value],
        inputs: Sequence[Net],
        span: Span,
        pins: int = 0,
        luts: int | None = None,
    ) -> Net:
        """LUTs, of which each bit reads `pins` wires, or one of each input. A flag is read by every bit.

        `luts` is for logic of which many bits are the same.
        """
        family, pins = self.clock.family, pins or len(inputs)
        flag_loads, luts = (span.width, span.width * family.luts(pins)) if luts is None else (luts, luts)

        def make(cycle: int) -> Cell:
            sources = tuple(net.at(cycle) for net in inputs)
            ready = max(self.arrival(net, flag_loads * (net.width == 1)) for net in sources)
            settled = ready + self.logic_delay(family.levels(pins))
            return Cell(self.section, name, span, cycle, sources, function, False, settled, luts=luts)

        return self.place(make, inputs).net

    def mux(self, name: str, flag: Net, then: Net, otherwise: Net) -> Net:
        return self.logic(name, Mux, (flag, then, otherwise), hull([then.span, otherwise.span]))

    def any_set(self, name: str, net: Net) -> Net:
        """Whether a bit is set. Each few LUTs have a cycle, as synthesis draws a tree out into a chain."""
        group = 2 * self.clock.family.lut_inputs
        for level in count(1):
            flags = [
                self.logic(
                    f"{name}_level{level}_or{index}" if net.width > group else name,
                    Value.any,
                    [net.above(start).below(group)],
                    FLAG,
                    min(net.width - start, group),
                )
                for index, start in enumerate(range(0, net.width, group))
            ]
            if len(flags) == 1:
                break
            cycle = max(flag.cycle for flag in flags) + 1
            slices = (flag.at(cycle).slices[0]._replace(place=place) for place, flag in enumerate(flags))
            net = Net(Span.of_bits(len(flags)), cycle, tuple(slices))
        return flags[0]

    def state(self, name: str, span: Span, cycle: int, *, reset_to: int | None = None) -> Cell:
        """A register whose input comes later in the graph: see `feed`."""
        return Cell(self.section, name, span, cycle, reset_to=reset_to)

    def loop_wire(self, name: str, span: Span, cycle: int) -> Cell:
        """Logic that closes a loop, so that its inputs come later. Only a register may read it."""
        return Cell(self.section, name, span, cycle, registered=False)

    def gated(self, name: str, net: Net, cycles: Iterable[int], otherwise: int = 0) -> Net:
        """A cycle later: the net as it was on these cycles, and on all others a constant."""
        state = self.state(name, hull([net.span, Span(otherwise, otherwise)]), net.cycle + 1)
        feed(state, net, self.timeline.during(cycles, net.width, inverted=True), otherwise)
        return state.net

    def held(self, name: str, net: Net, cycles: int, takes: Iterable[int] = ()) -> Net:
        """From a cycle later, and for that many: the net as it was on its cycle, or on the last of `takes`.

        Outside those cycles the register follows the net, so it keeps nothing of a finished operation.
        """
        holding = set(range(net.cycle + 1, net.cycle + cycles)) - set(takes)
        if not holding:
            return net.at(net.cycle + 1)
        state = self.state(name, net.span, net.cycle + 1)
        state.inputs, state.logic = (
            (self.timeline.during(holding, net.width, inverted=True), net, state.net),
            Mux,
        )
        return state.net

    def copy(self, name: str, net: Net, loads: int, reset_to: int | None = None) -> Net:
        """A net a cycle later, in a register of its own, of which each bit has this many readers."""
        state = self.state(name, net.span, net.cycle + 1, reset_to=reset_to)
        state.fanout, state.kept = loads, True
        feed(state, net)
        return state.net

    def select(self, name: str, choices: Sequence[Net], schedule: dict[int, int]) -> Net:
        """A stream: on each cycle of `schedule`, the choice that it names. Cycle 0 has the first."""
        span, first = hull(choice.span for choice in choices), min(schedule)
        flags = [
            self.timeline.during((cycle for cycle, index in schedule.items() if index >> bit & 1), span.width)
            for bit in range((len(choices) - 1).bit_length())
        ]

        def chosen(*inputs: Value) -> Value:
            values = inputs[len(flags) :]
            for odd in inputs[: len(flags)]:
                pairs = [values[index : index + 2] for index in range(0, len(values), 2)]
                values = tuple(Mux(odd, pair[1], pair[0]) if pair[1:] else pair[0] for pair in pairs)
            return values[0]

        return self.logic(name, chosen, [net.on(first) for net in (*flags, *choices)], span)


def feed(state: Cell, net: Net, clear: Net | None = None, otherwise: int = 0) -> None:
    """Let a register take a net, or with `clear` a constant, which its own set and reset do for free."""
    if clear is None:
        state.inputs, state.logic = (net,), same
        state.kept |= state.reset_to is None
    else:
        state.inputs, state.logic = (clear, net), lambda flag, value: Mux(flag, otherwise, value)


def cell_period(cell: Cell, delays: Delays) -> float:
    """The clock period that a cell needs, in picoseconds."""
    if cell.registered or cell.settled is None:
        return 0
    return (
        cell.settled
        + (delays.ripple(cell.span.width - cell.origin) if cell.origin < math.inf else 0)
        + delays.setup
    )


def same(value: Value) -> Value:
    return value
