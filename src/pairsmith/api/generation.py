"""From a curve or a field to an output folder."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast, get_args

from pairsmith import curves
from pairsmith.api.answers import built_in_answers, pairing_answers, program_answers
from pairsmith.api.commands import build_command, multiplier_command, source_of
from pairsmith.api.operation_choice import Choice, choose_operations
from pairsmith.cores import catalog, registry
from pairsmith.cores.axi_lite import behind_axi_lite
from pairsmith.cores.core import Core, Estimate, Options
from pairsmith.cores.dma import behind_dma
from pairsmith.cores.own_clock import on_its_own_clock
from pairsmith.cores.ports import BusChoice
from pairsmith.cores.target import Target
from pairsmith.errors import notify, one_of
from pairsmith.export import contents
from pairsmith.export.folder import check_destination, write_folder
from pairsmith.export.headers import GENERATOR
from pairsmith.export.known_answers import answers_name, answers_text
from pairsmith.export.listing import listing_name, listing_text
from pairsmith.export.manifest import CoreManifest, Expectation, Language, MultiplierManifest
from pairsmith.export.names import module_name
from pairsmith.export.operation_entries import KeysEntry, OperationEntry
from pairsmith.export.schedule_file import schedule_name, schedule_text
from pairsmith.flow.progress import Progress, silent
from pairsmith.gateware.bus.registers import Register, core_fingerprint, operations_fingerprint, register_map
from pairsmith.packets import PAIRING


def build(
    curve: str | Path | curves.Curve,
    folder: str | Path,
    *,
    arch: str | None = None,
    settings: Mapping[str, str | int] | None = None,
    pairing: str | None = None,
    checks: str | None = None,
    exact: bool = False,
    as_published: bool = False,
    hdl: str = "verilog",
    bus: str = "stream",
    dma_bits: int | None = None,
    bus_mhz: float | None = None,
    cores: int | str = 1,
    name: str | None = None,
    device: str | None = None,
    mhz: float | None = None,
    wipe: bool = True,
    ops: str | Sequence[str] = (),
    programs: str | Path | Sequence[str | Path] = (),
    kzg_setup: str | Path | None = None,
    groth16_key: str | Path | None = None,
    progress: Progress = silent,
) -> CoreManifest:
    """Write a pairing core for a preset, a TOML file or a loaded curve, and return its manifest.

    The keywords are the options of `pairsmith build`; None takes the curve's default. Raises `InputError`,
    and leaves the folder as it was, if any of them is refused. An edited file is kept beside the new one,
    with a `Notice`. Each of `programs` is run as Python, with the caller's rights.
    """
    curve = curves.load_curve(curve)
    choices = (curve, arch, pairing, checks, exact, settings, as_published, device, mhz, wipe)
    options = catalog.core_options(*choices, cores=cores)
    language = _language(hdl)
    ports = BusChoice.chosen(bus, dma_bits, bus_mhz)
    top = module_name(name, "pairing", curve.name)
    check_destination(Path(folder))

    choice = choose_operations(curve, ops, programs, kzg_setup, groth16_key)
    if choice.operations:
        options = catalog.core_options(*choices, operations=choice.operations, cores=cores)
        progress("Evaluating the operations", None)
    own = program_answers(curve, choice)  # before the long work, as it finds a program's mistakes

    progress("Designing the core", None)
    core = catalog.design_core(curve, options, tell=notify)
    registers = _registers(core, curve, options, choice)
    core = _behind(ports, core, options, registers)
    expected = _expected(options, core.estimate)
    progress(f"Writing {language}", None)
    sources = contents.sources(core.top, top, language)

    source, description = source_of(curve, f"{top}.toml")
    manifest = CoreManifest(
        format=1,
        generator=GENERATOR,
        command=build_command(
            source, options, choice.arguments(top), hdl=language, **asdict(ports), name=name
        ),
        top=top,
        files=list(sources),
        language=language,
        arch=options.arch,
        settings=dict(core.settings),
        latency=core.latency,
        interval=core.interval,
        **expected,
        wipe_cycles=core.wipe_cycles,
        data_bits=core.data_bits,
        pairing=cast(Any, options.pairing),
        checks=cast(Any, options.checks),
        exact=exact,
        as_published=as_published,
        **asdict(ports),
        cores=core.engines,
        gt_power=None if core.gt_power is None else str(core.gt_power),
        busy={unit: round(share, 4) for unit, share in core.busy.items()},
        security=curve.security,
        curve=dict(curve.keys()),
        operations={name: OperationEntry.of(each) for name, each in core.operations.items()} or None,
        verifier_keys=KeysEntry.of(choice.keys) if any(choice.keys) else None,
    )

    progress("Computing known answers", None)
    answers = {
        PAIRING: pairing_answers(curve, options, core.gt_power),
        **built_in_answers(curve, choice),
        **own,
    }
    files = sources | description | choice.copies(top) | contents.core_files(manifest, answers, registers)
    if own:
        files[answers_name(top)] = answers_text(own)
    progress("Recording the schedule", None)
    files[schedule_name(top)] = schedule_text(core.activity(), core.latency, core.operations)
    progress("Listing the program", None)
    files[listing_name(top)] = listing_text(core)
    return write_folder(Path(folder), manifest, files)


def multiplier(
    field: str | Path | curves.Curve | curves.Field,
    folder: str | Path,
    *,
    arch: str | None = None,
    settings: Mapping[str, str | int] | None = None,
    hdl: str = "verilog",
    name: str | None = None,
    device: str | None = None,
    mhz: float | None = None,
    progress: Progress = silent,
) -> MultiplierManifest:
    """Write a multiplier for a field, or for a curve's base field, and return its manifest."""
    field = curves.load_field(field)
    architecture = registry.multiplier_architecture(field, arch)
    target = catalog.multiplier_target(architecture, settings, device, mhz)
    language = _language(hdl)
    top = module_name(name, "multiplier", field.name)
    check_destination(Path(folder))

    progress("Designing the multiplier", None)
    design = catalog.design_multiplier(field, architecture, target)
    progress(f"Writing {language}", None)
    sources = contents.sources(design.top, top, language)

    source, description = source_of(field, f"{top}.toml")
    manifest = MultiplierManifest(
        format=1,
        generator=GENERATOR,
        command=multiplier_command(source, architecture.name, target, hdl=language, name=name),
        top=top,
        files=list(sources),
        language=language,
        arch=architecture.name,
        settings=dict(design.settings),
        latency=design.latency,
        interval=design.interval,
        **_expected(target, design.estimate),
        operand_bits=design.operand_bits,
        field=dict(field.keys()),
        **cast(Any, design.layout),
    )
    return write_folder(Path(folder), manifest, sources | description | contents.multiplier_files(manifest))


