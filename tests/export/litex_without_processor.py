"""Print where a VHDL core lands in a SoC whose CSRs are at address 0, and what sources it brings."""

import json

from litex.build.sim import SimPlatform
from litex.soc.integration.soc_core import SoCMini
from toy_litex import add_toy

soc = SoCMini(SimPlatform("SIM", []), clk_freq=1_000_000)
add_toy(soc)
soc.finalize()
print(json.dumps({"origin": soc.bus.regions["toy"].origin, "sources": soc.platform.sources}))
