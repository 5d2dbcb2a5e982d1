"""Write a Vivado project whose core is in a domain of its own: litex_two_clocks.py FOLDER."""

import sys

from litex.build.generic_platform import Pins
from litex.build.xilinx import XilinxPlatform
from litex.soc.integration.soc_core import SoCMini
from migen import ClockDomain
from toy_litex import add_toy

platform = XilinxPlatform("xc7a35tcsg324-1", [("clocks", 0, Pins("E3 F4"))], toolchain="vivado")
soc = SoCMini(platform, clk_freq=100_000_000)
soc.cd_sys, soc.cd_fast = ClockDomain("sys"), ClockDomain("fast")
clocks = platform.request("clocks")
soc.comb += [soc.cd_sys.clk.eq(clocks[0]), soc.cd_fast.clk.eq(clocks[1])]
add_toy(soc, core_domain="fast")
platform.build(soc, build_dir=sys.argv[1], build_name="soc", run=False)
