"""A queue in block RAM that wipes itself."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from pairsmith.devices import Area
from pairsmith.devices.families import block_kbits
from pairsmith.gateware.delay import cut, wire
from pairsmith.gateware.link import Idle, LinkRegister, link_area
from pairsmith.gateware.ram import block_ram
from pairsmith.gateware.sliced import slices

BUFFER_DEPTH = 512
"""The shallowest that a block RAM can be."""
_OVERLAP = 4
"""The first rows are swept twice, as the link before the buffer is still emptying after a reset."""
_COMPARED_BITS = 3
"""What one LUT can compare."""


def buffer_area(bits: int) -> Area:
    return Area(luts=35, ffs=33, bram_kbits=block_kbits(BUFFER_DEPTH, bits)) + link_area(bits, Idle.CLEARS)


class Buffer(wiring.Component):
    """A first-in, first-out queue of beats in block RAM.

    It holds `BUFFER_DEPTH` beats. If it `wipes`, the payload of `input` must be zero between beats. Whenever
    the buffer has run empty or been reset, it writes that zero to every row, which takes `WIPE_CYCLES`.
    A beat cuts this short.

    Members
    -------
    input : In(beats)
        The beats, which may be offered every other cycle at most.
    output : Out(beats)
        The same beats, in order.
    """

    latency = 2 + LinkRegister.latency
    WIPE_CYCLES = BUFFER_DEPTH + _OVERLAP + 4

    def __init__(self, beats: stream.Signature, wipes: bool) -> None:
        self._beats, self._wipes = beats, wipes
        super().__init__({"input": In(beats), "output": Out(beats)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, given = self.input, Value.cast(self.input.payload)
        m.submodules.rows = rows = block_ram(len(given), BUFFER_DEPTH)
        m.submodules.head = head = LinkRegister(self._beats, Idle.CLEARS)
        wiring.connect(m, head.output, wiring.flipped(self.output))
        read, write = rows.read_port(), rows.write_port()
        # The row at `write_at` is always free, so a write need not wait for READY. `head` makes up for it.
        write_at = Signal(range(BUFFER_DEPTH))
        read_at = Signal(range(BUFFER_DEPTH))
        write_next = Signal(range(2 * BUFFER_DEPTH), init=1)  # its top bit counts laps
        is_empty, is_full = (
            _are_equal(m, "empty", write_at, read_at),
            _are_equal(m, "full", write_next[:-1], read_at),
        )
        row_is_read = Signal()
        reads = wire(m, "row_leaves", row_is_read & head.input.ready)
        sweeping = Signal(init=self._wipes)
        m.d.comb += [
            write.addr.eq(write_at),
            write.data.eq(given),
            write.en.eq(source.valid | sweeping),
            read.addr.eq(read_at),
            head.input.payload.eq(read.data),
            head.input.valid.eq(row_is_read),
        ]
        # Both flags are a cycle old, which the pause after each beat allows.
        m.d.sync += [source.ready.eq(~is_full), row_is_read.eq(~is_empty & ~reads)]
        with m.If(Mux(source.valid, source.ready, sweeping)):
            m.d.sync += [write_at.eq(write_next), write_next.eq(write_next + 1)]
        with m.If(reads | sweeping & ~source.valid):
            m.d.sync += read_at.eq(read_at + 1)
        if not self._wipes:
            return m

        # The count rises from 1 and `_OVERLAP` is a power of two, so two bits tell when it has come this far.
        has_lapped = wire(m, "has_lapped", write_next[-1])
        is_past_overlap = wire(m, "is_past_overlap", write_next[exact_log2(_OVERLAP)])
        is_used = Signal()
        has_run_empty = Signal()
        m.d.sync += has_run_empty.eq(is_used & is_empty & ~source.valid & ~has_run_empty)
        with m.If(source.valid):
            m.d.sync += [is_used.eq(1), sweeping.eq(0)]
        with m.Elif(has_run_empty):
            m.d.sync += [is_used.eq(0), sweeping.eq(1), write_at.eq(0), write_next.eq(1), read_at.eq(0)]
        with m.Elif(has_lapped & is_past_overlap):
            m.d.sync += sweeping.eq(0)
        return m


def _are_equal(m: Module, name: str, one: Value, other: Value) -> Value:
    difference = wire(m, f"{name}_difference", one ^ other)
    parts = cut(m, f"{name}_parts", Cat(part == 0 for part in slices(difference, _COMPARED_BITS)))
    return cut(m, f"is_{name}", parts.all())
