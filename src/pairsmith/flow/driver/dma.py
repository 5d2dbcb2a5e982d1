"""A simulated DMA core, with the engine that moves its packets."""

import random
from collections import deque
from collections.abc import Callable
from pathlib import Path

from pairsmith.errors import Fault
from pairsmith.export.clocks import slowdown
from pairsmith.export.manifest import CoreManifest
from pairsmith.export.pins import pins
from pairsmith.flow.bench import CompiledBench
from pairsmith.flow.process import Process
from pairsmith.gateware.bus.dma_layout import DmaBeat, cut_into_beats

STRIDE_CYCLES = 256
"""The longest that the master runs without an answer."""
_ALWAYS_READY = 0xFFFFFFFF
_PAUSES = (0, 0, 0, 0, 0, 1, 3, 20)
_SHUT_STEPS = 20
"""One step in so many has a sink that takes nothing."""


def compile_master(folder: Path, manifest: CoreManifest, simulator: str) -> CompiledBench:
    values = {"pins": pins(manifest), "bits": manifest.dma_bits}
    return CompiledBench(folder, manifest, simulator, "dma_master", values)


class DmaEngine:
    """Moves packets each way as fast as the core can, unless it has dice for `stalls`.

    Cycles that it is told or tells are the core's, or longer.
    """

    def __init__(
        self,
        master: Process,
        manifest: CoreManifest,
        watch: Callable[[int], None],
        stalls: random.Random | None = None,
    ) -> None:
        assert manifest.dma_bits
        self._master, self._watch, self._stalls = master, watch, stalls
        self._beat_bytes, self._slowdown = manifest.dma_bits // 8, slowdown(manifest)
        self._cycle = self._deadline = self._pause = 0
        self._unsent: deque[DmaBeat] = deque()
        self._rooms: deque[int] = deque()
        """The bytes allowed for each reply that has not ended."""
        self._arriving = bytearray()
        self._arrived: deque[bytes] = deque()
        self._held: tuple[int, DmaBeat] | None = None
        """A beat that the sink did not take, after the cycle on which it must be there again."""

    def allow(self, cycles: int) -> None:
        """Say how long what follows can take, if the core and the driver work."""
        self._deadline = self._cycle + self._slowdown * (cycles + 4 * STRIDE_CYCLES)

    def serve(self, host: Process, question: str) -> str:
        """Make the transfers that a host program asks for, until it answers the question."""
        line, packet = host.ask(question), bytearray()
        while True:
            kind, _, argument = line.partition(" ")
            answer = ""
            if kind == "data":
                packet += bytes.fromhex(argument)
            elif kind == "send":
                self.send(bytes(packet), int(argument))
                packet.clear()
            elif kind == "receive":
                reply = self.receive()
                answer = f"{len(reply)} {reply.hex()}"
            else:
                return line
            line = host.ask(answer or "0")

    def send(self, packet: bytes, room: int) -> None:
        """Queue a packet, whose reply may have `room` bytes."""
        if not packet:
            raise Fault("the driver sends an empty packet")
        self._unsent.extend(cut_into_beats(packet, self._beat_bytes))
        self._rooms.append(room)

    def receive(self) -> bytes:
        """The next reply. The packets behind it go on being sent meanwhile."""
        while not self._arrived:
            self._step()
        return self._arrived.popleft()

    def _step(self) -> None:
        offers = bool(self._unsent) and not self._pause
        beat = self._unsent[0] if offers else DmaBeat(0, 0, 0)
        cycles, self._pause = self._pause or STRIDE_CYCLES, 0
        pattern = _ALWAYS_READY
        if self._stalls:
            pattern = self._stalls.getrandbits(32) if self._stalls.randrange(_SHUT_STEPS) else 0
        width, start = self._beat_bytes, self._cycle
        wires = f"{offers:d} {beat.last:d} {beat.keep:0{width // 4}x} {beat.data:0{2 * width}x} {pattern:08x}"
        kind, numbers = self._read(self._master.ask(f"{cycles} {wires}"))
        while kind == "beat":
            cycle, _, ready, *output = numbers
            self._see(cycle, bool(ready), DmaBeat(*output))
            kind, numbers = self._read(self._master.report().removeprefix("@"))
        self._cycle, taken = numbers
        if taken:
            self._unsent.popleft()
            self._pause = self._stalls.choice(_PAUSES) if self._stalls else 0
        if self._held and self._held[0] <= self._cycle:
            raise Fault(f"m_axis_tvalid falls on cycle {self._held[0]}, before its beat is taken")
        if not pattern or (self._unsent and not offers):
            self._deadline += self._cycle - start
        if self._cycle > self._deadline:
            raise Fault(f"the design hangs: a packet has no whole reply by cycle {self._cycle}")
        self._watch(self._cycle // self._slowdown)

    def _read(self, line: str) -> tuple[str, list[int]]:
        kind, *fields = line.split()
        try:
            return kind, [int(field, 16) for field in fields]
        except ValueError:
            raise Fault(f"an output is undefined after cycle {self._cycle}") from None

    def _see(self, cycle: int, is_taken: bool, beat: DmaBeat) -> None:
        if self._held not in (None, (cycle, beat)):
            raise Fault(f"a beat of a reply changes by cycle {cycle}, before it is taken")
        self._held = None if is_taken else (cycle + 1, beat)
        if not is_taken:
            return
        size = beat.keep.bit_length()
        if not self._rooms:
            raise Fault(f"a reply to no packet comes on cycle {cycle}")
        if size < self._beat_bytes and not beat.last:
            raise Fault(f"TKEEP is partial before TLAST, on cycle {cycle}")
        if not size or beat.keep != (1 << size) - 1:
            raise Fault(f"TKEEP is empty or has a gap, on cycle {cycle}")
        self._arriving += beat.data.to_bytes(self._beat_bytes, "little")[:size]
        if len(self._arriving) > self._rooms[0]:
            raise Fault(f"a reply is longer than the {self._rooms[0]} bytes that the driver allows")
        if beat.last:
            self._rooms.popleft()
            self._arrived.append(bytes(self._arriving))
            self._arriving.clear()
