"""The public stream ports of a core: packet lengths, canonical form, and the zeroing of refused replies."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from amaranth import Cat, Const, Module, Mux, ResetSignal, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.devices import Area
from pairsmith.gateware.beat import STATUS_BITS
from pairsmith.gateware.sliced import SLICE_BITS, empty_copy, slices, take
from pairsmith.status import Status

_NO_NOTES = Const(0, 0)
_COMPARED_BITS = 96


class CanonicalForm(Protocol):
    """The test of a beat."""

    @property
    def data_bits(self) -> int:
        """The width of a beat, in whole bytes."""

    def notes(self, beat: Value) -> Value:
        """A few bits about parts of the beat, which a register takes."""

    def is_flawed(self, notes: Value) -> Value:
        """Whether the beat of these notes is not canonical."""


def _whole_bytes(bits: int) -> int:
    return -(-bits // 8) * 8


@dataclass(frozen=True)
class PolynomialForm:
    """An element of F(2^m) or F(3^m): no trit of 3 and no stray high bit."""

    characteristic: int
    degree: int

    @property
    def word_bits(self) -> int:
        return self.degree * (self.characteristic - 1)

    @property
    def data_bits(self) -> int:
        return _whole_bytes(self.word_bits)

    def notes(self, beat: Value) -> Value:
        trits = slices(beat[: self.word_bits], 2) if self.characteristic == 3 else []
        wrong = Cat(*(trit.all() for trit in trits), beat[self.word_bits :])
        return Cat(part.any() for part in slices(wrong, 18))

    def is_flawed(self, notes: Value) -> Value:
        return notes.any()


@dataclass(frozen=True)
class IntegerForm:
    """An integer below `modulus`."""

    modulus: int

    @property
    def data_bits(self) -> int:
        return _whole_bytes(self.modulus.bit_length())

    def notes(self, beat: Value) -> Value:
        """For each part: whether it is above the modulus's, and whether it is not below."""
        # These map to carry chains. Written as trees of gates, synthesis would stretch them to save LUTs.
        parts = enumerate(slices(beat, _COMPARED_BITS))
        limits = (
            (part, (self.modulus >> index * _COMPARED_BITS) % (1 << _COMPARED_BITS)) for index, part in parts
        )
        return Cat(Cat(part > limit, part >= limit) for part, limit in limits)

    def is_flawed(self, notes: Value) -> Value:
        reaches = notes[1]
        for above, not_below in slices(notes[2:], 2):
            reaches = above | not_below & reaches
        return reaches


