"""The bits of instruction words and of call entries. Each field is as wide as its program needs."""

from collections.abc import Iterable

from amaranth import Const, Mux, Value
from amaranth.lib import data

from pairsmith.compiler.program import Exit, Program, Register


class Encoding:
    def __init__(self, program: Program) -> None:
        self._program = program
        issues = [issue for word in program.words for issue in word.issues]
        windowed = [r for issue in issues for r in (*issue.reads, issue.write) if r.window is not None]
        self.windows = max(len(call.bases) for call in program.calls)
        self._offset_bits = _bits(register.offset for register in windowed)
        self._window_bits = _bits([max(self.windows - 1, 0)])
        # An address, or with the top bit set a window's number above an offset.
        self._register_bits = max(program.address_bits, self._offset_bits + self._window_bits) + bool(
            windowed
        )
        lanes = {
            f"lane_{number}": data.StructLayout(
                {
                    "opcode": _bits([len(program.opcodes[number])]),
                    "reads": data.ArrayLayout(self._register_bits, lane.read_ports),
                    "write": self._register_bits,
                }
            )
            for number, lane in enumerate(program.machine.lanes)
        }
        self.pace = data.StructLayout(
            {"wait": _bits(word.wait for word in program.words), "waits": 1, "last": 1, "last_but_one": 1}
        )
        # A block RAM answers too late to steer its own next read, so each word has the pace of the next.
        self.word = data.StructLayout({**lanes, "next_pace": self.pace})
        self.call = data.StructLayout(
            {
                "bases": data.ArrayLayout(program.address_bits, self.windows),
                "gap": _bits(call.gap for call in program.calls),
                "exit": _bits(Exit),
                "successor": _bits(call.address for call in program.calls),
            }
        )

    def words(self) -> list[int]:
        words = self._program.words
        packed = []
        for word, following, beyond in zip(
            words, (*words[1:], words[0]), (*words[2:], *words[:2]), strict=True
        ):
            fields = []
            for number, issue in enumerate(word.issues):
                fields.append((issue.opcode, _bits([len(self._program.opcodes[number])])))
                fields += [(self._register(r), self._register_bits) for r in (*issue.reads, issue.write)]
            pace = following.wait, following.wait > 0, following.last, beyond.last
            fields += zip(pace, (field.width for _, field in self.pace), strict=True)
            packed.append(_packed(fields))
        return packed

    def calls(self) -> list[int]:
        calls, packed = self._program.calls, []
        for call, following in zip(calls, (*calls[1:], calls[0]), strict=True):
            bases = _packed((base, self._program.address_bits) for base in call.bases)
            widths = (field.width for _, field in self.call)
            packed.append(_packed(zip((bases, call.gap, call.exit, following.address), widths, strict=True)))
        return packed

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
    return max(1, max(values, default=0).bit_length())


def _packed(fields: Iterable[tuple[int, int]]) -> int:
    """Values with their widths, lowest first. Amaranth's own `const` is too slow for a whole ROM."""
    word = position = 0
    for value, width in fields:
        assert value >> width == 0, "a value would spill into the fields above its own"
        word |= value << position
        position += width
    return word
