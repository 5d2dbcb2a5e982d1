"""NAME.listing.txt: what a core's ROMs hold, for a reader.

`disassembly` decodes the words, `assembly` says what they do, and `program` lays that out under the names
of the formulas. `miller` lists the one datapath that has no ROM.
"""

from pairsmith.cores.core import Core
from pairsmith.export.headers import LISTING_ENDING
from pairsmith.export.listing.miller import miller_lines
from pairsmith.export.listing.program import program_lines


def listing_name(top: str) -> str:
    return f"{top}{LISTING_ENDING}"


def listing_text(core: Core) -> str:
    operations = {each.code: (name, each.summary) for name, each in core.operations.items()}
    if core.miller_datapath:
        operations = {
            0: ("final exponentiation", "Its request and its reply pass between parts of the core.")
        }
    lines = [*(miller_lines(core.miller_datapath) if core.miller_datapath else ())]
    lines += program_lines(core.program, operations or {0: ("pairing", "")})
    return "\n".join(lines).lstrip("\n") + "\n"
