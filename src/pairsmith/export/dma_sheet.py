"""What a DMA folder's bench and datasheet need."""

from collections.abc import Mapping

from pairsmith.curves import Curve
from pairsmith.export.manifest import CoreManifest
from pairsmith.gateware.bus.dma_layout import DmaLayout


def dma_layout(manifest: CoreManifest, curve: Curve, fingerprint: int) -> DmaLayout:
    operations = {each.code: each.packets for each in (manifest.operations or {}).values()}
    return DmaLayout.of(fingerprint, manifest.data_bits, curve.reply_beats, operations)


def dma_values(manifest: CoreManifest, values: Mapping[str, object]) -> dict[str, object]:
    return {}
