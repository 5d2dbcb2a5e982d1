"""A DMA folder's layout, and the packets of its bench."""

from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from pairsmith.curves import Curve
from pairsmith.export.bench_cases import BenchCase
from pairsmith.export.manifest import CoreManifest
from pairsmith.gateware.bus import dma_layout as wire
from pairsmith.gateware.bus.dma_layout import DmaLayout, DmaRequest, PacketFault, cut_into_beats
from pairsmith.gateware.bus.registers import Register


def dma_layout(manifest: CoreManifest, curve: Curve, fingerprint: int) -> DmaLayout:
    operations = {each.code: each.packets for each in (manifest.operations or {}).values()}
    return DmaLayout.of(fingerprint, manifest.data_bits, curve.reply_beats, operations)


def dma_values(manifest: CoreManifest, values: Mapping[str, object]) -> dict[str, object]:
    config = cast(Mapping[str, Register], values["registers"])["CONFIG"]
    layout = dma_layout(manifest, cast(Curve, values["curve"]), cast(int, config.value))
    width = cast(int, manifest.dma_bits) // 8
    requests, replies = (
        [beat for packet in packets for beat in cut_into_beats(packet, width)]
        for packets in zip(*_bench_packets(layout, cast(Sequence[BenchCase], values["cases"])), strict=True)
    )
    return {
        "layout": layout,
        "wire": wire,
        "request_beats": requests,
        "reply_beats": replies,
        # The bench has one request more than its cases.
        "patience": cast(int, values["patience"]) * 3 // 2,
    }


def _bench_packets(layout: DmaLayout, cases: Sequence[BenchCase]) -> Iterator[tuple[bytes, bytes]]:
    """Each with its answer: one for another core, every case in one, and a verdict before a cut header."""
    requests = [DmaRequest(case.request, case.code, tag) for tag, case in enumerate(cases, 1)]
    malformed = PacketFault.MALFORMED.packed()
    yield bytes(byte ^ 1 for byte in layout.pack_request(requests[0])), malformed
    replies = (
        layout.pack_reply(each, case.status, case.reply) for each, case in zip(requests, cases, strict=True)
    )
    yield b"".join(map(layout.pack_request, requests)), b"".join(replies)
    valid = next(case for case in cases if not case.status)
    verdict = DmaRequest(valid.request, valid.code, 0xFEDC, verdict=True)
    packet = layout.pack_request(verdict)
    yield packet + packet[:6], layout.pack_reply(verdict, valid.status, valid.reply) + malformed
