"""The comment that heads a module: its job, its latency and its ports."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from pairsmith.export.netlist.module import HdlModule, Port
from pairsmith.gateware.description import Latency
from pairsmith.text import counted

_TEXT_WIDTH = 104
_MOST_LISTED = 4
_SPELLINGS = {
    "`": "", "\\": "/", "·": "*", "±": "+/-", "≤": "<=", "≥": ">=", "≠": "!=", "²": "^2", "³": "^3",
    "→": "->", "…": "...", "≡": "==", "√": "sqrt ", "\N{MULTIPLICATION SIGN}": "x", "\N{MINUS SIGN}": "-",
    "\N{EN DASH}": "-", "\N{EM DASH}": "-", "\N{RIGHT SINGLE QUOTATION MARK}": "'",
}  # fmt: skip


def heading(modules: Sequence[HdlModule], comment: str) -> str:
    """One heading for modules of the same logic, which may have been made for different jobs.

    Tools take a comment that begins with a word such as `synthesis` for an order. So a bar begins each line.
    """
    jobs = _distinct(module.job for module in modules)
    if jobs[1:]:
        lines = ["Its instances have different jobs:"]
        lines += [line for job in jobs for line in _paragraph(job, "  - ", "    ")]
    else:
        lines = _paragraph("".join(jobs))
    latencies = _distinct(_latency(module.latency) for module in modules)
    if latencies:
        lines += ["", *_paragraph("Latency: " + " In another instance: ".join(latencies), rest="  ")]
    lines += ["", "Ports, with their widths in bits:", *_ports(modules)]
    return "\n".join(f"{comment} | {line}".rstrip() for line in lines[not lines[0] :])


def _latency(latency: Latency | None) -> str:
    if isinstance(latency, int):
        return f"{counted(latency, 'cycle')}."
    return latency.rstrip(".") + "." if latency else ""


def _ports(modules: Sequence[HdlModule]) -> Iterator[str]:
    """Those with one meaning stand together above it."""
    digits = max((len(str(port.width)) for port in modules[0].ports), default=0)
    margin = " " * (digits + 11)
    groups: dict[str, list[Port]] = {}
    for ports in zip(*(module.ports for module in modules), strict=True):
        groups.setdefault(_meaning(ports), []).append(ports[0])
    # Last, or they would seem to share the meaning below them.
    groups[""] = groups.pop("", [])
    for meaning, group in groups.items():
        for port in group:
            yield f"  {'in ' if port.is_input else 'out'} {port.width:>{digits}} {port.name}"
        yield from _paragraph(meaning, margin, margin)


def _meaning(ports: Sequence[Port]) -> str:
    """Of a port in each instance. One that no component declares also says where it leads."""
    meanings = _distinct(port.meaning for port in ports)
    said = " In another instance: ".join(meanings[:_MOST_LISTED])
    if meanings[_MOST_LISTED:]:
        said += " Likewise in the rest."
    if not (ends := _distinct(end for port in ports for end in port.far_ends)):
        return said
    if len(ends) > _MOST_LISTED + 1:
        ends[_MOST_LISTED:] = [f"{len(ends) - _MOST_LISTED} more"]
    lead = "From" if ports[0].is_input else "A register, for" if ports[0].initial else "For"
    last = " or " if ports[0].is_input else " and "
    return f"{said} {lead} {last.join(filter(None, [', '.join(ends[:-1]), ends[-1]]))}."


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))


def _paragraph(text: str, first: str = "", rest: str = "") -> list[str]:
    return textwrap.wrap(
        _plain(text), _TEXT_WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _plain(text: str) -> str:
    """One line of ASCII, with nothing that opens or closes a comment, or that hides code from synthesis."""
    text = "".join(map(_spelled, " ".join(text.split())))
    text = re.sub(r"/(?=[/*])|\*(?=/)|-(?=-)", r"\g<0> ", text)
    return re.sub(r"(?i)(translate|synthesis)_(?=o(n|ff))", r"\1-", text)


def _spelled(character: str) -> str:
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    if character.isascii() and character.isprintable():
        return character
    name = unicodedata.name(character, "")
    if name.startswith("GREEK"):
        return name.split()[-1].lower()
    return re.sub(r"[^\w+-]", "", unicodedata.normalize("NFKD", character), flags=re.ASCII) or "?"
