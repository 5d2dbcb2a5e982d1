"""Measure an output folder."""

from pathlib import Path

from pairsmith.errors import InputError, one_of
from pairsmith.export.folder import notice_edits
from pairsmith.export.manifest import CoreManifest, read_manifest
from pairsmith.flow import routing, synthesis, timing
from pairsmith.flow.netlist import Synthesis
from pairsmith.flow.progress import Progress, silent
from pairsmith.flow.tools import find_tool


class Report(Synthesis):
    """Area and depth from Yosys, the cycles of the manifest, and the clock as estimated or as routed."""

    top: str
    family: str
    tool: str
    latency: int
    interval: int
    operations: dict[str, int]
    """On a core with operations, the latency of each one's shortest request."""
    aim_mhz: float | None
    """The manifest's `mhz`, which the folder's constraints ask for."""
    period_ps: int | None
    """Estimated for an Artix-7 of grade -1, so only with the family xc7. So are the next four."""
    mhz: float | None
    latency_us: float | None
    interval_us: float | None
    bus_mhz: float | None
    """The same estimate for the bus, if the core has a clock of its own. `mhz` is then the core's."""
    slowest: list[timing.SlowPath]
    routed: routing.Routing | None


def report(
    folder: str | Path, *, family: str | None = None, route: str | None = None, progress: Progress = silent
) -> Report:
    """Synthesise a Verilog folder for xc4v, xc6v, xc7, xcup or ecp5: by default, the one it was built for.

    `route` names an ECP5 part to place and route it on. Raises `InputError` if it does not fit.
    """
    manifest = read_manifest(folder)
    part = None if route is None else routing.parse_part(route)
    built_for = manifest.estimate.family if manifest.estimate else "xc7"
    family = one_of("--family", family or ("ecp5" if part else built_for), synthesis.FAMILIES)
    if part:
        if family != "ecp5":
            raise InputError(f"--route is for ECP5 parts, and does not go with --family {family}")
        find_tool("nextpnr-ecp5")
    notice_edits(Path(folder), manifest)
    progress(f"Synthesising for {family}", None)
    figures, clock = synthesis.synthesise(Path(folder), manifest, family)
    routed = None
    if part:
        routing.check_fit(manifest.top, figures, part)
        progress(f"Placing and routing on {routing.graded(part)}", None)
        routed = routing.route(Path(folder), manifest, part)
    operations = manifest.operations if isinstance(manifest, CoreManifest) else None
    return Report(
        **dict(figures),
        top=manifest.top,
        family=family,
        tool=synthesis.yosys_version(),
        latency=manifest.latency,
        interval=manifest.interval,
        operations={name: each.latency for name, each in (operations or {}).items()},
        aim_mhz=manifest.mhz,
        period_ps=clock.period_ps if clock else None,
        mhz=round(1e6 / clock.period_ps, 1) if clock else None,
        bus_mhz=round(1e6 / clock.bus_period_ps, 1) if clock and clock.bus_period_ps else None,
        latency_us=round(manifest.latency * clock.period_ps / 1e6, 3) if clock else None,
        interval_us=round(manifest.interval * clock.period_ps / 1e6, 3) if clock else None,
        slowest=clock.slowest if clock else [],
        routed=routed,
    )
