"""What a DMA folder's bench and datasheet need."""

from collections.abc import Mapping

from pairsmith.export.manifest import CoreManifest


def dma_values(manifest: CoreManifest, values: Mapping[str, object]) -> dict[str, object]:
    return {}
