"""Let calls with different registers share one copy of a routine's code.

Registers that move together from call to call form a window, and the call supplies its base. A call that
would need too many windows gets another copy.
"""

from collections import defaultdict
from collections.abc import Sequence

from pairsmith.compiler.program import INDEXED, RegisterName


class CodeCopy:
    """One copy of a routine's code, and the windows that the calls admitted so far need."""

    def __init__(self, addresses: Sequence[int], most_windows: int, reach: int) -> None:
        """`addresses` are the first call's arguments and results. An offset stays below `reach`."""
        self._first = [address & ~INDEXED for address in addresses]
        self._most_windows = most_windows
        self._reach = reach
        self._fixed = sorted(range(len(addresses)), key=self._first.__getitem__)
        self._windows: list[list[int]] = []
        # Only a window can move with the item of a batch.
        if not self.admit(addresses):
            raise OverflowError("a routine reaches too many parts of a batch")

    def admit(self, addresses: Sequence[int]) -> bool:
        """Serve one more call, if that takes no more windows than there are."""
        fixed = [position for position in self._fixed if addresses[position] == self._first[position]]
        moved = [position for position in self._fixed if addresses[position] != self._first[position]]
        windows: list[list[int]] = []
        for together in (*self._windows, moved):
            by_shift: dict[int, list[int]] = defaultdict(list)
            for position in together:
                shift = addresses[position] - self._first[position]
                if by_shift[shift] and self._first[position] - self._first[by_shift[shift][0]] >= self._reach:
                    windows.append(by_shift.pop(shift))
                by_shift[shift].append(position)
            windows += by_shift.values()
        if len(windows) > self._most_windows:
            return False
        self._fixed, self._windows = fixed, windows
        return True

    def registers(self) -> list[RegisterName]:
        """How the code names each argument and result."""
        registers = [RegisterName(None, address) for address in self._first]
        for number, window in enumerate(self._windows):
            for position in window:
                registers[position] = RegisterName(number, self._first[position] - self._first[window[0]])
        return registers

    def bases(self, addresses: Sequence[int]) -> tuple[int, ...]:
        return tuple(addresses[window[0]] for window in self._windows)
