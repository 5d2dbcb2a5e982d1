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
from pairsmith.export.listing import listing_name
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
_SUFFIXES = {"verilog": "v", "vhdl": "vhd"}
_Values = dict[str, object]
"""What the templates are filled in from."""


def sources(top: wiring.Component, name: str, language: str) -> dict[str, str]:
    """The HDL files in compile order. The top module is `name`."""
    return vhdl.emit(top, name) if language == "vhdl" else verilog.emit(top, name)


def core_files(
    manifest: CoreManifest, answers: KnownAnswers, registers: Mapping[str, Register]
) -> dict[str, str]:
    """All that follows from a core's manifest: the files of any design, and the software for its bus."""
    curve = manifest.load_curve()
    cases = bench_cases(manifest, curve, answers)
    values = _design_values(manifest, manifest.bus, curve.name) | {
        "curve": curve,
        "is_prime": isinstance(curve, PrimeCurve),
        "buffer_depth": BUFFER_DEPTH,
        "listing": listing_name(manifest.top),
        "cases": cases,
        "patience": bench_patience(manifest, curve, cases),
    }
    if manifest.operations and isinstance(curve, PrimeCurve):
        values["sheet"] = operation_sheet(manifest, curve)
    if manifest.bus == "stream":
        return _design_files(manifest, values)

    library = Library(manifest, curve)
    values |= _driver_values(manifest, registers, library)
    if manifest.bus == "dma":
        values |= dma_values(manifest, values)
    driver = dma_files(manifest, values) if manifest.bus == "dma" else _axi_lite_files(manifest, values)
    return library.files(check_function(manifest)) | driver | _design_files(manifest, values)


def multiplier_files(manifest: MultiplierManifest) -> dict[str, str]:
    """All that follows from a multiplier's manifest."""
    field, operands = manifest.load_field(), operands_of(manifest)
    values = _design_values(manifest, "multiplier", field.name) | {
        "products": _known_products(operands),
        "patience": 2 * _BENCH_PRODUCTS * (manifest.latency + manifest.interval) + 10,
    }
    if isinstance(operands, PrimeOperands):
        wide = manifest.operand_bits + field.element_bits + 1
        values |= {"p": operands.p, "weights": list(operands.weights()), "wide": wide}
    return _design_files(manifest, values)


def check_function(manifest: CoreManifest) -> str:
    """The driver's test of a pairing equation. Only on a core that checks its points is it NAME_check.

    A program that relies on those checks then fails to link against a driver whose core has none.
    """
    if manifest.curve["family"] == "supersingular":
        return f"{manifest.top}_check_equal"
    return f"{manifest.top}_check" if manifest.checks == "full" else f"{manifest.top}_check_trusted"


def _design_values(manifest: Manifest, kind: str, subject: str) -> _Values:
    """`kind` is a core's bus, or "multiplier", and `subject` the name of the curve or the field."""
    chosen, budget = split_budget(manifest.settings)
    return {
        "manifest": manifest,
        "top": manifest.top,
        "kind": kind,
        "subject": _plain(subject),
        "pins": pins(manifest),
        "bench": _bench_name(manifest),
        "clocks": two_clocks(manifest),
        "slowdown": slowdown(manifest),
        "part": None if manifest.device is None else find_part(manifest.device),
        "chosen": chosen,
        "budget": budget,
        "microseconds": microseconds,
    }


def _design_files(manifest: Manifest, values: _Values) -> dict[str, str]:
    """The bench, FuseSoC file, file list, constraints and datasheet, and for VHDL a wrapper."""
    top, files = manifest.top, {}
    if clocks := two_clocks(manifest):
        files[clocks.constraints] = render("crossing.xdc", clocks=clocks)
    if manifest.language == "vhdl":
        attributes = port_attributes([pin.name for pin in pins(manifest)])
        files[f"vivado/{top}_wrapper.vhd"] = render("wrapper.vhd", attributes=attributes, **values)
    return files | {
        _bench_name(manifest): render(f"bench/{values['kind']}.{_SUFFIXES[manifest.language]}", **values),
        f"{top}.core": render("fusesoc.core", header=header(manifest.command, "#"), **values),
        f"{top}.f": "".join(f"{name}\n" for name in manifest.files),
        f"{top}.xdc": render("clock.xdc", **values),
        "datasheet.md": render("datasheet.md", **values),
    }


def _bench_name(manifest: Manifest) -> str:
    return f"bench/{manifest.top}_bench.{_SUFFIXES[manifest.language]}"


def _driver_values(manifest: CoreManifest, registers: Mapping[str, Register], library: Library) -> _Values:
    return {
        "statuses": [status for status in Status if status <= manifest.highest_status],
        "registers": registers,
        "check": check_function(manifest),
        "functions": c_operations(manifest),
        "library": library,
        "batches": manifest.bus == "dma",
    }


def _axi_lite_files(manifest: CoreManifest, values: _Values) -> dict[str, str]:
    driver = {name: render(f"driver.{name[-1]}", **values) for name in driver_files(manifest)}
    return driver | system_files(manifest.top, values)


def _plain(name: str) -> str:
    """A name without whatever C, YAML or Markdown would take for syntax."""
    return re.sub(r"[^A-Za-z0-9 .+-]", "_", name)


def _known_products(operands: PolynomialOperands | PrimeOperands) -> list[tuple[int, int, int]]:
    """Operands with their product: its bits, or in a prime field the residue that its digits must sum to."""
    dice = random.Random(0)
    pairs = [(operands.random(dice), operands.random(dice)) for _ in range(_BENCH_PRODUCTS)]
    return [(a, b, operands.product(a, b)) for a, b in pairs]
