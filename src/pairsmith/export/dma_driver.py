"""The C driver of a DMA folder, which packs requests into batches and reads their replies."""

from collections.abc import Mapping
from enum import IntEnum

from pairsmith.export.manifest import CoreManifest, driver_files
from pairsmith.export.templates import render
from pairsmith.status import Status


class BatchError(IntEnum):
    """They follow the library's. Compiled programs hold these values."""

    PENDING = -12
    FULL = -13
    TOO_LONG = -14
    REPLY = -15
    CHANGED = -16
    REOPENED = -17
    ORDER = -18
    STALE = -19

    @property
    def c_name(self) -> str:
        return self.name if self == BatchError.PENDING else f"ERROR_{self.name}"

    @property
    def text(self) -> str:
        return {
            BatchError.PENDING: "the call awaits its replies",
            BatchError.FULL: "the batch is full or sealed",
            BatchError.TOO_LONG: "the call needs longer packets, or more than a whole batch has",
            BatchError.REPLY: "the packet that came back is not the reply to the one that was sent",
            BatchError.CHANGED: "the call was resumed with other arguments",
            BatchError.REOPENED: "a batch that held the call's requests has been reopened",
            BatchError.ORDER: "the steps of a call or a batch are out of order",
            BatchError.STALE: "the packet that came back is the reply to another; receive again",
        }[self]


def dma_files(manifest: CoreManifest, values: Mapping[str, object]) -> dict[str, str]:
    """`values` include those of `dma_values`."""
    values = {**values, "batch_errors": BatchError}
    values |= {"statuses": list(Status)}  # even a core with only the pairing refuses other codes
    return {name: render(f"dma/driver.{name[-1]}", **values) for name in driver_files(manifest)}
