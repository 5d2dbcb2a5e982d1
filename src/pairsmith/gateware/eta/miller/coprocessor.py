"""Requests into a loop's datapath and results out of it, with back-pressure on both sides."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.machine import BEAT_CYCLES
from pairsmith.curves import PolynomialField
from pairsmith.devices import Area
from pairsmith.gateware.beat import STATUS_BITS, beat_stream
from pairsmith.gateware.eta.miller.datapath import Datapath
from pairsmith.gateware.eta.miller.queue import ShiftQueue
from pairsmith.gateware.eta.modulo import Layout
from pairsmith.gateware.eta.polynomial import KaratsubaMultiplier

IN_FLIGHT = 2
"""A request starts while the last one still drains. The datapath cannot stall, so the outbox holds both."""
_CONTROL = Area(luts=200, ffs=200)


class MillerCoprocessor(wiring.Component):
    """Runs a loop on each group of `input`, and gives its results on `output` with the request's status.

    Beat i of the output is result `order[i]`. If an idle coprocessor is offered a beat on cycle 0, the loop
    starts on `first_cycle` and the last beat leaves on `latency` − 1. Requests can come `interval` apart.
    """

    def __init__(
        self, field: PolynomialField, layout: Layout, multiplier: KaratsubaMultiplier, data_bits: int
    ) -> None:
        self._field, self._layout = field, layout
        self._datapath = Datapath(field, layout, multiplier)
        times, beats, period = layout.output_times, len(layout.inputs), layout.period
        self.order = tuple(sorted(range(len(times)), key=times.__getitem__))
        # From the launch, which is the cycle before the first iteration, until the last result leaves.
        last = max(times[result] + BEAT_CYCLES * rank for rank, result in enumerate(reversed(self.order)))
        flight = (layout.iterations - 1) * period + last + 2 + IN_FLIGHT * len(times)
        self.first_cycle = beats * (BEAT_CYCLES + 1)
        self.latency = self.first_cycle + flight
        # Only in the smallest fields is a loop shorter than the wait for the inbox or for the outbox.
        waits = (layout.last_input_read + self.first_cycle + 1, -(-(flight + IN_FLIGHT) // IN_FLIGHT))
        self.interval = period * max(layout.iterations, *(-(-wait // period) for wait in waits))
        super().__init__({"input": In(beat_stream(data_bits)), "output": Out(beat_stream(data_bits))})

    @property
    def area(self) -> Area:
        """The cost model's, in four-input LUTs."""
        words = len(self._layout.inputs) + IN_FLIGHT * len(self.order)
        return (
            Area(self._datapath.luts, self._datapath.flip_flops + words * self._field.element_bits) + _CONTROL
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.datapath = self._datapath
        # A request's status waits here from its launch until its last result leaves.
        m.submodules.statuses = statuses = ShiftQueue(STATUS_BITS, IN_FLIGHT)
        launch = Signal(attrs={"keep": 1})
        waiting = self._inbox(m, launch, statuses.input.payload)
        is_looping, last = self._sequence(m, launch, is_busy=statuses.holds_any)
        may_start = Signal()
        m.d.sync += may_start.eq(statuses.input.ready & ~is_looping & ~launch)
        m.d.comb += [
            launch.eq(waiting & may_start & self._datapath.phase[-1]),
            statuses.input.valid.eq(launch),
        ]
        self._outbox(m, last, statuses)
        return m

    def _inbox(self, m: Module, launch: Value, status: Value) -> Value:
        """Shift a request in, and hold it until its first iteration has read it. Returns if one waits."""
        datapath, beat = self._datapath, self.input.payload
        words = [
            Signal.like(port, name=f"inbox{i}", reset_less=True) for i, port in enumerate(datapath.request)
        ]
        m.d.comb += [port.eq(word) for port, word in zip(datapath.request, words, strict=True)]
        occupied = Signal()
        waiting = Signal()
        held_status = Signal(STATUS_BITS, reset_less=True)
        # A beat is taken a cycle after it is offered, so that the words' enable has a register of its own.
        takes, shifts = (Signal(name=name, attrs={"keep": 1}) for name in ("takes", "shifts"))
        m.d.sync += [flag.eq(self.input.valid & ~occupied & ~takes) for flag in (takes, shifts)]
        m.d.comb += [self.input.ready.eq(takes), status.eq(held_status)]
        with m.If(shifts):
            m.d.sync += [word.eq(later) for word, later in zip(words, [*words[1:], beat.data], strict=True)]
        with m.If(takes):
            m.d.sync += [occupied.eq(beat.last), waiting.eq(beat.last), held_status.eq(beat.status)]
        with m.If(launch):
            m.d.sync += waiting.eq(0)
        with m.If(datapath.first[self._layout.last_input_read]):
            m.d.sync += occupied.eq(0)
        return waiting

    def _sequence(self, m: Module, launch: Value, is_busy: Value) -> tuple[Value, Value]:
        """Returns whether a loop has more iterations to start, and `first`'s twin for the last iteration."""
        layout = self._layout
        phase = Signal(layout.period, init=1 << layout.period - 1)
        first = Signal.like(self._datapath.first)
        last = Signal(max(layout.output_times) + 2)
        remaining = Signal(range(layout.iterations), reset_less=True)
        is_looping = Signal()
        m.d.comb += [self._datapath.phase.eq(phase), self._datapath.first.eq(first)]
        # With nothing in flight the phase waits at its end, so that latency does not depend on it.
        waits = phase[-1] & ~is_busy & ~launch
        m.d.sync += phase.eq(Cat(phase[-1] & ~waits, phase[:-1]) | waits << layout.period - 1)

        is_last = Mux(is_looping, remaining == 1, launch & (layout.iterations == 1))
        m.d.sync += [first.eq(Cat(launch, first)), last.eq(Cat(phase[-1] & is_last, last))]
        with m.If(phase[-1]):
            m.d.sync += [
                remaining.eq(Mux(is_looping, remaining - 1, layout.iterations - 1)),
                is_looping.eq((is_looping | launch) & ~is_last),
            ]
        return is_looping, last

    def _outbox(self, m: Module, last: Value, statuses: ShiftQueue) -> None:
        times, beat = self._layout.output_times, self.output.payload
        m.submodules.outbox = outbox = ShiftQueue(self._field.element_bits, IN_FLIGHT * len(times))
        position = Signal(len(times), init=1)  # one-hot
        leaves = self.output.valid & self.output.ready
        with m.If(leaves):
            m.d.sync += position.eq(position.rotate_left(1))
        m.d.comb += [
            outbox.input.valid.eq(Cat(last[time + 1] for time in times).any()),
            outbox.input.payload.eq(self._datapath.result),
            outbox.output.ready.eq(self.output.ready),
            self.output.valid.eq(outbox.output.valid),
            beat.data.eq(outbox.output.payload),
            beat.last.eq(position[-1]),
            beat.status.eq(statuses.output.payload),
            statuses.output.ready.eq(leaves & position[-1]),
        ]
