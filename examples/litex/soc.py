"""Write the SoC with its core into a folder: soc.py FOLDER, with the core's folder on Python's path."""

import sys
from pathlib import Path

from bls_litex import add_bls
from system import System

soc = System()
add_bls(soc)
soc.write(Path(sys.argv[1]))
