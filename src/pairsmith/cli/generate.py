"""`pairsmith build` and `pairsmith multiplier`."""

import contextlib
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

import pairsmith
from pairsmith.cli.arguments import (
    AsPublished,
    Checks,
    CurveArgument,
    Device,
    JsonOption,
    Mhz,
    Output,
    Pairing,
    split_settings,
)
from pairsmith.cli.output import cycles, note, print_facts, print_json, print_table, progress_bar, times
from pairsmith.cores.settings import split_budget
from pairsmith.errors import InputError
from pairsmith.export.manifest import CoreManifest, Manifest

Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A parameter of the architecture; repeatable."),
]
Hdl = Annotated[str, typer.Option(metavar="LANGUAGE", help="verilog or vhdl.")]
Name = Annotated[
    str | None, typer.Option(metavar="IDENTIFIER", help="The top module, and the others' prefix.")
]


def build(
    curve: CurveArgument,
    output: Output,
    arch: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="See `pairsmith list`. Default: karatsuba; medium, or by --device."
        ),
    ] = None,
    settings: Settings = None,
    pairing: Pairing = None,
    checks: Checks = None,
    exact: Annotated[bool, typer.Option("--exact", help="The exact final exponent, not a multiple.")] = False,
    as_published: AsPublished = False,
    hdl: Hdl = "verilog",
    bus: Annotated[str, typer.Option(metavar="NAME", help="stream, axi-lite or dma.")] = "stream",
    dma_bits: Annotated[
        int | None,
        typer.Option(metavar="BITS", help="For dma: 32, 64, 128, 256 or 512. Default: 64."),
    ] = None,
    bus_mhz: Annotated[
        float | None, typer.Option(metavar="MHZ", help="The clock of axi-lite or dma; the core gets its own.")
    ] = None,
    cores: Annotated[
        str, typer.Option(metavar="N", help="Engines behind the ports, or max to fill --device.")
    ] = "1",
    name: Name = None,
    device: Device = None,
    mhz: Mhz = None,
    no_wipe: Annotated[
        bool, typer.Option("--no-wipe", help="Leave requests in the registers: for public data.")
    ] = False,
    ops: Annotated[
        list[str] | None,
        typer.Option(metavar="LIST", help="Operations of `pairsmith list`, with commas between, or all."),
    ] = None,
    programs: Annotated[
        list[Path] | None,
        typer.Option("--program", metavar="FILE.py", help="Your own operations; repeatable. It is run."),
    ] = None,
    kzg_setup: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="For kzg-verify: [tau]G2, compressed, in hex. Default: Ethereum's."
        ),
    ] = None,
    groth16_key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For groth16-verify: snarkjs's verification key.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write a pairing core."""
    loaded = pairsmith.load_curve(curve)
    # What a program prints must not get into the JSON.
    with contextlib.redirect_stdout(sys.stderr), progress_bar() as progress:
        manifest = pairsmith.build(
            loaded,
            output,
            arch=arch,
            settings=_parse_settings(settings),
            pairing=pairing,
            checks=checks,
            exact=exact,
            as_published=as_published,
            hdl=hdl,
            bus=bus,
            dma_bits=dma_bits,
            bus_mhz=bus_mhz,
            cores=cores,
            name=name,
            device=device,
            mhz=mhz,
            wipe=not no_wipe,
            ops=ops or (),
            programs=programs or (),
            kzg_setup=kzg_setup,
            groth16_key=groth16_key,
            progress=progress,
        )
    if loaded.broken:
        note(f"warning: {loaded.name} is broken by quasi-polynomial discrete logarithms; use it for study")
    facts = {
        "pairing": f"{manifest.pairing} on {loaded.name}, checks {manifest.checks}"
        + (", as published" if manifest.as_published else ""),
        "engines": f"{manifest.cores} of that design" if manifest.cores > 1 else "",
        "bus": _bus_text(manifest),
        "busy": ", ".join(f"{unit} {share:.0%}" for unit, share in manifest.busy.items()),
        "wiping": f"{cycles(manifest.wipe_cycles)} after a reply or a reset" if manifest.wipe_cycles else "",
    }
    _print_folder(manifest, str(output), facts, as_json)
    if manifest.operations and not as_json:
        rows = [
            (name, each.code, each.beats, each.latency, each.interval)
            for name, each in manifest.operations.items()
        ]
        print_table(("Operation", "Code", "Shortest request's beats", "Latency", "Interval"), rows)


def multiplier(
    field: Annotated[str, typer.Argument(metavar="FIELD", help="A curve, a field preset or a TOML file.")],
    output: Output,
    arch: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="See `pairsmith list`. Default: karatsuba or montgomery."),
    ] = None,
    settings: Settings = None,
    hdl: Hdl = "verilog",
    name: Name = None,
    device: Device = None,
    mhz: Mhz = None,
    as_json: JsonOption = False,
) -> None:
    """Write a field multiplier alone."""
    with progress_bar() as progress:
        manifest = pairsmith.multiplier(
            field,
            output,
            arch=arch,
            settings=_parse_settings(settings),
            hdl=hdl,
            name=name,
            device=device,
            mhz=mhz,
            progress=progress,
        )
    _print_folder(manifest, str(output), {"operands": f"{manifest.operand_bits} bits"}, as_json)


def _bus_text(manifest: CoreManifest) -> str:
    width = f", {manifest.dma_bits} bits wide" if manifest.dma_bits else ""
    clock = f", on its own clock of {manifest.bus_mhz:g} MHz" if manifest.bus_mhz else ""
    return "" if manifest.bus == "stream" else f"{manifest.bus}{width}{clock}; the times below leave it out"


def _parse_settings(pairs: list[str] | None) -> dict[str, str]:
    settings = split_settings(pairs)
    for key, values in settings.items():
        if len(values) > 1:
            raise InputError(f"--set {key[:60]} is given two different values")
    return {key: value for key, (value,) in settings.items()}


def _print_folder(manifest: Manifest, folder: str, facts: Mapping[str, str], as_json: bool) -> None:
    if as_json:
        print_json(manifest.model_dump(mode="json", exclude={"written", "seal"}, exclude_none=True))
        return
    chosen, budget = (
        " ".join(f"{key}={value}" for key, value in part.items()) for part in split_budget(manifest.settings)
    )
    design = {
        "design": f"{manifest.arch} {chosen}".strip(),
        "budget": budget,
    }
    timing = {"latency": cycles(manifest.latency), "interval": cycles(manifest.interval)}
    print_facts(f"Wrote {manifest.top} to {folder}", {**design, **facts, **timing}.items())
    assert manifest.estimate and manifest.mhz
    estimate = manifest.estimate
    expected = {
        "area": estimate.area_text,
        "clock": f"{estimate.mhz} MHz, for an aim of {manifest.mhz:g}",
        "time": times(manifest.latency / manifest.mhz, manifest.interval / manifest.mhz) + ", at the aim",
    }
    print_facts(
        f"Estimated for {manifest.device or 'the 7-series'}; `pairsmith report` synthesises it",
        expected.items(),
    )
