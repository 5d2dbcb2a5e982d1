"""The bits of instruction words and of call entries. Each field is as wide as its program needs."""

from collections.abc import Iterable, Mapping
from typing import Any

from amaranth import Const, Mux, Shape, Value
from amaranth.lib import data

from pairsmith.compiler.program import INDEXED, Branch, CallEntry, Condition, Edge, Program, Register, Stop
from pairsmith.gateware.rom import part_depths


class Encoding:
    def __init__(self, program: Program) -> None:
        self._program = program
        issues = [issue for word in program.words for issue in word.issues]
        windowed = [r for issue in issues for r in (*issue.reads, issue.write) if r.window is not None]
        self.windows = max(len(call.bases) for call in program.calls)
        self._offset_bits = _bits(register.offset for register in windowed) or 1
        self._window_bits = _bits([self.windows - 1]) or 1
        # An address, or with the top bit set a window's number above an offset.
        self._register_bits = max(program.address_bits, self._offset_bits + self._window_bits) + bool(
            windowed
        )
        lanes = {
            f"lane_{number}": data.StructLayout(
                {
                    "opcode": _bits([len(program.opcodes[number]), 1]),
                    "reads": data.ArrayLayout(self._register_bits, lane.read_ports),
                    "write": self._register_bits,
                }
            )
            for number, lane in enumerate(program.machine.lanes)
        }
        waits = _bits(word.wait for word in program.words) or 1
        self.pace = data.StructLayout({"wait": waits, "waits": 1, "last": 1, "last_but_one": 1})
        # A block RAM answers too late to steer its own next read, so each word has the pace of the next.
        self.word = data.StructLayout({**lanes, "next_pace": self.pace})

        self.branches = [call.branch for call in program.calls if call.branch]
        edges = [*(call.onward for call in program.calls), *(branch.edge for branch in self.branches)]
        self.place = data.StructLayout(
            {"call": range(max(2, len(program.calls))), "address": range(len(program.words))}
        )
        way = {"gap": _bits(edge.gap for edge in edges) or 1, "loads": 1}
        branch = {
            "condition": _bits(branch.condition for branch in self.branches),
            "negated": _bits(branch.negated for branch in self.branches),
            "count": _bits(self._last_count(branch) for branch in self.branches),
            "counter": _bits(branch.counter for branch in self.branches),
            "target": self.place,
            **way,
        }
        self.call = data.StructLayout(
            {
                "bases": data.ArrayLayout(program.address_bits, self.windows),
                "indexed": self.windows * bool(program.stride),
                "data": _bits(call.data for call in program.calls),
                **way,
                "replies": 1,
                "successor": range(len(program.words)),
                "branch": data.StructLayout(branch if self.branches else {}),
            }
        )

    @property
    def has_pace_rom(self) -> bool:
        """The pace steers the next read, so it has no time for a choice among the parts of a ROM."""
        return len(part_depths(len(self._program.words), self.word.size)) > 1

    def words(self) -> list[int]:
        words = self._program.words
        packed = []
        for word, following, beyond in zip(
            words, (*words[1:], words[0]), (*words[2:], *words[:2]), strict=True
        ):
            fields: dict[str, Any] = {
                f"lane_{number}": {
                    "opcode": issue.opcode,
                    "reads": dict(enumerate(map(self._register, issue.reads))),
                    "write": self._register(issue.write),
                }
                for number, issue in enumerate(word.issues)
            }
            pace = {"wait": following.wait, "waits": following.wait > 0, "last": following.last}
            packed.append(_packed(self.word, fields | {"next_pace": pace | {"last_but_one": beyond.last}}))
        return packed

    def calls(self) -> list[int]:
        return [_packed(self.call, self._call(call)) for call in self._program.calls]

    def place_of(self, call: int) -> dict[str, int]:
        """A call's number, with the address of its code."""
        calls = self._program.calls
        return {"call": call % len(calls), "address": calls[call % len(calls)].address}

    def _call(self, call: CallEntry) -> dict[str, Any]:
        def way(edge: Edge) -> dict[str, Any]:
            return {"gap": edge.gap, "loads": edge.stop is Stop.LOAD}

        # The sequencer numbers a batch's items from 1.
        program = self._program
        bases = (base - INDEXED - program.stride if base & INDEXED else base for base in call.bases)
        fields = way(call.onward) | {
            "bases": {window: base % (1 << program.address_bits) for window, base in enumerate(bases)},
            "indexed": sum(bool(base & INDEXED) << window for window, base in enumerate(call.bases)),
            "data": call.data,
            "replies": call.onward.stop is Stop.REPLY,
            "successor": self.place_of(call.onward.call)["address"],
        }
        if branch := call.branch:
            fields["branch"] = way(branch.edge) | {
                "condition": branch.condition,
                "negated": branch.negated,
                "count": self._last_count(branch),
                "counter": branch.counter,
                "target": self.place_of(branch.edge.call),
            }
        return fields

    @staticmethod
    def _last_count(branch: Branch) -> int:
        return branch.count - 1 if branch.condition is Condition.COUNT else 0

    def address(self, register: Value, bases: data.View) -> tuple[Value, Value]:
        """Two numbers whose sum is the address that a field names, given the bases of the call's windows."""
        bits = self._program.address_bits
        if not self.windows:
            return register[:bits], Const(0, 0)
        base = bases[register[self._offset_bits :][: self._window_bits] if self.windows > 1 else 0]
        return Mux(register[-1], register[: self._offset_bits], register[:bits]), Mux(register[-1], base, 0)

    def _register(self, register: Register) -> int:
        if register.window is None:
            return register.offset
        return 1 << self._register_bits - 1 | register.window << self._offset_bits | register.offset


def _bits(values: Iterable[int]) -> int:
    return max(0, max(values, default=0)).bit_length()


def _packed(layout: data.Layout, values: Mapping[Any, Any]) -> int:
    """Amaranth's own `const` is too slow for a whole ROM, and lets a value spill."""
    word = 0
    for name, value in values.items():
        field = layout[name]
        number = _packed(field.shape, value) if isinstance(value, Mapping) else int(value)
        assert number >> Shape.cast(field.shape).width == 0, (
            "a value would spill into the fields above its own"
        )
        word |= number << field.offset
    return word
