"""The stream ports of a core with several operations: the code, and the lengths that go with each."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any

from amaranth import Array, Module, Mux, Signal, Value
from amaranth.lib.wiring import In

from pairsmith.gateware.delay import cut, wire
from pairsmith.gateware.packet_state import PacketMachine
from pairsmith.gateware.stream_ports import StreamPorts
from pairsmith.packets import CODE_BITS
from pairsmith.status import Status

UNKNOWN = 1 << CODE_BITS
"""The code of the program's operation that stands for all those that it lacks. It takes one beat."""


class RequestPart(Enum):
    FIRST = 0
    """The head or, without one, the first group."""
    LATER = 1
    """A group after that."""


class OperationFraming(StreamPorts):
    """The core's AXI4-Stream ports. Tests each request's code and length, hands the engine a whole head and
    whole groups only, and zeroes the reply to a refused request.

    `lengths` has the beats of a head and of a group, for each code in the order of `inner`'s operations.

    A short packet is padded, and a long one is cut unless it may have groups. The last beat carries the
    status of the code and the length. What a beat may hold depends on its place, so `inner` tests that.
    """

    def __init__(
        self, inner: Any, data_bits: int, lengths: Mapping[int, tuple[int, int]], wipe_cycles: int | None
    ) -> None:
        self._lengths = lengths
        super().__init__(inner, data_bits, wipe_cycles, {"s_axis_tuser": In(CODE_BITS)})

    def _frame_requests(self, m: Module) -> None:
        request, lengths, codes = self.inner.input, list(self._lengths.values()), list(self._lengths)
        beat_leaves = Signal()
        beat = self._request_register(m, beat_leaves)
        operation = Signal(range(len(codes)), reset_less=True)
        part = Signal(RequestPart)
        position = Signal(range(max(map(max, lengths))))
        # Beats come every other cycle at most, so all that follows from the position has a cycle to do so.
        last_position = Signal.like(position, reset_less=True)
        ends_part = Signal(reset_less=True)
        part_may_be_last = Signal(reset_less=True)
        has_fixed_length = Signal(reset_less=True)

        may_end = wire(m, "may_end", ends_part & part_may_be_last)
        packet = PacketMachine(m, beat, request, may_end, must_end=has_fixed_length)
        m.d.comb += [
            beat_leaves.eq(cut(m, "leaves", packet.beat_leaves)),
            request.payload.operation.eq(operation),
            request.payload.ends.eq(ends_part),
        ]
        status = Signal(Status)
        m.d.comb += request.payload.status.eq(status)
        with m.If(wire(m, "is_unknown", operation == codes.index(UNKNOWN))):
            m.d.comb += status.eq(Status.UNKNOWN_OPERATION)
        with m.Elif(packet.has_wrong_length):
            m.d.comb += status.eq(Status.LENGTH)

        with m.If(request.valid & request.ready):
            m.d.sync += position.eq(Mux(ends_part, 0, position + 1))
            with m.If(request.payload.last):
                m.d.sync += part.eq(RequestPart.FIRST)
            with m.Elif(ends_part):
                m.d.sync += part.eq(RequestPart.LATER)

        def by_operation(name: str, entries: Sequence[int]) -> Value:
            return wire(m, name, Value.cast(Array(entries)[operation]))

        first_ends = [(head or group) - 1 for head, group in lengths]
        group_ends = [max(group - 1, 0) for _, group in lengths]
        needs_one_part = [not (head and group) for head, group in lengths]
        lacks_groups = [not group for _, group in lengths]
        is_later = part == RequestPart.LATER
        part_end = wire(
            m,
            "part_end",
            Mux(is_later, by_operation("group_end", group_ends), by_operation("first_end", first_ends)),
        )
        m.d.sync += [
            last_position.eq(part_end),
            ends_part.eq(Mux(position == 0, part_end == 0, position == last_position)),
            part_may_be_last.eq(is_later | by_operation("needs_one_part", needs_one_part)),
            has_fixed_length.eq(by_operation("lacks_groups", lacks_groups)),
        ]
        # A first beat has no cycle to wait for those, so its code sets them as it enters the register.
        code = wire(m, "offered_code", Mux(self.s_axis_tvalid, self.s_axis_tuser, 0))
        with m.If(packet.is_idle & ~beat.valid), m.Switch(code):
            for known in sorted(codes):  # UNKNOWN is the greatest, so the default comes last
                index = codes.index(known)
                with m.Default() if known == UNKNOWN else m.Case(known):
                    m.d.sync += [
                        operation.eq(index),
                        ends_part.eq(first_ends[index] == 0),
                        part_may_be_last.eq(needs_one_part[index]),
                        has_fixed_length.eq(lacks_groups[index]),
                    ]
