"""What each of Yosys's FPGA primitives costs, and which of its inputs reach an output within a cycle.

Delays are in LUT levels. They compare designs on any family; `timing` estimates a clock.
"""

import functools
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pairsmith.errors import Fault

Bit = int | str
"""In Yosys's JSON: a wire's number, or a constant such as "0"."""


@dataclass(frozen=True)
class Primitive:
    cost: Mapping[str, int]
    levels: float | None = None
    """The delay from an input to an output; None if every output comes from a register."""
    is_memory: bool = False
    """Writes are clocked, so only the read address reaches an output."""


_LUT = Primitive({"luts": 1}, 1)
_PRIMITIVES = {
    "LUT[1-6]|INV": _LUT,
    "MUXF[5-9]|PFUMX|L6MUX21": Primitive({}, 0.5),
    "XORCY": Primitive({}, 0),
    "MUXCY": Primitive({}, 0.025),
    "CARRY4": Primitive({}, 0.1),
    "CARRY8": Primitive({}, 0.2),
    "CCU2C": Primitive({"luts": 2}, 1),
    "FD[RSCP]+E(_1)?|TRELLIS_FF": Primitive({"ffs": 1}),
    "SRLC?(16|32)E?": Primitive({"luts": 1}),
    "RAM(32|64)M": Primitive({"luts": 4}, 1, is_memory=True),
    "RAM32M16|RAM64M8|RAM32X16DR8|RAM64X8SW": Primitive({"luts": 8}, 1, is_memory=True),
    "TRELLIS_DPR16X4": Primitive({"luts": 6}, 1, is_memory=True),
    "DSP48(E[12]?)?|MULT18X18D": Primitive({"dsps": 1}, 4),
    "RAMB16|RAMB18E[12]|DP16KD|PDPW16KD": Primitive({"bram_kbits": 18}),
    "RAMB36E[12]": Primitive({"bram_kbits": 36}),
}
_ECP5_CARRY_LEVELS = 0.05


@functools.cache
def primitive(kind: str, family: str) -> Primitive:
    if ram := re.fullmatch(r"RAM(\d+)X1([SD])", kind):
        words_in_a_lut = 16 if family == "xc4v" else 64
        copies = 2 if ram[2] == "D" else 1
        return Primitive({"luts": copies * -(-int(ram[1]) // words_in_a_lut)}, 1, is_memory=True)
    for pattern, found in _PRIMITIVES.items():
        if re.fullmatch(pattern, kind):
            return found
    is_latch = kind.startswith("LD") or "latch" in kind.lower()
    raise Fault(f"synthesis gave {'a latch' if is_latch else 'an unknown primitive'}: {kind}")


class Cell:
    """One cell of a netlist in Yosys's JSON."""

    def __init__(self, name: str, entry: Mapping[str, Any], family: str) -> None:
        self.name = name
        self.kind: str = entry["type"]
        self.source: str = entry.get("attributes", {}).get("src", "")
        self._primitive = primitive(self.kind, family)
        self.parameters: Mapping[str, str] = entry.get("parameters", {})
        self.cost = Counter(self._primitive.cost)
        ports: dict[str, list[Bit]] = entry["connections"]
        self.outputs = {port: ports[port] for port in ports if entry["port_directions"][port] == "output"}
        self.inputs = {port: ports[port] for port in ports if port not in self.outputs}
        self.is_registered = self._primitive.levels is None or _has_product_register(entry)
        self.holds_state = self.is_registered or self._primitive.is_memory

    def arcs(self) -> Iterator[tuple[Bit, list[tuple[Bit, float]]]]:
        """Each output that is not a register's, with the inputs that reach it and their delays."""
        if self.is_registered:
            return
        for output, nets in self.outputs.items():
            ports = [port for port in self.inputs if not self._primitive.is_memory or _reads(port, output)]
            for place, net in enumerate(nets):
                reach = place + 1 if self.kind.startswith("CARRY") else None  # a carry only moves up
                yield net, [(each, self._delay(port)) for port in ports for each in self.inputs[port][:reach]]

    def reads(self, port: str, output: str) -> bool:
        """Whether this is a memory in LUTs, and the port is the address of that output."""
        return (self._primitive.is_memory or self.kind.startswith("SRL")) and _reads(port, output)

    def _delay(self, port: str) -> float:
        return _ECP5_CARRY_LEVELS if (self.kind, port) == ("CCU2C", "CIN") else self._primitive.levels or 0


def _has_product_register(entry: Mapping[str, Any]) -> bool:
    parameters = entry.get("parameters", {})
    if entry["type"].startswith("DSP48"):  # its registers are on by default
        return any(int(parameters.get(register, "1"), 2) for register in ("MREG", "PREG"))
    return any("CLK" in parameters.get(f"REG_{stage}_CLK", "") for stage in ("PIPELINE", "OUTPUT"))


def _reads(port: str, output: str) -> bool:
    """Whether an input of a LUT memory is the address of this output."""
    if output == "DO":
        return port == "RAD"
    if output.startswith("DO"):
        return port == f"ADDR{output[-1]}"
    return port.startswith("DPRA" if output == "DPO" else "A")
