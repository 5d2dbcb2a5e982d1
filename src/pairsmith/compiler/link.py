"""Lay out block calls, loops and subroutines as a list of calls, and time the way from each to the next."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache

from pairsmith.compiler.calls import LoopKind
from pairsmith.compiler.graph import Block
from pairsmith.compiler.overlap import BlockUsage, InFlight
from pairsmith.compiler.program import Branch, Condition, Edge, Stop
from pairsmith.compiler.schedule import LEAST_BRANCH_TICKS, BlockSchedule
from pairsmith.compiler.statements import BlockCall, LoopStatement, Outline, Statement, Subroutine
from pairsmith.formulas.stage import PACKETS, Label

BRANCHES = "branches"
"""The name of the empty routine, whose calls are there to hold a branch or a wait."""
_CONDITIONS = {
    LoopKind.COUNT: Condition.COUNT,
    LoopKind.GROUPS: Condition.GROUPS,
    LoopKind.FURTHER_GROUPS: Condition.ROOM,
    LoopKind.ITEMS: Condition.ITEMS,
}
_UNLINKED = Edge(0)
_IDLE = BlockSchedule(Block((), ()), {})


@dataclass
class CallSite:
    """One call, with the addresses of its arguments and results."""

    label: Label
    schedule: BlockSchedule
    arguments: tuple[int, ...] = ()
    results: tuple[int, ...] = ()
    data: tuple[int, ...] = ()
    onward: Edge = _UNLINKED
    branch: Branch | None = None


def link(
    outline: Outline,
    schedules: Mapping[BlockCall, BlockSchedule],
    addresses: Mapping[int, int],
    forwarding: int,
) -> tuple[list[CallSite], dict[int, int], dict[int, Label]]:
    """The calls, each operation's first, and the procedures by theirs.

    Where there are several operations, call 0 goes to that of the request.
    """
    linker, starts = _Linker(schedules, addresses, forwarding), {}
    procedures = {}
    if len(outline.entries) > 1:
        linker.leave(Branch(Condition.RETURN, _UNLINKED))
    for subroutine in outline.subroutines:
        procedures[len(linker.sites)] = subroutine.label
        linker.subroutine(subroutine)
    for code, entry in outline.entries.items():
        starts[code] = len(linker.sites)
        linker.entry(entry.body, entry.head > 0)
    return linker.sites, starts, procedures


class _Linker:
    """One way into a call may have results in flight. Every other waits until there are none."""

    def __init__(
        self, schedules: Mapping[BlockCall, BlockSchedule], addresses: Mapping[int, int], forwarding: int
    ) -> None:
        self.sites: list[CallSite] = []
        self._schedules, self._addresses, self._forwarding = schedules, addresses, forwarding
        self._usage = cache(BlockUsage)
        self._subroutines: dict[Subroutine, tuple[int, int]] = {}
        """The first call of each, and the counters that it needs."""
        self._in_flight = InFlight()
        self._overlapping: tuple[CallSite, bool] | None = None
        """The call that `_in_flight` follows, and whether by its branch."""
        self._is_join = True
        """Whether the next call can be reached other than from the last."""
        self._has_head = False

    def entry(self, body: Iterable[Statement], has_head: bool) -> None:
        self._has_head = has_head
        self._statements(body)
        if self._is_join or self.sites[-1].branch:
            self._idle()
        self._wait(Stop.REPLY)

    def subroutine(self, subroutine: Subroutine) -> None:
        self._subroutines[subroutine] = len(self.sites), self._statements(subroutine.body)
        self.leave(Branch(Condition.RETURN, _UNLINKED))

    def leave(self, branch: Branch) -> None:
        """Take a branch that never falls through."""
        self._branch(branch)
        self._wait()

    def _statements(self, statements: Iterable[Statement]) -> int:
        """Returns how many counters their loops need at once."""
        counters = 0
        for statement in statements:
            if isinstance(statement, BlockCall):
                arguments, results = self._at(statement.arguments), self._at(statement.results)
                self._append(
                    CallSite(statement.label, self._schedules[statement], arguments, results, statement.data)
                )
            elif isinstance(statement, LoopStatement):
                counters = max(counters, self._loop(statement))
            else:
                start, needed = self._subroutines[statement]
                self.leave(Branch(Condition.CALL, Edge(start)))
                counters = max(counters, needed)
        return counters

    def _at(self, variables: Iterable[int]) -> tuple[int, ...]:
        return tuple(self._addresses[variable] for variable in variables)

    def _loop(self, loop: LoopStatement) -> int:
        condition = _CONDITIONS[loop.kind]
        stop = Stop.LOAD if loop.kind in (LoopKind.GROUPS, LoopKind.FURTHER_GROUPS) else Stop.NONE
        skipping = None
        if loop.kind in (LoopKind.FURTHER_GROUPS, LoopKind.ITEMS):
            self._branch(Branch(condition, _UNLINKED, negated=True, count=loop.count))
            skipping = self.sites[-1], self._in_flight
        elif stop and self._has_head and (self._is_join or self.sites[-1].branch):
            self._idle()
        if stop and (skipping or self._has_head):
            self._wait(stop)
        first, self._is_join = len(self.sites), True
        counters = self._statements(loop.body)
        self._branch(Branch(condition, Edge(first, stop=stop), count=loop.count, counter=counters))
        if skipping:
            self._wait()
            site, self._in_flight = skipping
            self._overlapping = site, True
        return counters + (loop.kind is LoopKind.COUNT)

    def _append(self, site: CallSite) -> None:
        gap, self._in_flight = self._in_flight.then(self._usage(site.schedule), site.arguments, site.results)
        if self._overlapping:
            earlier, by_branch = self._overlapping
            if by_branch and earlier.branch:
                earlier.branch = replace(earlier.branch, edge=Edge(len(self.sites), gap))
            else:
                earlier.onward = Edge(len(self.sites), gap)
        self.sites.append(site)
        self._overlapping, self._is_join = (site, False), False

    def _idle(self) -> None:
        before = self.sites[-1].label if self.sites else Label(PACKETS, "")
        self._append(CallSite(replace(before, routine=BRANCHES, origins=()), _IDLE))

    def _branch(self, branch: Branch) -> None:
        """End the last call with a branch, or an empty one if that cannot have it."""
        if self._is_join or self.sites[-1].branch or self.sites[-1].schedule.length < LEAST_BRANCH_TICKS:
            self._idle()
        self.sites[-1].branch = replace(branch, edge=self._drained(branch.edge))

    def _wait(self, stop: Stop = Stop.NONE) -> None:
        """Let nothing be in flight on the way from the last call to the next in the list."""
        self.sites[-1].onward = self._drained(Edge(len(self.sites), stop=stop))
        self._in_flight, self._overlapping, self._is_join = InFlight(), None, True

    def _drained(self, edge: Edge) -> Edge:
        # A group comes in through a write port, which the last result needs for a little longer.
        return edge._replace(gap=self._in_flight.drain + (edge.stop is Stop.LOAD) * (1 + self._forwarding))
