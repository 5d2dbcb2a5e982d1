"""Run requests on a simulated core."""

import functools
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pairsmith import reference
from pairsmith.curves import PrimeCurve
from pairsmith.errors import Fault, InputError, notify
from pairsmith.export.folder import notice_edits
from pairsmith.export.manifest import CoreManifest, read_core_manifest
from pairsmith.flow import driver
from pairsmith.flow.driver import library
from pairsmith.flow.progress import Progress, silent
from pairsmith.flow.script import packet
from pairsmith.flow.shapes import Shapes
from pairsmith.flow.simulation import Simulation
from pairsmith.flow.simulators import choose_simulator
from pairsmith.packets import PAIRING
from pairsmith.status import Status
from pairsmith.text import counted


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
        self.is_edited = is_edited
        self.curve = manifest.load_curve()
        self.shapes = Shapes(manifest, self.curve)
        self.simulator = choose_simulator(manifest, simulator)

    @functools.cached_property
    def simulation(self) -> Simulation:
        return Simulation(self.folder, self.manifest, self.simulator, self.progress)

    def patience(self, request: Sequence[int], code: int = 0) -> int:
        return self.shapes.patience(code, len(request))

    def expected(self, request: Sequence[int], operation: str = PAIRING) -> Answer:
        """The reference's reply to a built-in operation. This core must check for any bad point in it."""
        if operation != PAIRING:
            assert isinstance(self.curve, PrimeCurve)
            keys = self.manifest.load_keys()
            return Answer(*reference.expected_operation(self.curve, operation, tuple(request), keys))
        pairing, checks, power = self.manifest.pairing, self.manifest.checks, self.manifest.gt_power or 1
        return Answer(*reference.expected_reply(self.curve, request, pairing, checks, int(power)))

    def run(self, elements: Sequence[int], operation: str = PAIRING) -> Answer:
        """The core's reply to one request, whatever its status. That of edited files must prove right."""
        if not elements:
            raise InputError("the request is empty")
        for place, element in enumerate(elements, 1):
            if not 0 <= element < 1 << self.manifest.data_bits:
                raise InputError(
                    f"element {place} is not canonical: it does not fit {self.manifest.data_bits} bits"
                )
        entry = (self.manifest.operations or {}).get(operation)
        assert entry or operation == PAIRING
        code = entry.code if entry else 0
        if self.manifest.bus != "stream":
            (answer,) = self.run_driver([elements], [code])
        else:
            answer = self._stream(elements, code)
        if self.is_edited and entry and not entry.is_built_in:
            notify(f"the edited core's reply is unchecked, as only its program knows {operation}")
        elif self.is_edited and answer != self.expected(elements, operation):
            raise Fault("the edited core's reply differs from the reference")
        return answer

    def _stream(self, elements: Sequence[int], code: int) -> Answer:
        cycles = self.shapes.cycles(code, len(elements))
        (reply,) = self.simulation.play(
            packet(elements, code=code),
            replies=1,
            patience=self.patience(elements, code),
            watch=lambda log: self.progress("Simulating", log.cycle / cycles),
        )
        if len(reply.elements) != self.shapes.reply_beats(code) or reply.status > Status.SUBGROUP:
            raise Fault(f"the reply has {counted(len(reply.elements), 'beat')} and status {reply.status}")
        return Answer(reply.status, reply.elements)

    def run_driver(
        self, requests: Sequence[Sequence[int]], codes: Sequence[int] = (), dice: random.Random | None = None
    ) -> list[Answer]:
        """The replies of a core behind a bus, through the folder's C driver."""
        replies = driver.run_requests(
            self.folder, self.manifest, requests, self.simulator, self.progress, codes, dice
        )
        return [Answer(*reply) for reply in replies]

    @functools.cached_property
    def library_functions(self) -> list[str]:
        return library.library_functions(self.manifest, self.curve)

    def call_library(self, function: str, arguments: Sequence[bytes]) -> library.Outcome:
        return library.call_library(
            self.folder,
            self.manifest,
            self.simulator,
            self.progress,
            self.library_functions,
            function,
            arguments,
        )

    def pair(self, elements: Sequence[int]) -> list[int]:
        """The pairing of a valid request. Points that the core itself does not check are checked here."""
        # The cheap tests spare a simulation; the dear one is left to a core that has it.
        checks = "curve" if self.manifest.checks == "full" else "full"
        return self._accepted(elements, PAIRING, reference.find_refusal(self.curve, tuple(elements), checks))

    def operate(self, operation: str, elements: Sequence[int]) -> list[int]:
        """The reply to a valid request for an operation that the core has."""
        if operation == PAIRING:
            return self.pair(elements)
        assert self.manifest.operations and isinstance(self.curve, PrimeCurve)
        packets = self.manifest.operations[operation].packets
        return self._accepted(
            elements, operation, reference.packet_refusal(self.curve, packets, tuple(elements))
        )

    def _accepted(
        self, elements: Sequence[int], operation: str, refusal: reference.Refusal | None
    ) -> list[int]:
        if refusal:
            raise InputError(f"the request is refused with status {refusal.status}: {refusal.reason}")
        status, reply = self.run(elements, operation)
        if status:
            raise InputError(f"the core refused the request with status {status}: {Status(status).text()}")
        return list(reply)


def open_core(folder: str | Path, simulator: str | None = None, progress: Progress = silent) -> SimulatedCore:
    """The pairing core that `build` wrote to a folder."""
    manifest = read_core_manifest(folder)
    return SimulatedCore(Path(folder), manifest, simulator, progress, notice_edits(Path(folder), manifest))
