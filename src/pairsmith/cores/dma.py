"""A core behind the streams of a DMA engine."""

from dataclasses import replace
from math import ceil

from pairsmith.cores.core import Core
from pairsmith.gateware.bus.dma import DmaCore, dma_area
from pairsmith.gateware.bus.dma_layout import DmaLayout


def behind_dma(core: Core, bits: int, fingerprint: int, bus_period: float) -> Core:
    """`bus_period` is in the core's cycles, as its figures stay."""
    _, reply_beats = core.packet_beats
    operations = {each.code: each.packets for each in core.operations.values()}
    layout = DmaLayout.of(fingerprint, core.data_bits, reply_beats, operations)
    return replace(
        core,
        top=DmaCore(core.top, layout, bits, wipes=core.wipe_cycles is not None),
        estimate=core.estimate.plus(dma_area(core.data_bits, bits)),
        wipe_cycles=core.wipe_cycles and max(core.wipe_cycles, ceil(DmaCore.WIPE_CYCLES * bus_period)),
    )
