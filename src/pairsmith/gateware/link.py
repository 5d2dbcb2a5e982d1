"""One register of a link between distant parts of a chip."""

from enum import Enum, auto
from math import ceil

from amaranth import Module, Mux, ResetSignal, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.devices import Area
from pairsmith.gateware.delay import wire
from pairsmith.gateware.description import describe
from pairsmith.gateware.sliced import SLICE_BITS, empty_copy, slices, take
from pairsmith.text import counted


class Idle(Enum):
    """What a register's payload is while it has no beat. Each costs more logic than the one before."""

    FOLLOWS = auto()
    """Its input's. What a beat leaves behind lasts one cycle, on which the next register is full."""
    CLEARS = auto()
    """Zero, after that one cycle."""
    ZERO = auto()
    """Zero on every cycle, as a public port needs."""


_KINDS = {
    Idle.FOLLOWS: "link_register",
    Idle.CLEARS: "clearing_link_register",
    Idle.ZERO: "zeroed_link_register",
}


def link_area(bits: int, idle: Idle = Idle.FOLLOWS) -> Area:
    copies = ceil(bits / SLICE_BITS)
    return Area(luts=3 + copies * (idle is not Idle.FOLLOWS), ffs=bits + copies + 1)


class LinkRegister(wiring.Component):
    """A register on a stream. It takes a beat only while empty, so data, VALID and READY all end at it.

    Members
    -------
    input : In(beats)
        The beats, one every other cycle at most.
    output : Out(beats)
        The same beats.
    """

    latency = 1

    def __init__(self, beats: stream.Signature, idle: Idle = Idle.FOLLOWS) -> None:
        self._idle = idle
        super().__init__({"input": In(beats), "output": Out(beats)})
        bits = len(Value.cast(self.input.payload))
        describe(self, kind=f"{_KINDS[idle]}_of_{counted(bits, 'bit').replace(' ', '_')}")

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, sink = self.input, self.output
        stays_full = wire(m, "stays_full", Mux(sink.valid, ~sink.ready, source.valid))
        held = Signal(source.payload.shape(), reset_less=True)
        hold(m, "held", held, source.payload, stays_full, self._idle, source.valid, sink.ready)
        m.d.sync += sink.valid.eq(stays_full)
        m.d.comb += [source.ready.eq(~sink.valid), sink.payload.eq(held)]
        return m


def hold(
    m: Module,
    name: str,
    register: Value,
    value: Value,
    stays_full: Value,
    idle: Idle = Idle.FOLLOWS,
    arrives: Value | None = None,
    leaves: Value | None = None,
    *,
    domain: str = "sync",
    reset_less: bool = False,
) -> None:
    """`register` takes `value` while it is empty, and keeps it while it `stays_full`.

    To clear it must know whether a beat `arrives`, and to be always zero also whether its own `leaves`.
    If it is `reset_less`, a reset does not empty it.
    """
    parts = zip(*(slices(Value.cast(word), SLICE_BITS) for word in (register, value)), strict=True)
    for index, (part, given) in enumerate(parts):
        empty = empty_copy(m, f"{name}_empty_{index}", ~stays_full, domain, reset_less)
        clear: Value | int = 0
        if idle is Idle.CLEARS:
            assert arrives is not None
            clear = empty & ~arrives
        elif idle is Idle.ZERO:
            assert arrives is not None
            clear = ResetSignal(domain) | Mux(empty, ~arrives, leaves)
        take(m, part, given, empty, clear, domain)
