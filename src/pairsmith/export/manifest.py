"""manifest.json: what an output folder holds, and how it was made."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, StringConstraints, model_validator

from pairsmith import curves
from pairsmith.cores.core import MOST_ENGINES
from pairsmith.cores.ports import Bus, DmaBits
from pairsmith.curves.verifier_keys import VerifierKeys
from pairsmith.devices.parts import RESOURCES
from pairsmith.documents import Document, has_key, validate
from pairsmith.errors import InputError
from pairsmith.export.operation_entries import Cycles as Cycles
from pairsmith.export.operation_entries import KeysEntry, OperationEntry, OperationName
from pairsmith.export.record import FileName, Record, damaged, read_json
from pairsmith.packets import PAIRING
from pairsmith.status import Status

MANIFEST = "manifest.json"

# It reaches command lines and scripts.
Identifier = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]
Decimal = Annotated[str, StringConstraints(pattern=r"^-?[0-9]{1,4000}$")]
Width = Annotated[int, Field(gt=0, le=1 << 20)]
Language = Literal["verilog", "vhdl"]


class Expectation(Document):
    """What the cost model expected when the folder was written. `pairsmith report` measures it."""

    model_config = ConfigDict(frozen=True, strict=True)

    family: str
    luts: int
    ffs: int
    dsps: int
    bram_kbits: int
    period_ps: int = Field(gt=0)

    @property
    def mhz(self) -> int:
        return round(1e6 / self.period_ps)

    @property
    def area_text(self) -> str:
        return ", ".join(
            f"{getattr(self, key):,} {label}" for key, label in RESOURCES.items() if getattr(self, key)
        )


class _Manifest(Record):
    format: Literal[1]
    command: str
    """The command that writes the same folder again."""
    top: Identifier
    files: list[FileName] = Field(min_length=1)
    """The HDL sources, in compile order."""
    language: Language
    arch: str
    settings: dict[str, str]
    latency: Cycles
    interval: Cycles
    device: str | None = None
    mhz: float | None = None
    """The clock that was aimed for. A folder of 0.1.0 has none, nor an estimate."""
    estimate: Expectation | None = None


class CoreManifest(_Manifest):
    """The manifest of a pairing core."""

    data_bits: Width
    pairing: Literal["eta", "tate", "optimal-ate", "ate", "r-ate"]
    checks: Literal["none", "curve", "full"]
    exact: bool
    as_published: bool = False
    bus: Bus
    dma_bits: DmaBits | None = None
    """The width of tdata on `dma`."""
    bus_mhz: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    """The bus's clock, if the core has another."""
    cores: int = Field(default=1, gt=0, le=MOST_ENGINES)
    """The engines behind the ports. `interval` is that of them all."""
    gt_power: Decimal | None = None
    wipe_cycles: Cycles | None = None
    busy: dict[str, float]
    """For each arithmetic unit, the share of cycles on which it works."""
    security: str
    curve: dict[str, Any]
    operations: dict[OperationName, OperationEntry] | None = None
    """By name, `pairing` too, on a core that has any other."""
    verifier_keys: KeysEntry | None = None

    @model_validator(mode="after")
    def _check_operations(self) -> Self:
        if self.operations is not None:
            codes = {name: each.code for name, each in self.operations.items()}
            if codes.get(PAIRING) != 0 or len(set(codes.values())) < len(codes):
                raise ValueError("must give each operation a code of its own, and `pairing` code 0")
            if self.curve.get("family") == "supersingular":
                raise ValueError("has operations on a supersingular curve")
        return self

    @model_validator(mode="after")
    def _check_ports(self) -> Self:
        if (self.bus == "dma") != (self.dma_bits is not None) or (self.bus == "stream" and self.bus_mhz):
            raise ValueError("has `dma_bits` or `bus_mhz` that does not go with its bus")
        return self

    @property
    def batch(self) -> int:
        """The most pairs that share their squarings, and so are computed together."""
        given = self.settings.get("batch", "")
        return int(given) if given.isdecimal() and len(given) <= 2 else 1

    @property
    def highest_status(self) -> Status:
        return Status.UNKNOWN_OPERATION if self.operations else Status.SUBGROUP

    @property
    def unused_code(self) -> int:
        """The lowest that names none of its operations."""
        codes = {0, *(each.code for each in (self.operations or {}).values())}
        return min(set(range(len(codes) + 1)) - codes)

    def load_keys(self) -> VerifierKeys:
        return self.verifier_keys.unpacked() if self.verifier_keys else VerifierKeys()

    def load_curve(self) -> curves.Curve:
        try:
            curve = curves.curve_from_keys(self.curve)
        except InputError as error:
            raise InputError(f"{MANIFEST} is damaged: curve: {error}") from None
        if self.pairing not in curve.pairings or self.data_bits != -(-curve.element_bits // 8) * 8:
            raise InputError(f"{MANIFEST} is damaged: pairing or data_bits does not match the curve")
        return curve


class MultiplierManifest(_Manifest):
    """The manifest of a field multiplier."""

    operand_bits: Width
    field: dict[str, Any]

    characteristic: int | None = None
    polynomial: str | None = None
    extension: str | None = None

    p: Annotated[str, StringConstraints(pattern=r"^(0x)?[0-9a-f]+$")] | None = None
    factor: Annotated[str, StringConstraints(pattern=r"^-?(0x)?[0-9a-f]+$")] | None = None
    radix: Decimal | None = None
    digits: list[Width] | None = None
    signed: bool | None = None
    digit_ranges: list[Annotated[list[Decimal], Field(min_length=2, max_length=2)]] | None = None
    """The least and greatest of each digit of a valid operand, where that is less than its width holds."""

    def load_field(self) -> curves.Field:
        try:
            return curves.field_from_keys(self.field)
        except InputError as error:
            raise InputError(f"{MANIFEST} is damaged: field: {error}") from None


Manifest = CoreManifest | MultiplierManifest


class _Version(Document):
    format: Any = None


def read_manifest(folder: str | Path) -> Manifest:
    """The manifest of a folder that `build` or `multiplier` wrote."""
    path = Path(folder, MANIFEST)
    try:
        if not path.is_file():
            raise InputError(f"{folder} has no {MANIFEST}; give a folder that `pairsmith build` wrote")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return read_manifest_file(path)


def read_core_manifest(folder: str | Path) -> CoreManifest:
    manifest = read_manifest(folder)
    if not isinstance(manifest, CoreManifest):
        raise InputError(f"{folder} holds a multiplier, not a pairing core")
    return manifest


def read_manifest_file(path: Path) -> Manifest:
    keys = read_json(path)
    if isinstance(given := validate(_Version, keys, damaged(path)).format, int) and given > 1:
        raise InputError(f"{path} has a later format than this version of pairsmith reads; upgrade it")
    if has_key(keys, "operand_bits"):
        return validate(MultiplierManifest, keys, damaged(path))
    return validate(CoreManifest, keys, damaged(path))


def driver_files(manifest: Manifest) -> list[str]:
    """The header and the source of a folder's C driver, if it has one."""
    has_driver = isinstance(manifest, CoreManifest) and manifest.bus != "stream"
    return [f"driver/{manifest.top}_driver.{suffix}" for suffix in "hc"] if has_driver else []
