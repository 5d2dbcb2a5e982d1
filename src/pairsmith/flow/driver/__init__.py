"""Run a folder's C driver against its simulated core.

The driver is compiled into a host program, which prints each bus access or DMA transfer that it wants. The
core is compiled with a master, which does what it reads. This package carries the lines between the two, so
one driver runs against any simulator and either language.
"""

import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pairsmith.curves import Curve, PrimeCurve
from pairsmith.errors import Fault
from pairsmith.export.c_interface import c_operations
from pairsmith.export.contents import check_function
from pairsmith.export.dma_bench import dma_layout
from pairsmith.export.manifest import CoreManifest, driver_files
from pairsmith.flow.driver.bus import moving_cycles
from pairsmith.flow.driver.host import start_host
from pairsmith.flow.driver.link import Link, start_link
from pairsmith.flow.process import Process
from pairsmith.flow.progress import Progress, silent
from pairsmith.flow.shapes import Shapes
from pairsmith.flow.simulators import choose_simulator
from pairsmith.flow.templates import render
from pairsmith.gateware.bus.dma_layout import XDMA_PAGE_BYTES

Reply = tuple[int, tuple[int, ...]]

_REQUESTS_A_BATCH = 8
"""On average, where there are dice."""


class _Job(NamedTuple):
    function: str
    """A letter of host_jobs.c.jinja."""
    code: int
    request: Sequence[int]


class _Caller:
    """Has the host program call the driver."""

    def __init__(
        self, manifest: CoreManifest, curve: Curve, host: Process, link: Link, dice: random.Random | None
    ) -> None:
        self._manifest, self._host, self._link, self._dice = manifest, host, link, dice
        self._curve, self._shapes = curve, Shapes(manifest, curve)

    def call(self, jobs: Sequence[_Job]) -> list[Reply]:
        """On AXI-Lite they wait by interrupt and by polling in turn. Behind DMA, all go at once."""
        if jobs and self._manifest.bus == "dma":
            return self._together(jobs)
        return [self._alone(job, by_interrupt=index % 2 == 0) for index, job in enumerate(jobs)]

    def _alone(self, job: _Job, by_interrupt: bool) -> Reply:
        self._link.allow(self._patience(job))
        return _reply(self._link.serve(self._host, self._line(job, by_interrupt)))

    def _together(self, jobs: Sequence[_Job]) -> list[Reply]:
        layout, dice = dma_layout(self._manifest, self._curve, 0), self._dice
        longest = max(max(len(job.request), self._shapes.reply_beats(job.code)) for job in jobs)
        packet_size = max(XDMA_PAGE_BYTES, 2 * layout.request_bytes(longest))
        lines = [self._line(job, dice is not None and not dice.randrange(_REQUESTS_A_BATCH)) for job in jobs]
        self._link.allow(sum(map(self._patience, jobs)))
        first = self._link.serve(self._host, " ".join([f"{len(jobs)} {packet_size}", *lines]))
        return [_reply(first), *(_reply(self._host.ask("0")) for _ in jobs[1:])]

    def _line(self, job: _Job, flag: bool) -> str:
        elements = " ".join(f"{element:0{self._manifest.data_bits // 4}x}" for element in job.request)
        return f"{job.function} {job.code} {flag:d} {len(job.request)} {elements}"

    def _patience(self, job: _Job) -> int:
        moved = len(job.request) + 2 * self._shapes.reply_beats(job.code)
        computing = self._shapes.patience(job.code, len(job.request)) + 2 * self._manifest.latency
        return computing + moving_cycles(self._manifest, moved)


def _reply(line: str) -> Reply:
    if not (result := re.fullmatch(r"reply (\d)((?: [0-9a-f]+)+)", line)):
        raise Fault(f"the driver reports: {line[:200]}")
    return int(result[1]), tuple(int(element, 16) for element in result[2].split())


def run_requests(
    folder: Path,
    manifest: CoreManifest,
    requests: Sequence[Sequence[int]],
    simulator: str | None = None,
    progress: Progress = silent,
    codes: Sequence[int] = (),
    dice: random.Random | None = None,
) -> list[Reply]:
    """The status and elements of each reply. `codes` has each request's operation, unless all are pairings.

    If there are several, the driver's check is tried too, and so is its function for any code. With `dice`,
    a DMA stream is cut into batches at random, and stalls at both ends.
    """
    curve = manifest.load_curve()
    shapes, takes_products = Shapes(manifest, curve), isinstance(curve, PrimeCurve)
    jobs = [_Job("r", *each) for each in zip(codes or [0] * len(requests), requests, strict=True)]
    simulator = choose_simulator(manifest, simulator)
    progress(f"Compiling for {simulator}", None)

    def cycles(job: _Job) -> int:
        return shapes.cycles(job.code, len(job.request))

    total = max(sum(map(cycles, jobs)) // manifest.cores, *map(cycles, jobs))

    def watch(cycle: int) -> None:
        progress("Simulating", min(cycle / total, 1))

    with (
        start_host(folder, _program(manifest, curve), driver_files(manifest)) as host,
        start_link(folder, manifest, simulator, watch, dice) as link,
    ):
        caller = _Caller(manifest, curve, host, link, dice)
        replies = caller.call(jobs)
        valid = [(job, reply) for job, (status, reply) in zip(jobs, replies, strict=True) if not status]
        pairings = [(job.request, reply) for job, reply in valid if not job.code]
        if len(jobs) > 1 and pairings:
            checks = _check_cases(pairings, takes_products)
            verdicts = caller.call([_Job("c", 0, request) for request, _ in checks])
            if verdicts != [(0, (int(holds),)) for _, holds in checks]:
                raise Fault("the driver's check disagrees with the core's replies")
        if len(jobs) > 1 and (others := [each for each in valid if each[0].code]):
            job, reply = min(others, key=lambda each: cycles(each[0]))
            if caller.call([job._replace(function="g")]) != [(0, reply)]:
                raise Fault("the driver's function for any code disagrees with the operation's own")
    return replies


def _program(manifest: CoreManifest, curve: Curve) -> str:
    replies = [curve.reply_beats, *(entry.reply_beats for entry in (manifest.operations or {}).values())]
    return render(
        "dma_host.c" if manifest.bus == "dma" else "host.c",
        top=manifest.top,
        takes_products=isinstance(curve, PrimeCurve),
        check=check_function(manifest),
        has_operations=bool(manifest.operations),
        functions=c_operations(manifest),
        longest_reply=max(replies),
        highest_status=manifest.highest_status.value,
    )


def _check_cases(
    valid: Sequence[tuple[Sequence[int], tuple[int, ...]]], takes_products: bool
) -> list[tuple[Sequence[int], bool]]:
    """From valid requests and their replies, a check that holds and one that does not, if there are such."""
    if takes_products:
        cases = [(request, reply[0] == 1 and not any(reply[1:])) for request, reply in valid]
    else:
        cases = [((*valid[0][0], *request), reply == valid[0][1]) for request, reply in valid]
    shortest = {holds: request for request, holds in sorted(cases, key=lambda case: -len(case[0]))}
    return [(request, holds) for holds, request in shortest.items()]
