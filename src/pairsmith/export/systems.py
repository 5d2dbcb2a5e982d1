"""The files that put an AXI-Lite core into a LiteX SoC, or under Linux on a Zynq."""

from collections.abc import Mapping
from dataclasses import dataclass

from pairsmith.export.headers import LITEX_ENDING
from pairsmith.export.templates import render
from pairsmith.gateware.bus.axi_lite import AXI_LITE

_ADDRESS_BITS = AXI_LITE.members["awaddr"].shape


@dataclass(frozen=True)
class _Zynq:
    """How Linux's device tree describes a family, with a likely place for a first peripheral."""

    name: str
    file_suffix: str
    cells: int
    """In an address, and in a size."""
    controller: str
    port: str
    address: int
    line: str
    interrupt: int
    """The line's number in the interrupt controller, less 32."""


_ZYNQS = (
    _Zynq("Zynq-7000", "", 1, "intc", "M_AXI_GP0", 0x43C0_0000, "IRQ_F2P[0]", 29),
    _Zynq("Zynq UltraScale+", "_zynqmp", 2, "gic", "M_AXI_HPM0_FPD", 0xA000_0000, "pl_ps_irq0[0]", 89),
)


def system_files(top: str, values: Mapping[str, object]) -> dict[str, str]:
    """The LiteX module, the device trees and the UIO functions, from the values that the driver takes."""
    values = {**values, "address_bits": _ADDRESS_BITS, "size": f"{1 << _ADDRESS_BITS:#x}"}
    files = {f"{top}{LITEX_ENDING}": render("systems/litex.py", **values)}
    for suffix in "hc":
        files[f"linux/{top}_uio.{suffix}"] = render(f"systems/uio.{suffix}", **values)
    for zynq in _ZYNQS:
        stem = top + zynq.file_suffix
        files[f"linux/{stem}.dtsi"] = render("systems/fragment.dtsi", zynq=zynq, **values)
        files[f"linux/{stem}.dtso"] = render("systems/overlay.dtso", zynq=zynq, stem=stem)
    return files
