"""The bays of several engines, between a dispatcher and a collector."""

from typing import Any

from amaranth import Const, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.devices import Area
from pairsmith.gateware.beat import STATUS_BITS
from pairsmith.gateware.buffer import Buffer, buffer_area
from pairsmith.gateware.engines.bay import Bay, bay_area
from pairsmith.gateware.engines.choice import Invitations, Rotation
from pairsmith.gateware.engines.collector import Collector
from pairsmith.gateware.engines.dispatcher import Dispatcher
from pairsmith.gateware.engines.tree import nodes
from pairsmith.gateware.link import Idle, link_area
from pairsmith.gateware.shared import shared
from pairsmith.gateware.stream_ports import StreamPorts

_RESET_CYCLES = 1
"""Each bay has its own reset, this late."""


def bank_area(data_bits: int, count: int, is_buffered: bool) -> Area:
    """An estimate of all but the engines, in six-input LUTs."""
    bits = data_bits + 1 + STATUS_BITS
    each = bay_area(data_bits, is_buffered) + link_area(bits, Idle.CLEARS) + Area(luts=8, ffs=4)
    fork_and_join = link_area(bits) * 2 + Area(luts=bits + 12, ffs=12)
    ports = link_area(bits, Idle.CLEARS) * 2 + Area(luts=20, ffs=20)
    return each * count + fork_and_join * nodes(count) + ports + buffer_area((count - 1).bit_length())


class Switch(wiring.Component):
    """Carries each request to one of several engines, and their replies back in the order of the requests.

    Members
    -------
    input : In(requests)
        The requests' beats, one every other cycle at most.
    output : Out(replies)
        The replies' beats.
    """

    def __init__(self, bay: Bay, count: int, wipes: bool) -> None:
        requests, replies = bay.input.signature.flip(), bay.output.signature
        self._bay, self._count, self._wipes = bay, count, wipes
        self.dispatcher, self.collector = Dispatcher(requests, count), Collector(replies, count)
        self.added_latency = self.dispatcher.latency + bay.added_latency + self.collector.latency
        self.latency = f"{self.added_latency} cycles more than that of an engine, when all are idle."
        self.choice = Invitations(count) if "invites" in bay.signature.members else Rotation(count)
        super().__init__({"input": In(requests), "output": Out(replies)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.choice = choice = self.choice
        m.submodules.dispatcher = dispatcher = self.dispatcher
        m.submodules.order = order = Buffer(dispatcher.order.signature, self._wipes)
        m.submodules.collector = collector = self.collector
        wiring.connect(m, wiring.flipped(self.input), dispatcher.input)
        wiring.connect(m, choice.output, dispatcher.choices)
        wiring.connect(m, dispatcher.order, order.input)
        wiring.connect(m, order.output, collector.order)
        wiring.connect(m, collector.output, wiring.flipped(self.output))
        for number in range(self._count):
            reset = Signal(name=f"bay_{number}_reset", init=1, attrs={"keep": 1})
            m.d.sync += reset.eq(0)
            m.submodules[f"bay_{number}"] = bay = shared("bay", lambda: self._bay, reset)
            wiring.connect(m, dispatcher.outputs[number], bay.input)
            wiring.connect(m, bay.output, collector.inputs[number])
            if isinstance(choice, Invitations):
                m.d.comb += choice.invites[number].eq(bay.invites)
        return m


class EngineBank(StreamPorts):
    """Several engines, behind the same AXI4-Stream ports as one has. Replies keep the order of the requests.

    On an idle bank a request takes `added_latency` cycles more than on the engine alone. If the engine wipes,
    so does everything around it, within `wipe_cycles`. See `Bay` for `contexts`.
    """

    _INNER = "switch"

    def __init__(self, engine: Any, count: int, contexts: int | None, wipe_cycles: int | None) -> None:
        bay = Bay(engine, contexts, wipe_cycles is not None)
        switch = Switch(bay, count, wipe_cycles is not None)
        dispatching, self._collecting = switch.dispatcher.latency, switch.collector.latency
        self.added_latency = self.LATENCY + switch.added_latency
        self.latency = f"{self.added_latency} cycles more than that of an engine, when all are idle."
        choosing = switch.choice.latency if isinstance(switch.choice, Invitations) else 0
        self.refill_cycles = bay.refill_cycles + choosing + dispatching
        """At an engine, from the beat that frees it to the next request's first."""
        self.wipe_cycles = wipe_cycles and _RESET_CYCLES + max(wipe_cycles, Buffer.WIPE_CYCLES)
        further = {
            name: member for name, member in engine.signature.members.items() if name == "s_axis_tuser"
        }
        super().__init__(switch, len(engine.s_axis_tdata), self.wipe_cycles, further)

    def port_cycles(self, request_beats: int, reply_beats: int) -> int:
        """The least interval that the ports allow."""
        return max(2 * request_beats + 1, 2 * reply_beats + self._collecting - 1)

    def _frame_requests(self, m: Module) -> None:
        request = self.inner.input
        has_code = "s_axis_tuser" in self.signature.members
        code = self.s_axis_tuser if has_code else Const(0, 0)
        beat = self._request_register(m, request.ready, code, sideband_name="beat_code")
        m.d.comb += [
            request.valid.eq(beat.valid),
            request.payload.data.eq(beat.data),
            request.payload.last.eq(beat.last),
        ]
        if has_code:
            m.d.comb += request.payload.code.eq(beat.sideband)
