"""The bays of several engines, between a dispatcher and a collector."""

from typing import Any

from amaranth import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.devices import Area
from pairsmith.gateware.beat import STATUS_BITS
from pairsmith.gateware.engines.bay import Bay, bay_area
from pairsmith.gateware.engines.buffer import Buffer, buffer_area
from pairsmith.gateware.engines.collector import Collector
from pairsmith.gateware.engines.dispatcher import Dispatcher
from pairsmith.gateware.engines.link import link_area
from pairsmith.gateware.framing import StreamPorts
from pairsmith.gateware.shared import shared

_RESET_CYCLES = 1
"""Each bay has its own reset, this late."""


def bank_area(data_bits: int, count: int, is_buffered: bool) -> Area:
    """An estimate of all but the engines, in six-input LUTs."""
    link = link_area(data_bits + 1 + STATUS_BITS)
    joining = Area(luts=data_bits * -(-(count - 1) // 5))
    each = bay_area(data_bits, is_buffered) + link + Area(luts=8, ffs=4)
    return each * count + link * 3 + joining + buffer_area((count - 1).bit_length()) + Area(luts=20, ffs=20)


class Switch(wiring.Component):
    """Carries requests from `input` to `count` instances of `bay`, and replies in order to `output`."""

    def __init__(self, bay: Bay, count: int, wipes: bool) -> None:
        self._bay, self._count, self._wipes = bay, count, wipes
        self._requests, self._replies = bay.input.signature.flip(), bay.output.signature
        super().__init__({"input": In(self._requests), "output": Out(self._replies)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.dispatcher = dispatcher = Dispatcher(self._requests, self._count)
        m.submodules.order = order = Buffer(stream.Signature(range(self._count)), self._wipes)
        m.submodules.collector = collector = Collector(self._replies, self._count)
        wiring.connect(m, wiring.flipped(self.input), dispatcher.input)
        wiring.connect(m, dispatcher.order, order.input)
        wiring.connect(m, order.output, collector.order)
        wiring.connect(m, collector.output, wiring.flipped(self.output))
        if self._wipes:  # the last engine's number would tell how many requests there were
            m.d.comb += dispatcher.restart.eq(collector.drained)
        for number in range(self._count):
            reset = Signal(name=f"bay_{number}_reset", init=1, attrs={"keep": 1})
            m.d.sync += reset.eq(0)
            m.submodules[f"bay_{number}"] = bay = shared("bay", lambda: self._bay, reset)
            wiring.connect(m, dispatcher.outputs[number], bay.input)
            wiring.connect(m, bay.output, collector.inputs[number])
            m.d.comb += dispatcher.free[number].eq(bay.is_free)
        return m


class EngineBank(StreamPorts):
    """`count` instances of `engine`, behind the same public stream ports as it has. See `Bay` for `contexts`.

    On an idle bank a request takes `added_latency` cycles more than on the engine alone. If the engine wipes,
    so does everything around it, within `wipe_cycles`.
    """

    _INNER = "switch"

    def __init__(self, engine: Any, count: int, contexts: int | None, wipe_cycles: int | None) -> None:
        bay = Bay(engine, contexts, wipe_cycles is not None)
        self.added_latency = self.LATENCY + Dispatcher.LATENCY + bay.added_latency + Collector.LATENCY
        self.refill_cycles = Dispatcher.LATENCY + bay.refill_cycles
        self.wipe_cycles = wipe_cycles and _RESET_CYCLES + max(wipe_cycles, Buffer.WIPE_CYCLES)
        further = {
            name: member for name, member in engine.signature.members.items() if name == "s_axis_tuser"
        }
        switch = Switch(bay, count, wipe_cycles is not None)
        super().__init__(switch, len(engine.s_axis_tdata), self.wipe_cycles, further)

    @staticmethod
    def port_cycles(beats: int) -> int:
        """Those for which a packet of this length holds its port."""
        return 2 * beats + 1

    def _frame_requests(self, m: Module) -> None:
        request = self.inner.input
        has_code = "s_axis_tuser" in self.signature.members
        beat = self._request_register(m, request.ready, *[self.s_axis_tuser] if has_code else [])
        m.d.comb += [
            request.valid.eq(beat.valid),
            request.payload.data.eq(beat.data),
            request.payload.last.eq(beat.last),
        ]
        if has_code:
            m.d.comb += request.payload.code.eq(beat.notes)
