"""The stream ports of a core with one operation: its packets' lengths, and the form of their beats."""

from typing import Any

from amaranth import Module, Signal

from pairsmith.devices import Area
from pairsmith.gateware.canonical import CanonicalForm
from pairsmith.gateware.delay import wire
from pairsmith.gateware.packet_state import PacketMachine
from pairsmith.gateware.stream_ports import StreamPorts
from pairsmith.status import Status


def framing_area(data_bits: int) -> Area:
    """An estimate: a tree over the beat for its form, the handshakes, and the two registers."""
    return Area(luts=data_bits // 2 + 30, ffs=2 * data_bits + 50)


class Framing(StreamPorts):
    """The core's AXI4-Stream ports. Tests each request's length and the form of its beats, hands the engine
    whole groups only, and zeroes the reply to a refused request.

    A short packet is padded; unless `many_groups`, a long one is cut and its excess dropped. The last beat
    carries the request's status to `inner`.
    """

    def __init__(
        self,
        inner: Any,
        *,
        form: CanonicalForm,
        group: int,
        many_groups: bool = False,
        wipe_cycles: int | None = None,
    ) -> None:
        self._form, self._group, self._many_groups = form, group, many_groups
        super().__init__(inner, form.data_bits, wipe_cycles, {})

    def _frame_requests(self, m: Module) -> None:
        request = self.inner.input
        beat_leaves = Signal()
        checks = self._form.partial_checks(m, self.s_axis_tdata)
        beat = self._request_register(m, beat_leaves, checks, sideband_name="beat")
        position = Signal(self._group, init=1)  # one-hot
        ends_group = wire(m, "ends_group", position[-1])
        packet = PacketMachine(m, beat, request, may_end=ends_group, must_end=not self._many_groups)
        m.d.comb += beat_leaves.eq(packet.beat_leaves)

        # These two follow the data, so they reach the status and nothing else.
        was_noncanonical = Signal()
        is_noncanonical = wire(
            m, "is_noncanonical", was_noncanonical | self._form.is_noncanonical(beat.sideband)
        )
        with m.If(request.valid & request.ready):
            m.d.sync += [
                position.eq(position.rotate_left(1)),
                was_noncanonical.eq(is_noncanonical & ~request.payload.last),
            ]
        status = Signal(Status)
        m.d.comb += request.payload.status.eq(status)
        with m.If(request.payload.last):
            with m.If(packet.has_wrong_length):
                m.d.comb += status.eq(Status.LENGTH)
            with m.Elif(is_noncanonical):
                m.d.comb += status.eq(Status.NONCANONICAL)
