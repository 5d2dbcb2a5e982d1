"""What the datasheet says of a core's operations, as Markdown."""

import itertools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from pairsmith.curves import Isogeny, PrimeCurve
from pairsmith.curves.maps import svdw_z, uniform_bytes
from pairsmith.curves.points import Weierstrass
from pairsmith.export.manifest import CoreManifest
from pairsmith.export.operation_entries import LISTED_GROUPS, OperationEntry
from pairsmith.packets import Part, Wire

SHOWN_GROUPS = (1, 2, 3, 4, 8, LISTED_GROUPS)


class Row(NamedTuple):
    name: str
    entry: OperationEntry
    summary: str
    request: str
    reply: str


class Growth(NamedTuple):
    name: str
    latencies: list[int]
    """For `SHOWN_GROUPS`."""
    further: str


class OperationSheet(NamedTuple):
    rows: list[Row]
    growths: list[Growth]
    values: dict[Wire, str]
    """The layout of each type that a packet has."""
    constants: dict[str, str]
    shown_groups: Sequence[int] = SHOWN_GROUPS


def operation_sheet(manifest: CoreManifest, curve: PrimeCurve) -> OperationSheet:
    entries = manifest.operations or {}
    rows = [
        Row(name, entry, _escaped(entry.summary), _request(entry), _listed(entry.packets.reply))
        for name, entry in entries.items()
    ]
    growths = [_growth(name, entry.latencies) for name, entry in entries.items() if entry.latencies]
    used = {part.type for entry in entries.values() for part in (*entry.head, *entry.group, *entry.reply)}
    values = {wire: layout for wire, layout in _layouts(curve).items() if wire in used}
    return OperationSheet(rows, growths, values, _constants(manifest, curve))


def _escaped(text: str) -> str:
    """One line that Markdown shows as it is."""
    line = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", line)


def _request(entry: OperationEntry) -> str:
    head, group = _listed(entry.packets.head), _listed(entry.packets.group)
    return "; then ".join(filter(None, [head, group and f"one or more of: {group}"]))


def _listed(parts: Sequence[Part]) -> str:
    """A long run of one type, such as a proof's public inputs, goes by its ends."""
    phrases = []
    for wire, run in itertools.groupby(parts, lambda part: part.wire):
        names = [f"`{part.name}`" for part in run]
        if len(names) > 4 and len({name.rstrip("0123456789`") for name in names}) == 1:
            phrases.append(f"{names[0]} to {names[-1]} ({len(names)} × {wire})")
        else:
            phrases += [f"{name} ({wire})" for name in names]
    return ", ".join(phrases)


def _growth(name: str, latencies: Sequence[int]) -> Growth:
    steps = [later - earlier for earlier, later in itertools.pairwise(latencies)]
    further = f"{steps[0]:,}"
    if min(steps) != max(steps):
        further = f"{min(steps):,} to {max(steps):,}; {round(sum(steps) / len(steps)):,} on average"
    return Growth(name, [latencies[groups - 1] for groups in SHOWN_GROUPS], further)


def _layouts(curve: PrimeCurve) -> dict[Wire, str]:
    scalar_bits = curve.scalar_bits
    return {
        Wire.FP: "One element",
        Wire.FP2: "c0, c1",
        Wire.UNIFORM: f"high, low, each below p, for the element high·256^{uniform_bytes(curve)} + low mod p",
        Wire.SCALAR: f"An integer of up to {scalar_bits} bits. It may be r or more",
        Wire.REDUCED_SCALAR: f"An integer below r = `{curve.r:#x}`",
        Wire.G1: "x, y. All zeros is infinity",
        Wire.G2: "x.c0, x.c1, y.c0, y.c1. All zeros is infinity",
        Wire.CURVE_POINT: "x, y of any point of the curve. All zeros is infinity",
        Wire.TWIST_POINT: "x.c0, x.c1, y.c0, y.c1 of any point of the twist. All zeros is infinity",
        Wire.COMPRESSED_G1: "x under Zcash's flags, from the top bit: compressed, infinity, y is the larger",
        Wire.COMPRESSED_G2: "x.c1 under Zcash's flags, then x.c0. Larger is by c1, then by c0",
        Wire.GT: "As the reply of `pairing`, whose power alone `--exact` changes",
        Wire.VERDICT: "1 for true, 0 for false",
    }


def _constants(manifest: CoreManifest, curve: PrimeCurve) -> dict[str, str]:
    constants = {
        "G1's generator": _beats(curve.generators[:2]),
        "G2's generator": _beats(curve.generators[2:]),
        "Map to G1": _map(curve.g1_isogeny, curve.equation, curve.field.context),
        "Map to G2": _map(curve.g2_isogeny, curve.twist_equation, curve.fp2),
    }
    setup, key = manifest.load_keys()
    if setup:
        constants["KZG setup, [τ]₂"] = _beats(setup)
    if key:
        constants["Groth16 key's public inputs"] = str(len(key.bases) - 1)
        # Keys of one ceremony share α and β, and every circuit has a δ of its own.
        constants["Groth16 key's δ"] = _beats(key.delta)
    return constants


def _map(isogeny: Isogeny | None, equation: Weierstrass, field: Any) -> str:
    if isogeny:
        return f"RFC 9380's simplified SWU, with an isogeny of degree {len(isogeny.x_numerator) - 1}"
    z = int(svdw_z(equation, field).to_list()[0])
    return f"RFC 9380's Shallue-van de Woestijne, with Z = {min(z, z - int(field.prime()), key=abs)}"


def _beats(beats: Sequence[int]) -> str:
    return ", ".join(f"`{beat:#x}`" for beat in beats)
