"""What the compiler knows of a processor: its words, its units and its issue lanes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

Bound = tuple[tuple[int, int], ...]
"""The least and greatest value of each digit of a word. Empty where every word is in range."""

BEAT_CYCLES = 2
"""From one beat of a stream to the next. So no handshake has to reach a whole word in its own cycle."""


def within(bound: Bound, limit: Bound) -> bool:
    """Whether every word that `bound` allows is allowed by `limit` too."""
    return all(least <= low and high <= most for (low, high), (least, most) in zip(bound, limit, strict=True))


class Kind(StrEnum):
    """What an operation does to the values of its operands a, b, c, …, given its parameters k, l, …

    Where words are elements of Fp2, the operands of INVERSE, IS_ZERO and EXPORT still lie in Fp.
    """

    SUM = "sum"
    """k·a + l·b + …, with one parameter for each operand."""
    ROTATED_SUM = "rotated_sum"
    """In Fp2 = Fp[u], a sum whose last term is multiplied by u too."""
    PRODUCT = "product"
    """(k·a·b + l·c·d + …)·factor, with one parameter for each two operands."""
    FROBENIUS = "frobenius"
    """a^(p^k). A negative k takes roots."""
    REDUCE = "reduce"
    """The value of a, within a tighter bound."""
    INVERSE = "inverse"
    """k/a, and zero for zero. The operand is canonical."""
    IS_ZERO = "is_zero"
    """The word of the element 1 if a is zero in the field, and otherwise a word of the element 0."""
    IMPORT = "import"
    """The word whose value is the canonical beat a. A format whose beats are words needs none."""
    EXPORT = "export"
    """The canonical beat of a's value. A format whose words are all canonical needs none."""
    SELECT = "select"
    """The word b if a passes the `Test` k, and otherwise the word c."""
    WHOLE_SUM = "whole_sum"
    """As SUM, of words that are whole numbers. Nothing reduces them, so the formula bounds them."""
    LOAD = "load"
    """A word of the data memory, as far past the call's data as the address of a."""


def _unbounded(*_: Bound) -> Bound:
    return ()


@dataclass(frozen=True, eq=False)
class UnitOperation:
    """One thing that a unit can do."""

    kind: Kind
    parameters: tuple[int, ...]
    control: int
    """The value of the unit's `control` port that chooses it."""
    latency: int
    """Cycles from `start` to `done`, at least 1."""
    interval: int
    """Cycles from `start` until the unit may start again."""
    compute: Callable[..., int]
    """A word with the value that the gateware gives, from one word for each operand."""
    bound: Callable[..., Bound | None] = _unbounded
    """The result's bound, from one for each operand, or None if something inside might overflow."""

    @property
    def operands(self) -> int:
        per_parameter = {Kind.SUM: 1, Kind.ROTATED_SUM: 1, Kind.WHOLE_SUM: 1, Kind.PRODUCT: 2, Kind.SELECT: 3}
        return per_parameter[self.kind] * len(self.parameters) if self.kind in per_parameter else 1


@dataclass(frozen=True, eq=False)
class Unit:
    """An arithmetic unit. Its results leave in the order in which their operations started.

    All contexts share it: an interval holds for each apart, and latencies differ by whole ticks.
    """

    name: str
    operations: Sequence[UnitOperation]

    @cached_property
    def least_latency(self) -> int:
        return min(operation.latency for operation in self.operations)

    def occupancy(self, operation: UnitOperation) -> int:
        """Cycles until the next start. A quicker operation must not overtake this one."""
        return max(operation.interval, operation.latency - self.least_latency + 1)


@dataclass(frozen=True)
class Lane:
    """One instruction a cycle, for any one of its units, and one write port into a register bank of its own.

    An operation with more operands than the lane has read ports holds the lane for several cycles.
    """

    units: tuple[Unit, ...]
    read_ports: int = 2


