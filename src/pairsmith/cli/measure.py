"""`pairsmith report` and `pairsmith explore`."""

from typing import Annotated

import typer

import pairsmith
from pairsmith.cli.arguments import AsPublished, Checks, Folder, JsonOption, Output, Pairing, split_settings
from pairsmith.cli.output import cycles, note, print_facts, print_json, print_table, progress_bar, times
from pairsmith.extras import install_hint
from pairsmith.text import microseconds

Family = Annotated[str | None, typer.Option(metavar="NAME", help="xc4v, xc6v, xc7, xcup or ecp5.")]


def report(
    folder: Folder,
    family: Family = None,
    route: Annotated[
        str | None, typer.Option(metavar="PART", help="Place and route too, on an ECP5 such as LFE5U-85F.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Synthesise: area by unit, the clock, and the slowest paths."""
    with progress_bar() as progress:
        found = pairsmith.report(folder, family=family, route=route, progress=progress)
    if as_json:
        print_json(found.model_dump(mode="json"))
        return
    facts = {
        "depth": f"{found.depth:g} LUT levels, from {found.path_start} to {found.path_end}",
        "latency": cycles(found.latency),
        "interval": cycles(found.interval),
    }
    if found.latency_us and found.interval_us:
        facts["clock"] = f"{found.mhz:g} MHz, estimated for an Artix-7 of grade -1"
        facts["time"] = times(found.latency_us, found.interval_us) + ", estimated"
    if routed := found.routed:
        facts["clock"] = f"{routed.mhz:g} MHz on {routed.part}, by {routed.tool}"
        facts["time"] = times(routed.latency_us, routed.interval_us)
    if bus_mhz := routed.bus_mhz if routed else found.bus_mhz:
        facts["bus clock"] = f"{bus_mhz:g} MHz" + ("" if routed else ", estimated")
    reached = routed.mhz if routed else found.mhz
    if reached and found.aim_mhz:
        facts["aim"] = (
            f"{found.aim_mhz:g} MHz, which this {'meets' if reached >= found.aim_mhz else 'misses'}"
        )
    print_facts(f"Synthesised {found.top} for {found.family} with {found.tool}", facts.items())
    rows = [(name, each.luts, each.ffs, each.dsps, each.bram_kbits) for name, each in found.units.items()]
    rows.append(("total", found.luts, found.ffs, found.dsps, found.bram_kbits))
    print_table(("Unit", "LUTs", "Flip-flops", "DSPs", "Block RAM, kbit"), rows)
    if found.operations and reached:
        spans = [(name, count, microseconds(count / reached)) for name, count in found.operations.items()]
        print_table(("Operation", "Latency", f"Time at {reached:g} MHz"), spans)
    if found.slowest:
        paths = [(path.ps, path.start, path.end, path.through) for path in found.slowest]
        print_table(("Slowest paths, ps", "From", "To", "Through"), paths)


def explore(
    curves: Annotated[list[str], typer.Argument(metavar="CURVE...", help="Presets or TOML files.")],
    output: Output,
    arch: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this architecture; repeatable.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUES", help="Sweep these values, as in stages=4,5; repeatable."),
    ] = None,
    pairing: Pairing = None,
    checks: Checks = None,
    as_published: AsPublished = False,
    multipliers: Annotated[
        bool, typer.Option("--multipliers", help="Sweep a field's multipliers, not whole cores.")
    ] = False,
    max_luts: Annotated[int | None, typer.Option(metavar="N", help="Keep within N LUTs.")] = None,
    max_dsps: Annotated[int | None, typer.Option(metavar="N", help="Keep within N DSPs.")] = None,
    max_bram: Annotated[
        int | None, typer.Option(metavar="N", help="Keep within N kbit of block RAM.")
    ] = None,
    estimate: Annotated[bool, typer.Option("--estimate", help="Use the cost model alone.")] = False,
    synthesise: Annotated[int, typer.Option(metavar="N", help="Points of each curve to synthesise.")] = 4,
    family: Family = None,
    plot: Annotated[str, typer.Option(metavar="FORMAT", help="png, svg or pdf.")] = "png",
    jobs: Annotated[int | None, typer.Option("--jobs", "-j", metavar="N", help="Local processes.")] = None,
    cluster: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to use.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Sweep design points; write their table and plots."""
    with progress_bar() as progress:
        found = pairsmith.explore(
            curves,
            output,
            archs=arch or (),
            settings=split_settings(settings),
            pairing=pairing,
            checks=checks,
            as_published=as_published,
            multipliers=multipliers,
            max_luts=max_luts,
            max_dsps=max_dsps,
            max_bram=max_bram,
            synthesise=0 if estimate else synthesise,
            family=family,
            plot=plot,
            jobs=jobs,
            cluster=cluster,
            progress=progress,
        )
    if failed := [point for point in found.points if point.error]:
        note(f"warning: {len(failed)} of {len(found.points)} points failed; the first: {failed[0].error}")
    if found.plot is None:
        note(f"warning: the plot needs Matplotlib; {install_hint('plots')}")
    if as_json:
        print_json(found.model_dump(mode="json"))
    else:
        _print_sweep(found)
    if found.best is None:
        note("no design point fits")
        raise typer.Exit(1)


def _print_sweep(found: "pairsmith.Exploration") -> None:
    written = " and ".join(str(path) for path in (found.table, found.plot, found.fields_plot) if path)
    typer.echo(f"Wrote {len(found.points)} points to {written}")
    shown = [point for point in found.points if point.pareto or point.area == "measured" or point.error]
    prefix = {name: f"{name}: " if len(found.best_by_curve) > 1 else "" for name in found.best_by_curve}
    print_table(
        ("Design", "Interval, µs", "MHz", "Interval", "Latency", "LUTs", "DSPs", "RAM, kbit", "Area"),
        [
            (
                f"{prefix[p.curve]}{p.arch} {p.settings}",
                p.interval_us and float(f"{p.interval_us:.4g}"),
                p.period_ps and round(1e6 / p.period_ps),
                p.interval,
                p.latency,
                p.luts,
                p.dsps,
                p.bram_kbits,
                p.area,
            )
            for p in shown
        ],
    )
    typer.echo(f"Area is for {found.family}. Clocks and times are estimates, for an Artix-7 of grade -1.")
    for name, best in found.best_by_curve.items():
        if best:
            area = (
                f"{best.luts:,} LUTs and {best.dsps} DSPs ({best.area})" if best.area else "not synthesised"
            )
            time = f"{best.interval_us:.4g} µs and {cycles(best.interval)}"
            typer.echo(f"{prefix[name]}The fastest that fits: {time}, {area}\n  {best.command}")
        elif found.best:
            typer.echo(f"{prefix[name]}No point fits.")
