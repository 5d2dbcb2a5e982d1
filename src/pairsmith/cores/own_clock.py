"""A core on a clock of its own."""

from pairsmith.cores.core import Core


def on_its_own_clock(core: Core, mhz: float, bus_mhz: float) -> Core:
    raise NotImplementedError
