"""What an output folder holds: the HDL, and the files that let it stand alone."""

import random
import re
from collections.abc import Mapping

from amaranth.lib import wiring

from pairsmith.cores.settings import split_budget
from pairsmith.curves import PrimeCurve
from pairsmith.devices import find_part
from pairsmith.export import verilog, vhdl
from pairsmith.export.bench_cases import KnownAnswers, bench_cases, bench_patience
from pairsmith.export.c_interface import c_operations
from pairsmith.export.clocks import slowdown, two_clocks
from pairsmith.export.dma_bench import dma_values
from pairsmith.export.dma_driver import dma_files
from pairsmith.export.headers import header
from pairsmith.export.interfaces import port_attributes
from pairsmith.export.library import Library
from pairsmith.export.manifest import CoreManifest, Manifest, MultiplierManifest, driver_files
from pairsmith.export.operands import PolynomialOperands, PrimeOperands, operands_of
from pairsmith.export.operation_sheet import operation_sheet
from pairsmith.export.pins import pins
from pairsmith.export.systems import system_files
from pairsmith.export.templates import render
from pairsmith.gateware.buffer import BUFFER_DEPTH
from pairsmith.gateware.bus.registers import Register
from pairsmith.status import Status
from pairsmith.text import microseconds

_BENCH_PRODUCTS = 8


def sources(top: wiring.Component, name: str, language: str) -> dict[str, str]:
    """The HDL files in compile order. The top module is `name`."""
    return vhdl.emit(top, name) if language == "vhdl" else verilog.emit(top, name)


def extras(manifest: Manifest, answers: KnownAnswers, registers: Mapping[str, Register]) -> dict[str, str]:
    """The bench, FuseSoC file, file list, clock constraint and datasheet, and any driver or wrapper."""
    top, suffix = manifest.top, "vhd" if manifest.language == "vhdl" else "v"
    bench = f"bench/{top}_bench.{suffix}"
    values: dict[str, object] = {"manifest": manifest, "top": top, "pins": pins(manifest), "bench": bench}
    clocks = two_clocks(manifest)
    values |= {"clocks": clocks, "slowdown": slowdown(manifest)}
    files = {}
    if isinstance(manifest, MultiplierManifest):
        kind, field, operands = "multiplier", manifest.load_field(), operands_of(manifest)
        values |= {"subject": _plain(field.name), "products": _known_products(operands)}
        values["patience"] = 2 * _BENCH_PRODUCTS * (manifest.latency + manifest.interval) + 10
        if isinstance(operands, PrimeOperands):
            wide = manifest.operand_bits + field.element_bits + 1
            values |= {"p": operands.p, "weights": list(operands.weights()), "wide": wide}
    else:
        kind, curve = manifest.bus, manifest.load_curve()
        values |= {"subject": _plain(curve.name), "curve": curve, "is_prime": isinstance(curve, PrimeCurve)}
        values["buffer_depth"] = BUFFER_DEPTH
        cases = bench_cases(manifest, curve, answers)
        values |= {"cases": cases, "patience": bench_patience(manifest, curve, cases)}
        if manifest.operations and isinstance(curve, PrimeCurve):
            values["sheet"] = operation_sheet(manifest, curve)
        if kind != "stream":
            values["statuses"] = [status for status in Status if status <= manifest.highest_status]
            values |= {"registers": registers, "check": check_function(manifest)}
            library = Library(manifest, curve)
            values |= {"functions": c_operations(manifest), "library": library, "batches": kind == "dma"}
            files = library.files(check_function(manifest))
        if kind == "axi-lite":
            files |= {name: render(f"driver.{name[-1]}", **values) for name in driver_files(manifest)}
            files |= system_files(top, values)
        if kind == "dma":
            values |= dma_values(manifest, values)
            files |= dma_files(manifest, values)
    if clocks:
        files[clocks.constraints] = render("crossing.xdc", clocks=clocks)
    if manifest.language == "vhdl":
        attributes = port_attributes([pin.name for pin in pins(manifest)])
        files[f"vivado/{top}_wrapper.vhd"] = render("wrapper.vhd", attributes=attributes, **values)
    part = None if manifest.device is None else find_part(manifest.device)
    values |= {"kind": kind, "part": part, "microseconds": microseconds}
    values["chosen"], values["budget"] = split_budget(manifest.settings)
    return files | {
        bench: render(f"bench/{kind}.{suffix}", **values),
        f"{top}.core": render("fusesoc.core", header=header(manifest.command, "#"), **values),
        f"{top}.f": "".join(f"{name}\n" for name in manifest.files),
        f"{top}.xdc": render("clock.xdc", **values),
        "datasheet.md": render("datasheet.md", **values),
    }


def check_function(manifest: CoreManifest) -> str:
    """The driver's test of a pairing equation. Only on a core that checks its points is it NAME_check.

    A program that relies on those checks then fails to link against a driver whose core has none.
    """
    if manifest.curve["family"] == "supersingular":
        return f"{manifest.top}_check_equal"
    return f"{manifest.top}_check" if manifest.checks == "full" else f"{manifest.top}_check_trusted"


def _plain(name: str) -> str:
    """A name without whatever C, YAML or Markdown would take for syntax."""
    return re.sub(r"[^A-Za-z0-9 .+-]", "_", name)


def _known_products(operands: PolynomialOperands | PrimeOperands) -> list[tuple[int, int, int]]:
    """Operands with their product: its bits, or in a prime field the residue that its digits must sum to."""
    dice = random.Random(0)
    pairs = [(operands.random(dice), operands.random(dice)) for _ in range(_BENCH_PRODUCTS)]
    return [(a, b, operands.product(a, b)) for a, b in pairs]