def _registers(core: Core, curve: curves.Curve, options: Options, choice: Choice) -> dict[str, Register]:
    fingerprint = core_fingerprint(curve, options.pairing, options.checks, options.exact)
    if core.operations:
        assert isinstance(curve, curves.PrimeCurve)
        codes = {name: each.code for name, each in core.operations.items()}
        wipes = core.wipe_cycles is not None
        fingerprint = operations_fingerprint(fingerprint, curve, codes, choice.keys, choice.programs, wipes)
    return register_map(core.data_bits, fingerprint, bool(core.operations))


def _behind(ports: BusChoice, core: Core, target: Target, registers: Mapping[str, Register]) -> Core:
    mhz = target.mhz or core.estimate.mhz
    if ports.bus_mhz:
        core = on_its_own_clock(core, mhz, ports.bus_mhz)
    if ports.dma_bits:
        fingerprint, bus_period = cast(int, registers["CONFIG"].value), mhz / (ports.bus_mhz or mhz)
        return behind_dma(core, ports.dma_bits, fingerprint, bus_period)
    return behind_axi_lite(core, registers) if ports.bus == "axi-lite" else core


def _expected(target: Target, estimate: Estimate) -> dict[str, Any]:
    """The manifest's keys for the FPGA and the clock."""
    area = estimate.area_in(target.family.lut_inputs)
    target.check_fit(area)
    figures = Expectation(**asdict(area), family=target.family.name, period_ps=round(estimate.period))
    return {"device": target.device, "mhz": float(target.mhz or estimate.mhz), "estimate": figures}


def _language(hdl: str) -> Language:
    return cast(Language, one_of("--hdl", hdl, get_args(Language)))
