"""Call a function of a folder's C library, against its simulated core."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pairsmith.curves import Curve
from pairsmith.errors import Fault
from pairsmith.export.library import Library
from pairsmith.export.manifest import CoreManifest
from pairsmith.flow.driver.bus import moving_cycles
from pairsmith.flow.driver.host import start_host
from pairsmith.flow.driver.link import start_link
from pairsmith.flow.progress import Progress
from pairsmith.flow.templates import render

_REQUESTS_A_VALUE = 4
"""More than any function makes for one element or one argument: decompress, hash, add and pair."""
_LONGEST_PACKET = 1 << 24


class Outcome(NamedTuple):
    error: int
    """The C error code."""
    text: str
    output: bytes


def library_functions(manifest: CoreManifest, curve: Curve) -> list[str]:
    """Those in the folder. A stream core has no library, and nor has a folder of 0.1.0."""
    has_library = f"driver/{manifest.top}_bytes.h" in manifest.written
    return Library(manifest, curve).functions if has_library else []


def call_library(
    folder: Path,
    manifest: CoreManifest,
    simulator: str,
    progress: Progress,
    functions: Sequence[str],
    function: str,
    arguments: Sequence[bytes],
) -> Outcome:
    """Call one of the folder's `functions`. library_host.c.jinja has the order of each one's arguments."""
    sources = [name for name in manifest.written if name.startswith("driver/")]
    headers = [PurePosixPath(name).name for name in sources if name.endswith(".h")]
    values = {"batches": manifest.bus == "dma", "longest_packet": _LONGEST_PACKET}
    program = render("library_host.c", top=manifest.top, headers=headers, functions=functions, **values)
    question = " ".join([function, str(len(arguments)), *(f"{len(each)} {each.hex()}" for each in arguments)])
    progress(f"Compiling for {simulator}", None)
    with (
        start_host(folder, program, sources) as host,
        start_link(folder, manifest, simulator, lambda _: None) as link,
    ):
        progress("Simulating", None)
        link.allow(_most_cycles(manifest, arguments))
        line = link.serve(host, question)
    if not (reply := re.fullmatch(r"reply (-?\d+) ((?:[0-9a-f]{2})*);(.*)", line)):
        raise Fault(f"the library reports: {line[:200]}")
    return Outcome(int(reply[1]), reply[3], bytes.fromhex(reply[2]))


def _most_cycles(manifest: CoreManifest, arguments: Sequence[bytes]) -> int:
    longest = max([manifest.latency, *(entry.latency for entry in (manifest.operations or {}).values())])
    request = longest + (manifest.wipe_cycles or 0) + moving_cycles(manifest, 24)
    values = sum(1 + 8 * len(each) // manifest.data_bits for each in arguments)
    return _REQUESTS_A_VALUE * values * request
