"""What pairsmith knows of FPGAs, as data: shapes, delays and capacities. This is the only delay model."""

from pairsmith.devices.clock import DEPTHS, Clock
from pairsmith.devices.families import ECP5, FAMILIES, XC7, XCUP, Delays, Family
from pairsmith.devices.parts import PARTS, Area, Part, find_part, in_luts_of

__all__ = [
    "DEPTHS",
    "ECP5",
    "FAMILIES",
    "PARTS",
    "XC7",
    "XCUP",
    "Area",
    "Clock",
    "Delays",
    "Family",
    "Part",
    "find_part",
    "in_luts_of",
]
