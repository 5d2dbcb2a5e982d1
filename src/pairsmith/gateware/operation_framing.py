"""The stream ports of a core with several operations: the code, and the lengths that go with each."""

from collections.abc import Mapping, Sequence
from typing import Any

from amaranth import Array, Module, Mux, Signal, Value
from amaranth.lib.wiring import In

from pairsmith.gateware.delay import cut
from pairsmith.gateware.framing import StreamPorts
from pairsmith.packets import CODE_BITS
from pairsmith.status import Status

UNKNOWN = 1 << CODE_BITS
"""The code of the program's operation that stands for all those that it lacks. It takes one beat."""


class OperationFraming(StreamPorts):
    """`lengths` has the beats of a head and of a group, for each code in the order of `inner`'s operations.

    `inner` sees a whole head and whole groups only: a short packet is padded, and a long one is cut unless
    it may have groups. The last beat carries the status of the code and the length. What a beat may hold
    depends on its place, so `inner` tests that.
    """

    def __init__(
        self, inner: Any, data_bits: int, lengths: Mapping[int, tuple[int, int]], wipe_cycles: int | None
    ) -> None:
        self._lengths = lengths
        super().__init__(inner, data_bits, wipe_cycles, {"s_axis_tuser": In(CODE_BITS)})

    def _frame_requests(self, m: Module) -> None:
        request, lengths, codes = self.inner.input, list(self._lengths.values()), list(self._lengths)
        leaves = Signal(name="beat_leaves")
        beat = self._request_register(m, leaves)
        begun, in_groups, padded, dropping = (
            Signal(name=n) for n in ("begun", "in_groups", "padded", "dropping")
        )
        position = Signal(range(max(map(max, lengths))))
        operation = Signal(range(len(codes)), reset_less=True)
        is_first = ~begun & ~beat.valid

        def table(entries: Sequence[int]) -> Value:
            return Value.cast(Array(entries)[operation])

        # Beats come every other cycle at most, so all that follows from the position has a cycle to do so.
        limit = Signal.like(position, name="limit", reset_less=True)
        ends, may_end, must_end = (Signal(name=n, reset_less=True) for n in ("ends", "may_end", "must_end"))
        firsts, groups = [(head or group) - 1 for head, group in lengths], [max(g - 1, 0) for _, g in lengths]
        chunk_limit = Mux(in_groups, table(groups), table(firsts))
        is_one_part = [not (head and group) for head, group in lengths]
        is_fixed = [not group for _, group in lengths]
        m.d.sync += [
            limit.eq(chunk_limit),
            ends.eq(Mux(position == 0, chunk_limit == 0, position == limit)),
            may_end.eq(in_groups | table(is_one_part)),
            must_end.eq(table(is_fixed)),
        ]
        with m.If(is_first), m.Switch(Mux(self.s_axis_tvalid, self.s_axis_tuser, 0)):
            for code in sorted(codes):  # UNKNOWN is the greatest, so the default comes last
                place = codes.index(code)
                with m.Default() if code == UNKNOWN else m.Case(code):
                    m.d.sync += [operation.eq(place), ends.eq(firsts[place] == 0)]
                    m.d.sync += [may_end.eq(is_one_part[place]), must_end.eq(is_fixed[place])]

        # An early last beat stays in the register, and so pads its own request.
        is_whole = ends & may_end
        is_early = beat.last & ~is_whole
        m.d.comb += [
            leaves.eq(cut(m, "leaves", dropping | request.ready & ~is_early)),
            request.valid.eq(beat.valid & ~dropping),
            request.payload.data.eq(beat.data),
            request.payload.operation.eq(operation),
            request.payload.ends.eq(ends),
            request.payload.last.eq(is_whole & (beat.last | must_end)),
        ]
        with m.If(operation == codes.index(UNKNOWN)):
            m.d.comb += request.payload.status.eq(Status.UNKNOWN_OPERATION.value)
        with m.Elif(padded | ~beat.last):
            m.d.comb += request.payload.status.eq(Status.LENGTH.value)

        with m.If(request.valid & request.ready):
            m.d.sync += [position.eq(Mux(ends, 0, position + 1)), in_groups.eq(in_groups | ends)]
            m.d.sync += [begun.eq(1), padded.eq(is_early)]
            with m.If(request.payload.last):
                m.d.sync += [begun.eq(~beat.last), in_groups.eq(0), dropping.eq(~beat.last)]
        with m.If(dropping & beat.valid & beat.last):
            m.d.sync += [begun.eq(0), dropping.eq(0)]
