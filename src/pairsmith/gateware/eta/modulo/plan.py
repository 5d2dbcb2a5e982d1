"""The datapath of a bound loop: its units, the registers between them, and when each one acts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from pairsmith.formulas.loop import Loop
from pairsmith.gateware.eta.modulo.binding import STREAM, Binding, OperandUse, Tap, tree_luts
from pairsmith.gateware.eta.modulo.body import Body, Role, When, trace_body
from pairsmith.gateware.eta.modulo.bypass import bypass_sums
from pairsmith.gateware.eta.modulo.search import anneal
from pairsmith.gateware.eta.modulo.timing import schedule_body

LEAD = 2
"""No operation starts sooner in its iteration: control signals are registered, and some act a cycle ahead."""

ActiveCycles = frozenset[tuple[int, When]]
"""When a control signal is high: cycles from the start of an iteration, and in which iterations."""


class Feed(NamedTuple):
    """±`register`. It is zero outside `cycles`, unless they are None. If `early`, it is delayed a cycle."""

    register: str
    sign: int
    cycles: ActiveCycles | None
    early: bool


@dataclass(frozen=True)
class OperandPort:
    """The sum of its feeds and of its constants. In characteristic 3, only one of each is on at a time."""

    feeds: tuple[Feed, ...]
    constants: Mapping[int, ActiveCycles]

    @property
    def luts(self) -> int:
        """For each bit of a word."""
        return tree_luts(sum(1 if feed.cycles is None or feed.early else 2 for feed in self.feeds))


@dataclass(frozen=True)
class FunctionalUnit:
    """Its result is the register of its name."""

    name: str
    role: Role
    ports: tuple[OperandPort, ...]
    times: tuple[int, ...]
    """The cycles of an iteration on which it starts an operation."""


class DelayRegister(NamedTuple):
    """It takes the register `source` on the cycles of `loads`."""

    name: str
    source: str
    loads: ActiveCycles


@dataclass(frozen=True)
class DatapathPlan:
    """A loop's datapath, in which an iteration starts every `period` cycles."""

    iterations: int
    period: int
    products: int
    """The multiplier's products in one iteration."""
    inputs: tuple[str, ...]
    """The registers that hold the request."""
    last_input_read: int
    """The last cycle of the first iteration on which the request is needed."""
    units: tuple[FunctionalUnit, ...]
    delays: tuple[DelayRegister, ...]
    output_times: tuple[int, ...]
    """For each result, the cycle of the last iteration on which the output unit reads it."""


def plan_datapath(
    loop: Loop, inputs: int, characteristic: int, latency: Mapping[Role, int], effort: int
) -> DatapathPlan:
    """`latency` holds the roles that take more than a cycle, and `effort` counts the search's moves."""
    body = trace_body(loop, inputs, characteristic)
    if characteristic == 2:  # the bypass widens a port, so it must shorten the period
        body = min(body, bypass_sums(body), key=lambda each: schedule_body(each, latency).period)
    binding = _bind(body, characteristic, frozenset(latency.items()), effort)
    return _Planner(binding).plan(loop.iterations)


@lru_cache(maxsize=16)
def _bind(body: Body, characteristic: int, latency: frozenset[tuple[Role, int]], effort: int) -> Binding:
    binding = Binding(body, schedule_body(body, dict(latency)), characteristic)
    anneal(binding, effort)
    first = min(time for time, op in zip(binding.times, body, strict=True) if op.role is not Role.INPUT)
    binding.times = [time - first + LEAD for time in binding.times]
    return binding


