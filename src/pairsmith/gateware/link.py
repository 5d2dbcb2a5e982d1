"""One register of a link between distant parts of a chip."""

from collections.abc import Callable
from enum import Enum, auto

from amaranth import Module, Mux, ResetSignal, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.devices import Area
from pairsmith.gateware.sliced import SLICE_BITS, empty_copy, slices, take


class Idle(Enum):
    """What a register's payload is while it has no beat. Each costs more logic than the one before."""

    FOLLOWS = auto()
    """Its input's. What a beat leaves behind lasts one cycle, on which the next register is full."""
    CLEARS = auto()
    """Zero, after that one cycle."""
    ZERO = auto()
    """Zero on every cycle, as a public port needs."""


def link_area(bits: int, idle: Idle = Idle.FOLLOWS) -> Area:
    copies = -(-bits // SLICE_BITS)
    return Area(luts=3 + copies * (idle is not Idle.FOLLOWS), ffs=bits + copies + 1)


class LinkRegister(wiring.Component):
    """Takes a beat from `input` only while it is empty, so that data, VALID and READY all end at it."""

    LATENCY = 1

    def __init__(self, beats: stream.Signature, idle: Idle = Idle.FOLLOWS) -> None:
        self._idle = idle
        super().__init__({"input": In(beats), "output": Out(beats)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, sink = self.input, self.output
        stays_full = Mux(sink.valid, ~sink.ready, source.valid)
        m.d.sync += sink.valid.eq(stays_full)
        clearings: dict[Idle, Callable[[Value], Value | int]] = {
            Idle.FOLLOWS: lambda empty: 0,
            Idle.CLEARS: lambda empty: empty & ~source.valid,
            Idle.ZERO: lambda empty: ResetSignal() | Mux(empty, ~source.valid, sink.ready),
        }
        held = held_while(m, stays_full, source.payload, clearings[self._idle])
        m.d.comb += [source.ready.eq(~sink.valid), sink.payload.eq(held)]
        return m


def held_while(
    m: Module, stays_full: Value, payload: Value, clear: Callable[[Value], Value | int] = lambda empty: 0
) -> Value:
    """A register that takes `payload` while it is empty. `clear` is given a slice's copy of that flag."""
    given = Value.cast(payload)
    held = Signal(len(given), reset_less=True)
    for register, value in zip(slices(held, SLICE_BITS), slices(given, SLICE_BITS), strict=True):
        empty = empty_copy(m, "empty", ~stays_full)
        take(m, register, value, empty, clear(empty))
    return held
