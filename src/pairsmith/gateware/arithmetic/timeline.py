"""The control of a circuit: a pulse that follows each start down a shift register, and windows made of it."""

import operator
from collections.abc import Iterable
from functools import reduce

from amaranth.hdl import Value

from pairsmith.gateware.arithmetic.net import Cell, Net, constant
from pairsmith.gateware.arithmetic.section import Section
from pairsmith.gateware.arithmetic.span import FLAG

_SHARED_LOADS = 16
"""A flag for more bits than this gets a register of its own, to keep its fan-out down."""
_LONGEST_OR = 6
"""A longer window is a flag that one pulse sets and another clears."""


class Timeline:
    """Cycles count from a pulse on `start`. Every flag but that one comes from a register."""

    def __init__(self, start: Net, unit: Section, name: str = "timeline", event: str = "start") -> None:
        self._event = event
        self._section = Section(
            name, unit, f"a pulse for each cycle after a {event}", "It is a shift register."
        )
        self._pulses = [start.on(0)]
        self._windows: dict[tuple[frozenset[int], bool], Net] = {}

    def at(self, cycle: int) -> Net:
        """High on this cycle after each start."""
        while len(self._pulses) <= cycle:
            pulse = Cell(
                self._section, "pulse", FLAG, len(self._pulses), (self._pulses[-1],), _any, reset_to=0
            )
            pulse.meaning = f"High for one cycle, as many after a {self._event} as its name says."
            # The first is the same as some windows, whose fan-out it would otherwise take over.
            pulse.kept = pulse.cycle == 1
            self._pulses.append(pulse.net)
        return self._pulses[cycle]

    def during(self, cycles: Iterable[int], loads: int = 1, *, inverted: bool = False) -> Net:
        """High on these cycles after each start, or if `inverted` on all others, for `loads` bits to read."""
        wanted = frozenset(cycles)
        if not wanted:
            return constant(inverted)
        if wanted == {0}:
            return self.at(0).flipped(FLAG) if inverted else self.at(0)
        if loads > _SHARED_LOADS:
            return self._window(wanted, inverted, loads)
        if len(wanted) == 1 and not inverted:
            return self.at(*wanted)
        if (wanted, inverted) not in self._windows:
            self._windows[wanted, inverted] = self._window(wanted, inverted, loads)
        return self._windows[wanted, inverted]

    def _window(self, cycles: frozenset[int], inverted: bool, loads: int) -> Net:
        first, last = min(cycles), max(cycles)
        is_unbroken = len(cycles) == last + 1 - first
        which = (
            f"cycle_{first}"
            if first == last
            else f"{'cycles' if is_unbroken else 'some_of'}_{first}_to_{last}"
        )
        name = f"{'not' if inverted else 'on'}_{which}"
        cell = Cell(None, name, FLAG, first, fanout=loads, luts=1, reset_to=int(inverted), kept=True)
        cell.meaning = (
            f"{'Low' if inverted else 'High'} on the cycles after a {self._event} that its name gives."
        )
        if is_unbroken and len(cycles) > _LONGEST_OR:
            cell.inputs = (self.at(first - 1), self.at(last), cell.net)
            cell.logic = lambda opens, closes, now: (opens | (now ^ inverted) & ~closes) ^ inverted
        else:
            cell.inputs = tuple(self.at(cycle - 1) for cycle in sorted(cycles))
            cell.logic = (lambda *pulses: ~_any(*pulses)) if inverted else _any
        return cell.net


def _any(*flags: Value) -> Value:
    return reduce(operator.or_, flags)
