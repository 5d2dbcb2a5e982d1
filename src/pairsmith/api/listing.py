"""What there is to build."""

from collections.abc import Mapping
from dataclasses import asdict

from pydantic import BaseModel

from pairsmith import curves
from pairsmith.cores import registry
from pairsmith.cores.core import Architecture, MultiplierArchitecture
from pairsmith.devices import PARTS
from pairsmith.operations.catalog import BUILT_IN, objection


class CurveEntry(BaseModel):
    family: str
    security: str
    pairings: list[str]
    architectures: list[str]


class ArchitectureEntry(BaseModel):
    summary: str
    settings: dict[str, str]


class BuiltInEntry(BaseModel):
    code: int
    summary: str
    curves: list[str]
    """The presets that can have it."""


class DeviceEntry(BaseModel):
    family: str
    luts: int
    ffs: int
    dsps: int
    bram_kbits: int


class Catalogue(BaseModel):
    """The presets, the architectures, the operations and the FPGA parts, each by name."""

    curves: dict[str, CurveEntry]
    architectures: dict[str, ArchitectureEntry]
    operations: dict[str, BuiltInEntry]
    fields: dict[str, list[str]]
    """For each name that `multiplier` takes, the multipliers that suit it."""
    multipliers: dict[str, ArchitectureEntry]
    devices: dict[str, DeviceEntry]


def catalogue() -> Catalogue:
    """Everything that `pairsmith list` shows."""
    cores, multipliers = registry.architectures(), registry.multiplier_architectures()
    presets = {name: curves.load_curve(name) for name in curves.presets()}
    fields: dict[str, curves.Field] = {name: curve.field for name, curve in presets.items()}
    fields |= {name: curves.load_field(name) for name in curves.field_presets()}
    return Catalogue(
        curves={
            name: CurveEntry(
                family=curve.family,
                security=curve.security,
                pairings=list(curve.pairings),
                architectures=[arch for arch, each in cores.items() if each.objection(curve) is None],
            )
            for name, curve in presets.items()
        },
        architectures=_entries(cores),
        operations={
            name: BuiltInEntry(
                code=each.code,
                summary=each.summary,
                curves=[preset for preset, curve in presets.items() if objection(name, curve) is None],
            )
            for name, each in BUILT_IN.items()
        },
        fields={
            name: [arch for arch, each in multipliers.items() if each.objection(field) is None]
            for name, field in fields.items()
        },
        multipliers=_entries(multipliers),
        devices={
            name: DeviceEntry(family=part.family.title, **asdict(part.capacity))
            for name, part in PARTS.items()
        },
    )


def _entries(known: Mapping[str, Architecture | MultiplierArchitecture]) -> dict[str, ArchitectureEntry]:
    return {
        name: ArchitectureEntry(summary=each.summary, settings=dict(each.settings))
        for name, each in known.items()
    }
