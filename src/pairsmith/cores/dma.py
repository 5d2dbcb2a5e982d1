"""A core behind the streams of a DMA engine."""

from pairsmith.cores.core import Core


def behind_dma(core: Core, bits: int, fingerprint: int) -> Core:
    raise NotImplementedError
