"""Run an AXI-Lite folder's C driver against its simulated core.

The driver is compiled into a host program, which prints each bus access that it wants. The core is
compiled with a bus master, which makes each access that it reads. This module carries the lines between the
two, so one driver runs against any simulator and either language.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from pairsmith.curves import PrimeCurve
from pairsmith.errors import Fault
from pairsmith.export.c_interface import c_operations
from pairsmith.export.contents import check_function
from pairsmith.export.manifest import CoreManifest, driver_files
from pairsmith.flow.driver.bus import Bus, compile_master, moving_cycles
from pairsmith.flow.driver.host import start_host
from pairsmith.flow.progress import Progress, silent
from pairsmith.flow.shapes import Shapes
from pairsmith.flow.simulators import choose_simulator
from pairsmith.flow.templates import render

Reply = tuple[int, tuple[int, ...]]


def run_requests(
    folder: Path,
    manifest: CoreManifest,
    requests: Sequence[Sequence[int]],
    simulator: str | None = None,
    progress: Progress = silent,
    codes: Sequence[int] = (),
) -> list[Reply]:
    """The status and elements of each reply. `codes` has each request's operation, unless all are pairings.

    Requests wait by interrupt and by polling in turn. If there are several, the driver's check is tried too,
    and so is its function for any code.
    """
    curve = manifest.load_curve()
    shapes = Shapes(manifest, curve)
    coded = list(zip(codes or [0] * len(requests), requests, strict=True))
    simulator = choose_simulator(manifest, simulator)
    progress(f"Compiling for {simulator}", None)
    cycles = sum(shapes.cycles(code, len(request)) for code, request in coded)

    def watch(cycle: int) -> None:
        progress("Simulating", min(cycle / cycles, 1))

    with (
        start_host(
            folder, _program(manifest, isinstance(curve, PrimeCurve)), driver_files(manifest)
        ) as driver,
        compile_master(folder, manifest, simulator).start() as master,
    ):
        bus = Bus(master, watch)

        def call(function: str, code: int, request: Sequence[int], by_interrupt: bool = True) -> Reply:
            moved = len(request) + 2 * shapes.reply_beats(code)
            bus.allow(
                shapes.patience(code, len(request)) + 2 * manifest.latency + moving_cycles(manifest, moved)
            )
            elements = (f"{element:0{manifest.data_bits // 4}x}" for element in request)
            line = bus.serve(
                driver, f"{function} {code} {by_interrupt:d} {len(request)} {' '.join(elements)}"
            )
            if not (result := re.fullmatch(r"reply (\d)((?: [0-9a-f]+)+)", line)):
                raise Fault(f"the driver reports: {line[:200]}")
            return int(result[1]), tuple(int(element, 16) for element in result[2].split())

        replies = [call("r", code, request, index % 2 == 0) for index, (code, request) in enumerate(coded)]
        valid = [(*each, reply) for each, (status, reply) in zip(coded, replies, strict=True) if not status]
        pairings = [(request, reply) for code, request, reply in valid if not code]
        if len(requests) > 1 and pairings:
            for request, holds in _check_cases(pairings, isinstance(curve, PrimeCurve)):
                if call("c", 0, request) != (0, (int(holds),)):
                    raise Fault("the driver's check disagrees with the core's replies")
        if len(requests) > 1 and (others := [each for each in valid if each[0]]):
            code, request, reply = min(others, key=lambda each: shapes.cycles(each[0], len(each[1])))
            if call("g", code, request) != (0, reply):
                raise Fault("the driver's function for any code disagrees with the operation's own")
    return replies


def _program(manifest: CoreManifest, takes_products: bool) -> str:
    values: dict[str, object] = {"takes_products": takes_products, "check": check_function(manifest)}
    values |= {"has_operations": bool(manifest.operations), "functions": c_operations(manifest)}
    if manifest.operations:
        values["longest_reply"] = max(entry.reply_beats for entry in manifest.operations.values())
    return render("host.c", top=manifest.top, **values)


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
