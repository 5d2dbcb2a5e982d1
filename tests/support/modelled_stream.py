"""The packets of a DMA core, with the reference behind them instead of a design."""

from modelled_bus import MODELLED_CONFIG, ModelledBus

from pairsmith.export.dma_bench import dma_layout
from pairsmith.gateware.bus.dma_layout import REQUEST, DmaRequest, PacketFault
from pairsmith.packets import PAIRING


class ModelledStream:
    """`operations` names each request of a code that the core has."""

    def __init__(self, manifest, fingerprint=MODELLED_CONFIG):
        self.operations = []
        self.layout = dma_layout(manifest, manifest.load_curve(), fingerprint)
        self._names = {0: PAIRING} | {each.code: name for name, each in (manifest.operations or {}).items()}
        self._answer = ModelledBus(manifest).answer

    def exchange(self, packet):
        return b"".join(self.replies(packet))

    def replies(self, packet):
        """The bytes of each, and then of any fault."""
        size = self.layout.element_bytes
        while packet:
            fingerprint, word, count = (int.from_bytes(packet[at : at + 4], "little") for at in (0, 4, 8))
            fields = {name: (word & field.mask) >> field.low for name, field in REQUEST.items()}
            end = self.layout.request_bytes(count)
            if fingerprint != self.layout.fingerprint or fields["RESERVED"] or not count or end > len(packet):
                yield PacketFault.MALFORMED.packed()
                return
            elements = tuple(int.from_bytes(packet[at : at + size]) for at in range(12, end, size))
            request = DmaRequest(elements, fields["CODE"], fields["TAG"], fields["VERDICT"])
            if request.code in self._names:
                self.operations.append(self._names[request.code])
            yield self.layout.pack_reply(request, *self._answer(self._names.get(request.code), elements))
            packet = packet[end:]
