"""The control of the Miller loop."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.eta.modulo import DatapathPlan


class IterationCounter(wiring.Component):
    """Counts the cycles of each iteration and the iterations of each request, and marks the first and last.

    Members
    -------
    launch : In(1)
        A request's first iteration starts on the next cycle. It is high only in the last phase.
    is_busy : In(1)
        Some request is in flight. Without one the phase waits at its end, so that latency is constant.
    phase : Out(period)
        The cycle within the period, one-hot.
    first, last : Out
        Bit i is high on cycle i of a request's first iteration, or of its last.
    is_looping : Out(1)
        The request has more iterations to start.
    """

    latency = 1

    def __init__(self, plan: DatapathPlan, first_bits: int) -> None:
        self._iterations = plan.iterations
        super().__init__(
            {
                "launch": In(1),
                "is_busy": In(1),
                "phase": Out(plan.period, init=1 << plan.period - 1),
                "first": Out(first_bits),
                "last": Out(max(plan.output_times) + 2),
                "is_looping": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, phase, launch, is_looping = Module(), self.phase, self.launch, self.is_looping
        ends_period = phase[-1]
        waits = ends_period & ~self.is_busy & ~launch
        m.d.sync += phase.eq(Cat(ends_period & ~waits, phase[:-2], phase[-2] | waits))

        remaining = Signal(range(self._iterations), reset_less=True)
        starts_last = Mux(is_looping, remaining == 1, launch & (self._iterations == 1))
        m.d.sync += [
            self.first.eq(Cat(launch, self.first)),
            self.last.eq(Cat(ends_period & starts_last, self.last)),
        ]
        with m.If(ends_period):
            m.d.sync += [
                remaining.eq(Mux(is_looping, remaining - 1, self._iterations - 1)),
                is_looping.eq((is_looping | launch) & ~starts_last),
            ]
        return m
