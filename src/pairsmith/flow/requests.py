"""Run requests on a simulated core."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pairsmith import reference
from pairsmith.errors import Fault, InputError
from pairsmith.export.folder import notice_edits
from pairsmith.export.manifest import CoreManifest, read_manifest
from pairsmith.flow import driver
from pairsmith.flow.progress import Progress, silent
from pairsmith.flow.script import packet
from pairsmith.flow.simulation import Simulation
from pairsmith.flow.simulators import choose_simulator
from pairsmith.status import Status


class Answer(NamedTuple):
    status: int
    elements: tuple[int, ...]


class SimulatedCore:
    """The pairing core in a folder. Nothing is compiled before the first request."""

    def __init__(
        self,
        folder: Path,
        manifest: CoreManifest,
        simulator: str | None,
        progress: Progress,
        is_edited: bool = False,
    ) -> None:
        self.folder, self.manifest, self.progress = folder, manifest, progress
        self._is_edited = is_edited
        self.curve = manifest.load_curve()
        self.simulator = choose_simulator(manifest, simulator)

    @functools.cached_property
    def simulation(self) -> Simulation:
        return Simulation(self.folder, self.manifest, self.simulator, self.progress)

    def pairs(self, request: Sequence[int]) -> int:
        """How many pairs a request holds, counting a part of one."""
        return -(-len(request) // self.curve.request_beats)

    def patience(self, request: Sequence[int]) -> int:
        """More cycles than a working core can take over a request."""
        return 2 * (self.pairs(request) + 1) * self.manifest.latency

    def expected(self, request: Sequence[int]) -> Answer:
        """The reference's reply to a request whose bad points, if any, this core checks for."""
        pairing, checks, power = self.manifest.pairing, self.manifest.checks, self.manifest.gt_power or 1
        return Answer(*reference.expected_reply(self.curve, request, pairing, checks, int(power)))

    def run(self, elements: Sequence[int]) -> Answer:
        """The core's reply to one request, whatever its status. That of edited files must prove right."""
        if not elements:
            raise InputError("the request is empty")
        for place, element in enumerate(elements, 1):
            if not 0 <= element < 1 << self.manifest.data_bits:
                raise InputError(
                    f"element {place} is not canonical: it does not fit {self.manifest.data_bits} bits"
                )
        answer = self.run_driver([elements])[0] if self.manifest.bus == "axi-lite" else self._stream(elements)
        if self._is_edited and answer != self.expected(elements):
            raise Fault("the edited core's reply differs from the reference")
        return answer

    def _stream(self, elements: Sequence[int]) -> Answer:
        cycles = self.pairs(elements) * self.manifest.latency
        (reply,) = self.simulation.play(
            packet(elements),
            replies=1,
            patience=self.patience(elements),
            watch=lambda log: self.progress("Simulating", log.cycle / cycles),
        )
        if len(reply.elements) != self.curve.reply_beats or reply.status > Status.SUBGROUP:
            raise Fault(f"the reply has {len(reply.elements)} beats and status {reply.status}")
        return Answer(reply.status, reply.elements)

    def run_driver(self, requests: Sequence[Sequence[int]]) -> list[Answer]:
        """The replies of an AXI-Lite core, through the folder's C driver."""
        replies = driver.run_requests(self.folder, self.manifest, requests, self.simulator, self.progress)
        return [Answer(*reply) for reply in replies]

    def pair(self, elements: Sequence[int]) -> list[int]:
        """The pairing of a valid request. Points that the core itself does not check are checked here."""
        # The cheap tests spare a simulation; the dear one is left to a core that has it.
        checks = "curve" if self.manifest.checks == "full" else "full"
        if refusal := reference.find_refusal(self.curve, tuple(elements), checks):
            raise InputError(f"the request is refused with status {refusal.status}: {refusal.reason}")
        status, reply = self.run(elements)
        if status:
            raise InputError(f"the core refused the request with status {status}: {Status(status).text()}")
        return list(reply)


def open_core(folder: str | Path, simulator: str | None = None, progress: Progress = silent) -> SimulatedCore:
    """The pairing core that `build` wrote to a folder."""
    manifest = read_manifest(folder)
    if not isinstance(manifest, CoreManifest):
        raise InputError(f"{folder} holds a multiplier, not a pairing core")
    return SimulatedCore(Path(folder), manifest, simulator, progress, notice_edits(Path(folder), manifest))
