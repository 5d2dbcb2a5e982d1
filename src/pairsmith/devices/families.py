"""Each FPGA family's DSP, memories and delays. docs/timing.md gives the sources and the limits."""

import math
from dataclasses import astuple, dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Delays:
    """Picoseconds. A wire's delay follows its fan-out alone: nothing here knows of distance or congestion."""

    flip_flop: int
    """From the clock to the output."""
    setup: int
    enable_setup: int
    reset_setup: int
    lut: int
    wide_mux: int
    """Of the multiplexers that join a slice's LUTs."""

    shortest_wire: int
    wire_growth: int
    """For each unit of the square root of the fan-out."""
    longest_wire: int
    """Past this, a vendor's placer copies the driver."""
    block_wire: int
    """What a wire to or from a DSP or a block RAM takes more."""

    carry_in: int
    """From a bit's LUT to the carry out of its cell, which is four bits."""
    carry_cell: int
    carry_out: int
    """From the carry into a cell to its sums."""
    carry_data: int
    """As `carry_in`, from the operand that passes the LUT by."""
    carry_within: int
    """From either to a sum in the same cell."""
    carry_start: int
    """From the carry into a whole chain."""

    ram_out: int
    """Of a block RAM without its output register."""
    ram_setup: int
    ram_period: int
    lut_ram_out: int
    """Of a LUT as a shift register or a RAM."""
    lut_ram_setup: int

    dsp_setup: int
    dsp_preadder: int
    dsp_multiplier: int
    dsp_adder: int
    dsp_cascade: int
    dsp_out: int
    dsp_period: int

    def wire(self, fanout: int) -> float:
        return min(self.shortest_wire + self.wire_growth * math.sqrt(fanout), self.longest_wire)

    def ripple(self, bits: float) -> int:
        """How much later than its lowest sums a carry chain gives its highest."""
        return self.carry_cell * math.ceil(bits / CARRY_CELL_BITS - 1) if bits > 0 else 0

    def scaled(self, factor: float) -> "Delays":
        return Delays(*(round(delay * factor) for delay in astuple(self)))


CARRY_CELL_BITS = 4


class Dsp(NamedTuple):
    """The widths of a DSP's two's-complement factors, and whether synthesis uses an adder after them."""

    wide: int
    narrow: int
    adds: bool


_BLOCK_KBITS = 18
_BLOCK_WIDTHS = {512: 36, 1024: 18, 2048: 9, 4096: 4, 8192: 2, 16384: 1}
"""At each depth. All three families have these shapes."""


def block_kbits(words: int, bits: int) -> int:
    """Synthesis saves multiplexers by taking the shallowest shape of block RAM that holds every word."""
    depth = next((depth for depth in _BLOCK_WIDTHS if depth >= words), max(_BLOCK_WIDTHS))
    return _BLOCK_KBITS * -(-words // depth) * -(-bits // _BLOCK_WIDTHS[depth])


@dataclass(frozen=True, eq=False)
class Family:
    name: str
    """As Yosys knows it."""
    title: str
    lut_inputs: int
    dsp: Dsp
    shift_register_bits: int
    """How long a delay one LUT can make, if it can."""
    delays: Delays

    def __repr__(self) -> str:
        return self.name.upper()

    def luts(self, inputs: int) -> int:
        """For one output of a tree of gates."""
        return max(1, -(-(inputs - 1) // (self.lut_inputs - 1)))

    def levels(self, inputs: int) -> int:
        """The depth of that tree."""
        return 1 if inputs <= self.lut_inputs else 1 + self.levels(-(-inputs // self.lut_inputs))


_ARTIX_7 = Delays(
    **{"flip_flop": 456, "setup": 60, "enable_setup": 205, "reset_setup": 430, "lut": 124, "wide_mux": 220},
    **{"shortest_wire": 500, "wire_growth": 100, "longest_wire": 2500, "block_wire": 300},
    **{"carry_in": 510, "carry_cell": 114, "carry_out": 300},
    **{"carry_data": 480, "carry_within": 560, "carry_start": 590},
    **{"ram_out": 2454, "ram_setup": 570, "ram_period": 2576, "lut_ram_out": 1400, "lut_ram_setup": 500},
    **{"dsp_setup": 400, "dsp_preadder": 1340, "dsp_multiplier": 1930, "dsp_adder": 1800},
    **{"dsp_cascade": 1400, "dsp_out": 440, "dsp_period": 2155},
)
"""Speed grade -1, at the slow corner, from the SDF files of prjxray-db and from routed Vivado reports."""

_ECP5 = Delays(
    **{"flip_flop": 525, "setup": 130, "enable_setup": 100, "reset_setup": 425, "lut": 240, "wide_mux": 240},
    **{"shortest_wire": 900, "wire_growth": 160, "longest_wire": 4000, "block_wire": 700},
    **{"carry_in": 210, "carry_cell": 142, "carry_out": 470},
    **{"carry_data": 210, "carry_within": 470, "carry_start": 450},
    **{"ram_out": 5830, "ram_setup": 300, "ram_period": 5830, "lut_ram_out": 1200, "lut_ram_setup": 300},
    **{"dsp_setup": 0, "dsp_preadder": 0, "dsp_multiplier": 3930, "dsp_adder": 0},
    **{"dsp_cascade": 0, "dsp_out": 0, "dsp_period": 0},
)
"""Speed grade 6, as nextpnr times it. Yosys leaves a multiplier's registers in the fabric."""

XC7 = Family("xc7", "7-series", 6, Dsp(25, 18, adds=True), 32, _ARTIX_7)
XCUP = Family("xcup", "UltraScale+", 6, Dsp(27, 18, adds=True), 32, _ARTIX_7.scaled(464 / 775))
"""Its delays are the 7-series', scaled by the ratio of the DSPs' top clocks (DS181; DS923, grade -2)."""
ECP5 = Family("ecp5", "ECP5", 4, Dsp(18, 18, adds=False), 0, _ECP5)

FAMILIES = {family.name: family for family in (XC7, XCUP, ECP5)}
