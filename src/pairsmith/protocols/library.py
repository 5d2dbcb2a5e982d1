"""Run a protocol's steps through the folder's C library where it has them, and else from Python."""

from collections.abc import Callable, Sequence

from pairsmith.errors import Fault, InputError
from pairsmith.export.library import LibraryError
from pairsmith.flow.requests import Answer, SimulatedCore
from pairsmith.packets import PAIRING
from pairsmith.protocols.asking import AnsweringCore


class _Reference:
    """Answers as a core must."""

    def __init__(self, core: SimulatedCore) -> None:
        self.curve, self.manifest, self._core = core.curve, core.manifest, core

    def run(self, elements: Sequence[int], operation: str = PAIRING) -> Answer:
        return self._core.expected(elements, operation)


def compute(
    core: SimulatedCore, function: str, arguments: Sequence[bytes], steps: Callable[[AnsweringCore], bytes]
) -> bytes:
    """The output of a function of the library, for which `steps` makes the same requests from Python."""
    if function not in core.library_functions:
        return steps(core)
    error, text, output = core.call_library(function, arguments)
    if not (error or core.is_edited):
        return output
    # An error code names no value, and edited files must prove right. The reference serves for both.
    try:
        expected = steps(_Reference(core))
    except InputError:
        if 0 < error <= core.manifest.highest_status or error in list(LibraryError):
            raise
        expected = None
    if error:
        raise Fault(f"the library reports: {text}")
    if output != expected:
        raise Fault("the edited core's reply differs from the reference")
    return output


def decide(
    core: SimulatedCore, function: str, arguments: Sequence[bytes], steps: Callable[[AnsweringCore], bool]
) -> bool:
    """The same for a verdict."""
    return compute(core, function, arguments, lambda each: bytes([steps(each)])) == b"\1"
