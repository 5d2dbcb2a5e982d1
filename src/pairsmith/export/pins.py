"""The ports of a folder's top module."""

from dataclasses import dataclass

from amaranth.lib import wiring

from pairsmith.export.manifest import CoreManifest, Manifest, MultiplierManifest
from pairsmith.gateware.beat import STATUS_BITS
from pairsmith.gateware.bus.axi_lite import AXI_LITE
from pairsmith.packets import CODE_BITS


@dataclass(frozen=True)
class Pin:
    name: str
    is_input: bool
    width: int = 1


def pins(manifest: Manifest) -> list[Pin]:
    """The top module's ports."""
    if isinstance(manifest, MultiplierManifest):
        bits = manifest.operand_bits
        ports = [Pin("in_valid", True), Pin("in_ready", False), Pin("a", True, bits), Pin("b", True, bits)]
        ports += [Pin("out_valid", False), Pin("product", False, bits)]
    elif manifest.bus == "axi-lite":
        ports = [Pin(f"s_axi_{name}", m.flow == wiring.In, m.shape) for name, m in AXI_LITE.members.items()]
        ports.append(Pin("irq", False))
    elif manifest.dma_bits:
        ports = []
        for side, enters in (("s_axis", True), ("m_axis", False)):
            ports += [
                *_stream(side, enters, manifest.dma_bits),
                Pin(f"{side}_tkeep", enters, manifest.dma_bits // 8),
            ]
    else:
        ports = [*_stream("s_axis", True, manifest.data_bits), *_stream("m_axis", False, manifest.data_bits)]
        if manifest.operations:
            ports.append(Pin("s_axis_tuser", True, CODE_BITS))
        ports.append(Pin("m_axis_tuser", False, STATUS_BITS))
    if isinstance(manifest, CoreManifest) and manifest.bus_mhz:
        ports = [Pin("core_clk", True), Pin("core_rst", True), *ports]
    return [Pin("clk", True), Pin("rst", True), *ports]


def _stream(side: str, enters: bool, bits: int) -> list[Pin]:
    flags = [Pin(f"{side}_tvalid", enters), Pin(f"{side}_tready", not enters), Pin(f"{side}_tlast", enters)]
    return [Pin(f"{side}_tdata", enters, bits), *flags]
