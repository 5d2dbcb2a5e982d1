"""The cores of the table, each with the design that it is compared with."""

from dataclasses import dataclass, replace

import pairsmith
from pairsmith.flow import peers
from pairsmith.flow.peers import Peer

OPERATION_SIZES = ("small", "medium", "large")
"""Those for which bls12-381 is measured with `--ops all`."""


@dataclass(frozen=True)
class Row:
    curve: str
    arch: str
    pairing: str | None = None
    peer: Peer | None = None
    device: str | None = None
    """The part that it is built for and routed on, if any."""
    mhz: int | None = None
    headline: bool = False
    settings: tuple[str, ...] = ()
    """As `--set` takes them."""
    table: str | None = None
    """Its place in docs/papers.md. A row of no paper goes into docs/performance.md."""
    as_published: bool = False
    checked: bool = False
    """Whether a supersingular core has its curve check. Its peers have none."""

    @property
    def name(self) -> str:
        clock = self.mhz and f"{self.mhz}MHz"
        flags = ["published"] * self.as_published + ["checked"] * self.checked
        return ":".join(
            filter(None, (self.curve, self.arch, self.pairing, self.device, clock, *self.settings, *flags))
        )

    @property
    def arguments(self) -> list[str]:
        """Those of `pairsmith build`."""
        words = [self.curve, "--arch", self.arch, *(["--pairing", self.pairing] if self.pairing else [])]
        words += ["--device", self.device] if self.device else []
        words += ["--mhz", str(self.mhz)] if self.mhz else []
        words += [word for pair in self.settings for word in ("--set", pair)]
        if self.as_published:
            return [*words, "--as-published"]
        is_unchecked = not self.checked and pairsmith.load_curve(self.curve).family == "supersingular"
        return [*words, "--checks", "none"] if is_unchecked else words

    @property
    def command(self) -> str:
        return f"`pairsmith build {' '.join(self.arguments)}`"


def _published(curve: str, arch: str, pairing: str | None, peer: Peer, table: str) -> Row:
    return Row(curve, arch, pairing, peer, table=table, as_published=True)


def _faster(row: Row, headline: bool = False) -> Row:
    return replace(row, table=f"{row.table}-faster", as_published=False, headline=headline)


BEUCHAT = {
    curve: _published(curve, "karatsuba", None, peers.peers(pairsmith.load_curve(curve))[0], "beuchat-2011")
    for curve in (
        *(f"eta3-{m}" for m in (97, 167, 193, 239, 313)),
        *(f"eta2-{m}" for m in (239, 313, 457, 557, 613, 691)),
    )
}
_SMALLEST = ("eta3-97", "eta2-239")
_FASTER = {curve: _faster(row, headline=curve in _SMALLEST) for curve, row in BEUCHAT.items()}
CURVE_CHECKS = {Row(curve, "karatsuba", checked=True): _FASTER[curve] for curve in _SMALLEST}
"""Each with the same core without its check."""
BIT_SERIAL = tuple(
    Row(curve, "serial", "tate", settings=("digit=1",), table="page-smart")
    for curve in ("eta3-97", "eta2-241")
)
FAN_R_ATE = _published("bn258", "hmm", "r-ate", peers.FAN, "fan")
FAN_ATE = _published("bn258", "hmm", "ate", peers.FAN_ATE, "fan")
MIPMM = _published("bn258n", "mipmm", "r-ate", peers.MIPMM, "mipmm")
_MIPMM_SERIAL = _published("bn258n", "mipmm-serial", "r-ate", peers.MIPMM_SERIAL, "mipmm")
ROWS = (
    *BEUCHAT.values(),
    *_FASTER.values(),
    *CURVE_CHECKS,
    *(
        _published(curve, "karatsuba", "tate", peer, "beuchat-2009")
        for curve, peer in peers.BEUCHAT_2009.items()
    ),
    Row("eta3-97", "serial", "tate", peers.OPENCORES_TINY),
    Row("eta2-241", "serial", "tate"),
    *BIT_SERIAL,
    *(FAN_R_ATE, FAN_ATE, _faster(FAN_R_ATE, headline=True), _faster(FAN_ATE)),
    *(MIPMM, _MIPMM_SERIAL, _faster(MIPMM), _faster(_MIPMM_SERIAL)),
    Row("bn254", "small", peer=peers.BAHADORI),
    Row("bn254", "medium", peer=peers.FINESSE),
    Row("bn254", "medium", device="LFE5U-85F", settings=("dsps=100",)),
    Row("bn254", "medium", device="LFE5U-85F", mhz=75, settings=("lanes=2",)),
    Row("bn254", "large", peer=peers.SAKAMOTO_BN),
    Row("bls12-381", "small", headline=True),
    Row("bls12-381", "medium", peer=peers.ZCASH, headline=True),
    Row("bls12-381", "large", peer=peers.SAKAMOTO, headline=True),
    Row("bls12-381", "large", settings=("contexts=1",)),
    Row("bls12-381", "large", settings=("contexts=8",)),
)
