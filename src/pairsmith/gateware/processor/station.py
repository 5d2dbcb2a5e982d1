"""An arithmetic unit, with the rows that its results are bound for."""

from collections.abc import Sequence

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.compiler.machine import Machine, Slot
from pairsmith.gateware.delay import delayed
from pairsmith.gateware.unit import ArithmeticUnit


def padding(machine: Machine, latency: int) -> int:
    """The cycles that a result waits for its context's turn at the write port."""
    return -machine.round_trip(latency) % machine.contexts


class Station(wiring.Component):
    """Gives each result with the `row` of its `start`, a whole number of ticks after its reads."""

    def __init__(self, unit: ArithmeticUnit, used: Sequence[Slot], machine: Machine, row_bits: int) -> None:
        self._unit, self._machine, self._slot = unit, machine, used[0]
        assert len({self._overhang(slot) for slot in used}) == 1, "rows would leave out of turn"
        super().__init__(
            {
                "start": In(1),
                "control": In(len(unit.control)),
                "operands": In(len(unit.result)).array(len(unit.operands)),
                "row": In(row_bits),
                "done": Out(1),
                "result": Out(len(unit.result)),
                "result_row": Out(row_bits),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.unit = unit = self._unit
        m.d.comb += [unit.start.eq(self.start), unit.control.eq(self.control)]
        m.d.comb += [inner.eq(outer) for inner, outer in zip(unit.operands, self.operands, strict=True)]
        done, result = unit.done, unit.result
        if waiting := padding(self._machine, self._slot.operation.latency):
            done = delayed(m, done, waiting - 1, "done", control=True)
            result = delayed(m, result, waiting - 1, "result", kept=True)
            # A result that a reset has cancelled must not come out of the delay line.
            result = delayed(m, Mux(done, result, 0), 1, "given", kept=True)
            done = delayed(m, done, 1, "giving", control=True)
        m.d.comb += [self.done.eq(done), self.result.eq(result), self.result_row.eq(self._row(m))]
        return m

    def _overhang(self, slot: Slot) -> int:
        """How long a result is still on its way after its context may start the unit again."""
        latency = slot.operation.latency
        return latency + padding(self._machine, latency) - slot.busy * self._machine.contexts

    def _row(self, m: Module) -> Value:
        """Each context's row goes round a ring while the unit is busy with it, and then down a delay line."""
        contexts, overhang = self._machine.contexts, self._overhang(self._slot)
        ring = [Signal(len(self.row), name=f"ring_{place}", reset_less=True) for place in range(contexts)]
        m.d.sync += [
            place.eq(earlier)
            for place, earlier in zip(ring, [Mux(self.start, self.row, ring[-1]), *ring], strict=False)
        ]
        return delayed(m, ring[min(overhang, 0) - 1], overhang, "row", kept=True)
