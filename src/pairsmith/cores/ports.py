"""The bus through which a system reaches a core, and the clock of that bus."""

from dataclasses import dataclass
from typing import Literal, Self, cast, get_args

from pairsmith.cores.target import check_mhz
from pairsmith.errors import InputError, one_of

Bus = Literal["stream", "axi-lite", "dma"]
DmaBits = Literal[32, 64, 128, 256, 512]
DEFAULT_DMA_BITS: DmaBits = 64
"""The narrowest that both AXI DMA and XDMA have."""
MOST_BUS_MHZ = 1000
"""No FPGA's logic is this fast. Time-outs in the bus's cycles need a bound on the ratio of the clocks."""


@dataclass(frozen=True)
class BusChoice:
    bus: Bus
    dma_bits: DmaBits | None
    bus_mhz: float | None
    """None if the bus and the core have one clock."""

    @classmethod
    def chosen(cls, bus: str, dma_bits: int | None, bus_mhz: float | None) -> Self:
        """Check the choices of `build`, and fill in those left out."""
        bus = one_of("--bus", bus, get_args(Bus))
        if dma_bits is not None and bus != "dma":
            raise InputError(f"--dma-bits does not apply to --bus {bus}; give --bus dma")
        if dma_bits is not None and dma_bits not in get_args(DmaBits):
            raise InputError(f"--dma-bits must be a power of two from 32 to 512, not {dma_bits!r}")
        if bus_mhz is not None and bus == "stream":
            raise InputError("--bus-mhz does not apply to --bus stream; give --bus dma or --bus axi-lite")
        if bus_mhz is not None:
            check_mhz("--bus-mhz", bus_mhz, MOST_BUS_MHZ)
        bits = cast(DmaBits, int(dma_bits or DEFAULT_DMA_BITS)) if bus == "dma" else None
        return cls(cast(Bus, bus), bits, None if bus_mhz is None else float(bus_mhz))
