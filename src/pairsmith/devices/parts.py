"""The parts that `--device` names, with their capacities from DS180, DS190, DS890 and FPGA-DS-02012."""

import re
from dataclasses import astuple, dataclass, replace

from pairsmith.devices.families import ECP5, XC7, XCUP, Family
from pairsmith.errors import unknown

RESOURCES = {"luts": "LUTs", "ffs": "flip-flops", "dsps": "DSPs", "bram_kbits": "kbit of block RAM"}
_LUT4S = {4: 1, 6: 1.5}
"""About how many four-input LUTs do the work of one, by its inputs."""


@dataclass(frozen=True)
class Area:
    """What a design takes, or what a part or a budget holds."""

    luts: int = 0
    ffs: int = 0
    dsps: int = 0
    bram_kbits: int = 0

    def __add__(self, other: "Area") -> "Area":
        return Area(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def __mul__(self, count: int) -> "Area":
        return Area(*(amount * count for amount in astuple(self)))

    def __sub__(self, other: "Area") -> "Area":
        """What is left, which is never less than nothing."""
        return self + other.cut_to(self) * -1

    def __floordiv__(self, count: int) -> "Area":
        return Area(*(amount // count for amount in astuple(self)))

    def cut_to(self, limit: "Area") -> "Area":
        return Area(*map(min, astuple(self), astuple(limit)))

    def excess(self, limit: "Area") -> list[str]:
        """The resources of which this has more than `limit`."""
        return [name for name in RESOURCES if getattr(self, name) > getattr(limit, name)]

    def excess_text(self, limit: "Area") -> str:
        """The same in words, such as "9,000 LUTs of 8,000"."""
        return ", and ".join(
            f"{getattr(self, name):,} {RESOURCES[name]} of {getattr(limit, name):,}"
            for name in self.excess(limit)
        )


def in_luts_of(wanted_inputs: int, area: Area, lut_inputs: int) -> Area:
    """An area that counts LUTs of one size, roughly in those of another."""
    return replace(area, luts=round(area.luts * _LUT4S[lut_inputs] / _LUT4S[wanted_inputs]))


@dataclass(frozen=True)
class Part:
    name: str
    family: Family
    capacity: Area
    code: str
    """With a package and a speed grade, as the vendor's tools want it."""


def _xilinx(name: str, family: Family, package: str, luts: int, dsps: int, blocks: int) -> Part:
    return Part(name, family, Area(luts, 2 * luts, dsps, 36 * blocks), name + package)


def _lattice(size: int, luts: int, dsps: int, blocks: int) -> Part:
    return Part(f"LFE5U-{size}F", ECP5, Area(luts, luts, dsps, 18 * blocks), f"LFE5U-{size}F-6BG381C")


PARTS = {
    part.name: part
    for part in (
        _xilinx("xc7a35t", XC7, "csg324-1", 20_800, 90, 50),
        _xilinx("xc7a50t", XC7, "csg324-1", 32_600, 120, 75),
        _xilinx("xc7a100t", XC7, "csg324-1", 63_400, 240, 135),
        _xilinx("xc7a200t", XC7, "sbg484-1", 134_600, 740, 365),
        _xilinx("xc7s50", XC7, "csga324-1", 32_600, 120, 75),
        _xilinx("xc7z010", XC7, "clg400-1", 17_600, 80, 60),
        _xilinx("xc7z020", XC7, "clg400-1", 53_200, 220, 140),
        _xilinx("xc7z045", XC7, "ffg900-2", 218_600, 900, 545),
        _xilinx("xc7k160t", XC7, "ffg676-1", 101_400, 600, 325),
        _xilinx("xc7k325t", XC7, "ffg900-2", 203_800, 840, 445),
        _xilinx("xc7vx690t", XC7, "ffg1761-2", 433_200, 3_600, 1_470),
        _xilinx("xczu3eg", XCUP, "-sbva484-1-e", 70_560, 360, 216),
        _xilinx("xczu7ev", XCUP, "-ffvc1156-2-e", 230_400, 1_728, 312),
        _xilinx("xczu9eg", XCUP, "-ffvb1156-2-e", 274_080, 2_520, 912),
        _xilinx("xcku5p", XCUP, "-ffvb676-2-e", 216_960, 1_824, 480),
        _xilinx("xcvu9p", XCUP, "-flga2104-2L-e", 1_182_240, 6_840, 2_160),
        _lattice(25, 24_288, 28, 56),
        _lattice(45, 43_848, 72, 108),
        _lattice(85, 83_640, 156, 208),
    )
}


_LATTICE = re.compile(
    r"(?:(?:lfe5u(?P<serdes>m)?|ecp5)-?)?(?P<size>\d\d)[fk]?(?:-(?P<grade>[678])(?P<package>[a-z]{2}\d{3}[ci]?)?)?"
)


def find_part(text: str) -> Part:
    """By its name, its ordering code or Vivado's, in either case. An ECP5 may be only a size, as 85k."""
    given = text.strip().lower()
    if (lattice := _LATTICE.fullmatch(given)) and (part := PARTS.get(f"LFE5U-{lattice['size']}F")):
        # An LFE5UM is the same fabric, with transceivers.
        name = f"LFE5U{lattice['serdes'] or ''}-{lattice['size']}F"
        return replace(part, code=f"{name}-{lattice['grade'] or 6}{lattice['package'] or 'BG381C'}".upper())
    for part in PARTS.values():
        if ordered := re.fullmatch(rf"{part.name}-(l?)([123])([a-z]{{3,4}}\d{{3,4}})([cei])", given):
            low_power, grade, package, heat = ordered.groups()
            tail = f"{package}-{grade}{low_power.upper()}"
            return replace(
                part, code=f"{part.name}-{tail}-{heat}" if part.family is XCUP else part.name + tail
            )
        if re.fullmatch(rf"{part.name}(-[123]l?)?", given):
            return part
        if re.fullmatch(rf"{part.name}[il]?-?[a-z]{{3,4}}\d{{3,4}}-[123]l?(-[ei])?", given):
            return replace(part, code=re.sub(r"(?<=-\d)l", "L", given))
    raise unknown("part", text, PARTS)
