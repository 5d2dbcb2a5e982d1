"""What lies between a host program and its simulated core, on either bus."""

import contextlib
import random
from collections.abc import Callable, Iterator
from pathlib import Path

from pairsmith.export.manifest import CoreManifest
from pairsmith.flow.driver import bus, dma

Link = bus.Bus | dma.DmaEngine


@contextlib.contextmanager
def start_link(
    folder: Path,
    manifest: CoreManifest,
    simulator: str,
    watch: Callable[[int], None],
    stalls: random.Random | None = None,
) -> Iterator[Link]:
    """`watch` sees the cycles pass. Only a DMA engine has `stalls`."""
    if manifest.bus == "dma":
        with dma.compile_master(folder, manifest, simulator).start() as master:
            yield dma.DmaEngine(master, manifest, watch, stalls)
    else:
        with bus.compile_master(folder, manifest, simulator).start() as master:
            yield bus.Bus(master, watch)
