"""The C files of a DMA folder."""

from collections.abc import Mapping

from pairsmith.curves import Curve
from pairsmith.export.manifest import CoreManifest


def dma_files(manifest: CoreManifest, curve: Curve, values: Mapping[str, object]) -> dict[str, str]:
    return {}
