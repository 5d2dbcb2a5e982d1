"""What a driver of AXI4-Lite registers sees when the core's side is reset beneath it."""

from amaranth import Module, Mux, Signal

from pairsmith.devices import Area
from pairsmith.gateware.axis import beat_of
from pairsmith.gateware.beat import STATUS_BITS
from pairsmith.gateware.bus.crossing import CORE_CLOCKING, Crossing, CrossingPorts
from pairsmith.gateware.delay import wire

LOST_CODE = (1 << STATUS_BITS) - 1
"""No core gives this status, so every driver that was ever released reports it as a fault of the device."""
_OWED_BITS = 16
"""Far more than count the requests that any core holds."""


def guard_area(data_bits: int) -> Area:
    """An estimate: the reply's register, and the count."""
    return Area(luts=_OWED_BITS + 20, ffs=data_bits + _OWED_BITS + 7)


class CrossingGuard(CrossingPorts):
    """Stands between a clock crossing and a host that cannot be told at once of the core's reset. If that
    costs a request or a part of its reply, then until the bus's reset every request beat is dropped, and
    every reply beat is a last one with a status of all ones.

    That status is `LOST_CODE`. So the rest of a request cannot become another, and no later reply can pass
    for the lost one. A beat that was on offer stays until it is taken, as the host may have read half of it.
    If nothing was under way, `core_rst` only delays the next request.
    """

    latency = "That of the crossing, and one cycle of the bus for a reply."

    def __init__(self, crossing: Crossing) -> None:
        self._crossing = crossing
        super().__init__({name: m for name, m in crossing.signature.members.items() if name != "abandoned"})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.crossing = core = self._crossing
        lost = Signal()
        under_way = Signal()
        owed = Signal(_OWED_BITS)
        m.d.comb += [getattr(core, name).eq(getattr(self, name)) for name in CORE_CLOCKING]
        m.d.comb += [
            beat_of(core, "s_axis").eq(beat_of(self, "s_axis")),
            core.s_axis_tvalid.eq(self.s_axis_tvalid & ~lost),
            self.s_axis_tready.eq(core.s_axis_tready | lost),
            core.m_axis_tready.eq(~self.m_axis_tvalid),
        ]
        sends = wire(m, "sends", core.s_axis_tvalid & core.s_axis_tready)
        begins = wire(m, "request_begins", sends & ~under_way)
        ends = wire(m, "reply_ends", core.m_axis_tvalid & core.m_axis_tready & core.m_axis_tlast)
        with m.If(sends):
            m.d.sync += under_way.eq(~self.s_axis_tlast)
        with m.If(begins != ends):
            m.d.sync += owed.eq(owed + wire(m, "owed_step", Mux(ends, -1, 1)))
        with m.If(core.abandoned & (under_way | owed.any())):
            m.d.sync += lost.eq(1)

        with m.If(self.m_axis_tvalid & self.m_axis_tready):
            m.d.sync += [beat_of(self, "m_axis").eq(0), self.m_axis_tvalid.eq(0)]
        with m.Elif(~self.m_axis_tvalid):
            # Nothing comes from the crossing after a loss, and its outputs are then zero.
            m.d.sync += [
                self.m_axis_tdata.eq(core.m_axis_tdata),
                self.m_axis_tlast.eq(core.m_axis_tlast | lost),
                self.m_axis_tuser.eq(core.m_axis_tuser | Mux(lost, LOST_CODE, 0)),
                self.m_axis_tvalid.eq(core.m_axis_tvalid | lost),
            ]
        return m
