"""The formats of instructions and of calls. Each field is as wide as its program needs."""

from collections.abc import Iterable, Sequence
from types import new_class

from amaranth import Cat, Const, Module, Mux, Value
from amaranth.lib import data, enum

from pairsmith.compiler.program import INDEXED, Branch, Condition, Program, RegisterName, Stop
from pairsmith.gateware.delay import wire
from pairsmith.gateware.processor.word_format import BitFormat, RomImage, array, number, struct
from pairsmith.gateware.rom import part_depths


class Encoding:
    """A program as the words of its ROMs.

    `instruction` and `call` are the layouts of those words. `sequencing` is the part of an instruction that
    steers the fetch, and `target` the part of a call that says where a branch goes.

    `call_rom` holds the calls. `code_roms` hold the instructions: one ROM, or two side by side with the low
    bits in the first.
    """

    def __init__(self, program: Program) -> None:
        self._program = program
        self.windows = max(len(call.bases) for call in program.calls)
        self._window_bits = _bits([self.windows - 1]) or 1
        self.branches = [call.branch for call in program.calls if call.branch]

        self._target = self._target_format()
        self.call_rom = RomImage("calls", self._call_format(), program.calls)
        self.call, self.target = self.call_rom.layout, self._target.shape

        lanes, sequencing = self._lane_formats(), self._sequencing_format()
        # A block RAM answers too late to steer its own next read, so a word has the sequencing of the next.
        ahead = {"next_sequencing": sequencing.of(self._after)}
        addresses = range(len(program.words))
        self.code_roms = [RomImage("code", struct(**lanes, **ahead), addresses)]
        self.instruction, self.sequencing = self.code_roms[0].layout, sequencing.shape
        # Nor has the sequencing time for a choice among the parts of a ROM.
        if len(part_depths(len(addresses), self.instruction.size)) > 1:
            self.code_roms = [
                RomImage("code", struct(**lanes), addresses),
                RomImage("sequencing", struct(**ahead), addresses, in_one_part=True),
            ]

    @property
    def roms(self) -> list[RomImage]:
        return [self.call_rom, *self.code_roms]

    def target_of(self, call: int) -> int:
        """The bits of a `target`."""
        return self._target.pack(call)

    def address_terms(
        self, m: Module, name: str, register: data.View, bases: data.View
    ) -> tuple[Value, Value]:
        """Two numbers whose sum is the address that a field names, given the bases of the call's windows."""
        absolute = self.absolute(register)[: self._program.address_bits]
        if not len(register.is_windowed):
            return absolute, Const(0, 0)
        window = register.window[: self._window_bits] if self.windows > 1 else 0
        base = wire(m, f"{name}_window_base", bases[window])
        return Mux(register.is_windowed, register.offset, absolute), Mux(register.is_windowed, base, 0)

    @staticmethod
    def absolute(register: data.View) -> Value:
        """The address in a field that is not windowed."""
        return Cat(register.offset, register.window)

    def _register_format(self) -> BitFormat:
        """An offset in a window. Without `is_windowed` it is an address, whose high bits fill `window`."""
        program = self._program
        issues = (issue for word in program.words for issue in word.issues)
        offsets = [r.offset for issue in issues for r in (*issue.reads, issue.write) if r.window is not None]
        offset_bits = _bits(offsets) or 1

        def window(register: RegisterName) -> int:
            return register.offset >> offset_bits if register.window is None else register.window

        return struct(
            offset=number(offset_bits, lambda register: register.offset % (1 << offset_bits)),
            window=number(max(self._window_bits, program.address_bits - offset_bits), window),
            is_windowed=number(int(bool(offsets)), lambda register: register.window is not None),
        )

    def _lane_formats(self) -> dict[str, BitFormat]:
        """What each lane issues, from an instruction's address."""
        program, register = self._program, self._register_format()

        def lane(index: int) -> BitFormat:
            return struct(
                opcode=number(_bits([len(program.opcodes[index]), 1]), lambda issue: issue.opcode),
                reads=array(register, program.machine.lanes[index].read_ports).of(lambda issue: issue.reads),
                write=register.of(lambda issue: issue.write),
            ).of(lambda address: program.words[address].issues[index])

        return {f"lane_{index}": lane(index) for index in range(len(program.machine.lanes))}

    def _sequencing_format(self) -> BitFormat:
        """The idle ticks after an instruction, and where its routine ends, from its address."""
        words = self._program.words
        return struct(
            wait=number(_bits(word.wait for word in words) or 1, lambda address: words[address].wait),
            has_wait=number(1, lambda address: words[address].wait > 0),
            last=number(1, lambda address: words[address].last),
            last_but_one=number(1, lambda address: words[self._after(address)].last),
        )

    def _after(self, address: int) -> int:
        return (address + 1) % len(self._program.words)

    def _target_format(self) -> BitFormat:
        """A call's number and the address of its code, from that number. The first call follows the last."""
        program = self._program
        return struct(
            call=number(range(max(2, len(program.calls)))),
            address=number(range(len(program.words)), lambda call: program.calls[call].address),
        ).of(lambda call: call % len(program.calls))

    def _call_format(self) -> BitFormat:
        program, calls = self._program, self._program.calls
        edges = [*(call.onward for call in calls), *(branch.edge for branch in self.branches)]
        edge = {
            "gap": number(_bits(edge.gap for edge in edges) or 1, lambda edge: edge.gap),
            "loads": number(1, lambda edge: edge.stop is Stop.LOAD),
        }
        indexed = number(1, lambda base: bool(base & INDEXED))
        return struct(
            bases=array(number(program.address_bits, self._base), self.windows).of(lambda call: call.bases),
            indexed=array(indexed, self.windows).of(lambda call: call.bases) if program.stride else struct(),
            data=number(_bits(call.data for call in calls), lambda call: call.data),
            **{name: field.of(lambda call: call.onward) for name, field in edge.items()},
            replies=number(1, lambda call: call.onward.stop is Stop.REPLY),
            next_address=number(
                range(len(program.words)), lambda call: calls[call.onward.call % len(calls)].address
            ),
            branch=self._branch_format(self.branches, edge).of(lambda call: call.branch),
        )

    def _branch_format(self, branches: Sequence[Branch], edge: dict[str, BitFormat]) -> BitFormat:
        if not branches:
            return struct()
        used = sorted({Condition.NEVER, *(branch.condition for branch in branches)})
        members = {condition.name: condition.value for condition in used}
        # In a layout, only an enumeration with a shape keeps its names, and only a class can be given one.
        conditions = new_class(
            "Condition", (enum.IntEnum,), {"shape": _bits(used)}, lambda body: body.update(members)
        )
        values = {
            "negated": lambda branch: branch.negated,
            "last_count": lambda branch: branch.count - 1 if branch.condition is Condition.COUNT else 0,
            "counter": lambda branch: branch.counter,
        }
        return struct(
            condition=number(conditions, lambda branch: branch.condition),
            **{name: number(_bits(map(value_of, branches)), value_of) for name, value_of in values.items()},
            target=self._target.of(lambda branch: branch.edge.call),
            **{name: field.of(lambda branch: branch.edge) for name, field in edge.items()},
        )

    def _base(self, base: int) -> int:
        """The sequencer numbers a batch's items from 1, so an indexed window starts one item early."""
        start = base - INDEXED - self._program.stride if base & INDEXED else base
        return start % (1 << self._program.address_bits)


def _bits(values: Iterable[int]) -> int:
    return max(0, max(values, default=0)).bit_length()
