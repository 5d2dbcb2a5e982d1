"""A simulated AXI-Lite core, one access at a time."""

import re
from collections.abc import Callable
from enum import IntEnum
from pathlib import Path

from pairsmith.errors import Fault
from pairsmith.export.clocks import slowdown
from pairsmith.export.manifest import CoreManifest
from pairsmith.export.pins import pins
from pairsmith.flow.bench import CompiledBench
from pairsmith.flow.process import Process
from pairsmith.gateware.bus.axi_lite import OKAY
from pairsmith.gateware.bus.registers import ADDRESS_BITS

STRIDE_CYCLES = 64
"""The longest that the master runs without an answer: on an access, or asleep."""
_CYCLES_A_BYTE = 50
"""More than the accesses for one byte of an element take, with the polls between them."""


class Access(IntEnum):
    WRITE = 0
    READ = 1
    SLEEP = 2
    """Until the interrupt, which is the answer's data."""


def compile_master(folder: Path, manifest: CoreManifest, simulator: str) -> CompiledBench:
    values = {
        "pins": pins(manifest),
        "Access": Access,
        "stride": STRIDE_CYCLES,
        "slowdown": slowdown(manifest),
    }
    return CompiledBench(folder, manifest, simulator, "bus_master", values)


def moving_cycles(manifest: CoreManifest, elements: int) -> int:
    """More than it takes to move that many over the bus."""
    return _CYCLES_A_BYTE * elements * (manifest.data_bits // 8 + 10)


class Bus:
    """The master's answer is a cycle, whether the access was completed, its response and its data.

    Where the core's clock is the slower, it counts cycles that are as long as the core's or longer.
    """

    def __init__(self, master: Process, watch: Callable[[int], None]) -> None:
        self._master, self._watch = master, watch
        self._cycle = self._deadline = 0
        self._last_read: int | None = None

    def allow(self, cycles: int) -> None:
        """Say how long what follows can take, if the core and the driver work."""
        self._deadline = self._cycle + cycles

    def serve(self, host: Process, question: str) -> str:
        """Make the accesses that a host program asks for, until it answers the question."""
        line = host.ask(question)
        while access := re.fullmatch(r"(read|write|wait) ([0-9a-f]+) ([0-9a-f]+)", line):
            outcome = 1
            if access[1] == "read":
                outcome = self.read(int(access[2], 16))
            elif access[1] == "write":
                self.write(int(access[2], 16), int(access[3], 16))
            else:
                self.wait_for_interrupt()
            line = host.ask(f"{outcome:x}")
        return line

    def write(self, offset: int, value: int) -> None:
        self._last_read = None
        self._access(Access.WRITE, offset, value)

    def read(self, offset: int) -> int:
        if offset == self._last_read:  # a poll: simulate a slow processor, not millions of reads
            self._access(Access.SLEEP)
        self._last_read = offset
        return self._access(Access.READ, offset)

    def wait_for_interrupt(self) -> None:
        while not self._access(Access.SLEEP):
            pass

    def _access(self, kind: Access, offset: int = 0, value: int = 0) -> int:
        what = f"a {kind.name.lower()} at {offset:#05x}"
        if offset >> ADDRESS_BITS:
            raise Fault(f"{what} is outside the core")
        answer = self._master.ask(f"{kind.value} {offset:03x} {value:08x}")
        try:
            self._cycle, completed, response, data = (int(field, 16) for field in answer.split())
        except ValueError:
            raise Fault(f"an output is undefined after cycle {self._cycle}") from None
        if kind != Access.SLEEP and not completed:
            raise Fault(f"the bus hangs on {what}")
        if response != OKAY:
            raise Fault(f"the core refuses {what}")
        if self._cycle > self._deadline:
            raise Fault(f"the design hangs: the driver has no reply by cycle {self._cycle}")
        self._watch(self._cycle)
        return data