class _Planner:
    def __init__(self, binding: Binding) -> None:
        self.binding = binding
        self.names: dict[int, str] = {}
        counts: defaultdict[Role, int] = defaultdict(int)
        for unit, op in zip(binding.units, binding.body, strict=True):
            if unit not in self.names:
                is_single = op.role in (Role.PRODUCT, Role.OUTPUT)
                self.names[unit] = op.role.value + ("" if is_single else str(counts[op.role]))
                counts[op.role] += 1
        self.wanted: defaultdict[Tap, set[int]] = defaultdict(set)
        """The operations whose results each tap must hold."""

    def plan(self, iterations: int) -> DatapathPlan:
        binding = self.binding
        ops = list(zip(binding.times, binding.body, strict=True))
        inputs = [index for index, op in enumerate(binding.body) if op.role is Role.INPUT]
        units = tuple(self._unit(unit) for unit in self.names if unit not in inputs)
        return DatapathPlan(
            iterations=iterations,
            period=binding.period,
            products=sum(op.role is Role.PRODUCT for op in binding.body),
            inputs=tuple(self.names[index] for index in inputs),
            last_input_read=max(time for time, op in ops if any(read.value in inputs for read in op.reads)),
            units=units,
            delays=tuple(self._delays()),
            output_times=tuple(time for time, op in ops if op.role is Role.OUTPUT),
        )

    def _name(self, tap: Tap) -> str:
        unit, age, held = tap
        return self.names[unit] + ("" if held == STREAM else f"_op{held}") + (f"_age{age}" if age else "")

    def _active_cycles(self, times: Iterable[tuple[int, When]]) -> ActiveCycles:
        """Two equal times cancel, which happens only in characteristic 2."""
        cycles: set[tuple[int, When]] = set()
        for time, when in times:
            cycles ^= {(time % self.binding.period if when is When.ALWAYS else time, when)}
        return frozenset(cycles)

    def _unit(self, unit: int) -> FunctionalUnit:
        binding, members = self.binding, self.binding.members[unit]
        times = tuple(sorted(binding.times[op] for op in members))
        starts = self._active_cycles((time, When.ALWAYS) for time in times)
        uses = [use for use in binding.uses if use.op in members]
        ports = []
        for port in sorted({binding.wire(use)[0] for use in uses}):
            feeds = self._feeds([use for use in uses if binding.wire(use)[0] == port], starts)
            ports.append(OperandPort(tuple(feeds), self._constants(members, port)))
        return FunctionalUnit(self.names[unit], binding.roles[members[0]], tuple(ports), times)

    def _constants(self, ops: list[int], port: int) -> dict[int, ActiveCycles]:
        binding = self.binding
        times: defaultdict[int, list[tuple[int, When]]] = defaultdict(list)
        for op in ops:
            for position, operand in enumerate(binding.body[op].operands):
                own_port, sign = binding.port(op, position)
                for read in operand:
                    if own_port == port and (value := sign * read.offset % binding.characteristic):
                        times[value].append((binding.times[op], read.when))
        return {value: self._active_cycles(times[value]) for value in sorted(times)}

    def _feeds(self, uses: list[OperandUse], starts: ActiveCycles) -> Iterator[Feed]:
        binding = self.binding
        by_tap: defaultdict[tuple[int, Tap], list[OperandUse]] = defaultdict(list)
        for use in uses:
            by_tap[binding.wire(use)[1:3]].append(use)
        gated: defaultdict[tuple[int, Tap, bool], list[tuple[int, When]]] = defaultdict(list)
        for (sign, tap), readers in by_tap.items():
            times = [(binding.times[use.op], use.read.when) for use in readers]
            sooner, *others = {binding.wire(use)[3] for use in readers}
            if self._active_cycles(times) == starts:
                yield Feed(self._name(tap), sign, None, early=False)
            elif sooner and not others:
                tap = sooner
                gated[sign, tap, True] += [(time - 1, when) for time, when in times]
            else:
                gated[sign, tap, False] += times
            self.wanted[tap] |= {use.value for use in readers}
        for (sign, tap, early), times in gated.items():
            yield Feed(self._name(tap), sign, self._active_cycles(times), early)

    def _delays(self) -> Iterator[DelayRegister]:
        """Join the taps of each line, with as few registers between them as keep its values apart."""
        binding = self.binding
        lines: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for unit, age, held in sorted(self.wanted):
            lines[unit, held].append(age)
        for (unit, held), ages in lines.items():
            source, age, passing = (unit, 0, STREAM), 0, set[int]()
            while age < ages[-1]:
                onward = set().union(*(self.wanted[unit, later, held] for later in ages if later > age))
                stays = (self._stay(value, passing) if age else binding.stay(value) for value in onward)
                age = min(age + min(stays), *(later for later in ages if later > age))
                ready = (binding.times[value] + binding.latencies[value] for value in onward)
                loads = self._active_cycles((time + age - 1, When.ALWAYS) for time in ready)
                yield DelayRegister(self._name((unit, age, held)), self._name(source), loads)
                source, passing = (unit, age, held), onward

    def _stay(self, value: int, passing: set[int]) -> int:
        """For how many cycles a value stays in a register that all of `passing` go through."""
        times = self.binding.times
        return min((times[other] - times[value] - 1) % self.binding.period for other in passing) + 1
