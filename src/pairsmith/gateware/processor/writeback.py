"""The way from a unit to its lane's write port: the row that each result is bound for, and its wait."""

from collections.abc import Sequence
from typing import NamedTuple

from amaranth import Module, Mux, Signal, Value

from pairsmith.compiler.machine import Machine, Slot
from pairsmith.gateware.delay import delayed
from pairsmith.gateware.unit import ArithmeticUnit


class Writeback(NamedTuple):
    done: Value
    result: Value
    row: Value


def padding(machine: Machine, latency: int) -> int:
    """The cycles that a result waits for its context's turn at the write port: up to a whole tick."""
    trip = machine.round_trip(latency)
    return machine.ticks(trip) * machine.contexts - trip


def write_back(
    m: Module, name: str, unit: ArithmeticUnit, slots: Sequence[Slot], machine: Machine, row: Value
) -> Writeback:
    """Each result of the `slots` with the `row` of its start, a whole number of ticks after its reads."""
    overhangs = {_overhang(machine, slot) for slot in slots}
    assert len(overhangs) == 1, "rows would leave out of turn"
    done, result = unit.done, unit.result
    if waiting := padding(machine, slots[0].operation.latency):
        done = delayed(m, done, waiting - 1, f"{name}_done", control=True)
        result = delayed(m, result, waiting - 1, f"{name}_result", kept=True)
        # A result that a reset has cancelled must not come out of the delay line.
        result = delayed(m, Mux(done, result, 0), 1, f"{name}_gated_result", kept=True)
        done = delayed(m, done, 1, f"{name}_gated_done", control=True)
    return Writeback(done, result, _row(m, name, unit.start, row, machine.contexts, overhangs.pop()))


def _overhang(machine: Machine, slot: Slot) -> int:
    """How long a result is still on its way after its context may start the unit again."""
    latency = slot.operation.latency
    return latency + padding(machine, latency) - slot.busy * machine.contexts


def _row(m: Module, name: str, start: Value, row: Value, contexts: int, overhang: int) -> Value:
    """Each context's row goes round a ring while the unit is busy with it, and then down a delay line."""
    ring = [Signal(len(row), name=f"{name}_row_ring_{place}", reset_less=True) for place in range(contexts)]
    entering = Mux(start, row, ring[-1])
    m.d.sync += [place.eq(earlier) for place, earlier in zip(ring, [entering, *ring], strict=False)]
    if overhang < 0:  # the result is due before its row reaches the ring's end
        return ring[contexts - 1 + overhang]
    return delayed(m, ring[-1], overhang, f"{name}_row", kept=True)
