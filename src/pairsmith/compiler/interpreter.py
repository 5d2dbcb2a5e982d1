"""Run a program word by word, with the timing of the hardware, and object to any clash."""

from collections import defaultdict
from collections.abc import Sequence

from pairsmith.compiler.machine import Kind
from pairsmith.compiler.program import READS_KEPT, CallRun, Issue, Program, Stop


class Hazard(AssertionError):
    """The program asks for something that the machine cannot do."""


def interpret(program: Program, beats: Sequence[int], code: int = 0) -> tuple[int, list[int]]:
    """The status and the beats of the reply to a request."""
    state, (_, head, group, outputs) = _MachineState(program), program.starts[code]
    taken = head or group
    state.load(beats[:taken])
    for run in program.path((len(beats) - head) // (group or 1), code):
        state.run(run)
        if run.edge.stop is Stop.LOAD:
            state.load(beats[taken : taken + group])
            taken += group
    reply = [state.registers[address] for address in outputs]
    return (reply[0], reply[1:]) if program.has_status else (0, reply)


class _MachineState:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.registers = dict(program.constants)
        self._tick = 0
        self._writes: dict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
        """By tick and lane, an address and its word."""
        self._free: dict[tuple[int, int], int] = defaultdict(int)
        self._read: list[list[int | None]] = [[] for _ in program.machine.lanes]
        """For each lane, what its ports gave lately, newest first."""

    def load(self, group: Sequence[int]) -> None:
        self.registers.update(zip(self._program.inputs, group, strict=False))
        self._advance(len(group))

    def run(self, run: CallRun) -> None:
        for word, ticks in self._program.body(run):
            for lane, issue in enumerate(word.issues):
                self._issue(lane, issue, run)
            self._advance(ticks)

    def _issue(self, lane: int, issue: Issue, run: CallRun) -> None:
        bases = run.bases
        self._read[lane] = [
            *(self.registers.get(read.address(bases)) for read in issue.reads),
            *self._read[lane][:READS_KEPT],
        ]
        if not issue.opcode:
            return
        slot = self._program.opcodes[lane][issue.opcode - 1]
        operands = self._read[lane][: slot.operation.operands]
        if slot.operation.kind is Kind.LOAD:
            operands = [self._program.data[run.call.data + issue.reads[0].offset]]
        ready = self._tick + slot.ready - slot.reads + 1
        target = issue.write.address(bases)
        faults = {
            "reads a register that nothing wrote": None in operands,
            "starts a busy unit": self._tick < self._free[lane, slot.unit],
            "needs a write port twice": lane in self._writes[ready],
            "writes another lane's bank": self._program.machine.bank_of(target) != lane,
        }
        for fault, found in faults.items():
            if found:
                raise Hazard(f"tick {self._tick} {fault}")
        self._free[lane, slot.unit] = self._tick + slot.busy
        self._writes[ready][lane] = (target, slot.operation.compute(*operands))

    def _advance(self, ticks: int) -> None:
        for _ in range(ticks):
            self._tick += 1
            self.registers.update(self._writes.pop(self._tick, {}).values())
