"""Requests into a loop's datapath and results out of it, with back-pressure on both sides."""

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.machine import BEAT_CYCLES
from pairsmith.curves import PolynomialField
from pairsmith.devices import Area
from pairsmith.gateware.beat import STATUS_BITS, beat_stream
from pairsmith.gateware.description import describe
from pairsmith.gateware.eta.miller.datapath import Datapath
from pairsmith.gateware.eta.miller.inbox import RequestInbox
from pairsmith.gateware.eta.miller.iterations import IterationCounter
from pairsmith.gateware.eta.miller.queue import ShiftQueue
from pairsmith.gateware.eta.modulo import DatapathPlan
from pairsmith.gateware.eta.polynomial import KaratsubaMultiplier

IN_FLIGHT = 2
"""A request starts while the last one still drains. The datapath cannot stall, so the outbox holds both."""
_CONTROL = Area(luts=200, ffs=200)


class MillerCoprocessor(wiring.Component):
    """Runs the Miller loop on each request, and gives its value with the request's status.

    Beat i of the output is result `order[i]`. If an idle coprocessor is offered a beat on cycle 0, the loop
    starts on `first_cycle` and the last beat leaves on `latency` − 1. Requests can come `interval` apart.

    Members
    -------
    input : In(beat_stream)
        Requests: the coordinates of P and Q, a beat each.
    output : Out(beat_stream)
        The coefficients of the loop's value, a beat each, in the order in which the datapath ends them.
    """

    def __init__(
        self, field: PolynomialField, plan: DatapathPlan, multiplier: KaratsubaMultiplier, data_bits: int
    ) -> None:
        self._field, self._plan = field, plan
        self._datapath = Datapath(field, plan, multiplier)
        times, beats, period = plan.output_times, len(plan.inputs), plan.period
        self.order = tuple(sorted(range(len(times)), key=times.__getitem__))
        # From the launch, which is the cycle before the first iteration, until the last result leaves.
        last = max(times[result] + BEAT_CYCLES * rank for rank, result in enumerate(reversed(self.order)))
        flight = (plan.iterations - 1) * period + last + 2 + IN_FLIGHT * len(times)
        self.first_cycle = beats * (BEAT_CYCLES + 1)
        self.latency = self.first_cycle + flight
        # Only in the smallest fields is a loop shorter than the wait for the inbox or for the outbox.
        waits = (plan.last_input_read + self.first_cycle + 1, -(-(flight + IN_FLIGHT) // IN_FLIGHT))
        self.interval = period * max(plan.iterations, *(-(-wait // period) for wait in waits))
        super().__init__({"input": In(beat_stream(data_bits)), "output": Out(beat_stream(data_bits))})

    @property
    def area(self) -> Area:
        """The cost model's, in four-input LUTs."""
        words = len(self._plan.inputs) + IN_FLIGHT * len(self.order)
        return (
            Area(self._datapath.luts, self._datapath.flip_flops + words * self._field.element_bits) + _CONTROL
        )

    def elaborate(self, platform: object) -> Module:
        m, plan = Module(), self._plan
        m.submodules.inbox = inbox = RequestInbox(
            len(self.input.payload.data), self._field.element_bits, len(plan.inputs)
        )
        m.submodules.counter = counter = IterationCounter(plan, len(self._datapath.first))
        m.submodules.datapath = datapath = self._datapath
        m.submodules.statuses = statuses = describe(
            ShiftQueue(STATUS_BITS, IN_FLIGHT),
            job="Holds each request's status from its launch until its last result leaves.",
        )
        wiring.connect(m, wiring.flipped(self.input), inbox.input)
        launch = Signal(attrs={"keep": 1})
        may_launch = Signal()
        m.d.sync += may_launch.eq(statuses.input.ready & ~counter.is_looping & ~launch)
        m.d.comb += [
            launch.eq(inbox.is_waiting & may_launch & counter.phase[-1]),
            inbox.launch.eq(launch),
            inbox.was_read.eq(counter.first[plan.last_input_read]),
            counter.launch.eq(launch),
            counter.is_busy.eq(statuses.holds_any),
            datapath.phase.eq(counter.phase),
            datapath.first.eq(counter.first),
            *(port.eq(word) for port, word in zip(datapath.request, inbox.words, strict=True)),
            statuses.input.valid.eq(launch),
            statuses.input.payload.eq(inbox.status),
        ]
        self._add_outbox(m, counter.last, statuses)
        return m

    def _add_outbox(self, m: Module, last_iteration: Value, statuses: ShiftQueue) -> None:
        times, beat = self._plan.output_times, self.output.payload
        m.submodules.outbox = outbox = describe(
            ShiftQueue(self._field.element_bits, IN_FLIGHT * len(times)),
            job="Holds the loop's results until they are taken, as the datapath cannot stall.",
        )
        output_beat = Signal(len(times), init=1)  # one-hot
        leaves = self.output.valid & self.output.ready
        with m.If(leaves):
            m.d.sync += output_beat.eq(output_beat.rotate_left(1))
        m.d.comb += [
            outbox.input.valid.eq(Cat(last_iteration[time + 1] for time in times).any()),
            outbox.input.payload.eq(self._datapath.result),
            outbox.output.ready.eq(self.output.ready),
            # The status is always there first. With it, no slip in the timing can invent a result.
            self.output.valid.eq(outbox.output.valid & statuses.output.valid),
            beat.data.eq(outbox.output.payload),
            beat.last.eq(output_beat[-1]),
            beat.status.eq(statuses.output.payload),
            statuses.output.ready.eq(leaves & output_beat[-1]),
        ]
