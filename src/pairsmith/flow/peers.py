"""Other pairing hardware, with the figures that its authors published."""

from dataclasses import dataclass

from pairsmith.curves import Curve, PrimeCurve


@dataclass(frozen=True)
class Peer:
    name: str
    cycles: int
    """Between one result and the next."""
    luts: int | None = None
    """Where slices were published, all the LUTs that those slices hold."""
    dsps: int = 0
    slices: int | None = None
    mhz: int | None = None
    device: str = ""
    """The clock is from its vendor's tools, and compares only roughly with one on another device."""

    @property
    def microseconds(self) -> float | None:
        """Between one result and the next."""
        return self.cycles / self.mhz if self.mhz else None


def _beuchat(cycles: int, slices: int, mhz: int, device: str = "Virtex-4") -> Peer:
    return Peer("Beuchat et al.", cycles, 2 * slices, 0, slices, mhz, device)


def _virtex6(name: str, cycles: int, slices: int, dsps: int, mhz: int) -> Peer:
    return Peer(name, cycles, 4 * slices, dsps, slices, mhz, "Virtex-6")


_ULTRASCALE = "Virtex UltraScale+"

BEUCHAT_2009 = {
    "eta3-97": _beuchat(850, 18_360, 137, "Virtex-II Pro"),
    "eta3-193": _beuchat(1_666, 46_360, 130, "Virtex-II Pro"),
}
FAN = _virtex6("Fan et al., R-ate", 245_430, 4_014, 42, 210)
FAN_ATE = _virtex6("Fan et al., ate", 336_366, 4_014, 42, 210)
MIPMM = _virtex6("MIPMM, pipelined", 407_000, 17_560, 11, 225)
MIPMM_SERIAL = _virtex6("MIPMM, serial", 407_000, 14_890, 7, 185)
# The two from OpenCores have no published cycles: these were simulated, and synthesised by Yosys for xc4v.
OPENCORES = Peer("OpenCores Tate", 75_812, 51_912)
OPENCORES_TINY = Peer("OpenCores Tiny Tate", 52_512, 3_353)
BAHADORI = Peer("Bahadori and Järvinen", 219_000, dsps=36)
YAO = Peer("Yao et al., RNS", 70_000, dsps=144)
FINESSE = Peer("Finesse", 63_607, 4 * 13_928, slices=13_928, mhz=154, device="Virtex-7")
SAKAMOTO_BN = Peer("Sakamoto et al.", 22_000, 12_194, 367, mhz=590, device=_ULTRASCALE)
ZCASH = Peer("zcash-fpga", 126_644, 327_000, 345, mhz=200, device=_ULTRASCALE)
SAKAMOTO = Peer("Sakamoto et al.", 29_600, 22_196, 790, mhz=458, device=_ULTRASCALE)
OPASATIAN = Peer("Opasatian and Ikeda", 11_200, 225_607, 648, mhz=180)

_BY_FIELD: dict[tuple[str | int, int], tuple[Peer, ...]] = {
    (3, 97): (_beuchat(850, 18_701, 192), OPENCORES, OPENCORES_TINY),
    (3, 167): (_beuchat(1_445, 40_974, 175),),
    (3, 193): (_beuchat(1_666, 47_260, 179),),
    (3, 239): (_beuchat(2_057, 66_631, 179),),
    (3, 313): (_beuchat(2_686, 97_105, 159),),
    (2, 239): (_beuchat(855, 16_203, 247),),
    (2, 313): (_beuchat(1_114, 23_254, 235),),
    (2, 457): (_beuchat(1_618, 44_223, 215),),
    (2, 557): (_beuchat(1_968, 55_156, 149),),
    (2, 613): (_beuchat(2_164, 62_418, 143),),
    (2, 691): (_beuchat(2_437, 78_874, 130),),
    ("bn", 258): (FAN, MIPMM, MIPMM_SERIAL),
    ("bn", 254): (BAHADORI, YAO, FINESSE, SAKAMOTO_BN),
    ("bls12", 381): (ZCASH, SAKAMOTO, OPASATIAN),
}


def peers(curve: Curve) -> tuple[Peer, ...]:
    """The designs for curves of the same family and size."""
    if isinstance(curve, PrimeCurve):
        return _BY_FIELD.get((curve.family, curve.p.bit_length()), ())
    return _BY_FIELD.get((curve.characteristic, curve.m), ())