@dataclass(frozen=True)
class NumberFormat:
    """How a word holds a field element. The word of x has the value x/factor, so that products stay so."""

    word_bits: int
    modulus: int
    """The characteristic: integers name elements of the prime field."""
    encode: Callable[[int], int]
    """A word whose value is this integer in [0, modulus), within `stored`."""
    factor: int = 1
    beat: Bound = ()
    """The bound of a canonical beat."""
    stored: Bound = ()
    """The bound of every value that passes from one routine to another."""

    def held_as(self, element: int) -> int:
        """The value of the word of this element of the prime field."""
        return element * pow(self.factor, -1, self.modulus) % self.modulus


@dataclass(frozen=True, eq=False)
class Slot:
    """An operation on one unit of one lane, with its timing in ticks from the first of its reads."""

    lane: int
    unit: int
    """The unit's position in its lane."""
    operation: UnitOperation
    reads: int
    """The ticks that it holds the lane for. The unit starts on the last of them."""
    busy: int
    """The ticks that it holds the unit for."""
    ready: int
    """The first tick on which its result can be read."""


@dataclass(frozen=True)
class Latencies:
    """The cycles that a processor spends around its units."""

    fetch: int = 3
    """From a context's turn in the sequencer to the addresses of its operands."""
    read: int = 2
    """From there to the start of a unit."""
    write: int = 2
    """From a result to the first address that reads it from the RAM."""
    forwarding: int = 0
    """How much sooner an address can have it by a path around the RAM."""


@dataclass(frozen=True)
class Machine:
    """A statically scheduled processor. A tick is one cycle for each context."""

    format: NumberFormat
    lanes: tuple[Lane, ...]
    contexts: int = 1
    """Requests in flight. They take turns, a cycle each."""
    latencies: Latencies = Latencies()

    @property
    def beat_ticks(self) -> int:
        return self.ticks(BEAT_CYCLES)

    def round_trip(self, latency: int) -> int:
        """Cycles from an operation's addresses to those of one that needs its result."""
        return self.latencies.read + latency + self.latencies.write - self.latencies.forwarding

    @property
    def bank_bits(self) -> int:
        return (len(self.lanes) - 1).bit_length()

    def address(self, row: int, bank: int = 0) -> int:
        """The low bits of a register's address choose the bank, and the rest the row."""
        return row << self.bank_bits | bank

    def row_of(self, address: int) -> int:
        return address >> self.bank_bits

    def bank_of(self, address: int) -> int:
        return address - self.address(self.row_of(address))

    @property
    def unit_names(self) -> dict[tuple[int, int], str]:
        """By lane and position. A name that several lanes have ends in its lane's number."""
        names = {(i, j): unit.name for i, lane in enumerate(self.lanes) for j, unit in enumerate(lane.units)}
        counts = Counter(names.values())
        return {place: name if counts[name] == 1 else f"{name}_{place[0]}" for place, name in names.items()}

    def offers(self, kind: Kind) -> list[tuple[int, ...]]:
        """The parameters of each operation of this kind."""
        return list(self._slots.get(kind, ()))

    def slots(self, kind: Kind, parameters: tuple[int, ...]) -> list[Slot]:
        """Every place where an operation can run."""
        try:
            return self._slots[kind][parameters]
        except KeyError:
            raise LookupError(f"the machine has no {kind} {parameters}") from None

    @cached_property
    def _slots(self) -> dict[Kind, dict[tuple[int, ...], list[Slot]]]:
        slots: dict[Kind, dict[tuple[int, ...], list[Slot]]] = {}
        for lane_number, lane in enumerate(self.lanes):
            for unit_number, unit in enumerate(lane.units):
                for operation in unit.operations:
                    reads = -(-operation.operands // lane.read_ports)
                    delay = self.ticks(self.round_trip(operation.latency))
                    timing = (reads, self.ticks(unit.occupancy(operation)), reads - 1 + delay)
                    places = slots.setdefault(operation.kind, {}).setdefault(operation.parameters, [])
                    places.append(Slot(lane_number, unit_number, operation, *timing))
        return slots

    def ticks(self, cycles: int) -> int:
        return -(-cycles // self.contexts)
