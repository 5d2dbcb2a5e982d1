"""A small VexRiscv SoC for simulator.cpp. On a board, the board's own LiteX target takes its place."""

import contextlib
import logging

from litex.build.generic_platform import Pins, Subsignal
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.gen import LiteXModule
from litex.soc.integration import export
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect.csr import CSRStorage


class Host(LiteXModule):
    """The registers through which firmware prints a character, and ends the simulation with a status."""

    def __init__(self, pads):
        self.character = CSRStorage(8, name="character")
        self.exit = CSRStorage(8, name="exit")
        self.comb += [
            pads.prints.eq(self.character.re),
            pads.character.eq(self.character.storage),
            pads.exits.eq(self.exit.re),
            pads.status.eq(self.exit.storage),
        ]


class System(SoCCore):
    def __init__(self, **options):
        logging.basicConfig(level=logging.WARNING)
        widths = {"prints": 1, "character": 8, "exits": 1, "status": 8}
        host = [Subsignal(name, Pins(width)) for name, width in widths.items()]
        platform = SimPlatform("SIM", [("clock", 0, Pins(1)), ("host", 0, *host)])
        super().__init__(
            platform,
            clk_freq=100_000_000,
            cpu_type="vexriscv",
            cpu_variant="standard",
            integrated_rom_size=128 << 10,
            integrated_sram_size=128 << 10,
            with_uart=False,
            timer_uptime=True,
            **options,
        )
        self.crg = CRG(platform.request("clock"))
        self.host = Host(platform.request("host"))

    def write(self, folder):
        """Write soc.v, the list of all sources as soc.f, and LiteX's headers for firmware."""
        fragment = self.get_fragment()
        self.platform.finalize(fragment)
        verilog = self.platform.get_verilog(fragment, name="soc", regular_comb=False)
        csr_base = self.mem_regions["csr"].origin
        files = {
            "soc.f": "".join(f'"{path}"\n' for path, *_ in [("soc.v",), *self.platform.sources]),
            "generated/mem.h": export.get_mem_header(self.mem_regions),
            "generated/soc.h": export.get_soc_header(self.constants, with_access_functions=False),
            "generated/csr.h": export.get_csr_header(
                self.csr_regions, self.constants, csr_base, with_access_functions=False
            ),
            "generated/regions.ld": export.get_linker_regions(self.mem_regions),
        }
        (folder / "generated").mkdir(parents=True, exist_ok=True)
        with contextlib.chdir(folder.resolve()):
            verilog.write("soc.v")
        for name, text in files.items():
            (folder / name).write_text(text)
