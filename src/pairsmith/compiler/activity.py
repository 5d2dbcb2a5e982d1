"""Which unit works on which cycle of a request, and what its idle cycles wait for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pairsmith.compiler.machine import Kind, Slot
from pairsmith.compiler.program import READS_KEPT, CallRun, Program, Stop
from pairsmith.formulas.stage import Label

BUSY = "busy"
ROUTINE = "the next routine"
"""The running routine has nothing more for the unit."""
PORT = "its lane's issue slot or write port"
"""The operands are there, but the lane's instruction word or write port is taken."""
STREAM = "the request or reply"


class CycleRange(NamedTuple):
    start: int
    stop: int
    state: str


@dataclass
class Track:
    """Spans of cycles, without gaps from cycle 0."""

    name: str
    spans: list[CycleRange] = field(default_factory=list)

    @property
    def stop(self) -> int:
        return self.spans[-1].stop if self.spans else 0

    def extend(self, stop: int, state: str) -> None:
        """Be in this state from the end of the track until `stop`, if that is later."""
        if stop > self.stop:
            start = self.spans.pop().start if self.spans and self.spans[-1].state == state else self.stop
            self.spans.append(CycleRange(start, stop, state))

    def totals(self) -> dict[str, int]:
        """The cycles in each state, most first."""
        cycles: Counter[str] = Counter()
        for start, stop, state in self.spans:
            cycles[state] += stop - start
        return dict(cycles.most_common())


class Calls(NamedTuple):
    """All that one stage makes of one routine, in a request of one group."""

    label: Label
    times: int
    cycles: int


class Activity(NamedTuple):
    routines: Track
    """Its states are the names of routines."""
    units: list[Track]
    """A state is `BUSY`, or what the unit waits for: a unit whose result it needs, or a reason above."""
    calls: list[Calls]
    """In the order of their first."""


def activity(program: Program, start: int = 0, before: str = STREAM, code: int = 0) -> Activity:
    """For the shortest request of a code, which arrives on cycle `start`. Till then units wait for `before`.

    With several contexts this is the view of one, in which a tick counts as all of its cycles.
    """
    machine = program.machine
    names = machine.unit_names
    routines = Track("routine")
    tracks = {place: Track(name) for place, name in names.items()}

    runs = list(_timed_runs(program, code))

    def cycle(tick: int) -> int:
        return start + tick * machine.contexts

    for track in (routines, *tracks.values()):
        track.extend(start, before)
        track.extend(cycle(runs[0][0]), STREAM)
    written: dict[int, list[tuple[int, str]]] = defaultdict(lambda: [(0, STREAM)])
    for call_start, tick, slot, reads, write in _operations(program, runs):
        track = tracks[slot.lane, slot.unit]
        # A register keeps its old value while the next one is on its way.
        writes = (next(w for w in reversed(written[address]) if w[0] <= tick) for address in reads)
        ready, source = max(writes, default=(0, STREAM))
        track.extend(cycle(call_start), ROUTINE)
        track.extend(cycle(ready + slot.reads - 1), source)
        track.extend(cycle(tick), PORT)
        track.extend(cycle(tick + slot.busy), BUSY)
        written[write].append((tick - slot.reads + 1 + slot.ready, track.name))
    lengths: dict[Label, list[int]] = defaultdict(list)
    for tick, run in runs:
        lengths[run.call.label].append(run.ticks * machine.contexts)
        routines.extend(cycle(tick), STREAM)
        routines.extend(cycle(tick + run.ticks), run.call.label.routine)
    end = routines.stop
    for track in (routines, *tracks.values()):
        track.extend(end, ROUTINE)
        track.extend(start + program.cycles(code=code), STREAM)
    return Activity(
        routines,
        [track for track in tracks.values() if BUSY in track.totals()],
        [Calls(label, len(each), sum(each)) for label, each in lengths.items()],
    )


def _timed_runs(program: Program, code: int) -> Iterator[tuple[int, CallRun]]:
    start = program.starts[code]
    tick = program.loading_ticks(start.head or start.group)
    for run in program.path(code=code):
        yield tick, run
        tick += run.ticks + program.loading_ticks(start.group) * (run.edge.stop is Stop.LOAD)


def _operations(
    program: Program, runs: Iterable[tuple[int, CallRun]]
) -> Iterator[tuple[int, int, Slot, list[int], int]]:
    """Each operation, after the ticks on which its call and it start, and before its registers."""
    for call_start, run in runs:
        tick = call_start
        reads: list[list[int]] = [[] for _ in program.opcodes]
        for word, ticks in program.body(run):
            for lane, issue in enumerate(word.issues):
                reads[lane] = [register.address(run.bases) for register in issue.reads] + reads[lane][
                    :READS_KEPT
                ]
                if issue.opcode:
                    slot = program.opcodes[lane][issue.opcode - 1]
                    operands = (
                        [] if slot.operation.kind is Kind.LOAD else reads[lane][: slot.operation.operands]
                    )
                    yield call_start, tick, slot, operands, issue.write.address(run.bases)
            tick += ticks
