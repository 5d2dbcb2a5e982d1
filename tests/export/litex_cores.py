"""Write the example's SoC with three toy cores, under LiteX's Python: litex_cores.py FOLDER BUS WIDTH."""

import sys
from pathlib import Path

from other_litex import add_other
from system import System
from toy_litex import add_toy

folder, standard, width = sys.argv[1:]
soc = System(bus_standard=standard, bus_data_width=int(width))
add_toy(soc)
add_other(soc)
add_toy(soc, name="twin", origin=0x9000_0000)
soc.write(Path(folder))
