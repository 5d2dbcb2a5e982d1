"""Arithmetic in F(2^m) and F(3^m), for any irreducible polynomial.

Multipliers and linear maps are written as a `network` of coefficient operations, which `mapping` packs into
LUTs, `pipeline` cuts into stages, and `circuit` turns into gateware, with a module for each of the `parts`.
"""

from pairsmith.gateware.eta.polynomial.karatsuba import KaratsubaMultiplier, KaratsubaPlan, best_plan
from pairsmith.gateware.eta.polynomial.linear import FrobeniusMap
from pairsmith.gateware.eta.polynomial.linear_unit import LinearUnit
from pairsmith.gateware.eta.polynomial.serial import SerialMultiplier
from pairsmith.gateware.eta.polynomial.words import add, negate, number_format

__all__ = [
    "FrobeniusMap",
    "KaratsubaMultiplier",
    "KaratsubaPlan",
    "LinearUnit",
    "SerialMultiplier",
    "add",
    "best_plan",
    "negate",
    "number_format",
]