def framing_area(data_bits: int) -> Area:
    """An estimate: a tree over the beat for its form, the handshakes, and the two registers."""
    return Area(luts=data_bits // 2 + 30, ffs=2 * data_bits + 50)


class Beat(NamedTuple):
    valid: Value
    data: Value
    last: Value
    notes: Value


class StreamPorts(wiring.Component):
    """AXI4-Stream ports around `inner`, a component with the beat streams `input` and `output`.

    A reply with a nonzero status is zeroed. Each direction has one register, so the latency is that of
    `inner` plus `LATENCY`. It takes a beat only while empty, so no READY passes through, and beats come every
    other cycle at most. `s_axis_tready` is low during reset, and the reply's outputs are zero while
    `m_axis_tvalid` is low.

    With `wipe_cycles`, so is the request's register while no beat is offered, and after a reset it takes no
    beat until `inner` has had that long to wipe.
    """

    LATENCY = 2
    _INNER = "engine"

    def __init__(
        self, inner: Any, data_bits: int, wipe_cycles: int | None, further: Mapping[str, Any]
    ) -> None:
        self.inner, self.data_bits, self._wipe_cycles = inner, data_bits, wipe_cycles
        super().__init__(
            {
                "s_axis_tdata": In(self.data_bits),
                "s_axis_tvalid": In(1),
                "s_axis_tready": Out(1),
                "s_axis_tlast": In(1),
                **further,
                "m_axis_tdata": Out(self.data_bits),
                "m_axis_tvalid": Out(1),
                "m_axis_tready": In(1),
                "m_axis_tlast": Out(1),
                "m_axis_tuser": Out(STATUS_BITS),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules[self._INNER] = self.inner
        self._frame_requests(m)
        self._register_replies(m)
        return m

    def _is_open(self, m: Module) -> Value:
        """A request would cut short the wipe that a reset forces. A beat takes a cycle to reach `inner`."""
        if not self._wipe_cycles:
            return Const(1)
        closed_for = Signal(range(-1, self._wipe_cycles), init=self._wipe_cycles - 2)
        is_open = closed_for[-1]
        with m.If(~is_open):
            m.d.sync += closed_for.eq(closed_for - 1)
        return is_open

    def _frame_requests(self, m: Module) -> None:
        raise NotImplementedError

    def _request_register(self, m: Module, beat_leaves: Value, notes: Value = _NO_NOTES) -> Beat:
        beat_valid = Signal()
        beat_data = Signal(self.data_bits, reset_less=True)
        beat_last = Signal(reset_less=True)
        beat_notes = Signal(len(notes), reset_less=True)
        is_open = self._is_open(m)
        # A source that leaves reset before this core would lose the beats that it sent meanwhile.
        m.d.comb += self.s_axis_tready.eq(~beat_valid & is_open & ~ResetSignal())
        stays_full = Mux(beat_valid, ~beat_leaves, self.s_axis_tvalid & is_open)
        m.d.sync += beat_valid.eq(stays_full)
        given = [*slices(self.s_axis_tdata, SLICE_BITS), Cat(self.s_axis_tlast, notes)]
        for register, value in zip(
            [*slices(beat_data, SLICE_BITS), Cat(beat_last, beat_notes)], given, strict=True
        ):
            empty = empty_copy(m, "beat_empty", ~stays_full)
            take(m, register, value, empty, clear=empty & ~self.s_axis_tvalid if self._wipe_cycles else 0)
        return Beat(beat_valid, beat_data, beat_last, beat_notes)

    def _register_replies(self, m: Module) -> None:
        reply = self.inner.output
        reply_data = Signal(self.data_bits, reset_less=True)
        m.d.comb += [reply.ready.eq(~self.m_axis_tvalid), self.m_axis_tdata.eq(reply_data)]
        stays_full = Mux(self.m_axis_tvalid, ~self.m_axis_tready, reply.valid)
        m.d.sync += self.m_axis_tvalid.eq(stays_full)
        tags = Cat(reply.payload.last, reply.payload.status)
        take(m, Cat(self.m_axis_tlast, self.m_axis_tuser), tags, reply.ready, clear=~stays_full)
        is_hidden = ~reply.valid | reply.payload.status.any()
        for register, value in zip(
            *(slices(word, SLICE_BITS) for word in (reply_data, reply.payload.data)), strict=True
        ):
            empty = empty_copy(m, "reply_empty", ~stays_full)
            take(m, register, value, empty, clear=ResetSignal() | Mux(empty, is_hidden, self.m_axis_tready))


class Framing(StreamPorts):
    """For one operation, whose every beat has one `form`.

    `inner` sees whole groups only. A short packet is padded; unless `many_groups`, a long one is cut and its
    excess dropped. The last beat carries the request's status.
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
        beat_valid, beat_data, beat_last, beat_notes = self._request_register(
            m, beat_leaves, self._form.notes(self.s_axis_tdata)
        )
        position = Signal(self._group, init=1)  # one-hot
        padded = Signal()
        dropping = Signal()
        seen_flaw = Signal()
        ends_group = position[-1]
        flawed = seen_flaw | self._form.is_flawed(beat_notes)
        # An early last beat stays in the register, and so pads its own group.
        is_early = beat_last & ~ends_group
        m.d.comb += [
            beat_leaves.eq(dropping | (request.ready & ~is_early)),
            request.valid.eq(beat_valid & ~dropping),
            request.payload.data.eq(beat_data),
            request.payload.last.eq(ends_group & beat_last if self._many_groups else ends_group),
        ]
        with m.If(request.payload.last):
            wrong_length = padded | ~beat_last
            status = Mux(wrong_length, Status.LENGTH.value, Mux(flawed, Status.NONCANONICAL.value, 0))
            m.d.comb += request.payload.status.eq(status)

        with m.If(request.valid & request.ready):
            m.d.sync += position.eq(position.rotate_left(1))
            with m.If(request.payload.last):
                m.d.sync += [padded.eq(0), seen_flaw.eq(0), dropping.eq(~beat_last)]
            with m.Else():
                m.d.sync += [padded.eq(is_early), seen_flaw.eq(flawed)]
        with m.If(dropping & beat_valid & beat_last):
            m.d.sync += dropping.eq(0)
